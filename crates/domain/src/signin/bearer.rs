//! Whether a script's access token is accepted, and as whom.

use jiff::{SignedDuration, Timestamp};
use serde::Deserialize;
use serde_json::Value;

use super::Person;
use crate::problem::{Problem, ProblemCode, ProblemKind, Result};

/// The OAuth clients of `gcloud auth login` and of `gcloud auth application-default login`.
pub const GCLOUD_AUDIENCES: [&str; 2] = [
    "32555940559.apps.googleusercontent.com",
    "764086051850-6qr4p6gpi6hn506pt8ejuq83di341hur.apps.googleusercontent.com",
];

const SCOPE_PREFIX: &str = "https://www.googleapis.com/auth/";
const WRITE_SCOPES: [&str; 2] = ["cloud-platform", "compute"];
const READ_SCOPE: &str = "compute.readonly";

/// The longest that Google lets an access token live.
pub const LONGEST_TOKEN_LIFE: SignedDuration = SignedDuration::from_hours(12);

/// Whose tokens the operator accepts.
#[derive(Clone, Debug)]
pub struct BearerPolicy {
    /// The OAuth clients that a user's token may have been issued to.
    pub audiences: Vec<String>,
    /// Email addresses, in lower case.
    pub service_accounts: Vec<String>,
}

/// What the issuer says of an access token. Google sends numbers and booleans as strings.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct TokenInfo {
    pub aud: String,
    pub azp: Option<String>,
    pub sub: String,
    pub scope: String,
    pub exp: Value,
    pub expires_in: Value,
    pub email: String,
    pub email_verified: Value,
}

/// The holder of an accepted token.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bearer {
    pub person: Person,
    pub expires_at: Timestamp,
    /// Whether the token's scopes allow a change of sharing.
    pub may_write: bool,
}

pub fn is_service_account(email: &str) -> bool {
    email.contains('@') && email.ends_with(".gserviceaccount.com")
}

impl TokenInfo {
    /// Applies every rule but that of a user's domain, which is for [`Bearer::require_domain`].
    pub fn admit(self, policy: &BearerPolicy, now: Timestamp) -> Result<Bearer> {
        let expires_at = self.expiry(now).filter(|end| *end > now);
        let expires_at = expires_at.ok_or_else(Problem::dead_token)?;
        let is_usable = |text: &str| !text.is_empty() && !text.contains(char::is_control);
        let is_allowed = |client: &String| policy.audiences.contains(client);
        let may_write = WRITE_SCOPES.iter().any(|scope| self.has_scope(scope));

        if !may_write && !self.has_scope(READ_SCOPE) {
            return Err(missing_scope(
                "Give it the scope cloud-platform, compute or compute.readonly.",
            ));
        }
        if !is_usable(&self.email) {
            return Err(missing_scope(
                "Give it the scope userinfo.email, so that Berth can identify its user.",
            ));
        }
        if self.email_verified != true && self.email_verified != "true" {
            return Err(not_allowed(&self.email, "Its address is not verified."));
        }
        let sub = if is_service_account(&self.email) {
            if !policy.service_accounts.contains(&self.email.to_lowercase()) {
                let advice = "Ask your Berth administrator to add it to --allowed-service-account.";
                return Err(not_allowed(&self.email, advice));
            }
            // The audience is the account's unique ID, which a later account of that name lacks.
            format!("service-account:{}:{}", self.aud, self.email)
        } else if !is_allowed(&self.aud) || !self.azp.as_ref().is_none_or(is_allowed) {
            return Err(Problem::invalid_token(
                "The token was issued to another application",
                "Use a token from “gcloud auth print-access-token”, or ask your Berth administrator about --allowed-audience.",
            ));
        } else if is_usable(&self.sub) {
            self.sub
        } else {
            return Err(missing_scope("Give it the scope openid."));
        };
        let email = self.email;
        Ok(Bearer {
            person: Person { sub, email },
            expires_at,
            may_write,
        })
    }

    fn has_scope(&self, wanted: &str) -> bool {
        let mut scopes = self.scope.split_whitespace();
        scopes.any(|scope| scope.strip_prefix(SCOPE_PREFIX) == Some(wanted))
    }

    /// The earlier of the two ends that it may state.
    fn expiry(&self, now: Timestamp) -> Option<Timestamp> {
        let number = |value: &Value| value.as_i64().or_else(|| value.as_str()?.parse().ok());
        let until_exp = number(&self.exp).map(|exp| exp.saturating_sub(now.as_second()));
        let seconds = until_exp
            .into_iter()
            .chain(number(&self.expires_in))
            .min()?;
        let left = SignedDuration::from_secs(seconds.clamp(0, LONGEST_TOKEN_LIFE.as_secs()));
        now.checked_add(left).ok()
    }
}

impl Bearer {
    /// Holds a user's Workspace domain to `allowed`, as sign-in does. A consumer account has no such
    /// domain, even if its address is at one.
    pub fn require_domain(&self, hosted: Option<&str>, allowed: &[String]) -> Result<()> {
        let is_it = |domain: &String| hosted.is_some_and(|hd| hd.eq_ignore_ascii_case(domain));
        if allowed.iter().any(is_it) {
            return Ok(());
        }
        let advice = "It is not in a domain that this portal admits. Use your work account.";
        Err(not_allowed(&self.person.email, advice))
    }
}

impl Problem {
    pub fn invalid_token(title: &str, advice: &str) -> Self {
        Self::new(ProblemKind::SignedOut, title, advice).with_code(ProblemCode::InvalidToken)
    }

    pub fn dead_token() -> Self {
        Self::invalid_token(
            "The token has expired, or is not a Google access token",
            "Get a new one with “gcloud auth print-access-token”. An ID token does not work.",
        )
    }

    pub fn read_only_token() -> Self {
        missing_scope("Changing the sharing requires the scope cloud-platform or compute.")
    }
}

fn missing_scope(advice: &str) -> Problem {
    Problem::new(ProblemKind::Forbidden, "The token lacks a scope", advice)
        .with_code(ProblemCode::MissingScope)
}

fn not_allowed(email: &str, advice: &str) -> Problem {
    let title = format!("{email} may not use this portal");
    Problem::new(ProblemKind::Forbidden, title, advice)
}
