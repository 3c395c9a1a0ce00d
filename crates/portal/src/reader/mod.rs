//! Reads Google as one person, through their cache.

mod cached;
mod contracts;
mod holdings;
mod monitoring;
mod names;
mod naming;
mod permissions;
mod projects;
mod reservations;
mod steps;
mod survey;
mod topology;
mod usage;

use std::{sync::Arc, time::Duration};

use domain::{problem::Result, signin::Person};
pub use holdings::Coverage;
pub(crate) use holdings::Holdings;
use jiff::Timestamp;
pub(crate) use names::Names;
pub(crate) use survey::{CLOSER_LOOKS, Survey};
use tokio::time::Instant;

use crate::{Portal, cache::Dated, store::Store};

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
    max_age: Duration,
    /// Whether a refusal, too, will do for that long.
    keeps_refusals: bool,
    deadlines: Option<Deadlines>,
}

/// When a page stops waiting for Google.
#[derive(Clone, Copy)]
struct Deadlines {
    /// For what it has read before.
    old_data: Instant,
    page: Instant,
}

impl Reader {
    pub fn new(portal: &Arc<Portal>, person: Person, google: gcp::Client) -> Self {
        Self {
            portal: Arc::clone(portal),
            person: Arc::new(person),
            google,
            max_age: FRESH_FOR,
            keeps_refusals: false,
            deadlines: None,
        }
    }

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

    /// How long a page that is otherwise ready waits for something that only adds to it.
    pub fn grace(&self) -> Duration {
        let left = self.deadlines.map_or(Duration::MAX, |by| {
            by.old_data.saturating_duration_since(Instant::now())
        });
        left.clamp(self.patience() / 20, self.patience() / 5)
    }

    /// The same person, asking Google afresh for reservations, health and use.
    pub fn refreshing(&self) -> Self {
        Self {
            max_age: Duration::ZERO,
            ..self.clone()
        }
    }

    /// The same person, for a page that someone begins to wait for now.
    pub fn for_page(&self) -> Self {
        let (now, limits) = (Instant::now(), self.portal.google.limits());
        self.with_deadlines(Some(Deadlines {
            old_data: now + limits.old_data_after,
            page: now + limits.page_deadline,
        }))
    }

    /// The same person, with at most so many `calls`. What is cached costs none.
    pub fn limited_to(&self, calls: usize) -> Self {
        if self.google.calls_left() <= calls {
            return self.clone();
        }
        Self {
            google: self.google.clone().in_bulk(calls),
            ..self.clone()
        }
    }

    /// The same person, for work that no page waits for.
    pub fn patient(&self) -> Self {
        self.with_deadlines(None)
    }

    /// The same person, for a review or a write, which goes before all other calls.
    pub fn urgent(&self) -> Self {
        Self {
            google: self.google.clone().urgent(),
            ..self.insisting()
        }
    }

    /// The same person, waiting as long for what is cached as for what is not.
    fn insisting(&self) -> Self {
        self.with_deadlines(self.deadlines.map(|by| Deadlines {
            old_data: by.page,
            ..by
        }))
    }

    fn with_deadlines(&self, deadlines: Option<Deadlines>) -> Self {
        let google = self.google.clone().until(deadlines.map(|by| by.page));
        Self {
            google,
            deadlines,
            ..self.clone()
        }
    }
}
