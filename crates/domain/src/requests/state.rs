//! The states of a request, and every way from one to another.

use jiff::Timestamp;
use uuid::Uuid;

use super::{AccessRequest, Decision};
use crate::{keywords, launch::LaunchFacts};

keywords! {
    pub enum RequestState {
        Pending = ("pending", "Waiting"),
        /// Its change is running. If that fails, it is pending again.
        Approving = ("approving", "Being applied"),
        Granted = ("granted", "Granted"),
        Declined = ("declined", "Declined"),
        Withdrawn = ("withdrawn", "Withdrawn"),
        /// It was granted, and the project no longer has access.
        Ended = ("ended", "Access ended"),
        /// The reservation ended or was deleted before anyone decided.
        Lapsed = ("lapsed", "Lapsed"),
    }
}

impl RequestState {
    pub fn is_open(self) -> bool {
        matches!(self, Self::Pending | Self::Approving)
    }
}

/// Something that happens to a request.
#[derive(Clone, Debug)]
pub enum Transition {
    /// An owner starts the change with this ID.
    Approve(Decision, LaunchFacts, Uuid),
    ChangeDone,
    ChangeFailed,
    /// An owner grants it without a change, because the project has access already.
    Grant(Decision, LaunchFacts),
    Decline(Decision),
    Withdraw(Decision),
    AccessLost,
    /// The reservation has ended or been deleted.
    ReservationGone,
}

impl AccessRequest {
    /// Whether the same person has made the decision in `transition` already.
    pub fn was_decided_as(&self, transition: &Transition) -> bool {
        match (self.state, transition, &self.decision) {
            (RequestState::Granted, Transition::Grant(again, _), Some(first))
            | (RequestState::Declined, Transition::Decline(again), Some(first))
            | (RequestState::Withdrawn, Transition::Withdraw(again), Some(first)) => {
                (&first.by.sub, &first.reason) == (&again.by.sub, &again.reason)
            }
            _ => false,
        }
    }

    /// The request after `transition`, or `None` if its state does not allow that.
    pub fn after(&self, transition: Transition, now: Timestamp) -> Option<Self> {
        use RequestState::*;
        use Transition::*;
        let (decided, facts) = (self.decision.clone(), self.launch_facts.clone());
        let (state, decision, launch_facts, change) = match (self.state, transition) {
            (Pending, Approve(by, facts, id)) => (Approving, Some(by), Some(facts), Some(id)),
            (Pending, Grant(by, facts)) => (Granted, Some(by), Some(facts), self.change),
            (Pending, Decline(by)) => (Declined, Some(by), None, None),
            (Pending, Withdraw(by)) => (Withdrawn, Some(by), None, None),
            (Pending, ReservationGone) => (Lapsed, None, None, self.change),
            (Approving, ChangeDone) => (Granted, decided, facts, self.change),
            (Approving, ChangeFailed) => (Pending, None, None, self.change),
            (Granted, AccessLost | ReservationGone) => (Ended, decided, None, self.change),
            _ => return None,
        };
        Some(Self {
            state,
            decision,
            launch_facts,
            change,
            updated_at: now,
            ..self.clone()
        })
    }
}
