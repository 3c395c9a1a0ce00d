//! Past changes: what each left behind, how to undo it, and what happened between them.

mod comparison;
mod drift;
mod filter;

use std::collections::BTreeSet;

pub use comparison::{ChangedElsewhere, PastChange, changed_elsewhere, follow};
pub use drift::{Drift, mark_drift};
pub use filter::{Filter, searched_words};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::{
    changes::{Change, ChangeState, StepState},
    names::ReservationRef,
    reservation_key::ReservationKey,
    sharing::{Proposal, Sharing, SharingRequest, VertexChoice},
};

pub const PAGE_SIZE: usize = 50;

/// One change, as the history tells it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entry {
    pub id: String,
    pub state: ChangeState,
    pub reservation: ReservationRef,
    pub reservation_id: String,
    /// An email address.
    pub made_by: String,
    pub reason: Option<String>,
    pub proposal: Proposal,
    /// How far each step of the proposal's plan got.
    pub steps: Vec<StepState>,
    /// The names of Google's operations.
    pub operations: Vec<String>,
    pub created_at: Timestamp,
    pub updated_at: Timestamp,
    /// What something other than Berth did between Berth's previous change and this one.
    pub changed_elsewhere_before: Option<Drift>,
}

impl From<Change> for Entry {
    fn from(change: Change) -> Self {
        Self {
            id: change.id.to_string(),
            state: change.state,
            reservation: change.reservation,
            reservation_id: change.reservation_id,
            made_by: change.made_by.email,
            reason: change.reason,
            proposal: change.proposal,
            steps: change.steps.iter().map(|step| step.state).collect(),
            operations: change
                .steps
                .into_iter()
                .filter_map(|step| step.operation)
                .collect(),
            created_at: change.created_at,
            updated_at: change.updated_at,
            changed_elsewhere_before: None,
        }
    }
}

impl Entry {
    /// A new reservation with an old name has another key, and so inherits nothing.
    pub fn key(&self) -> ReservationKey {
        ReservationKey {
            reservation: self.reservation.clone(),
            reservation_id: self.reservation_id.clone(),
        }
    }

    pub fn before(&self) -> &Sharing {
        &self.proposal.plan.before
    }

    /// The sharing that it left. `None` while it runs, or if a step's outcome was never learned.
    pub fn after(&self) -> Option<Sharing> {
        let is_settled =
            self.state != ChangeState::Running && !self.steps.contains(&StepState::Sent);
        is_settled.then(|| self.after_steps(&[StepState::Done]))
    }

    /// The request that undoes whatever it may have applied, and leaves later changes alone.
    pub fn opposite(&self) -> Option<SharingRequest> {
        let before = self.before();
        let after = self.after_steps(&[StepState::Done, StepState::Sent]);
        let only_in =
            |these: &BTreeSet<_>, those: &BTreeSet<_>| these.difference(those).cloned().collect();
        let request = SharingRequest {
            add: only_in(&before.consumers, &after.consumers),
            remove: only_in(&after.consumers, &before.consumers),
            vertex: match (before.vertex_ai, after.vertex_ai) {
                (true, false) => Some(VertexChoice::Allow),
                (false, true) => Some(VertexChoice::Disallow),
                _ => None,
            },
            ..SharingRequest::default()
        };
        (self.state != ChangeState::Running && request != SharingRequest::default())
            .then_some(request)
    }

    fn after_steps(&self, counted: &[StepState]) -> Sharing {
        let states = self.steps.iter().enumerate();
        let applied = states.filter(|(_, state)| counted.contains(state));
        self.proposal
            .sharing_after(applied.map(|(position, _)| position))
    }
}
