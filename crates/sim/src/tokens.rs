//! The codes and tokens that have been issued, and the fixed ones that every account has.

use std::collections::HashMap;

use jiff::Timestamp;
use uuid::Uuid;

use crate::World;

pub const TOKEN_PATH: &str = "/token";
pub const SCOPE_PREFIX: &str = "https://www.googleapis.com/auth/";
pub const EMAIL_SCOPE: &str = "https://www.googleapis.com/auth/userinfo.email";

/// The fixed tokens stand for gcloud's own login.
const GCLOUD_CLIENT_ID: &str = "32555940559.apps.googleusercontent.com";
const FIXED_ACCESS_PREFIX: &str = "sim-";
pub const FIXED_REFRESH_PREFIX: &str = "sim-refresh-";
/// Google's limit for one account and client. The next token silently ends the oldest.
const REFRESH_TOKENS_PER_ACCOUNT: usize = 100;

/// What a token stands for.
#[derive(Clone)]
pub struct Grant {
    pub email: String,
    pub scopes: Vec<String>,
    /// The OAuth client that it was issued to. A service account has none.
    pub client: String,
}

/// An authorization code, with what the client must show to redeem it.
pub struct Code {
    pub grant: Grant,
    pub redirect_uri: String,
    pub challenge: String,
    pub nonce: Option<String>,
    pub earns_refresh_token: bool,
    pub expires: Timestamp,
}

/// Why a refresh token was refused.
#[derive(Clone, Default)]
pub struct Refusal {
    pub subtype: Option<String>,
}

#[derive(Default)]
pub struct Tokens {
    codes: HashMap<String, Code>,
    access: HashMap<String, (Grant, Timestamp)>,
    /// Oldest first.
    refresh: Vec<(String, Grant)>,
    revoked: HashMap<String, Refusal>,
}

impl Tokens {
    pub fn issue_code(&mut self, code: Code, now: Timestamp) -> String {
        self.codes.retain(|_, code| now < code.expires);
        let text = random("4/sim-");
        self.codes.insert(text.clone(), code);
        text
    }

    /// Any attempt uses the code up, even one that goes on to fail.
    pub fn take_code(&mut self, text: &str, now: Timestamp) -> Option<Code> {
        self.codes.remove(text).filter(|code| now < code.expires)
    }

    pub fn issue_access_token(
        &mut self,
        grant: Grant,
        expires: Timestamp,
        now: Timestamp,
    ) -> String {
        self.access.retain(|_, (_, expires)| now < *expires);
        let token = random("ya29.sim-");
        self.access.insert(token.clone(), (grant, expires));
        token
    }

    pub fn access_grant(&self, token: &str, world: &World, now: Timestamp) -> Option<Grant> {
        match self.access.get(token) {
            Some((grant, expires)) => (now < *expires).then(|| grant.clone()),
            None => fixed_grant(token, FIXED_ACCESS_PREFIX, world),
        }
    }

    /// `None` for a fixed token, which never expires.
    pub fn expiry_of(&self, token: &str) -> Option<Timestamp> {
        self.access.get(token).map(|(_, expires)| *expires)
    }

    pub fn expire_access_tokens(&mut self) {
        self.access.clear();
    }

    pub fn issue_refresh_token(&mut self, grant: Grant) -> String {
        let live: Vec<_> = self.refresh_tokens_of(&grant.email).cloned().collect();
        if let Some(oldest) = live
            .first()
            .filter(|_| live.len() >= REFRESH_TOKENS_PER_ACCOUNT)
        {
            self.retire_refresh_token(oldest);
        }
        let token = random("1//sim-");
        self.refresh.push((token.clone(), grant));
        token
    }

    pub fn refresh_grant(&self, token: &str, world: &World) -> Result<Grant, Refusal> {
        if let Some(refusal) = self.revoked.get(token) {
            return Err(refusal.clone());
        }
        let issued = self.refresh.iter().find(|(issued, _)| issued == token);
        (issued.map(|(_, grant)| grant.clone()))
            .or_else(|| fixed_grant(token, FIXED_REFRESH_PREFIX, world))
            .ok_or_else(Refusal::default)
    }

    pub fn retire_refresh_token(&mut self, token: &str) {
        self.refresh.retain(|(issued, _)| issued != token);
    }

    pub fn has_consented(&self, email: &str) -> bool {
        self.refresh_tokens_of(email).next().is_some()
    }

    /// Ends every token of an account, apart from its fixed access token.
    pub fn revoke_account(&mut self, email: &str, subtype: Option<&str>) {
        let fixed = format!(
            "{FIXED_REFRESH_PREFIX}{}",
            email.split('@').next().unwrap_or_default()
        );
        let issued = self
            .refresh
            .extract_if(.., |(_, grant)| grant.email == email);
        for token in issued.map(|(token, _)| token).chain([fixed]) {
            self.revoked.insert(
                token,
                Refusal {
                    subtype: subtype.map(Into::into),
                },
            );
        }
        self.access.retain(|_, (grant, _)| grant.email != email);
    }

    fn refresh_tokens_of(&self, email: &str) -> impl Iterator<Item = &String> {
        self.refresh
            .iter()
            .filter(move |(_, grant)| grant.email == email)
            .map(|(token, _)| token)
    }
}

fn fixed_grant(token: &str, prefix: &str, world: &World) -> Option<Grant> {
    let local_part = token.strip_prefix(prefix)?;
    let account = world
        .accounts
        .iter()
        .find(|account| account.local_part() == local_part)?;
    let scopes = vec![
        "openid".into(),
        EMAIL_SCOPE.into(),
        format!("{SCOPE_PREFIX}cloud-platform"),
    ];
    Some(Grant {
        email: account.email.clone(),
        scopes,
        client: GCLOUD_CLIENT_ID.into(),
    })
}

/// The prefix lets a test search pages, logs and databases for leaked tokens.
fn random(prefix: &str) -> String {
    format!("{prefix}{}", Uuid::new_v4().simple())
}
