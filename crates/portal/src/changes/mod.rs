//! Applying a reviewed change, and following it.

mod journal;
mod lease;
mod runner;

use domain::{
    anchor::Anchor,
    changes::{self, ChangeState, StepState},
    keywords,
    names::{ProjectNumber, ProjectRef, ReservationRef},
    problem::{Problem, ProblemKind},
    query::Query,
    sharing::{Proposal, Step},
    signin::Person,
};
use jiff::{SignedDuration, Timestamp};
use journal::Journal;
pub(crate) use lease::OwnChanges;
use serde::{Deserialize, Serialize};
use tracing::Instrument;
use uuid::Uuid;

use crate::{
    Caller, Freshness, Portal,
    sharing::{Review, ReviewOutcome},
};

/// A change that is not in the journal this long after it was expected never began.
pub(crate) const RECORDED_WITHIN: SignedDuration = SignedDuration::from_mins(5);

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
    /// The request for access that it set out to grant.
    pub grants: Option<Uuid>,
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
        Decided = ("decided", "Nothing was sent, because the request had been decided or withdrawn by then."),
        NotAnApproval = ("not-an-approval", "Nothing was sent, because this change does not grant the request, or you may not decide it."),
        TooLate = ("too-late", "Nothing was sent, because the last day of the request has passed."),
        Failed = ("failed", "Nothing was sent, because Berth could not check or record the change. Try again."),
    }
}

impl Caller {
    /// Records the change and starts it. It then runs whether or not anyone is watching.
    pub async fn apply(
        &self,
        application: Application,
    ) -> Result<Result<Uuid, NotApplied>, Problem> {
        self.apply_granting(application, None).await
    }

    /// As [`Self::apply`]. A `request` for access is granted once the change is done.
    pub async fn apply_granting(
        &self,
        application: Application,
        request: Option<Uuid>,
    ) -> Result<Result<Uuid, NotApplied>, Problem> {
        let id = application.change_id;
        if self.journal().find(id).await?.is_some() {
            return Ok(Ok(id));
        }
        // On a task of its own, so that closing the tab cannot fall between recording and running.
        let caller = self.clone();
        let start = async move { caller.start(application, request).await };
        let started = self.portal.running_changes.spawn(start.in_current_span());
        match started.await.map_err(crate::own_fault)?? {
            Ok(()) => Ok(Ok(id)),
            // To a second click, the first looks like someone else's change.
            Err(_) if self.journal().find(id).await?.is_some() => Ok(Ok(id)),
            Err(refusal) => Ok(Err(refusal)),
        }
    }

    async fn start(
        &self,
        application: Application,
        request: Option<Uuid>,
    ) -> Result<Result<(), NotApplied>, Problem> {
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

        let id = application.change_id;
        if let Some(request) = request
            && let Err(refusal) = self.hold_request(request, id, &review).await?
        {
            return Ok(Err(refusal));
        }
        self.portal.notify_when_ended(id).await?;
        let change = self.new_change(id, *review, reason);
        if !self.journal().begin(&change).await? {
            self.portal.free_if_unrecorded(id).await?;
            return Ok(Err(NotApplied::Busy));
        }
        let caller = self.clone();
        self.portal.running_changes.spawn(async move {
            runner::run(caller.clone(), change).await;
            // A failure is logged, and whoever next reads the requests does the same.
            caller.portal.follow_up(id).await.ok();
        });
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
            reservation_id: Anchor::of(&review.reservation).reservation_id,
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
                grants: self.request_behind(id).await?,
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
        match self.last_known_reservation(&change.reservation).await {
            Ok(read) if Anchor::of(&read.value).reservation_id == change.reservation_id => {
                return Ok(());
            }
            Err(problem) if problem.kind != ProblemKind::NotFound => return Err(problem),
            _deleted_or_replaced => {}
        }
        let owner = change
            .owner_number
            .map_or_else(|| change.reservation.project.clone(), ProjectRef::Number);
        self.reservations(&owner).await.map(drop)
    }

    pub(crate) fn journal(&self) -> Journal<'_> {
        self.portal.journal()
    }
}

impl Portal {
    pub(crate) async fn find_change(&self, id: Uuid) -> Result<Option<Change>, Problem> {
        self.journal().find(id).await
    }

    /// Tells the outbox and the requests that a change has ended.
    async fn follow_up(&self, id: Uuid) -> Result<(), Problem> {
        self.outbox_filled.notify_one();
        self.settle_approvals().await?;
        match self.find_change(id).await? {
            Some(change) => self.end_loans_removed_by(&change).await,
            None => Ok(()),
        }
    }

    fn journal(&self) -> Journal<'_> {
        Journal::of(self)
    }
}

pub fn no_such_change() -> Problem {
    Problem::new(
        ProblemKind::NotFound,
        "There is no such change",
        "Check that the whole link was copied.",
    )
}
