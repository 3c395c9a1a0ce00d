//! Whether a job fits in one reservation, or in any.

mod anywhere;

pub use anywhere::{AnywhereView, Candidate};
use domain::{
    fit::{self, Answer, Headroom, Job, Mistake, Question},
    names::{ReservationRef, ResourceName},
    problem::Problem,
    query::Query,
    reservation::Reservation,
    topology::Topology,
};
use serde::{Deserialize, Serialize};

use crate::{Caller, Freshness, fan_out, topology::Survey};

/// The most sub-blocks that one answer asks Google about, a call each.
const CLOSER_LOOKS: usize = 32;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FitView {
    /// `None` when nothing was asked, or there is a `mistake`.
    #[serde(flatten)]
    pub answer: Option<Answer>,
    pub mistake: Option<Mistake>,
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

impl Caller {
    pub async fn fit(&self, reference: &ReservationRef, query: &Query) -> Result<FitView, Problem> {
        let survey = self.survey(reference).await?;
        let job = Question::job_in(query, &survey.reservation.hardware);
        let view = self.assess(survey, job.clone().unwrap_or_default()).await;
        Ok(FitView {
            mistake: job.err(),
            ..view
        })
    }

    async fn assess(&self, mut survey: Survey, job: Option<Job>) -> FitView {
        self.look_closer(&mut survey, job.as_ref()).await;
        let Survey {
            reservation,
            topology,
            freshness,
            ..
        } = survey;
        let block_gaps = topology.blocks.iter().map(|block| &block.gap);
        let mut gaps: Vec<_> = block_gaps
            .chain([&topology.gap])
            .flatten()
            .cloned()
            .collect();
        gaps.dedup();
        FitView {
            answer: job.map(|job| Answer::new(job, &reservation, &topology, self.now())),
            mistake: None,
            headroom: Headroom::of(&reservation, &topology),
            gaps,
            reservation,
            topology,
            freshness,
        }
    }

    /// Adds Google's own count of available shapes where it could change the answer. A count that
    /// cannot be read leaves a "may fit" as it was.
    pub(crate) async fn look_closer(&self, survey: &mut Survey, job: Option<&Job>) {
        let wanted = fit::worth_a_closer_look(&survey.reservation, &survey.topology, job);
        self.count_shapes(survey, wanted).await;
    }

    /// `wanted` is sub-blocks, each after its block, most promising first.
    pub(crate) async fn count_shapes(
        &self,
        survey: &mut Survey,
        mut wanted: Vec<(ResourceName, ResourceName)>,
    ) {
        let reference = &survey.reservation.reference;
        wanted.truncate(CLOSER_LOOKS);
        let read = |(block, name)| async move {
            (self.full_sub_block(reference, &block, &name).await, block)
        };
        for (full, block) in fan_out(wanted, read).await {
            let Some(full) = survey.freshness.absorb(full, &mut None) else {
                continue;
            };
            let block = survey
                .topology
                .blocks
                .iter_mut()
                .find(|each| each.name == block);
            if let Some(listed) = block.and_then(|block| {
                block
                    .sub_blocks
                    .iter_mut()
                    .find(|each| each.name == full.name)
            }) {
                listed.shapes.clone_from(&full.shapes);
            }
        }
    }
}
