//! Which events a link asks for.

use jiff::{Timestamp, civil::Date, tz::TimeZone};
use serde::{Deserialize, Serialize};

use super::EventKind;
use crate::{names::ProjectRef, problem::Problem, query::Query};

const PARAMETERS: [&str; 4] = ["kind", "project", "from", "to"];

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct EventFilter {
    pub kind: Option<EventKind>,
    /// A project that was affected, or that owns the reservation.
    pub project: Option<ProjectRef>,
    /// The first and last days, in UTC. An event passes if any of it falls within them.
    pub from: Option<Date>,
    pub to: Option<Date>,
}

impl EventFilter {
    pub fn from_query(query: &Query) -> Result<Self, Problem> {
        let day = |name| query.parsed::<Date>(name, "a date such as 2026-11-06");
        let filter = Self {
            kind: query.keyword("kind")?,
            project: query.parsed("project", "a project ID or number")?,
            from: day("from")?,
            to: day("to")?,
        };
        match filter.from.zip(filter.to) {
            Some((from, to)) if from > to => Err(Problem::invalid(format!(
                "“from” is {from}, which is after “to”, {to}."
            ))),
            _ => Ok(filter),
        }
    }

    /// `query` without the filters that cannot be used, and what is wrong with those.
    pub fn set_aside_mistakes(query: &Query) -> (Query, Vec<Problem>) {
        query.without_mistakes(&PARAMETERS, Self::from_query)
    }

    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// The first moment of `from`, and the first moment after `to`.
    pub fn period(&self) -> (Option<Timestamp>, Option<Timestamp>) {
        let after = |day: Date| day.tomorrow().map_or(Timestamp::MAX, start_of);
        (self.from.map(start_of), self.to.map(after))
    }
}

/// Midnight in UTC, or the nearest time that there is.
pub(crate) fn start_of(day: Date) -> Timestamp {
    let limit = if day.year() < 0 {
        Timestamp::MIN
    } else {
        Timestamp::MAX
    };
    TimeZone::UTC.to_timestamp(day.into()).unwrap_or(limit)
}
