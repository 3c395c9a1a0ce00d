//! Keeps a signed-in person's access token fresh.

use std::{sync::Arc, time::Duration};

use async_trait::async_trait;
use domain::problem::{Problem, Result};
use gcp::credentials::{AccessToken, TokenError, TokenSource};
use jiff::SignedDuration;
use tokio::sync::Mutex;

use super::{
    SignIn,
    grants::{OAuthGrant, Secrets},
};

const REFRESH_EARLY_BY: SignedDuration = SignedDuration::from_secs(60);

/// Refreshes by grant and version, so that simultaneous requests share one.
pub type Refreshes = moka::future::Cache<(String, i64), OAuthGrant>;

pub fn refreshes() -> Refreshes {
    Refreshes::builder()
        .time_to_live(Duration::from_secs(5))
        .build()
}

/// The tokens of one request, or of the change that it started.
pub struct GrantTokens {
    sign_in: Arc<SignIn>,
    held: Mutex<Held>,
}

struct Held {
    grant: OAuthGrant,
    /// If Google rejects a new token as well, a third would fare no better.
    replaced_rejected_token: bool,
}

impl GrantTokens {
    pub fn new(sign_in: Arc<SignIn>, grant: OAuthGrant) -> Self {
        Self {
            sign_in,
            held: Mutex::new(Held {
                grant,
                replaced_rejected_token: false,
            }),
        }
    }
}

#[async_trait]
impl TokenSource for GrantTokens {
    async fn token(&self, rejected: Option<&AccessToken>) -> Result<AccessToken> {
        let (grant, is_rejected) = {
            let held = self.held.lock().await;
            let is_rejected =
                rejected == Some(&held.grant.secrets.access_token) && !held.replaced_rejected_token;
            (held.grant.clone(), is_rejected)
        };
        let is_expiring =
            grant.secrets.access_expires_at - REFRESH_EARLY_BY <= self.sign_in.portal.now();
        if !is_rejected && !is_expiring {
            return Ok(grant.secrets.access_token);
        }

        let refresh = self.sign_in.refresh(&grant);
        let refreshed = self
            .sign_in
            .refreshes
            .try_get_with((grant.id.clone(), grant.version), refresh)
            .await;
        let grant = refreshed.map_err(Arc::unwrap_or_clone)?;
        let token = grant.secrets.access_token.clone();
        *self.held.lock().await = Held {
            grant,
            replaced_rejected_token: is_rejected,
        };
        Ok(token)
    }
}

impl SignIn {
    /// Only a dead refresh token ends the grant. Any other failure leaves it for the next try.
    async fn refresh(&self, stale: &OAuthGrant) -> Result<OAuthGrant> {
        let current = async || {
            self.grants
                .find(&stale.id)
                .await?
                .ok_or_else(Problem::signed_out)
        };
        let grant = current().await?;
        if grant.version > stale.version {
            return Ok(grant);
        }
        let refreshed = match &grant.secrets.refresh_token {
            Some(token) => self.issuer.refresh(token).await,
            None => Err(TokenError::InvalidGrant),
        };
        match refreshed {
            Ok(tokens) => {
                let mut secrets =
                    Secrets::new(grant.secrets.person.clone(), tokens, self.portal.now());
                // Google sends a refresh token once, and not again with each refresh.
                secrets.refresh_token = secrets
                    .refresh_token
                    .or_else(|| grant.secrets.refresh_token.clone());
                self.grants.replace_secrets(&grant, &secrets).await?;
            }
            Err(TokenError::InvalidGrant) => self.grants.end_unless_refreshed(&grant).await?,
            Err(error) => return Err(error.into()),
        }
        current().await
    }
}
