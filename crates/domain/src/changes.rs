//! The life of a change once it is applied.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use crate::{
    forms::one_line,
    keywords,
    names::{ProjectNumber, ReservationRef},
    problem::Problem,
    query::Query,
    reservation_key::ReservationKey,
    sharing::{Proposal, Step},
    signin::Person,
    text,
};

pub const MAX_REASON_LENGTH: usize = 500;

keywords! {
    pub enum ChangeState {
        Running = ("running", "Running"),
        Done = ("done", "Done"),
        /// Nothing was applied.
        Failed = ("failed", "Failed"),
        /// Some steps were applied, and then one failed.
        Partial = ("partial", "Partly applied"),
        /// Berth lost sight of it, so a step may or may not have been applied.
        Interrupted = ("interrupted", "Interrupted"),
    }
}

keywords! {
    pub enum StepState {
        Waiting = ("waiting", "Not sent"),
        /// Recorded as about to be sent. It stays so if the outcome is never learned.
        Sent = ("sent", "Sent"),
        /// Google's operation finished, and a fresh read agreed.
        Done = ("done", "Done"),
        Failed = ("failed", "Failed"),
    }
}

/// A change to sharing, as the journal has it.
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

keywords! {
    /// Why nothing was sent, and the person is back at the review.
    pub enum NotApplied {
        Changed = ("changed", "The sharing changed after you reviewed it, so nothing was sent. This is a new review."),
        Blocked = ("blocked", "Nothing was sent, because the change was blocked when you applied it."),
        Busy = ("busy", "Nothing was sent, because another change to this reservation was running."),
        LongReason = ("long-reason", "Nothing was sent, because the reason is over 500 characters. Shorten it and apply again."),
        Decided = ("decided", "Nothing was sent, because the request was already decided or withdrawn."),
        NotAnApproval = ("not-an-approval", "Nothing was sent, because this change does not grant the request, or you may not decide it."),
        TooLate = ("too-late", "Nothing was sent, because the last day of the request has passed."),
        BadTerms = ("bad-terms", "Nothing was sent, because the amount or the last day has a mistake. Fix it and apply again."),
        Failed = ("failed", "Nothing was sent, because Berth could not check or record the change. Try again."),
    }
}

impl Change {
    pub fn key(&self) -> ReservationKey {
        ReservationKey {
            reservation: self.reservation.clone(),
            reservation_id: self.reservation_id.clone(),
        }
    }
}

impl ChangeState {
    /// How a change ended, given where its steps were left.
    pub fn after(steps: &[StepState]) -> Self {
        if steps.iter().all(|step| *step == StepState::Done) {
            Self::Done
        } else if steps.contains(&StepState::Sent) {
            Self::Interrupted
        } else if steps.contains(&StepState::Done) {
            Self::Partial
        } else {
            Self::Failed
        }
    }
}

/// The reason for a change as it is stored: `None` when blank.
pub fn reason(typed: &str) -> Result<Option<String>, Problem> {
    let reason = one_line(typed);
    let length = reason.chars().count();
    if length > MAX_REASON_LENGTH {
        return Err(Problem::invalid(format!(
            "The reason has {}, and the limit is {MAX_REASON_LENGTH}.",
            text::count_of(length, "character")
        )));
    }
    Ok(Some(reason).filter(|reason| !reason.is_empty()))
}
