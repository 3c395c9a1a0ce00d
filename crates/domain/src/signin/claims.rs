use jiff::Timestamp;
use serde::{Deserialize, Serialize};

/// Someone signed in. `sub` identifies them; the email can change, or pass to someone else.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Person {
    pub sub: String,
    pub email: String,
}

/// The payload of an ID token.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Claims {
    pub iss: String,
    pub aud: Option<Audience>,
    pub azp: Option<String>,
    pub exp: i64,
    pub nonce: Option<String>,
    pub sub: String,
    pub email: String,
    /// A boolean, which Google has also been seen to send as a string.
    pub email_verified: serde_json::Value,
    /// The Workspace domain. Consumer accounts have none, whatever their email says.
    pub hd: Option<String>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(untagged)]
pub enum Audience {
    One(String),
    Several(Vec<String>),
}

/// What one sign-in attempt expects of its ID token.
#[derive(Clone, Copy, Debug)]
pub struct Expectation<'a> {
    pub issuer: &'a str,
    pub client_id: &'a str,
    pub nonce: &'a str,
    /// Empty admits any account.
    pub allowed_domains: &'a [String],
    pub now: Timestamp,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ClaimsError {
    #[error("The identity came from another issuer than the one Berth trusts.")]
    Issuer,
    #[error("The identity was issued to another application.")]
    Audience,
    #[error("The identity had already expired. If this repeats, check the server's clock.")]
    Expired,
    #[error("The identity belongs to another sign-in attempt.")]
    Nonce,
    #[error("The identity does not say who you are.")]
    Anonymous,
    #[error("Your account's email address is not verified.")]
    UnverifiedEmail,
    #[error("{0} is not in a domain that this portal admits. Sign in with your work account.")]
    Domain(String),
}

impl Expectation<'_> {
    /// Google writes its issuer both with and without the scheme.
    pub fn is_issuer(&self, stated: &str) -> bool {
        stated == self.issuer || self.issuer.strip_prefix("https://") == Some(stated)
    }
}

impl Claims {
    pub fn admit(self, expected: Expectation<'_>) -> Result<Person, ClaimsError> {
        let is_ours = |client: &String| client == expected.client_id;
        let is_for_us = match &self.aud {
            Some(Audience::One(client)) => is_ours(client),
            Some(Audience::Several(clients)) => !clients.is_empty() && clients.iter().all(is_ours),
            None => false,
        };
        let is_usable = |text: &str| !text.is_empty() && !text.contains(char::is_control);
        let is_hosted_by = |domain: &String| {
            self.hd
                .as_ref()
                .is_some_and(|hd| hd.eq_ignore_ascii_case(domain))
        };

        if !expected.is_issuer(&self.iss) {
            Err(ClaimsError::Issuer)
        } else if !is_for_us || !self.azp.as_ref().is_none_or(is_ours) {
            Err(ClaimsError::Audience)
        } else if self.exp <= expected.now.as_second() {
            Err(ClaimsError::Expired)
        } else if self.nonce.as_deref() != Some(expected.nonce) {
            Err(ClaimsError::Nonce)
        } else if !is_usable(&self.sub) || !is_usable(&self.email) {
            Err(ClaimsError::Anonymous)
        } else if self.email_verified != true && self.email_verified != "true" {
            Err(ClaimsError::UnverifiedEmail)
        } else if !expected.allowed_domains.is_empty()
            && !expected.allowed_domains.iter().any(is_hosted_by)
        {
            Err(ClaimsError::Domain(self.email))
        } else {
            Ok(Person {
                sub: self.sub,
                email: self.email,
            })
        }
    }
}
