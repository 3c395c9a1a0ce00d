//! What a borrower may know of a reservation that Google does not let them read.
//!
//! Each value here is built field by field, so a new field of a model is not shown until someone
//! lists it.

mod events;
mod map;

pub use events::BorrowedEvent;
use jiff::Timestamp;
pub use map::map_for;
use serde::{Deserialize, Serialize};

use crate::{
    launch::LaunchFacts,
    loans::{Borrowed, LastSeen, Loan},
    projects::Project,
    reservation::{BlockCounts, Maintenance, Reservation, ReservationSettings},
    reservation_key::ReservationKey,
    sharing::Sharing,
};

/// One reservation that one of a person's projects may use, through a loan or a borrower's view.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct BorrowedReservation {
    #[serde(flatten)]
    pub key: ReservationKey,
    pub project: Project,
    pub hardware: Option<String>,
    /// `None` for standing access that Berth has no record of.
    pub loan: Option<Borrowed>,
    pub has_view: bool,
    pub ends_at: Option<Timestamp>,
    pub last_seen: Option<LastSeen>,
    /// `None` for a loan that an earlier release stored, until the reservation is next read.
    #[serde(skip)]
    pub launch_facts: Option<LaunchFacts>,
}

impl From<&Loan> for BorrowedReservation {
    fn from(loan: &Loan) -> Self {
        let shown = Borrowed::from(loan);
        Self {
            key: loan.key.clone(),
            project: loan.project.clone(),
            hardware: shown.hardware.clone(),
            has_view: false,
            ends_at: loan.reservation_ends_at,
            last_seen: shown.last_seen.clone(),
            launch_facts: loan.launch_facts.clone(),
            loan: Some(shown),
        }
    }
}

impl BorrowedReservation {
    /// Where the borrower finds its state and its launch settings.
    pub fn link(&self) -> String {
        match &self.loan {
            Some(loan) if !self.has_view => crate::links::loan(loan.id),
            _ => crate::links::borrowed_by(&self.key.reservation, self.project.label()),
        }
    }
}

/// The reservation as far as a map of it needs one.
pub fn outline(facts: &LaunchFacts, seen: &LastSeen) -> Reservation {
    Reservation {
        reference: facts.reservation.clone(),
        hardware: facts.hardware.clone(),
        health: seen.health,
        maintenance: Maintenance {
            window: seen.maintenance.clone(),
            ..Maintenance::default()
        },
        specifically_targeted: facts.specifically_targeted,
        id: None,
        description: None,
        capacity: None,
        blocks: BlockCounts::default(),
        sharing: Sharing::default(),
        created_at: None,
        ends_at: None,
        commitments: Vec::new(),
        commitment_details: Vec::new(),
        settings: ReservationSettings::default(),
        placement_policy: None,
        vm_properties: None,
    }
}
