//! What a person wants to launch, and where.

use serde::{Deserialize, Serialize};

use super::{LaunchFacts, LaunchRequest, Place, target::CHIPS_PER_VM};
use crate::{
    fit::{FitField, FitMistake, Job, Question},
    loans::Terms,
    names::{ProjectRef, ResourceName},
    query::Query,
    reservation::{Hardware, Unit},
    text,
};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Choices {
    /// The project that the VMs will belong to.
    pub project: ProjectRef,
    pub place: Place,
    /// `None` for a single VM.
    pub job: Option<Job>,
}

impl Choices {
    /// One VM of `project`, anywhere in the reservation.
    pub fn for_project(project: ProjectRef) -> Self {
        Self {
            project,
            place: Place::Reservation,
            job: None,
        }
    }

    /// What a URL asks for. `listed` is the blocks, and the sub-blocks of the chosen one; without
    /// it, their names go unchecked.
    pub fn read(
        asked: &LaunchRequest,
        project: ProjectRef,
        facts: &LaunchFacts,
        listed: Option<(&[ResourceName], &[ResourceName])>,
    ) -> Result<Self, FitMistake> {
        let mut place = Place::Reservation;
        // Nothing can be aimed at a part of a reservation that cannot be named.
        if facts.specifically_targeted {
            place = asked.place.clone()?;
            if let Some((blocks, sub_blocks)) = listed {
                place.check_among(blocks, sub_blocks)?;
            }
        }
        let choices = Self {
            project,
            place,
            job: asked.fit.job_on(&facts.hardware)?,
        };
        choices.check(&facts.hardware)?;
        Ok(choices)
    }

    /// Takes the amount of a loan as the size, if no size was asked for and that many chips form a slice.
    #[must_use]
    pub fn or_size_of(self, terms: Terms, hardware: &Hardware) -> Self {
        let amount = terms
            .amount
            .filter(|_| terms.unit == Unit::Chip && self.place == Place::Reservation);
        let size = amount.map(|chips| Query::default().with("shape", chips));
        let job = self
            .job
            .or_else(|| Question::job_in(&size?, hardware).ok()?);
        Self { job, ..self }
    }

    /// Refuses a job that its place could never hold as asked.
    pub fn check(&self, hardware: &Hardware) -> Result<(), FitMistake> {
        let room = hardware
            .tpu_version()
            .and_then(|version| version.sub_block_chips());
        match (&self.place, &self.job, room) {
            (Place::SubBlock { .. }, Some(job), Some(room)) if job.total() > room => {
                let wanted = text::count(job.total(), "chip");
                Err(FitField::SubBlock.mistake(format!(
                    "A sub-block has {room} chips, and this takes {wanted}. Target the whole block."
                )))
            }
            (Place::Blocks { slices: shares }, job, _) => {
                let placed: u64 = shares.values().sum();
                match job {
                    Some(Job::Slices { slices, .. }) if *slices == placed => Ok(()),
                    _ => Err(FitField::Block.mistake(format!(
                        "Those blocks were chosen for {}. Ask for that many, or choose one block or any block.",
                        text::count(placed, "slice")
                    ))),
                }
            }
            _ => Ok(()),
        }
    }

    /// These choices as one for each place that a command can aim at.
    pub(super) fn by_place(&self) -> Vec<Self> {
        let (Place::Blocks { slices }, Some(Job::Slices { slice, .. })) = (&self.place, &self.job)
        else {
            return vec![self.clone()];
        };
        let in_block = |(block, slices): (&ResourceName, &u64)| Self {
            project: self.project.clone(),
            place: Place::Block {
                block: block.clone(),
            },
            job: Some(Job::Slices {
                slice: slice.clone(),
                slices: *slices,
            }),
        };
        slices.iter().map(in_block).collect()
    }

    /// The job, or else what one VM of `hardware` comes to.
    pub(super) fn job_on(&self, hardware: &Hardware) -> Option<Job> {
        let one_vm = match hardware {
            Hardware::Tpu { .. } => Query::default().with("shape", CHIPS_PER_VM),
            _ => Query::default().with("vms", 1),
        };
        self.job
            .clone()
            .or_else(|| Question::job_in(&one_vm, hardware).ok()?)
    }
}
