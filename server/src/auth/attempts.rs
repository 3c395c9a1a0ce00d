//! Sign-ins that are waiting for the browser to come back from the issuer.

use std::sync::Arc;

use domain::problem::Result;
use gcp::credentials::Attempt;
use jiff::SignedDuration;
use portal::{
    Portal,
    store::sign_ins::{self, AttemptRow},
};
use serde::{Deserialize, Serialize};

use super::sealing::{Keyring, hash};

pub const LIFETIME: SignedDuration = SignedDuration::from_mins(10);

#[derive(Serialize, Deserialize)]
pub struct Waiting {
    pub attempt: Attempt,
    /// Where to go afterwards.
    pub next: String,
}

pub struct Attempts {
    pub portal: Arc<Portal>,
    pub keyring: Arc<Keyring>,
}

impl Attempts {
    pub async fn keep(&self, browser: &str, waiting: &Waiting) -> Result<()> {
        let state_hash = hash(&waiting.attempt.state);
        let row = AttemptRow {
            sealed: self.keyring.seal(&state_hash, waiting)?,
            browser_hash: hash(browser),
            expires_at: self.portal.now() + LIFETIME,
            state_hash,
        };
        sign_ins::insert_attempt(self.portal.store(), &row).await
    }

    /// Uses an attempt up. Of two callbacks, only one gets it.
    pub async fn take(&self, browser: &str, state: &str) -> Result<Option<Waiting>> {
        let hashes = [state, browser].map(hash);
        let row = sign_ins::take_attempt(self.portal.store(), hashes, self.portal.now()).await?;
        Ok(self.open(state, row))
    }

    /// Where an attempt that this browser has used was to lead.
    pub async fn destination_of_used(&self, browser: &str, state: &str) -> Result<Option<String>> {
        let hashes = [state, browser].map(hash);
        let row = sign_ins::used_attempt(self.portal.store(), hashes, self.portal.now()).await?;
        Ok(self.open(state, row).map(|waiting| waiting.next))
    }

    fn open(&self, state: &str, row: Option<AttemptRow>) -> Option<Waiting> {
        self.keyring.open(&hash(state), &row?.sealed)
    }
}
