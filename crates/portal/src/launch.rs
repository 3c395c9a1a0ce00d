//! How one project starts a job on one reservation.

use domain::{
    fit::{Field, Mistake, Question},
    launch::{self, Access, Choices, LaunchFacts, Place, Settings},
    names::{ReservationRef, ResourceName},
    problem::Problem,
    projects::Project,
    query::Query,
    reservation::Reservation,
};
use serde::{Deserialize, Serialize};

use crate::{Caller, Freshness};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LaunchView {
    /// `None` when there is a `mistake`.
    #[serde(flatten)]
    pub settings: Option<Settings>,
    pub choices: Option<Choices>,
    pub mistake: Option<Mistake>,
    /// The chosen project, or else the owner.
    pub project: Project,
    pub access: Access,
    /// The owner, then the consumers.
    pub projects: Vec<Project>,
    pub parts: Parts,
    pub facts: LaunchFacts,
    pub reservation: Reservation,
    pub freshness: Freshness,
}

/// What VMs can be aimed at.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Parts {
    pub blocks: Vec<ResourceName>,
    /// Of the chosen block.
    pub sub_blocks: Vec<ResourceName>,
    /// Why they could not be listed, which leaves the chosen names unchecked.
    pub gap: Option<Problem>,
}

impl Caller {
    pub async fn launch(
        &self,
        reference: &ReservationRef,
        query: &Query,
    ) -> Result<LaunchView, Problem> {
        let (read, directory) = tokio::join!(self.reservation(reference), self.directory());
        let read = read?;
        let (reservation, mut freshness) = (Reservation::clone(&read.value), read.freshness);
        let (owner, consumers) = (
            &reservation.reference.project,
            &reservation.sharing.consumers,
        );

        let chosen = Field::project_in(query);
        let wanted = consumers
            .iter()
            .chain([owner])
            .chain(chosen.iter().flatten())
            .cloned()
            .collect();
        let block = Field::Block.read(query, str::parse).unwrap_or_default();
        let (names, parts) = tokio::join!(
            self.names(&directory, wanted),
            self.parts(&reservation, block, &mut freshness)
        );
        let project = names.get(chosen.iter().flatten().next().unwrap_or(owner));

        let facts = LaunchFacts::of(&reservation);
        let choices = chosen.and_then(|_| choose(query, &project, &facts, &parts));
        Ok(LaunchView {
            settings: choices
                .as_ref()
                .ok()
                .map(|choices| launch::settings(&facts, choices)),
            mistake: choices.clone().err(),
            choices: choices.ok(),
            access: Access::of(&project, &reservation, |other| names.get(other)),
            projects: [names.get(owner)]
                .into_iter()
                .chain(names.sorted(consumers))
                .collect(),
            project,
            parts,
            facts,
            reservation,
            freshness,
        })
    }

    async fn parts(
        &self,
        reservation: &Reservation,
        block: Option<ResourceName>,
        freshness: &mut Freshness,
    ) -> Parts {
        let mut parts = Parts::default();
        if !reservation.specifically_targeted || !(reservation.has_blocks() || block.is_some()) {
            return parts;
        }
        let reference = &reservation.reference;
        let blocks = freshness
            .absorb(self.blocks(reference).await, &mut parts.gap)
            .unwrap_or_default();
        parts.blocks = blocks.iter().map(|block| block.name.clone()).collect();
        if let Some(block) = block.filter(|block| parts.blocks.contains(block)) {
            let sub_blocks = freshness
                .absorb(self.sub_blocks(reference, &block).await, &mut parts.gap)
                .unwrap_or_default();
            parts.sub_blocks = sub_blocks
                .iter()
                .map(|sub_block| sub_block.name.clone())
                .collect();
        }
        parts
    }
}

fn choose(
    query: &Query,
    project: &Project,
    facts: &LaunchFacts,
    parts: &Parts,
) -> Result<Choices, Mistake> {
    // Nothing can be aimed at a part of a reservation that cannot be named.
    let place = if facts.specifically_targeted {
        Place::from_query(query)?
    } else {
        Place::Reservation
    };
    if facts.specifically_targeted && parts.gap.is_none() {
        place.check_among(&parts.blocks, &parts.sub_blocks)?;
    }
    let choices = Choices {
        project: project.label(),
        place,
        job: Question::job_in(query, &facts.hardware)?,
    };
    choices.check(&facts.hardware)?;
    Ok(choices)
}
