//! Taking a project off every reservation. Each removal is an ordinary change, with its own review.

use domain::{
    access::{Direction, MAX_CHANGES, Skipped, StartedChanges},
    launch::Access,
    names::{ProjectRef, ReservationRef},
    paging::PageNumber,
    problem::{Problem, Result},
    projects::Project,
};
use serde::{Deserialize, Serialize};

use super::{ProjectAccess, Target};
use crate::{Coverage, Freshness};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Offboarding {
    pub project: Project,
    /// Every reservation that it may use. Only those of `page` are reviewed.
    pub reservations: Vec<Target>,
    pub page: usize,
    /// What the project owns, which offboarding leaves alone.
    pub owns: usize,
    pub owned: Vec<ReservationRef>,
    /// Why `owned` may be incomplete.
    pub owns_gap: Option<Problem>,
    #[serde(flatten)]
    pub coverage: Coverage,
    pub freshness: Freshness,
}

impl Offboarding {
    /// What applying it leaves alone. The form sends this on, so that the outcome has a row for
    /// each of them even when Google's lists fail by then.
    pub fn skipped(&self) -> StartedChanges {
        let owned = self.owned.iter().map(|each| (each.clone(), Skipped::Owned));
        let shared = self.reservations.iter().filter_map(Target::skipped);
        StartedChanges::skipping(shared.chain(owned).collect())
    }
}

impl ProjectAccess<'_> {
    /// Reviews the removal of a project from one page of its reservations. Like every review, it
    /// reads afresh.
    pub async fn offboarding(
        &self,
        reference: &ProjectRef,
        page: PageNumber<MAX_CHANGES>,
    ) -> Result<Offboarding> {
        let reach = self.fresh_reach(reference).await?.of_a_visible_project()?;
        let (owned, shared): (Vec<_>, Vec<_>) = (reach.reservations.into_iter())
            .map(|(reservation, access)| (reservation.reference, access))
            .partition(|(_, access)| *access == Access::Owner);
        let page = page.number_within(shared.len());
        let targets = shared
            .into_iter()
            .map(|(place, access)| (place, Skipped::for_access(access)))
            .collect();
        Ok(Offboarding {
            reservations: self
                .review_each(Direction::Remove, &reach.project, targets, page)
                .await,
            project: reach.project,
            page,
            owns: owned.len(),
            owned: owned.into_iter().map(|(each, _)| each).collect(),
            owns_gap: reach.owns_gap,
            coverage: reach.coverage,
            freshness: reach.freshness,
        })
    }
}
