//! A frozen copy of a reservation's overview and map, for people whom Google would refuse.

use std::collections::BTreeMap;

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use crate::{
    keywords,
    names::{NameError, ProjectRef},
    problem::Problem,
    projects::Project,
    reservation::Reservation,
    topology::{Location, Topology, Usage},
};

pub const MAX_SNAPSHOTS_PER_PERSON: usize = 20;

keywords! {
    #[derive(Default)]
    pub enum Lifetime {
        Day = ("1", "1 day"),
        #[default]
        Week = ("7", "7 days"),
        Month = ("30", "30 days"),
    }
}

impl Lifetime {
    pub fn duration(self) -> SignedDuration {
        SignedDuration::from_hours(match self {
            Self::Day => 24,
            Self::Week => 7 * 24,
            Self::Month => 30 * 24,
        })
    }
}

keywords! {
    #[derive(Default)]
    pub enum ProjectNames {
        #[default]
        Hidden = ("hide", "Hidden"),
        Shown = ("show", "Shown"),
    }
}

/// All that a snapshot holds. What its page does not show is taken out, since it is exported too.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Frozen {
    pub project_names: ProjectNames,
    /// In a few words. The reservation's own list of consumers is emptied.
    pub sharing: String,
    pub reservation: Reservation,
    pub topology: Topology,
    pub usage: Usage,
    pub read_at: Timestamp,
}

impl Frozen {
    pub fn new(
        reservation: Reservation,
        topology: Topology,
        usage: Usage,
        read_at: Timestamp,
        project_names: ProjectNames,
    ) -> Result<Self, NameError> {
        let mut frozen = Self {
            project_names,
            sharing: reservation.sharing.summary(),
            reservation,
            topology,
            usage,
            read_at,
        };
        frozen.drop_what_is_not_shown();
        match project_names {
            ProjectNames::Shown => frozen.rename(|project| Ok(project.label()))?,
            ProjectNames::Hidden => frozen.hide_projects()?,
        }
        Ok(frozen)
    }

    fn drop_what_is_not_shown(&mut self) {
        let reservation = &mut self.reservation;
        (reservation.id, reservation.created_at) = (None, None);
        reservation.commitments.clear();
        reservation.sharing.consumers.clear();
        self.usage.projects.retain(|each| each.vms != Some(0));
        for each in &mut self.usage.projects {
            each.places.clear();
        }
        self.topology.gap = self.topology.gap.take().map(without_particulars);
        for block in &mut self.topology.blocks {
            (block.id, block.created_at, block.tenants_gap) = (None, None, None);
            block.gap = block.gap.take().map(without_particulars);
            block.location = Location {
                cluster: block.location.cluster.take(),
                ..Location::default()
            };
            for sub_block in &mut block.sub_blocks {
                (sub_block.id, sub_block.created_at) = (None, None);
                sub_block.location = Location::default();
                sub_block.shapes.clear();
            }
        }
    }

    /// Calls them `project-1` and so on, so that the map still shows which parts go together.
    fn hide_projects(&mut self) -> Result<(), NameError> {
        let alias: ProjectRef = "owner-project".parse()?;
        let owner = std::mem::replace(&mut self.reservation.reference.project, alias.clone());
        // A description often names the teams.
        self.reservation.description = None;
        let mut numbers = BTreeMap::new();
        self.rename(|project| {
            if project.answers_to(&owner) {
                return Ok(alias.clone());
            }
            let next = numbers.len() + 1;
            format!("project-{}", numbers.entry(project.key()).or_insert(next)).parse()
        })
    }

    fn rename(
        &mut self,
        mut name_of: impl FnMut(&Project) -> Result<ProjectRef, NameError>,
    ) -> Result<(), NameError> {
        let users = self.usage.projects.iter_mut().map(|each| &mut each.project);
        let tenants = (self.topology.blocks.iter_mut())
            .flat_map(|block| &mut block.sub_blocks)
            .flat_map(|sub_block| &mut sub_block.tenants.seen)
            .map(|tenant| &mut tenant.project);
        for project in users.chain(tenants) {
            *project = Project::Unreadable(name_of(project)?);
        }
        Ok(())
    }
}

/// Google's errors name projects and people.
fn without_particulars(problem: Problem) -> Problem {
    Problem::new(
        problem.kind,
        "This could not be read when the snapshot was made",
        "Ask its maker for a new one.",
    )
}
