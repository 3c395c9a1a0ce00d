//! Dates that are coming: maintenance, starts and ends, commitments and loans.

mod ending;
mod entry;
mod future;
mod timeline;

use std::collections::BTreeSet;

pub use ending::{Ending, Loss};
pub use entry::{Entry, EntryKind};
pub use future::FutureReservation;
use serde::{Deserialize, Serialize};
pub use timeline::{Horizon, Timeline, TimelineRow};

use crate::{
    names::ProjectRef,
    paging::{LIST_PAGE_SIZE, PageNumber},
    problem::Problem,
    query::Query,
};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CalendarOptions {
    /// Only the reservations that it owns or may use, and its loans.
    pub project: Option<ProjectRef>,
    pub kind: Option<EntryKind>,
    /// How far the timeline reaches. The list has every entry.
    pub days: Horizon,
    pub page: PageNumber<LIST_PAGE_SIZE>,
}

impl CalendarOptions {
    pub fn from_query(query: &Query) -> Result<Self, Problem> {
        Ok(Self {
            project: query.parsed("project", "a project ID or number")?,
            kind: query.keyword("kind")?,
            days: query.keyword("days")?.unwrap_or_default(),
            page: PageNumber::from_query(query)?,
        })
    }
}

/// Soonest first. Of two entries for one thing, the one that came first in `entries` stays.
pub fn in_order(mut entries: Vec<Entry>) -> Vec<Entry> {
    let mut seen = BTreeSet::new();
    entries.retain(|each| seen.insert(each.uid.clone()));
    entries.sort_by(|a, b| (a.starts_at, a.kind, &a.uid).cmp(&(b.starts_at, b.kind, &b.uid)));
    entries
}
