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

    /// Removes and returns the attempt in one statement, so that of two callbacks one wins.
    pub async fn take(&self, browser: &str, state: &str) -> Result<Option<Waiting>, Problem> {
        let state_hash = hash(state);
        let query = sqlx::query_scalar(
            "DELETE FROM sign_in_attempts WHERE state_hash = $1 AND browser_hash = $2 AND expires_at > $3 RETURNING sealed",
        )
        .bind(&state_hash)
        .bind(hash(browser))
        .bind(self.clock.now().as_millisecond());
        let sealed: Vec<String> = in_time(query.fetch_all(&self.pool)).await?;
        Ok(sealed
            .first()
            .and_then(|sealed| self.keyring.open(&state_hash, sealed)))
    }
}
