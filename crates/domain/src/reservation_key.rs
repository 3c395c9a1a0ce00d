//! What ties a stored row to a reservation.

use serde::{Deserialize, Serialize};

use crate::{names::ReservationRef, reservation::Reservation};

/// One reservation, and not a later one of the same name.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ReservationKey {
    pub reservation: ReservationRef,
    pub reservation_id: String,
}

impl ReservationKey {
    pub fn of(reservation: &Reservation) -> Self {
        let Reservation { reference, id, .. } = reservation;
        Self {
            reservation: reference.clone(),
            reservation_id: id.clone().unwrap_or_else(|| reference.to_string()),
        }
    }

    pub fn is(&self, reservation: &Reservation) -> bool {
        *self == Self::of(reservation)
    }
}
