//! Sign-ins that are waiting for the browser to come back from the issuer.

use std::sync::Arc;

use domain::problem::Problem;
use gcp::credentials::Attempt;
use jiff::SignedDuration;
use portal::{Clock, store::in_time};
use serde::{Deserialize, Serialize};
use sqlx::AnyPool;

use super::sealing::{Keyring, hash};

pub const LIFETIME: SignedDuration = SignedDuration::from_mins(10);

/// Anyone can start a sign-in, so beyond this many the oldest are dropped.
const MAX_WAITING: i64 = 5_000;

#[derive(Serialize, Deserialize)]
pub struct Waiting {
    pub attempt: Attempt,
    /// Where to go afterwards.
    pub next: String,
}

pub struct Attempts {
    pub pool: AnyPool,
    pub keyring: Arc<Keyring>,
    pub clock: Clock,
}

impl Attempts {
    pub async fn keep(&self, browser: &str, waiting: &Waiting) -> Result<(), Problem> {
        let now = self.clock.now();
        let prune = sqlx::query(
            "DELETE FROM sign_in_attempts WHERE expires_at <= $1
             OR expires_at <= (SELECT expires_at FROM sign_in_attempts ORDER BY expires_at DESC LIMIT 1 OFFSET $2)",
        )
        .bind(now.as_millisecond())
        .bind(MAX_WAITING - 1);
        in_time(prune.execute(&self.pool)).await?;

        let state_hash = hash(&waiting.attempt.state);
        let insert = sqlx::query("INSERT INTO sign_in_attempts (state_hash, browser_hash, sealed, expires_at) VALUES ($1, $2, $3, $4)")
            .bind(&state_hash)
            .bind(hash(browser))
            .bind(self.keyring.seal(&state_hash, waiting)?)
            .bind((now + LIFETIME).as_millisecond());
        in_time(insert.execute(&self.pool)).await.map(drop)
    }

    /// Marks the attempt as used and returns it in one statement, so that of two callbacks one wins.
    pub async fn take(&self, browser: &str, state: &str) -> Result<Option<Waiting>, Problem> {
        let statement = "UPDATE sign_in_attempts SET state_hash = $1
             WHERE state_hash = $2 AND browser_hash = $3 AND expires_at > $4 RETURNING sealed";
        let state_hash = hash(state);
        let query = sqlx::query_scalar(statement)
            .bind(used(&state_hash))
            .bind(&state_hash)
            .bind(hash(browser))
            .bind(self.clock.now().as_millisecond());
        let sealed = in_time(query.fetch_all(&self.pool)).await?;
        Ok(self.open(&state_hash, sealed))
    }

    /// Where an attempt that this browser has used was to lead.
    pub async fn destination_of_used(
        &self,
        browser: &str,
        state: &str,
    ) -> Result<Option<String>, Problem> {
        let statement = "SELECT sealed FROM sign_in_attempts WHERE state_hash = $1 AND browser_hash = $2 AND expires_at > $3";
        let state_hash = hash(state);
        let query = sqlx::query_scalar(statement)
            .bind(used(&state_hash))
            .bind(hash(browser))
            .bind(self.clock.now().as_millisecond());
        let sealed = in_time(query.fetch_all(&self.pool)).await?;
        Ok(self.open(&state_hash, sealed).map(|waiting| waiting.next))
    }

    fn open(&self, state_hash: &str, rows: Vec<String>) -> Option<Waiting> {
        self.keyring.open(state_hash, rows.first()?)
    }
}

/// The key of a used attempt. No state hashes to it.
fn used(state_hash: &str) -> String {
    format!("used:{state_hash}")
}
