//! Lets a script in with its own Google access token. Only the token's hash outlives a request.

use std::{
    sync::{Arc, Mutex, PoisonError},
    time::Duration,
};

use async_trait::async_trait;
use aws_lc_rs::digest::{SHA256, digest};
use axum::http::{HeaderMap, header};
use domain::{
    problem::{Problem, ProblemKind, Result},
    signin::{Bearer, BearerPolicy, LONGEST_TOKEN_LIFE, is_service_account},
};
use gcp::credentials::{AccessToken, TokenInspector, TokenSource};
use jiff::{SignedDuration, Timestamp};
use moka::{future::Cache, policy::EvictionPolicy};
use portal::{Caller, Portal};

/// How long a check stands, whether it accepted or refused.
const CHECK_LASTS: SignedDuration = SignedDuration::from_mins(5);
/// How long a failure stands that may pass by itself.
const FAILURE_LASTS: SignedDuration = SignedDuration::from_secs(5);
/// Google is asked about so many bad tokens at once, and then about one a second.
const BAD_TOKENS_AT_ONCE: i64 = 60;
const SECOND: SignedDuration = SignedDuration::from_secs(1);
const MOST_REMEMBERED: u64 = 10_000;
/// Twice the longest that Google documents.
const MAX_TOKEN_BYTES: usize = 4_096;

type Hash = Vec<u8>;

#[derive(Clone)]
struct Check {
    outcome: Result<Bearer>,
    until: Timestamp,
}

pub struct Bearers {
    policy: BearerPolicy,
    allowed_domains: Vec<String>,
    inspector: TokenInspector,
    portal: Arc<Portal>,
    /// Every outcome. Simultaneous requests with one token share a check through it.
    recent: Cache<Hash, Check>,
    /// Accepted tokens again, where no number of bad ones can push them out.
    accepted: Cache<Hash, Check>,
    /// Each check of a new token moves this a second on, and back again if the token was good.
    allowance_whole_at: Mutex<Timestamp>,
}

/// What follows `Bearer` in the `Authorization` header. Other schemes are a proxy's business.
pub fn token_in(headers: &HeaderMap) -> Option<AccessToken> {
    let mut values = headers.get_all(header::AUTHORIZATION).iter();
    values.find_map(|value| {
        let value = String::from_utf8_lossy(value.as_bytes());
        let (scheme, token) = value.split_once([' ', '\t']).unwrap_or((&value, ""));
        (scheme.eq_ignore_ascii_case("bearer")).then(|| AccessToken::new(token.trim().to_owned()))
    })
}

impl Bearers {
    pub fn new(
        policy: BearerPolicy,
        allowed_domains: Vec<String>,
        inspector: TokenInspector,
        portal: Arc<Portal>,
    ) -> Self {
        let cache = |kept_for: Duration| {
            Cache::builder()
                .max_capacity(MOST_REMEMBERED)
                .eviction_policy(EvictionPolicy::lru())
                .time_to_live(kept_for)
                .build()
        };
        Self {
            policy,
            allowed_domains,
            inspector,
            portal,
            recent: cache(CHECK_LASTS.unsigned_abs()),
            accepted: cache(LONGEST_TOKEN_LIFE.unsigned_abs()),
            allowance_whole_at: Mutex::new(Timestamp::UNIX_EPOCH),
        }
    }

    /// The portal as the holder of `token` sees it.
    pub async fn admit(self: &Arc<Self>, token: AccessToken) -> Result<(Caller, Bearer)> {
        require_token_form(token.secret())?;
        let (hash, now) = (hash_of(&token), self.portal.now());
        let check = match self.accepted.get(&hash).await {
            Some(check) if now < check.until => check,
            earlier => {
                let check = self.check(&token, earlier.is_some());
                let entry = self.recent.entry(hash);
                let entry = entry.or_insert_with_if(check, |last| last.until <= now);
                entry.await.into_value()
            }
        };
        let bearer = check.outcome?;
        let bearers = Arc::clone(self);
        let tokens = Arc::new(SentToken { token, bearers });
        Ok((self.portal.caller(bearer.person.clone(), tokens), bearer))
    }

    /// A token that `was_accepted` before needs no allowance, so a flood cannot lock it out.
    async fn check(&self, token: &AccessToken, was_accepted: bool) -> Check {
        let now = self.portal.now();
        if !was_accepted && !self.take_allowance(now) {
            return Check {
                outcome: Err(too_many_bad_tokens()),
                until: now,
            };
        }
        let outcome = self.ask_google(token, now).await;
        let until = match &outcome {
            Ok(bearer) => bearer.expires_at.min(now + CHECK_LASTS),
            Err(problem) if problem.is_transient() => self.portal.now() + FAILURE_LASTS,
            Err(_) => now + CHECK_LASTS,
        };
        let check = Check { outcome, until };
        match &check.outcome {
            Ok(_) => self.accepted.insert(hash_of(token), check.clone()).await,
            Err(problem) if problem.is_transient() => {}
            Err(_) => self.accepted.invalidate(&hash_of(token)).await,
        }
        if check.outcome.is_ok() && !was_accepted {
            *self.allowance() -= SECOND;
        }
        check
    }

    async fn ask_google(&self, token: &AccessToken, now: Timestamp) -> Result<Bearer> {
        let info = self.inspector.inspect(token).await?;
        let bearer = info.admit(&self.policy, now)?;
        let email = &bearer.person.email;
        if !is_service_account(email) && !self.allowed_domains.is_empty() {
            let hosted = self.inspector.hosted_domain(token, email).await?;
            bearer.require_domain(hosted.as_deref(), &self.allowed_domains)?;
        }
        Ok(bearer)
    }

    /// A token bucket. Unlike the rate limiter's, it can be refunded, so good tokens cost nothing.
    fn take_allowance(&self, now: Timestamp) -> bool {
        let mut whole_at = self.allowance();
        let next = now.max(*whole_at) + SECOND;
        let has_room = next.duration_since(now) <= SignedDuration::from_secs(BAD_TOKENS_AT_ONCE);
        if has_room {
            *whole_at = next;
        }
        has_room
    }

    fn allowance(&self) -> std::sync::MutexGuard<'_, Timestamp> {
        let allowance = self.allowance_whole_at.lock();
        allowance.unwrap_or_else(PoisonError::into_inner)
    }
}

/// The token of one request, or of the change that it started.
struct SentToken {
    token: AccessToken,
    bearers: Arc<Bearers>,
}

#[async_trait]
impl TokenSource for SentToken {
    /// Berth cannot renew it. Once Google rejects it, it reads nothing more from the cache either.
    async fn token(&self, rejected: Option<&AccessToken>) -> Result<AccessToken> {
        if rejected.is_none() {
            return Ok(self.token.clone());
        }
        let (bearers, hash) = (&self.bearers, hash_of(&self.token));
        let refusal = Check {
            outcome: Err(Problem::dead_token()),
            until: bearers.portal.now() + FAILURE_LASTS,
        };
        bearers.accepted.invalidate(&hash).await;
        bearers.recent.insert(hash, refusal).await;
        Err(Problem::dead_token())
    }
}

fn hash_of(token: &AccessToken) -> Hash {
    digest(&SHA256, token.secret().as_bytes()).as_ref().to_vec()
}

/// The syntax of RFC 6750. Google is not asked about anything else.
fn require_token_form(token: &str) -> Result<()> {
    let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || b"-._~+/=".contains(&byte);
    if token.is_empty() {
        let advice = "Check that “gcloud auth print-access-token” succeeded.";
        return Err(Problem::invalid_token("The token is empty", advice));
    }
    if token.len() > MAX_TOKEN_BYTES || !token.bytes().all(is_allowed) {
        let advice =
            "Send “Authorization: Bearer TOKEN”, with no quotes or other text around the token.";
        return Err(Problem::invalid_token(
            "This is not an access token",
            advice,
        ));
    }
    Ok(())
}

fn too_many_bad_tokens() -> Problem {
    Problem {
        retry_after: Some(1),
        ..Problem::new(
            ProblemKind::TooFast,
            "Berth is getting too many bad tokens",
            "This token was not checked. Try again in a second.",
        )
    }
}
