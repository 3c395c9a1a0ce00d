//! Who is signed in, with which tokens, and until when.

use std::sync::Arc;

use domain::{problem::Result, signin::Person};
use gcp::credentials::{AccessToken, RefreshToken, Tokens};
use jiff::{SignedDuration, Timestamp};
use portal::{
    Portal,
    store::sign_ins::{self, GrantRow},
};
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use super::sealing::Keyring;

pub const LIFETIME: SignedDuration = SignedDuration::from_hours(7 * 24);

/// Activity is recorded no more often than this, so that reading pages is not a stream of writes.
const ACTIVITY_RESOLUTION: SignedDuration = SignedDuration::from_mins(1);

#[derive(Clone, Serialize, Deserialize)]
pub struct Secrets {
    pub person: Person,
    pub access_token: AccessToken,
    pub access_expires_at: Timestamp,
    pub refresh_token: Option<RefreshToken>,
}

impl Secrets {
    pub fn new(person: Person, tokens: Tokens, now: Timestamp) -> Self {
        Self {
            person,
            access_token: tokens.access,
            access_expires_at: now + tokens.lifetime,
            refresh_token: tokens.refresh,
        }
    }
}

#[derive(Clone)]
pub struct OAuthGrant {
    pub id: String,
    /// Goes up with each refresh.
    pub version: i64,
    pub secrets: Secrets,
    last_seen_at: Timestamp,
}

pub struct OAuthGrants {
    portal: Arc<Portal>,
    keyring: Arc<Keyring>,
    /// The grants whose activity this replica has tried to record, and in which minute.
    noted: moka::future::Cache<(String, i64), ()>,
}

impl OAuthGrants {
    pub fn new(portal: Arc<Portal>, keyring: Arc<Keyring>) -> Self {
        let noted = moka::future::Cache::builder()
            .time_to_live(ACTIVITY_RESOLUTION.unsigned_abs())
            .build();
        Self {
            portal,
            keyring,
            noted,
        }
    }

    /// Stores a new grant, and gives its ID.
    pub async fn create(&self, secrets: &Secrets) -> Result<String> {
        let (id, now) = (Uuid::new_v4().to_string(), self.portal.now());
        let row = GrantRow {
            sealed: self.keyring.seal(&id, secrets)?,
            id,
            version: 0,
            last_seen_at: now,
            expires_at: now + LIFETIME,
        };
        sign_ins::insert_grant(self.portal.store(), &row).await?;
        Ok(row.id)
    }

    /// The grant; `None` if it has ended, has been idle too long, or does not decrypt.
    pub async fn find(&self, id: &str) -> Result<Option<OAuthGrant>> {
        let row = sign_ins::grant(self.portal.store(), id.to_owned(), self.portal.now()).await?;
        Ok(row.and_then(|row| {
            let secrets = self.keyring.open(id, &row.sealed);
            if secrets.is_none() {
                tracing::warn!(
                    "A sign-in does not decrypt. Every replica needs the same --secret-key"
                );
            }
            Some(OAuthGrant {
                id: row.id,
                version: row.version,
                secrets: secrets?,
                last_seen_at: row.last_seen_at,
            })
        }))
    }

    pub async fn note_activity(&self, grant: &OAuthGrant) -> Result<()> {
        let now = self.portal.now();
        if grant.last_seen_at > now - ACTIVITY_RESOLUTION {
            return Ok(());
        }
        // Otherwise every request would wait on a locked database, and hold a connection meanwhile.
        let minute = now.as_second() / ACTIVITY_RESOLUTION.as_secs();
        let attempt = self.noted.entry((grant.id.clone(), minute));
        if !attempt.or_insert(()).await.is_fresh() {
            return Ok(());
        }
        sign_ins::touch_grant(self.portal.store(), grant.id.clone(), now).await
    }

    /// Stores new tokens, unless the grant has since been refreshed elsewhere or ended.
    pub async fn replace_secrets(&self, grant: &OAuthGrant, secrets: &Secrets) -> Result<()> {
        let sealed = self.keyring.seal(&grant.id, secrets)?;
        sign_ins::reseal_grant(self.portal.store(), grant.id.clone(), grant.version, sealed).await
    }

    pub async fn end(&self, id: &str) -> Result<()> {
        sign_ins::delete_grant(self.portal.store(), id.to_owned(), i64::MAX).await
    }

    /// Ends a grant whose refresh token is dead, unless another replica has since replaced that.
    pub async fn end_unless_refreshed(&self, grant: &OAuthGrant) -> Result<()> {
        sign_ins::delete_grant(self.portal.store(), grant.id.clone(), grant.version).await
    }
}
