//! What the link to the outcome of an onboarding or an offboarding holds.

use uuid::Uuid;

use super::{MAX_CHANGES, Skipped};
use crate::{
    Keyword, changes::NotApplied, names::ReservationRef, problem::Problem, query::Query, text,
};

const STARTED: &str = "changes";

/// What became of each change when it was applied.
#[derive(Clone, Debug, Default)]
pub struct StartedChanges {
    pub started: Vec<Uuid>,
    pub not_sent: Vec<(ReservationRef, NotApplied)>,
    /// What the review showed and did not offer to change.
    pub skipped: Vec<(ReservationRef, Skipped)>,
}

impl StartedChanges {
    /// Keeps as many as a link can hold. The outcome finds any others in Google's lists.
    pub fn skipping(mut skipped: Vec<(ReservationRef, Skipped)>) -> Self {
        skipped.sort_by_key(|(_, cause)| *cause);
        skipped.truncate(MAX_CHANGES);
        Self {
            skipped,
            ..Self::default()
        }
    }

    pub fn skipped_in(query: &Query) -> Result<Vec<(ReservationRef, Skipped)>, Problem> {
        reservations_by_keyword(query)
    }

    /// The query of its link. It has only IDs, names and keywords, so that no link can forge a message.
    pub fn to_query(&self) -> Query {
        let started = self.started.iter().map(|id| (STARTED, id.to_string()));
        let not_sent =
            (self.not_sent.iter()).map(|(place, why)| (why.keyword(), place.to_string()));
        let skipped = (self.skipped.iter()).map(|(place, why)| (why.keyword(), place.to_string()));
        let mut query = Query::default();
        for (name, item) in started.chain(not_sent).chain(skipped) {
            let list = query.get(name).into_iter().chain([item.as_str()]);
            query = query.with(name, text::comma_separated(list));
        }
        query
    }

    pub fn from_query(query: &Query) -> Result<Self, Problem> {
        let mut started = Self::skipping(Self::skipped_in(query)?);
        for id in items(query, STARTED) {
            let mistake = |_| Problem::invalid(format!("“{id}” is not the ID of a change."));
            started.started.push(id.parse().map_err(mistake)?);
        }
        started.not_sent = reservations_by_keyword(query)?;
        if !(1..=MAX_CHANGES).contains(&(started.started.len() + started.not_sent.len())) {
            return Err(Problem::invalid(format!(
                "An outcome names 1 to {MAX_CHANGES} changes. Check that the whole link was copied."
            )));
        }
        Ok(started)
    }
}

fn items<'a>(query: &'a Query, name: &'a str) -> impl Iterator<Item = &'a str> {
    query.get(name).into_iter().flat_map(|list| list.split(','))
}

fn reservations_by_keyword<K: Keyword>(query: &Query) -> Result<Vec<(ReservationRef, K)>, Problem> {
    let mut reservations = Vec::new();
    for why in K::ALL {
        for path in items(query, why.keyword()) {
            reservations.push((reservation_in(path)?, *why));
        }
    }
    Ok(reservations)
}

/// The reservation at `path`, which came in a parameter.
pub fn reservation_in(path: &str) -> Result<ReservationRef, Problem> {
    ReservationRef::from_link(path).ok_or_else(|| {
        Problem::invalid(format!(
            "“{path}” is not a reservation, as in projects/OWNER/zones/ZONE/reservations/NAME."
        ))
    })
}
