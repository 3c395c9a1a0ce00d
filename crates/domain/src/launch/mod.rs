//! The settings that start a job on a reservation, for each tool that can.
//!
//! They are a function of [`LaunchFacts`] and [`Choices`] alone, so they can be shown to someone
//! whom Google does not let read the reservation.

mod access;
mod compute;
mod gke;
mod place;
mod target;
mod toolkit;
mod xpk;

pub use access::Access;
pub use place::Place;
use serde::{Deserialize, Serialize};
use target::{Target, TpuMachine};

use crate::{
    Keyword,
    fit::{Field, Job, Mistake, Question},
    keywords,
    names::{ProjectRef, ReservationRef, ResourceName},
    query::Query,
    reservation::{Hardware, Reservation},
    text,
};

/// All that launch settings need to know of a reservation.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LaunchFacts {
    /// The owner project, the zone and the name.
    pub reservation: ReservationRef,
    pub hardware: Hardware,
    /// Whether only VMs that name the reservation may use it.
    pub specifically_targeted: bool,
    /// Whether its VMs need the reservation-bound provisioning model.
    pub reservation_bound: bool,
    pub all_capacity: bool,
}

impl LaunchFacts {
    pub fn of(reservation: &Reservation) -> Self {
        // Compute v1 does not mark calendar mode, but every calendar reservation is dense.
        let is_dense = reservation.settings.deployment_type.as_deref() == Some("DENSE");
        Self {
            reservation: reservation.reference.clone(),
            hardware: reservation.hardware.clone(),
            specifically_targeted: reservation.specifically_targeted,
            reservation_bound: is_dense || reservation.is_all_capacity(),
            all_capacity: reservation.is_all_capacity(),
        }
    }
}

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
        query: &Query,
        project: ProjectRef,
        facts: &LaunchFacts,
        listed: Option<(&[ResourceName], &[ResourceName])>,
    ) -> Result<Self, Mistake> {
        let mut place = Place::Reservation;
        // Nothing can be aimed at a part of a reservation that cannot be named.
        if facts.specifically_targeted {
            place = Place::from_query(query)?;
            if let Some((blocks, sub_blocks)) = listed {
                place.check_among(blocks, sub_blocks)?;
            }
        }
        let choices = Self {
            project,
            place,
            job: Question::job_in(query, &facts.hardware)?,
        };
        choices.check(&facts.hardware)?;
        Ok(choices)
    }

    /// Refuses a slice that is larger than the sub-block it is aimed at.
    pub fn check(&self, hardware: &Hardware) -> Result<(), Mistake> {
        let room = hardware
            .tpu_version()
            .and_then(|version| version.sub_block_chips());
        match (&self.place, &self.job, room) {
            (Place::SubBlock { .. }, Some(job), Some(room)) if job.total() > room => {
                let wanted = text::count(job.total(), "chip");
                Err(Field::SubBlock.mistake(format!(
                    "A sub-block has {room} chips, and this takes {wanted}. Aim at the whole block."
                )))
            }
            _ => Ok(()),
        }
    }
}

keywords! {
    pub enum Tool {
        Compute = ("compute", "gcloud Compute"),
        Gke = ("gke", "GKE node pool"),
        Xpk = ("xpk", "xpk"),
        Toolkit = ("toolkit", "Cluster Toolkit"),
    }
}

/// Text to paste into a shell or a file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Snippet {
    pub title: String,
    pub text: String,
}

impl Snippet {
    fn new(title: impl Into<String>, text: impl ToString) -> Self {
        Self {
            title: title.into(),
            text: text.to_string(),
        }
    }
}

/// How to launch with one tool.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Recipe {
    pub tool: Tool,
    pub snippets: Vec<Snippet>,
    pub notes: Vec<String>,
}

/// A tool that Berth gives no settings for.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Omission {
    pub tool: Tool,
    pub reason: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Settings {
    /// What every tool calls the reservation. `None` when it cannot be named.
    pub path: Option<String>,
    pub recipes: Vec<Recipe>,
    pub omitted: Vec<Omission>,
}

pub fn settings(facts: &LaunchFacts, choices: &Choices) -> Settings {
    let target = Target { facts, choices };
    let mut settings = Settings {
        path: target.path(),
        recipes: Vec::new(),
        omitted: Vec::new(),
    };
    for &tool in Tool::ALL {
        let recipe = match tool {
            Tool::Compute => compute::recipe(target),
            Tool::Gke => gke::recipe(target),
            Tool::Xpk => xpk::recipe(target),
            Tool::Toolkit => toolkit::recipe(target),
        };
        match recipe {
            Ok(recipe) => settings.recipes.push(recipe),
            Err(reason) => settings.omitted.push(Omission { tool, reason }),
        }
    }
    settings
}
