//! The reservations of many owner projects, none of which can fail or hold up the rest.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use domain::{
    fleet::Gap,
    names::ProjectRef,
    problem::{Problem, ProblemKind, Result},
    reservation::Reservation,
};
use gcp::ReservationList;
use serde::{Deserialize, Serialize};
use tokio::time::{Instant, timeout_at};

use super::{Deadlines, Reader};
use crate::{Freshness, own_fault, store, tasks::spawn};

/// Which owner projects an answer rests on. Google cannot be asked about all of them at once.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Coverage {
    /// The owner projects that were read in full.
    pub covered: Vec<ProjectRef>,
    pub gaps: Vec<Gap>,
}

impl Coverage {
    pub fn is_partial(&self) -> bool {
        !self.gaps.is_empty()
    }
}

/// What a number of owner projects hold, and what could not be learned of them.
pub(crate) struct Holdings {
    /// By the name that each was asked for under.
    lists: BTreeMap<ProjectRef, Arc<ReservationList>>,
    pub gaps: Vec<Gap>,
    pub freshness: Freshness,
}

impl Holdings {
    pub fn coverage(&self) -> Coverage {
        let is_whole = |owner: &&ProjectRef| self.gaps.iter().all(|gap| gap.project != **owner);
        Coverage {
            covered: self.lists.keys().filter(is_whole).cloned().collect(),
            gaps: self.gaps.clone(),
        }
    }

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

    /// The projects that could be listed, each under its own name.
    pub fn owners(&self) -> BTreeSet<ProjectRef> {
        self.lists
            .keys()
            .map(|each| self.own_name_of(each))
            .collect()
    }

    /// What its reservations call `project`, which is its ID even if it was asked for by number.
    pub fn own_name_of(&self, project: &ProjectRef) -> ProjectRef {
        let first = self
            .lists
            .get(project)
            .and_then(|list| list.reservations.first());
        first
            .map_or(project, |reservation| &reservation.reference.project)
            .clone()
    }
}

impl Reader {
    /// The operator's owner projects, and those that the person has added.
    pub async fn owners(&self) -> Result<BTreeSet<ProjectRef>> {
        let mut owners = store::added_projects::of(self.store(), &self.person).await?;
        owners.extend(self.portal.owner_projects.iter().cloned());
        Ok(owners)
    }

    /// What all of the person's owner projects hold.
    pub async fn fleet(&self) -> Result<Holdings> {
        let holdings = self.holdings(self.owners().await?).await?;
        self.note_whether_only_borrows(&holdings).await;
        Ok(holdings)
    }

    /// Whether the person could read no reservation when their fleet was last listed.
    pub fn only_borrows(&self) -> bool {
        self.portal.cache.borrowers.contains_key(&self.person.sub)
    }

    /// Remembers whether Google shows the person any reservation in `fleet`. An outage decides nothing.
    pub async fn note_whether_only_borrows(&self, fleet: &Holdings) {
        let (borrowers, sub) = (&self.portal.cache.borrowers, &self.person.sub);
        if fleet
            .lists
            .values()
            .any(|list| !list.reservations.is_empty())
        {
            borrowers.invalidate(sub).await;
        } else if fleet.gaps.iter().all(|gap| gap.problem.is_refusal()) {
            borrowers.insert(sub.clone(), ()).await;
        }
    }

    /// Lists every one of `projects`. One that is slow or cannot be read becomes a gap.
    pub async fn holdings(&self, projects: BTreeSet<ProjectRef>) -> Result<Holdings> {
        let mut holdings = Holdings {
            lists: BTreeMap::new(),
            gaps: Vec::new(),
            freshness: Freshness::of_nothing(self.now()),
        };
        let revisions = store::revisions::read(self.store(), None).await?;
        let deadline = Instant::now() + self.patience();
        // An old list must stand in before its project counts as still loading.
        let sooner = |by: Deadlines| Deadlines {
            old_data: by.old_data.min(deadline - self.patience() / 10),
            ..by
        };
        let reader = self.with_deadlines(self.deadlines.map(sooner));
        let start = |project: &ProjectRef| {
            let (reader, project, revision) =
                (reader.clone(), project.clone(), revisions.of(project));
            spawn(async move { reader.reservations_at(&project, revision).await })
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
