//! How one project starts a job on one reservation.

use domain::{
    fit::FitMistake,
    launch::{self, Access, Choices, LaunchFacts, LaunchRequest, Room, Settings},
    names::{ReservationRef, ResourceName},
    problem::{Problem, Result},
    projects::Project,
    reservation::{Health, Reservation},
};
use serde::{Deserialize, Serialize};

use super::Fits;
use crate::{Freshness, reader::Survey};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LaunchView {
    /// `None` when there is a `mistake`.
    #[serde(flatten)]
    pub settings: Option<Settings>,
    pub choices: Option<Choices>,
    pub mistake: Option<FitMistake>,
    /// The chosen project, or else the owner.
    pub project: Project,
    pub access: Access,
    /// The owner, then the consumers.
    pub projects: Vec<Project>,
    pub parts: Parts,
    /// Whether the job fits in each place that the settings aim at.
    pub room: Vec<Room>,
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
    /// A sub-block that was asked for, and dropped because the block was changed.
    pub cleared: Option<ResourceName>,
    /// Why they could not be listed, which leaves the chosen names unchecked.
    pub gap: Option<Problem>,
}

impl Fits<'_> {
    pub async fn launch(
        &self,
        reference: &ReservationRef,
        mut asked: LaunchRequest,
    ) -> Result<LaunchView> {
        let mut survey = self.reader.survey_with_end(reference).await?;
        let reservation = survey.reservation.clone();
        let owner = &reservation.reference.project;

        let chosen = asked.fit.project.clone();
        let consumers = reservation.sharing.consumers.iter();
        let wanted = consumers
            .chain([owner])
            .chain(chosen.iter().flatten())
            .cloned()
            .collect();
        let names = self.reader.names_in_time(wanted).await;
        let project = names.get(chosen.iter().flatten().next().unwrap_or(owner));

        let parts = Parts::of(&survey, &mut asked);
        let facts = LaunchFacts::of(&reservation);
        let listed = parts
            .gap
            .is_none()
            .then_some((parts.blocks.as_slice(), parts.sub_blocks.as_slice()));
        let choices = chosen.and_then(|_| Choices::read(&asked, project.label(), &facts, listed));
        let room = match &choices {
            Ok(choices) => self.room(&mut survey, choices).await,
            Err(_) => Vec::new(),
        };
        let (mistake, choices) = (choices.clone().err(), choices.ok());
        Ok(LaunchView {
            settings: choices.as_ref().map(|it| launch::settings(&facts, it)),
            mistake,
            choices,
            access: Access::of(&project, &reservation, |other| names.get(other)),
            projects: [names.get(owner)]
                .into_iter()
                .chain(names.consumers(&reservation))
                .collect(),
            project,
            parts,
            room,
            facts,
            reservation,
            freshness: survey.freshness,
        })
    }

    async fn room(&self, survey: &mut Survey, choices: &Choices) -> Vec<Room> {
        let now = self.reader.now();
        let check = |it: &Survey| Room::check(choices, &it.reservation, &it.topology, now);
        let in_doubt =
            |room: &Room| room.worth_a_closer_look(&survey.reservation, &survey.topology);
        let wanted = check(survey).iter().flat_map(in_doubt).collect();
        self.reader.count_shapes(survey, wanted).await;
        check(survey)
    }
}

impl Parts {
    fn of(survey: &Survey, asked: &mut LaunchRequest) -> Self {
        let topology = &survey.topology;
        if !survey.reservation.specifically_targeted {
            return Self::default();
        }
        let blocks = || topology.blocks.iter();
        let chosen = blocks().find(|block| asked.block.as_deref() == Some(block.name.as_str()));
        let sub_blocks = || chosen.into_iter().flat_map(|block| &block.sub_blocks);
        let degraded = sub_blocks().filter(|each| each.health == Health::Degraded);
        Self {
            blocks: blocks().map(|block| block.name.clone()).collect(),
            sub_blocks: sub_blocks().map(|each| each.name.clone()).collect(),
            degraded: degraded.map(|each| each.name.clone()).collect(),
            cleared: asked.clear_leftover_sub_block(topology),
            gap: topology.gap.clone().or_else(|| chosen?.gap.clone()),
        }
    }
}
