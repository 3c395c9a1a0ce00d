//! One reservation at a glance.

use domain::{
    fit::Headroom, names::ReservationRef, problem::Problem, reservation::Reservation,
    topology::Usage,
};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use crate::{Caller, Freshness};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Overview {
    #[serde(flatten)]
    pub reservation: Reservation,
    pub starts_at: Option<Timestamp>,
    /// The health of its sub-blocks in a sentence, if it has any.
    pub health_summary: Option<String>,
    pub usage: Usage,
    pub headroom: Headroom,
    /// Its ID in the catalog, if it is listed.
    pub listing: Option<Uuid>,
    pub freshness: Freshness,
}

impl Caller {
    pub async fn overview(&self, reference: &ReservationRef) -> Result<Overview, Problem> {
        let (survey, starts_at) = tokio::join!(self.survey(reference), self.start_time(reference));
        // Before a failure is passed on, since a reservation that is not found leaves the catalog.
        let by_id = survey
            .as_ref()
            .map_or(reference, |survey| &survey.reservation.reference);
        let listing = self.refresh_listing(by_id).await;
        let mut survey = survey?;
        self.look_closer(&mut survey, None).await;
        let listing = listing.ok().flatten();
        let listing = listing.filter(|listing| listing.anchor.is(&survey.reservation));
        Ok(Overview {
            headroom: Headroom::of(&survey.reservation, &survey.topology),
            usage: self.usage(&mut survey, |_| true).await,
            health_summary: (!survey.topology.blocks.is_empty()).then(|| survey.topology.summary()),
            reservation: survey.reservation,
            starts_at,
            listing: listing.map(|listing| listing.id),
            freshness: survey.freshness,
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
