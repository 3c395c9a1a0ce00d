//! Requests for capacity that starts later.

use std::collections::BTreeSet;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::{
    Keyword,
    names::{ProjectRef, ReservationRef, ResourceName},
    reservation::{Capacity, Hardware},
    text,
};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FutureReservation {
    /// Its own project, zone and name.
    #[serde(flatten)]
    pub reference: ReservationRef,
    /// The reservation that Google has made for it, or will make.
    pub reservation: Option<ResourceName>,
    pub hardware: Hardware,
    /// In chips, GPUs, or else VMs.
    pub capacity: Option<Capacity>,
    /// Google's constant, such as `PENDING_APPROVAL`.
    pub status: Option<String>,
    pub starts_at: Option<Timestamp>,
    /// When Google deletes its reservation, if it does.
    pub ends_at: Option<Timestamp>,
    /// From then on, it cannot be changed or cancelled.
    pub locks_at: Option<Timestamp>,
    pub consumers: BTreeSet<ProjectRef>,
}

impl FutureReservation {
    /// Where its reservation is, or will be.
    pub fn target(&self) -> ReservationRef {
        let name = self.reservation.as_ref().unwrap_or(&self.reference.name);
        ReservationRef {
            name: name.clone(),
            ..self.reference.clone()
        }
    }

    /// Whether it is to start later, or is late. One that Google declined counts until its start.
    pub fn has_not_started(&self, now: Timestamp) -> bool {
        match self.status.as_deref() {
            Some("CANCELLED") => false,
            Some("PENDING_APPROVAL" | "APPROVED" | "PROCURING" | "PROVISIONING") => {
                self.ends_at.is_none_or(|end| end > now)
            }
            _ => self.starts_at.is_some_and(|start| start > now),
        }
    }

    /// Whether Google has turned it down, or could not deliver it.
    pub fn has_failed(&self) -> bool {
        matches!(
            self.status.as_deref(),
            Some("DECLINED" | "FAILED" | "FAILED_PARTIALLY_FULFILLED")
        )
    }

    pub fn status_in_words(&self) -> String {
        self.status
            .as_deref()
            .map_or_else(|| "Unknown".to_owned(), text::plain_words)
    }

    /// Such as `256 chips`.
    pub fn size_in_words(&self) -> String {
        let words = |all: Capacity| text::count(all.reserved, all.unit.label());
        self.capacity
            .map_or_else(|| "Size unknown".to_owned(), words)
    }
}
