//! The age of what was read.

use std::sync::Arc;

use domain::problem::{Problem, Result};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

/// How old the data on a page is.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Freshness {
    /// When the oldest part was read from Google.
    pub read_at: Timestamp,
    pub shown_at: Timestamp,
    /// Why it is older than it should be.
    pub stale: Option<Problem>,
    /// Every read failed, or none was needed, so `read_at` is only when the page was made.
    pub nothing_read: bool,
}

impl Freshness {
    pub(crate) fn at(now: Timestamp) -> Self {
        Self {
            read_at: now,
            shown_at: now,
            stale: None,
            nothing_read: false,
        }
    }

    pub(crate) fn of_nothing(now: Timestamp) -> Self {
        Self {
            nothing_read: true,
            ..Self::at(now)
        }
    }

    /// The freshness of a page made of both.
    pub(crate) fn and(self, other: &Self) -> Self {
        Self {
            read_at: self.read_at.min(other.read_at),
            shown_at: self.shown_at.max(other.shown_at),
            stale: self.stale.or_else(|| other.stale.clone()),
            nothing_read: self.nothing_read && other.nothing_read,
        }
    }

    /// Takes in a read that a page can do without: its age if it succeeded, and else a `gap`.
    pub(crate) fn absorb<T>(
        &mut self,
        read: Result<Dated<T>>,
        gap: &mut Option<Problem>,
    ) -> Option<Arc<T>> {
        let read = read.map_err(|problem| *gap = Some(problem)).ok()?;
        *self = self.clone().and(&read.freshness);
        Some(read.value)
    }
}

pub(crate) struct Dated<T> {
    pub value: Arc<T>,
    pub freshness: Freshness,
}
