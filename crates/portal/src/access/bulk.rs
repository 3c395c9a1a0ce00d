//! What onboarding and offboarding share: a review of each reservation, and then an ordinary change.

use domain::{
    Keyword,
    access::{Direction, MAX_CHANGES, Skipped, StartedChanges},
    changes::NotApplied,
    names::{ProjectRef, ReservationRef},
    problem::{Problem, Result},
    projects::Project,
    sharing::SharingMistake,
};
use futures::future::join_all;
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use super::ProjectAccess;
use crate::{
    changes::{Application, Changes},
    sharing::{Review, Shares},
    tasks::fan_out,
};

/// Each change writes to the journal several times, and SQLite takes writers in turn.
const STARTED_AT_ONCE: usize = 8;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Target {
    pub reservation: ReservationRef,
    #[serde(flatten)]
    pub status: TargetStatus,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "standing", rename_all = "snake_case")]
pub enum TargetStatus {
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

impl TargetStatus {
    fn left(cause: Skipped) -> Self {
        let reason = cause.label().to_owned();
        Self::Left { reason, cause }
    }
}

impl Target {
    /// Its review, if that can be applied.
    pub fn ready(&self) -> Option<&Review> {
        match &self.status {
            TargetStatus::Ready { review } => Some(review),
            TargetStatus::Blocked { .. } | TargetStatus::Left { .. } => None,
        }
    }

    pub(super) fn skipped(&self) -> Option<(ReservationRef, Skipped)> {
        let cause = match &self.status {
            TargetStatus::Ready { .. } => return None,
            TargetStatus::Blocked { review } => {
                Skipped::for_review(&review.checks, review.running_change.is_some())
            }
            TargetStatus::Left { cause, .. } => *cause,
        };
        Some((self.reservation.clone(), cause))
    }
}

/// What the form sends of one review.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ReviewedChange {
    pub change_id: Uuid,
    pub reservation: ReservationRef,
    pub fingerprint: String,
}

impl ProjectAccess<'_> {
    /// Reviews the `targets` that are on `page`, and have no cause to be skipped.
    pub(super) async fn review_each(
        &self,
        direction: Direction,
        project: &Project,
        targets: Vec<(ReservationRef, Option<Skipped>)>,
        page: usize,
    ) -> Vec<Target> {
        let (request, shares) = (
            &direction.request(&project.key()),
            Shares {
                reader: self.reader,
            },
        );
        let unreviewed = |(reservation, skipped): (_, Option<Skipped>)| Target {
            reservation,
            status: TargetStatus::left(skipped.unwrap_or(Skipped::OverLimit)),
        };
        let mut all: Vec<_> = targets.into_iter().map(unreviewed).collect();
        // A review's future is large, so only this page's targets get one.
        let on_page = all
            .iter_mut()
            .skip((page - 1) * MAX_CHANGES)
            .take(MAX_CHANGES);
        let mut reviews = Vec::new();
        for Target {
            reservation,
            status,
        } in on_page
        {
            if matches!(
                status,
                TargetStatus::Left {
                    cause: Skipped::OverLimit,
                    ..
                }
            ) {
                reviews.push(async move {
                    *status = status_of(shares.review(reservation, request).await)
                });
            }
        }
        join_all(reviews).await;
        all
    }

    /// Starts each of `changes`. One that cannot start stops no other. `outcome` starts as what
    /// the review skipped.
    pub async fn start_each(
        &self,
        direction: Direction,
        project: &ProjectRef,
        changes: Vec<ReviewedChange>,
        mut outcome: StartedChanges,
        reason: &str,
    ) -> Result<StartedChanges> {
        if !(1..=MAX_CHANGES).contains(&changes.len()) {
            return Err(Problem::invalid(format!(
                "An {} takes 1 to {MAX_CHANGES} reservations, and this has {}.",
                direction.label(),
                changes.len()
            )));
        }
        let Self { reader, writer } = *self;
        let start = |each: ReviewedChange| async move {
            let application = Application {
                change_id: each.change_id,
                reservation: each.reservation.clone(),
                request: direction.request(project),
                fingerprint: each.fingerprint,
                reason: reason.to_owned(),
            };
            (
                each.reservation,
                Changes { reader, writer }.apply(application).await,
            )
        };

        for batch in changes.chunks(STARTED_AT_ONCE) {
            for (reservation, applied) in fan_out(batch.to_vec(), start).await {
                let why = match applied {
                    Ok(Ok(change)) => {
                        outcome.started.push(change);
                        continue;
                    }
                    Ok(Err(why)) => why,
                    Err(problem) if problem.is_refusal() => NotApplied::Blocked,
                    Err(_) => NotApplied::Failed,
                };
                outcome.not_sent.push((reservation, why));
            }
        }
        Ok(outcome)
    }
}

fn status_of(reviewed: Result<Result<Review, Vec<SharingMistake>>>) -> TargetStatus {
    let reason = match reviewed.map(|reviewed| reviewed.map(Box::new)) {
        Ok(Ok(review)) if review.can_apply() => return TargetStatus::Ready { review },
        Ok(Ok(review)) => return TargetStatus::Blocked { review },
        Ok(Err(mistakes)) => {
            let messages: Vec<_> = mistakes.into_iter().map(|each| each.message).collect();
            messages.join(" ")
        }
        Err(problem) => problem.to_string(),
    };
    let cause = Skipped::NotReviewed;
    TargetStatus::Left { reason, cause }
}
