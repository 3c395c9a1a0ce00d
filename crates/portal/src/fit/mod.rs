//! Whether a job fits in one reservation, or in any.

mod anywhere;
mod launch;
mod listed;

pub use anywhere::{AnywhereView, Candidate};
use domain::{
    fit::{Answer, FitMistake, FitRequest, Headroom, Job},
    names::ReservationRef,
    problem::{Problem, Result},
    reservation::Reservation,
    topology::Topology,
};
pub use launch::{LaunchView, Parts};
pub use listed::FromCatalog;
use serde::{Deserialize, Serialize};

use crate::{
    Freshness,
    reader::{Reader, Survey},
};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FitView {
    /// `None` when nothing was asked, or there is a `mistake`.
    #[serde(flatten)]
    pub answer: Option<Answer>,
    pub mistake: Option<FitMistake>,
    #[serde(flatten)]
    pub headroom: Headroom,
    /// What could not be read of the topology.
    pub gaps: Vec<Problem>,
    pub reservation: Reservation,
    /// For the map. It has an export of its own.
    #[serde(skip)]
    pub topology: Topology,
    pub freshness: Freshness,
}

/// Whether a job fits, and how to start it.
#[derive(Clone, Copy)]
pub struct Fits<'a> {
    pub(crate) reader: &'a Reader,
}

impl Fits<'_> {
    pub async fn within(&self, reference: &ReservationRef, asked: &FitRequest) -> Result<FitView> {
        let survey = self.reader.survey_with_end(reference).await?;
        let job = asked.job_on(&survey.reservation.hardware);
        let view = self.assess(survey, job.clone().unwrap_or_default()).await;
        Ok(FitView {
            mistake: job.err(),
            ..view
        })
    }

    async fn assess(&self, mut survey: Survey, job: Option<Job>) -> FitView {
        self.reader.look_closer(&mut survey, job.as_ref()).await;
        let (reservation, topology, now) = (survey.reservation, survey.topology, self.reader.now());
        let block_gaps = topology.blocks.iter().map(|block| &block.gap);
        let mut gaps: Vec<_> = block_gaps
            .chain([&topology.gap])
            .flatten()
            .cloned()
            .collect();
        gaps.dedup();
        FitView {
            answer: job.map(|job| Answer::new(job, &reservation, &topology, now)),
            mistake: None,
            headroom: Headroom::at(&reservation, &topology, now),
            gaps,
            reservation,
            topology,
            freshness: survey.freshness,
        }
    }
}
