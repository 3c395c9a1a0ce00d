//! Applying a reviewed change, and following it.

mod journal;
mod runner;

use domain::{
    changes::{self, ChangeState, StepState},
    keywords,
    names::{ProjectNumber, ProjectRef, ReservationRef},
    problem::{Problem, ProblemKind},
    query::Query,
    sharing::{Proposal, Step},
    signin::Person,
};
use jiff::Timestamp;
use journal::Journal;
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use crate::{
    Caller, Freshness,
    sharing::{Review, ReviewOutcome},
};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Change {
    pub id: Uuid,
    pub state: ChangeState,
    pub reservation: ReservationRef,
    pub reservation_id: String,
    pub owner_number: Option<ProjectNumber>,
    pub made_by: Person,
    pub reason: Option<String>,
    /// The review's query. Reviewing it again offers whatever is left to do.
    pub request: Query,
    pub proposal: Proposal,
    pub steps: Vec<StepRecord>,
    pub created_at: Timestamp,
    pub updated_at: Timestamp,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StepRecord {
    #[serde(flatten)]
    pub step: Step,
    pub state: StepState,
    pub request_id: Uuid,
    /// The name of Google's operation.
    pub operation: Option<String>,
    pub problem: Option<Problem>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ChangeView {
    #[serde(flatten)]
    pub change: Change,
    pub freshness: Freshness,
}

/// What the review's form sends.
#[derive(Clone, Debug)]
pub struct Application {
    pub change_id: Uuid,
    pub reservation: ReservationRef,
    pub request: Query,
    pub fingerprint: String,
    pub reason: String,
}

keywords! {
    /// Why nothing was sent, and the person is back at the review.
    pub enum NotApplied {
        Changed = ("changed", "The sharing changed after you reviewed it, so nothing was sent. This is a new review."),
        Blocked = ("blocked", "Nothing was sent, because the change was blocked when you applied it."),
        Busy = ("busy", "Nothing was sent, because another change to this reservation was running."),
        LongReason = ("long-reason", "Nothing was sent, because the reason is over 500 characters. Shorten it and apply again."),
        Failed = ("failed", "Nothing was sent, because Berth could not check or record the change. Try again."),
    }
}

impl Caller {
    /// Records the change and starts it. It then runs whether or not anyone is watching.
    pub async fn apply(
        &self,
        application: Application,
    ) -> Result<Result<Uuid, NotApplied>, Problem> {
        let id = application.change_id;
        // On a task of its own, so that closing the tab cannot fall between recording and running.
        let caller = self.clone();
        let started = self
            .portal
            .running_changes
            .spawn(async move { caller.start(application).await });
        match started.await.map_err(crate::store::unavailable)?? {
            Ok(()) => Ok(Ok(id)),
            // To a second click, the first looks like someone else's change.
            Err(_) if self.journal().find(id).await?.is_some() => Ok(Ok(id)),
            Err(refusal) => Ok(Err(refusal)),
        }
    }

    async fn start(&self, application: Application) -> Result<Result<(), NotApplied>, Problem> {
        let Ok(reason) = changes::reason(&application.reason) else {
            return Ok(Err(NotApplied::LongReason));
        };
        let review = match self
            .review(&application.reservation, &application.request)
            .await?
        {
            ReviewOutcome::Reviewed(review) if review.fingerprint == application.fingerprint => {
                review
            }
            _ => return Ok(Err(NotApplied::Changed)),
        };
        if review.running_change.is_some() {
            return Ok(Err(NotApplied::Busy));
        }
        if !review.can_apply() {
            return Ok(Err(NotApplied::Blocked));
        }

        let change = self.new_change(application.change_id, *review, reason);
        if !self.journal().begin(&change).await? {
            return Ok(Err(NotApplied::Busy));
        }
        self.portal
            .running_changes
            .spawn(runner::run(self.clone(), change));
        Ok(Ok(()))
    }

    fn new_change(&self, id: Uuid, review: Review, reason: Option<String>) -> Change {
        let waiting = |step: &Step| StepRecord {
            step: step.clone(),
            state: StepState::Waiting,
            request_id: Uuid::new_v4(),
            operation: None,
            problem: None,
        };
        Change {
            id,
            state: ChangeState::Running,
            reservation_id: journal::identity_of(&review.reservation),
            reservation: review.reservation.reference,
            owner_number: review.owner.number(),
            made_by: Person::clone(&self.person),
            reason,
            request: review.request,
            steps: review.proposal.plan.steps.iter().map(waiting).collect(),
            proposal: review.proposal,
            created_at: self.now(),
            updated_at: self.now(),
        }
    }

    /// A change, for someone whom Google lets read its reservation.
    pub async fn change(&self, id: Uuid) -> Result<ChangeView, Problem> {
        let change = self.journal().find(id).await?.ok_or_else(no_such_change)?;
        match self.check_access_to(&change).await {
            Ok(()) => Ok(ChangeView {
                freshness: Freshness {
                    read_at: change.updated_at,
                    ..Freshness::at(self.now())
                },
                change,
            }),
            // Google's refusal names the reservation, which this person is not meant to learn.
            Err(problem) if problem.is_refusal() => Err(Problem::new(
                ProblemKind::Forbidden,
                "You do not have access to this change",
                "Seeing it takes compute.reservations.get on the project that owns the reservation. Ask whoever sent you the link.",
            )),
            Err(problem) => Err(problem),
        }
    }

    async fn check_access_to(&self, change: &Change) -> Result<(), Problem> {
        match self.reservation(&change.reservation).await {
            Ok(read) if journal::identity_of(&read.value) == change.reservation_id => return Ok(()),
            Err(problem) if problem.kind != ProblemKind::NotFound => return Err(problem),
            _deleted_or_replaced => {}
        }
        let owner = change
            .owner_number
            .map_or_else(|| change.reservation.project.clone(), ProjectRef::Number);
        self.reservations(&owner).await.map(drop)
    }

    pub(crate) fn journal(&self) -> Journal<'_> {
        Journal {
            pool: self.portal.store.pool(),
            clock: &self.portal.clock,
        }
    }
}

pub fn no_such_change() -> Problem {
    Problem::new(
        ProblemKind::NotFound,
        "There is no such change",
        "Check that the whole link was copied.",
    )
}
