//! Commitments and future reservations: at most two calls for each owner project.

use std::{collections::BTreeSet, time::Duration};

use domain::{
    calendar::FutureReservation,
    fleet::Gap,
    names::ProjectRef,
    problem::Problem,
    reservation::{Commitment, Reservation},
};
use gcp::Aggregated;
use tokio::{
    task::JoinHandle,
    time::{Instant, timeout_at},
};

use super::{Holdings, Read, Reader};
use crate::{Freshness, cache::Cacheable, own_fault, tasks::spawn};

/// They change a few times a year.
const KEPT_FOR: Duration = Duration::from_secs(10 * 60);

impl<T: PartialEq + Send + Sync + 'static> Cacheable for Aggregated<T> {
    fn kilobytes(&self) -> usize {
        1 + self.items.len() / 2
    }
}

/// What some owner projects have agreed to buy.
pub(crate) struct Contracts {
    /// Those of the reservations that have commitments, with their details. In order.
    committed: Vec<Reservation>,
    /// Those that have not started, soonest first.
    pub futures: Vec<FutureReservation>,
    pub commitment_gaps: Vec<Gap>,
    pub future_gaps: Vec<Gap>,
    pub freshness: Freshness,
}

impl Contracts {
    /// `reservation` with its commitments, and the end that they give it.
    pub fn applied_to<'a>(&'a self, reservation: &'a Reservation) -> &'a Reservation {
        let found =
            (self.committed).binary_search_by_key(&&reservation.reference, |each| &each.reference);
        found.map_or(reservation, |index| &self.committed[index])
    }
}

impl Reader {
    /// Starts the reads of [`Self::contracts`] that need not wait for the lists of `owners`.
    pub fn prefetch_contracts(&self, owners: &BTreeSet<ProjectRef>) {
        // A refresh would make each call again, and Google refuses all of a borrower's.
        if !self.max_age.is_zero() && !self.only_borrows() {
            let by_id = owners
                .iter()
                .filter(|each| matches!(each, ProjectRef::Id(_)));
            by_id.for_each(|owner| drop(self.start_futures(owner)));
        }
    }

    /// The contracts behind `holdings`, as far as they are read by `deadline`.
    pub async fn contracts(&self, holdings: &Holdings, deadline: Instant) -> Contracts {
        let mut committed = holdings.reservations();
        committed.retain(|each| !each.commitments.is_empty());
        let owners = BTreeSet::from_iter(committed.iter().map(|each| &each.reference.project));
        let commitments: Vec<_> = owners
            .into_iter()
            .map(|owner| (owner, self.start_commitments(owner)))
            .collect();
        let futures: Vec<_> = (holdings.owners().into_iter())
            .map(|owner| (self.start_futures(&owner), owner))
            .collect();

        let now = self.now();
        let mut found = Contracts {
            committed: Vec::new(),
            futures: Vec::new(),
            commitment_gaps: Vec::new(),
            future_gaps: Vec::new(),
            freshness: Freshness::of_nothing(now),
        };
        for (owner, read) in commitments {
            let (listed, gap) = finish(owner, read, deadline, &mut found.freshness).await;
            let owned = committed
                .iter()
                .filter(|each| each.reference.project == *owner);
            let applied = owned.map(|&each| each.clone().with_commitments(&listed));
            found.committed.extend(applied);
            found.commitment_gaps.extend(gap);
        }
        for (read, owner) in futures {
            let (listed, gap) = finish(&owner, read, deadline, &mut found.freshness).await;
            found
                .futures
                .extend(listed.into_iter().filter(|each| each.has_not_started(now)));
            found.future_gaps.extend(gap);
        }
        found.futures.sort_by_key(|each| each.starts_at);
        found
    }

    /// Gives `reservation` its commitments, and the end that they give it, or says why not.
    pub async fn add_commitments(&self, reservation: &mut Reservation) -> Option<Problem> {
        if reservation.commitments.is_empty() {
            return None;
        }
        let owner = &reservation.reference.project;
        let (read, deadline) = (
            self.start_commitments(owner),
            Instant::now() + self.patience(),
        );
        let (listed, gap) = finish(
            owner,
            read,
            deadline,
            &mut Freshness::of_nothing(self.now()),
        )
        .await;
        *reservation = reservation.clone().with_commitments(&listed);
        gap.map(|gap| gap.problem)
    }

    fn start_commitments(&self, owner: &ProjectRef) -> JoinHandle<Read<Aggregated<Commitment>>> {
        self.start(owner, |me, owner| async move {
            me.google.commitments(&owner).await
        })
    }

    fn start_futures(&self, owner: &ProjectRef) -> JoinHandle<Read<Aggregated<FutureReservation>>> {
        self.start(owner, |me, owner| async move {
            me.google.future_reservations(&owner).await
        })
    }

    /// Each read is a task of its own, so that a slow one ends up in the cache for the next load.
    fn start<T: Cacheable, F: Future<Output = Result<T, Problem>> + Send + 'static>(
        &self,
        owner: &ProjectRef,
        read: fn(Self, ProjectRef) -> F,
    ) -> JoinHandle<Read<T>> {
        let max_age = if self.max_age.is_zero() {
            Duration::ZERO
        } else {
            KEPT_FOR
        };
        let (reader, owner) = (
            Self {
                keeps_refusals: true,
                ..self.clone()
            },
            owner.clone(),
        );
        spawn(async move {
            let subject = format!("projects/{owner}");
            reader
                .cached(subject, max_age, 0, |me| read(me, owner))
                .await
        })
    }
}

async fn finish<T: Clone>(
    owner: &ProjectRef,
    read: JoinHandle<Read<Aggregated<T>>>,
    deadline: Instant,
    freshness: &mut Freshness,
) -> (Vec<T>, Option<Gap>) {
    let (items, problem) = match timeout_at(deadline, read).await {
        Ok(Ok(Ok(read))) => {
            *freshness = freshness.clone().and(&read.freshness);
            let problem = read
                .freshness
                .stale
                .or_else(|| read.value.incomplete.clone());
            (read.value.items.clone(), problem)
        }
        Ok(Ok(Err(problem))) => (Vec::new(), Some(problem)),
        Ok(Err(panic)) => (Vec::new(), Some(own_fault(panic))),
        Err(_) => (Vec::new(), Some(Problem::still_loading(owner))),
    };
    let project = owner.clone();
    (items, problem.map(|problem| Gap { project, problem }))
}
