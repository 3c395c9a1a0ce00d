//! The reservations of many owner projects, none of which can fail or hold up the rest.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use domain::{
    fleet::Gap,
    names::ProjectRef,
    problem::{Problem, ProblemKind},
    reservation::Reservation,
};
use gcp::ReservationList;
use tokio::time::{Instant, timeout_at};

use crate::{Caller, Freshness, own_fault, spawn};

/// What a number of owner projects hold, and what could not be learned of them.
pub(crate) struct Holdings {
    /// By the name that each was asked for under.
    lists: BTreeMap<ProjectRef, Arc<ReservationList>>,
    pub gaps: Vec<Gap>,
    pub freshness: Freshness,
}

impl Holdings {
    pub fn reservations(&self) -> Vec<&Reservation> {
        let mut all: Vec<_> = self
            .lists
            .values()
            .flat_map(|list| &list.reservations)
            .collect();
        // One project may be listed both by ID and by number.
        all.sort_by_key(|reservation| &reservation.reference);
        all.dedup_by_key(|reservation| &reservation.reference);
        all
    }

    /// What its reservations call `project`, which is its ID even if it was asked for by number.
    pub(super) fn own_name_of(&self, project: &ProjectRef) -> ProjectRef {
        let first = self
            .lists
            .get(project)
            .and_then(|list| list.reservations.first());
        first
            .map_or(project, |reservation| &reservation.reference.project)
            .clone()
    }
}

impl Caller {
    /// Lists every one of `projects`. One that is slow or cannot be read becomes a gap.
    pub(crate) async fn holdings(
        &self,
        projects: BTreeSet<ProjectRef>,
    ) -> Result<Holdings, Problem> {
        let mut holdings = Holdings {
            lists: BTreeMap::new(),
            gaps: Vec::new(),
            freshness: Freshness::of_nothing(self.now()),
        };
        let revision = self.portal.store.sharing_revision().await?;
        let deadline = Instant::now() + self.portal.google.limits().slow_project_after;
        // Each read is a task of its own, so that a slow one ends up in the cache for the next load.
        let start = |project: &ProjectRef| {
            let (caller, project) = (self.clone(), project.clone());
            spawn(async move { caller.reservations_at(&project, revision).await })
        };
        let reads: Vec<_> = projects.iter().map(start).collect();

        for (project, read) in projects.into_iter().zip(reads) {
            let problem = match timeout_at(deadline, read).await {
                Ok(Ok(Err(problem))) if problem.kind == ProblemKind::SignedOut => {
                    return Err(problem);
                }
                Ok(Ok(Err(problem))) => Some(problem),
                Ok(Ok(Ok(list))) => {
                    holdings.freshness = holdings.freshness.and(&list.freshness);
                    holdings
                        .lists
                        .insert(project.clone(), Arc::clone(&list.value));
                    list.value.incomplete.clone()
                }
                Ok(Err(panic)) => Some(own_fault(panic)),
                Err(_) => Some(Problem::still_loading(&project)),
            };
            holdings
                .gaps
                .extend(problem.map(|problem| Gap { project, problem }));
        }
        Ok(holdings)
    }
}
