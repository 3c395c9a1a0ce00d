//! Taking a project off every reservation. Each removal is an ordinary change, with its own review.

use domain::{
    Keyword,
    access::{MAX_REMOVALS, Skipped, StartedRemovals},
    changes::NotApplied,
    launch::Access,
    names::{ProjectRef, ReservationRef},
    paging::PageNumber,
    problem::{Problem, Result},
    projects::Project,
    sharing::{SharingMistake, SharingRequest},
};
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use super::ProjectAccess;
use crate::{
    Coverage, Freshness,
    changes::{Application, Changes},
    sharing::{Review, Shares},
    tasks::fan_out,
};

/// Each removal writes to the journal several times, and SQLite takes writers in turn.
const STARTED_AT_ONCE: usize = 8;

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

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Target {
    pub reservation: ReservationRef,
    #[serde(flatten)]
    pub status: RemovalStatus,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "standing", rename_all = "snake_case")]
pub enum RemovalStatus {
    Ready {
        review: Box<Review>,
    },
    Blocked {
        review: Box<Review>,
    },
    /// There is no review, and `reason` says why.
    Left {
        reason: String,
        cause: Skipped,
    },
}

impl RemovalStatus {
    fn left(cause: Skipped) -> Self {
        let reason = cause.label().to_owned();
        Self::Left { reason, cause }
    }
}

impl Offboarding {
    /// What applying it leaves alone. The form sends this on, so that the outcome has a row for
    /// each of them even when Google's lists fail by then.
    pub fn skipped(&self) -> StartedRemovals {
        let with_cause = |target: &Target| {
            let cause = match &target.status {
                RemovalStatus::Ready { .. } => return None,
                RemovalStatus::Blocked { review } => {
                    Skipped::for_review(&review.checks, review.running_change.is_some())
                }
                RemovalStatus::Left { cause, .. } => *cause,
            };
            Some((target.reservation.clone(), cause))
        };
        let owned = self.owned.iter().map(|each| (each.clone(), Skipped::Owned));
        let shared = self.reservations.iter().filter_map(with_cause);
        StartedRemovals::skipping(shared.chain(owned).collect())
    }
}

/// What the form sends of one review.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Removal {
    pub change_id: Uuid,
    pub reservation: ReservationRef,
    pub fingerprint: String,
}

impl ProjectAccess<'_> {
    /// Reviews the removal of a project from one page of its reservations. Like every review, it
    /// reads afresh.
    pub async fn offboarding(
        &self,
        reference: &ProjectRef,
        page: PageNumber<MAX_REMOVALS>,
    ) -> Result<Offboarding> {
        let reach = self.fresh_reach(reference).await?.of_a_visible_project()?;
        let (owned, shared): (Vec<_>, Vec<_>) = (reach.reservations.into_iter())
            .map(|(reservation, access)| (reservation.reference, access))
            .partition(|(_, access)| *access == Access::Owner);
        let reader = self.reader;
        let (request, shares) = (&removal_of(&reach.project.key()), Shares { reader });
        let page = page.number_within(shared.len());
        let target = |(index, (reservation, access)): (usize, (ReservationRef, Access))| async move {
            let status = match Skipped::for_access(access) {
                Some(cause) => RemovalStatus::left(cause),
                None if index / MAX_REMOVALS + 1 != page => RemovalStatus::left(Skipped::OverLimit),
                None => status_of(shares.review(&reservation, request).await),
            };
            Target {
                reservation,
                status,
            }
        };
        Ok(Offboarding {
            project: reach.project,
            reservations: fan_out(Vec::from_iter(shared.into_iter().enumerate()), target).await,
            page,
            owns: owned.len(),
            owned: owned.into_iter().map(|(each, _)| each).collect(),
            owns_gap: reach.owns_gap,
            coverage: reach.coverage,
            freshness: reach.freshness,
        })
    }

    /// Starts each of `removals`. One that cannot start stops no other. `removed` starts as
    /// [`Offboarding::skipped`].
    pub async fn offboard(
        &self,
        project: &ProjectRef,
        removals: Vec<Removal>,
        mut removed: StartedRemovals,
        reason: &str,
    ) -> Result<StartedRemovals> {
        if !(1..=MAX_REMOVALS).contains(&removals.len()) {
            return Err(Problem::invalid(format!(
                "An offboarding takes 1 to {MAX_REMOVALS} reservations, and this has {}.",
                removals.len()
            )));
        }
        let Self { reader, writer } = *self;
        let start = |removal: Removal| async move {
            let application = Application {
                change_id: removal.change_id,
                reservation: removal.reservation.clone(),
                request: removal_of(project),
                fingerprint: removal.fingerprint,
                reason: reason.to_owned(),
            };
            (
                removal.reservation,
                Changes { reader, writer }.apply(application).await,
            )
        };

        for batch in removals.chunks(STARTED_AT_ONCE) {
            for (reservation, applied) in fan_out(batch.to_vec(), start).await {
                let why = match applied {
                    Ok(Ok(change)) => {
                        removed.started.push(change);
                        continue;
                    }
                    Ok(Err(why)) => why,
                    Err(problem) if problem.is_refusal() => NotApplied::Blocked,
                    Err(_) => NotApplied::Failed,
                };
                removed.not_sent.push((reservation, why));
            }
        }
        Ok(removed)
    }
}

fn removal_of(project: &ProjectRef) -> SharingRequest {
    let remove = vec![project.clone()];
    SharingRequest {
        remove,
        ..SharingRequest::default()
    }
}

fn status_of(reviewed: Result<Result<Review, Vec<SharingMistake>>>) -> RemovalStatus {
    let reason = match reviewed.map(|reviewed| reviewed.map(Box::new)) {
        Ok(Ok(review)) if review.can_apply() => return RemovalStatus::Ready { review },
        Ok(Ok(review)) => return RemovalStatus::Blocked { review },
        Ok(Err(mistakes)) => {
            let messages: Vec<_> = mistakes.into_iter().map(|each| each.message).collect();
            messages.join(" ")
        }
        Err(problem) => problem.to_string(),
    };
    let cause = Skipped::NotReviewed;
    RemovalStatus::Left { reason, cause }
}
