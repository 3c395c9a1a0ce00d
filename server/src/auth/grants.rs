//! Who is signed in, with which tokens, and until when.

use std::sync::Arc;

use domain::{problem::Problem, signin::Person};
use gcp::credentials::{AccessToken, RefreshToken, Tokens};
use jiff::{SignedDuration, Timestamp};
use portal::{Clock, store::in_time};
use serde::{Deserialize, Serialize};
use sqlx::AnyPool;
use uuid::Uuid;

use super::sealing::Keyring;

pub const LIFETIME: SignedDuration = SignedDuration::from_hours(7 * 24);
const IDLE_LIMIT: SignedDuration = SignedDuration::from_hours(12);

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
pub struct Grant {
    pub id: String,
    /// Goes up with each refresh.
    pub version: i64,
    pub secrets: Secrets,
    last_seen_at: i64,
}

pub struct Grants {
    pool: AnyPool,
    keyring: Arc<Keyring>,
    clock: Clock,
    /// The grants whose activity this replica has tried to record, and in which minute.
    noted: moka::future::Cache<(String, i64), ()>,
}

impl Grants {
    pub fn new(pool: AnyPool, keyring: Arc<Keyring>, clock: Clock) -> Self {
        let noted = moka::future::Cache::builder()
            .time_to_live(ACTIVITY_RESOLUTION.unsigned_abs())
            .build();
        Self {
            pool,
            keyring,
            clock,
            noted,
        }
    }

    /// Stores a new grant, and gives its ID.
    pub async fn create(&self, secrets: &Secrets) -> Result<String, Problem> {
        let (id, now) = (Uuid::new_v4().to_string(), self.clock.now());
        let query = sqlx::query("INSERT INTO grants (id, sealed, version, last_seen_at, expires_at) VALUES ($1, $2, 0, $3, $4)")
            .bind(&id)
            .bind(self.keyring.seal(&id, secrets)?)
            .bind(now.as_millisecond())
            .bind((now + LIFETIME).as_millisecond());
        in_time(query.execute(&self.pool)).await?;
        Ok(id)
    }

    /// `None` if it has ended, has been idle too long, or does not decrypt.
    pub async fn find(&self, id: &str) -> Result<Option<Grant>, Problem> {
        let now = self.clock.now();
        let query = sqlx::query_as("SELECT sealed, version, last_seen_at FROM grants WHERE id = $1 AND expires_at > $2 AND last_seen_at > $3")
            .bind(id)
            .bind(now.as_millisecond())
            .bind((now - IDLE_LIMIT).as_millisecond());
        let row: Option<(String, i64, i64)> = in_time(query.fetch_optional(&self.pool)).await?;
        Ok(row.and_then(|(sealed, version, last_seen_at)| {
            let secrets = self.keyring.open(id, &sealed);
            if secrets.is_none() {
                tracing::warn!(
                    "A sign-in does not decrypt. Every replica needs the same --secret-key"
                );
            }
            Some(Grant {
                id: id.to_owned(),
                version,
                secrets: secrets?,
                last_seen_at,
            })
        }))
    }

    pub async fn note_activity(&self, grant: &Grant) -> Result<(), Problem> {
        let now = self.clock.now();
        if grant.last_seen_at > (now - ACTIVITY_RESOLUTION).as_millisecond() {
            return Ok(());
        }
        // Otherwise every request would wait on a locked database, and hold a connection meanwhile.
        let minute = now.as_second() / ACTIVITY_RESOLUTION.as_secs();
        let attempt = self.noted.entry((grant.id.clone(), minute));
        if !attempt.or_insert(()).await.is_fresh() {
            return Ok(());
        }
        let query = sqlx::query("UPDATE grants SET last_seen_at = $1 WHERE id = $2")
            .bind(now.as_millisecond())
            .bind(&grant.id);
        in_time(query.execute(&self.pool)).await.map(drop)
    }

    /// Stores new tokens, unless the grant has since been refreshed elsewhere or ended.
    pub async fn replace_secrets(&self, grant: &Grant, secrets: &Secrets) -> Result<(), Problem> {
        let query = sqlx::query(
            "UPDATE grants SET sealed = $1, version = version + 1 WHERE id = $2 AND version = $3",
        )
        .bind(self.keyring.seal(&grant.id, secrets)?)
        .bind(&grant.id)
        .bind(grant.version);
        in_time(query.execute(&self.pool)).await.map(drop)
    }

    pub async fn end(&self, id: &str) -> Result<(), Problem> {
        let query = sqlx::query("DELETE FROM grants WHERE id = $1").bind(id);
        in_time(query.execute(&self.pool)).await.map(drop)
    }

    /// Ends a grant whose refresh token is dead, unless another replica has since replaced that.
    pub async fn end_unless_refreshed(&self, grant: &Grant) -> Result<(), Problem> {
        let query = sqlx::query("DELETE FROM grants WHERE id = $1 AND version = $2")
            .bind(&grant.id)
            .bind(grant.version);
        in_time(query.execute(&self.pool)).await.map(drop)
    }

    pub async fn remove_expired(&self) -> Result<(), Problem> {
        let now = self.clock.now();
        let query = sqlx::query("DELETE FROM grants WHERE expires_at <= $1 OR last_seen_at <= $2")
            .bind(now.as_millisecond())
            .bind((now - IDLE_LIMIT).as_millisecond());
        in_time(query.execute(&self.pool)).await.map(drop)
    }
}
