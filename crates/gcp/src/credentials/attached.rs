//! The service account that is attached to the VM or Cloud Run service, for the watcher.
//!
//! gcp_auth's client for the metadata server has a fixed host, so this one asks the server itself.

use std::{fmt, str::FromStr, time::Duration};

use async_trait::async_trait;
use domain::problem::{Problem, ProblemKind, Result};
use oauth2::AccessToken;
use serde::Deserialize;
use tokio::{sync::Mutex, time::Instant};

use super::{READ_ONLY_SCOPES, TokenSource};
use crate::{Endpoint, EndpointError, transport::body_within};

/// The metadata server has no HTTPS, and these addresses never leave the machine.
const GOOGLES: [&str; 2] = ["http://metadata.google.internal", "http://169.254.169.254"];
const ACCOUNT_PATH: &str = "/computeMetadata/v1/instance/service-accounts/default";
const TIMEOUT: Duration = Duration::from_secs(10);
const MAX_REPLY_BYTES: usize = 64 << 10;
const LONGEST_LIFETIME: Duration = Duration::from_secs(3_600);
const RENEW_EARLY_BY: Duration = Duration::from_secs(60);

/// The origin of a metadata server.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MetadataEndpoint(String);

impl MetadataEndpoint {
    /// Google's while Compute is Google's. Whatever redirects Compute redirects this too.
    pub fn beside(compute: &Endpoint) -> Self {
        match compute.url().as_str() {
            "https://compute.googleapis.com/" => Self(GOOGLES[0].to_owned()),
            _ => Self(compute.to_string()),
        }
    }
}

impl FromStr for MetadataEndpoint {
    type Err = EndpointError;

    fn from_str(text: &str) -> Result<Self, EndpointError> {
        match text.trim_end_matches('/') {
            googles if GOOGLES.contains(&googles) => Ok(Self(googles.to_owned())),
            _ => Ok(Self(text.parse::<Endpoint>()?.to_string())),
        }
    }
}

impl fmt::Display for MetadataEndpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

#[derive(Deserialize)]
struct TokenReply {
    access_token: AccessToken,
    #[serde(default)]
    expires_in: u64,
}

pub struct AttachedAccount {
    http: reqwest::Client,
    endpoint: MetadataEndpoint,
    /// A token, and when to renew it.
    current: Mutex<Option<(AccessToken, Instant)>>,
}

impl AttachedAccount {
    /// Fetches a first token, so that a machine without an account shows at start-up.
    pub async fn start(google: &crate::Google, endpoint: MetadataEndpoint) -> Result<Self> {
        let account = Self {
            http: google.http().direct().clone(),
            endpoint,
            current: Mutex::default(),
        };
        account.token(None).await?;
        Ok(account)
    }

    pub async fn email(&self) -> Option<String> {
        let email = String::from_utf8(self.get("email", &[]).await.ok()?).ok()?;
        Some(email.trim().replace(char::is_control, " "))
    }

    async fn get(&self, name: &str, query: &[(&str, &str)]) -> Result<Vec<u8>> {
        let request = self
            .http
            .get(format!("{}{ACCOUNT_PATH}/{name}", self.endpoint))
            .query(query);
        let request = request.header("Metadata-Flavor", "Google").timeout(TIMEOUT);
        let response = request
            .send()
            .await
            .map_err(|_| self.failure("did not answer"))?;
        if !response.status().is_success() {
            return Err(self.failure(&format!("answered {}", response.status())));
        }
        body_within(response, MAX_REPLY_BYTES)
            .await
            .map_err(|_| self.failure("did not answer in full"))
    }

    fn failure(&self, how: &str) -> Problem {
        Problem::new(
            ProblemKind::Unavailable,
            "The attached service account gave no token",
            format!(
                "The metadata server at {} {how}. Check that Berth runs on Google Cloud, with a service account attached.",
                self.endpoint
            ),
        )
    }
}

#[async_trait]
impl TokenSource for AttachedAccount {
    async fn token(&self, rejected: Option<&AccessToken>) -> Result<AccessToken> {
        let mut current = self.current.lock().await;
        if let Some((token, renew_at)) = &*current
            && Instant::now() < *renew_at
            && rejected != Some(token)
        {
            return Ok(token.clone());
        }
        // Cloud Run and GKE narrow the token to these. A VM gives the scopes that it was made with.
        let body = self
            .get("token", &[("scopes", &READ_ONLY_SCOPES.join(","))])
            .await?;
        let reply: TokenReply = serde_json::from_slice(&body)
            .map_err(|_| self.failure("sent something other than a token"))?;
        let lifetime = Duration::from_secs(reply.expires_in).min(LONGEST_LIFETIME);
        *current = Some((
            reply.access_token.clone(),
            Instant::now() + lifetime.saturating_sub(RENEW_EARLY_BY),
        ));
        Ok(reply.access_token)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_metadata_server_is_googles_only_while_compute_is() {
        let beside =
            |compute: &str| MetadataEndpoint::beside(&compute.parse().unwrap()).to_string();
        assert_eq!(beside("https://compute.googleapis.com"), GOOGLES[0]);
        assert_eq!(beside("http://127.0.0.1:8089"), "http://127.0.0.1:8089");
        assert!(GOOGLES[0].parse::<MetadataEndpoint>().is_ok());
        assert_eq!(
            "http://metadata.invalid".parse::<MetadataEndpoint>(),
            Err(EndpointError::Unencrypted)
        );
    }
}
