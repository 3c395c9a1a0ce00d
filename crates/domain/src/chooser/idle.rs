//! Capacity that is already paid for.

use std::cmp::Reverse;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::Machine;
use crate::{
    names::ReservationRef,
    reservation::{Health, Reservation},
};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct IdleReservation {
    #[serde(flatten)]
    pub reference: ReservationRef,
    /// In the machine's unit. `None` when Google does not report use.
    pub idle: Option<u64>,
    pub health: Health,
    pub ends_at: Option<Timestamp>,
    /// Whether a commitment, which is not read here, may end it before that.
    pub may_end_sooner: bool,
}

/// The reservations of `machine` that are not known to be full, the idlest first.
pub fn idle_reservations<'a>(
    machine: Machine,
    reservations: impl IntoIterator<Item = &'a Reservation>,
) -> Vec<IdleReservation> {
    let mut found: Vec<_> = (reservations.into_iter())
        .filter(|reservation| machine.is(&reservation.hardware))
        .map(|reservation| IdleReservation {
            reference: reservation.reference.clone(),
            idle: reservation.free_now(),
            health: reservation.health,
            ends_at: reservation.ends_at,
            may_end_sooner: reservation.may_end_sooner(),
        })
        .filter(|reservation| reservation.idle != Some(0))
        .collect();
    found.sort_by_key(|reservation| Reverse(reservation.idle));
    found
}
