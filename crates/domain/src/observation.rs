//! What one read of Google says about the reservations that stored rows belong to.

use jiff::Timestamp;

use crate::{
    names::{ProjectRef, ReservationRef},
    reservation::Reservation,
    reservation_key::ReservationKey,
};

/// One reservation, or a project's list of them, as it was at `read_at`.
#[derive(Clone, Debug)]
pub struct Observation {
    pub owner: ProjectRef,
    pub read_at: Timestamp,
    reservations: Vec<Reservation>,
    /// Whether they are all that `owner` has.
    is_complete: bool,
}

impl Observation {
    pub fn of_one(reservation: Reservation, read_at: Timestamp) -> Self {
        let owner = reservation.reference.project.clone();
        Self::of_list(&owner, vec![reservation], false, read_at)
    }

    pub fn of_list(
        asked: &ProjectRef,
        reservations: Vec<Reservation>,
        is_complete: bool,
        read_at: Timestamp,
    ) -> Self {
        // Stored rows have the project's ID, which a list gives even when asked for by number.
        let owner = reservations
            .first()
            .map_or(asked, |first| &first.reference.project)
            .clone();
        Self {
            owner,
            read_at,
            reservations,
            is_complete,
        }
    }

    /// The one reservation that it tells of, unless it tells of more.
    pub fn only(&self) -> Option<&ReservationRef> {
        match self.reservations.as_slice() {
            [only] if !self.is_complete => Some(&only.reference),
            _ => None,
        }
    }

    pub fn find(&self, key: &ReservationKey) -> Option<&Reservation> {
        self.named(&key.reservation).filter(|each| key.is(each))
    }

    /// Whether it proves that a reservation was deleted: it is missing, or another has its name.
    pub fn shows_deleted(&self, key: &ReservationKey) -> bool {
        match self.named(&key.reservation) {
            Some(namesake) => namesake.id.is_some() && !key.is(namesake),
            None => self.is_complete && key.reservation.project == self.owner,
        }
    }

    fn named(&self, reference: &ReservationRef) -> Option<&Reservation> {
        self.reservations
            .iter()
            .find(|each| each.reference == *reference)
    }
}
