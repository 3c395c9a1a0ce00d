//! One reservation at a glance.

use domain::{
    fit::Headroom,
    names::ReservationRef,
    problem::{Problem, ProblemKind, Result},
    reservation::Reservation,
    topology::Usage,
};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use super::Fleet;
use crate::{Freshness, catalog::Catalog};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Overview {
    #[serde(flatten)]
    pub reservation: Reservation,
    pub starts_at: Option<Timestamp>,
    /// Why its commitments could not be read.
    pub commitments_gap: Option<Problem>,
    /// The health of its sub-blocks in a sentence, if it has any.
    pub health_summary: Option<String>,
    pub usage: Usage,
    pub headroom: Headroom,
    /// Its last seven days, if any of them could be read.
    pub trend: Option<domain::usage::Trend>,
    /// Its ID in the catalog, if it is listed.
    pub listing: Option<Uuid>,
    pub freshness: Freshness,
}

impl Fleet<'_> {
    pub async fn overview(&self, reference: &ReservationRef) -> Result<Overview> {
        let (survey, starts_at) = tokio::join!(
            self.reader.survey(reference),
            self.reader.start_time(reference)
        );
        if matches!(&survey, Err(problem) if problem.kind == ProblemKind::NotFound) {
            // A reservation that is missing from its project's list leaves the catalog.
            self.reader
                .refreshing()
                .reservations(&reference.project)
                .await
                .ok();
        }
        let mut survey = survey?;
        let (usages, present) = (
            crate::usage::Usages {
                reader: self.reader,
            },
            survey.reservation.clone(),
        );
        let present = [&present];
        let mut reservation = survey.reservation.clone();
        let (mut trends, commitments_gap, ()) = tokio::join!(
            usages.trends(&present, None),
            self.reader.add_commitments(&mut reservation),
            self.reader.look_closer(&mut survey, None)
        );
        let catalog = Catalog {
            reader: self.reader,
        };
        let listing = catalog.refresh(&survey).await.ok().flatten();
        Ok(Overview {
            trend: trends.remove(&survey.reservation.reference),
            headroom: Headroom::of(&survey.reservation, &survey.topology),
            usage: self.reader.usage(&mut survey, |_| true).await,
            health_summary: (!survey.topology.blocks.is_empty()).then(|| survey.topology.summary()),
            reservation,
            commitments_gap,
            starts_at,
            listing,
            freshness: survey.freshness,
        })
    }

    /// The reservation as Google sends it now.
    pub async fn raw(&self, reference: &ReservationRef) -> Result<serde_json::Value> {
        self.reader.google.reservation_json(reference).await
    }
}
