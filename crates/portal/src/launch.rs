//! How one project starts a job on one reservation.

use domain::{
    fit::{Field, Mistake},
    launch::{self, Access, Choices, LaunchFacts, Settings},
    names::{ReservationRef, ResourceName},
    problem::Problem,
    projects::Project,
    query::Query,
    reservation::{Health, Reservation},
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
    /// Those of `sub_blocks` that are degraded.
    pub degraded: Vec<ResourceName>,
    /// Why they could not be listed, which leaves the chosen names unchecked.
    pub gap: Option<Problem>,
}

impl Caller {
    pub async fn launch(
        &self,
        reference: &ReservationRef,
        query: &Query,
    ) -> Result<LaunchView, Problem> {
        self.prefetch_names();
        let read = self.reservation(reference).await?;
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
            self.names_in_time(wanted),
            self.parts(&reservation, block, &mut freshness)
        );
        let project = names.get(chosen.iter().flatten().next().unwrap_or(owner));

        let facts = LaunchFacts::of(&reservation);
        let listed = parts
            .gap
            .is_none()
            .then_some((parts.blocks.as_slice(), parts.sub_blocks.as_slice()));
        let choices = chosen.and_then(|_| Choices::read(query, project.label(), &facts, listed));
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
                .chain(names.consumers(&reservation))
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
            for listed in sub_blocks.iter() {
                let sub_block = listed.clone().on(&reservation.hardware);
                if sub_block.health == Health::Degraded {
                    parts.degraded.push(sub_block.name.clone());
                }
                parts.sub_blocks.push(sub_block.name);
            }
        }
        parts
    }
}
