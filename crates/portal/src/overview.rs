//! One reservation at a glance.

use domain::{names::ReservationRef, problem::Problem, reservation::Reservation};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::{Caller, Freshness};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Overview {
    #[serde(flatten)]
    pub reservation: Reservation,
    pub starts_at: Option<Timestamp>,
    pub freshness: Freshness,
}

impl Caller {
    pub async fn overview(&self, reference: &ReservationRef) -> Result<Overview, Problem> {
        let (reservation, starts_at) =
            tokio::join!(self.reservation(reference), self.start_time(reference));
        let reservation = reservation?;
        Ok(Overview {
            reservation: Reservation::clone(&reservation.value),
            starts_at,
            freshness: reservation.freshness,
        })
    }

    /// The reservation as Google sends it now.
    pub async fn raw_reservation(
        &self,
        reference: &ReservationRef,
    ) -> Result<serde_json::Value, Problem> {
        self.google.reservation_json(reference).await
    }
}
