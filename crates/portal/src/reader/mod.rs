//! Reads Google as one person, through their cache.

mod holdings;
mod names;
mod naming;
mod projects;
mod reservations;
mod survey;
mod topology;
mod usage;

use std::{sync::Arc, time::Duration};

use domain::{problem::Result, signin::Person};
pub use holdings::Coverage;
pub(crate) use holdings::Holdings;
use jiff::Timestamp;
pub(crate) use names::Names;
pub(crate) use survey::Survey;

use crate::{
    Portal,
    cache::{Cacheable, Dated, Validity},
    store::Store,
};

pub(crate) const FRESH_FOR: Duration = Duration::from_secs(60);

type Read<T> = Result<Dated<T>>;

/// One person's view of Google. It holds no token, and so nothing that could write there.
#[derive(Clone)]
pub(crate) struct Reader {
    pub portal: Arc<Portal>,
    pub person: Arc<Person>,
    /// For reads that must not be cached.
    pub google: gcp::Client,
    /// How old reservations, health and use may be.
    pub max_age: Duration,
}

impl Reader {
    pub fn now(&self) -> Timestamp {
        self.portal.now()
    }

    pub fn store(&self) -> &Store {
        &self.portal.store
    }

    /// How long a page waits for a read that it can do without.
    pub fn patience(&self) -> Duration {
        self.portal.google.limits().slow_project_after
    }

    /// The same person, asking Google afresh for reservations, health and use.
    pub fn refreshing(&self) -> Self {
        Self {
            max_age: Duration::ZERO,
            ..self.clone()
        }
    }

    /// Caches what no change of Berth's affects.
    async fn cached_short<T: Cacheable>(
        &self,
        subject: String,
        read: impl Future<Output = Result<T>> + Send,
    ) -> Read<T> {
        self.cached(subject, self.max_age, 0, read).await
    }

    /// Caches a read. With the sharing `revision`, no replica shows sharing as it was before a change.
    async fn cached<T: Cacheable>(
        &self,
        subject: String,
        max_age: Duration,
        revision: i64,
        read: impl Future<Output = Result<T>> + Send,
    ) -> Read<T> {
        let validity = Validity { max_age, revision };
        self.portal
            .cache
            .get(&self.person.sub, subject, validity, read)
            .await
    }
}
