//! A frozen copy of a reservation's overview and map, for people whom Google would refuse.

use std::collections::BTreeMap;

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use crate::{
    keywords,
    names::{NameError, ProjectRef},
    problem::Problem,
    projects::Project,
    reservation::Reservation,
    reservation_key::ReservationKey,
    sharing::Sharing,
    signin::Person,
    topology::{Block, Location, ProjectUse, SubBlock, Topology, Usage},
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

/// A snapshot as those who may revoke it get it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Snapshot {
    pub id: Uuid,
    #[serde(flatten)]
    pub key: ReservationKey,
    pub made_by: Person,
    pub project_names: ProjectNames,
    pub created_at: Timestamp,
    pub expires_at: Timestamp,
}

/// All that a snapshot holds. It is exported too, so it has only what its page shows.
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
        reservation: &Reservation,
        topology: Topology,
        usage: Usage,
        read_at: Timestamp,
        project_names: ProjectNames,
    ) -> Result<Self, NameError> {
        let mut frozen = Self {
            project_names,
            sharing: reservation.sharing.summary(),
            reservation: shown_of_reservation(reservation.clone()),
            topology: Topology {
                blocks: topology.blocks.into_iter().map(shown_of_block).collect(),
                gap: topology.gap.map(without_particulars),
            },
            usage: shown_of_usage(usage),
            read_at,
        };
        match project_names {
            ProjectNames::Shown => frozen.rename(|project| Ok(project.label()))?,
            ProjectNames::Hidden => frozen.hide_projects()?,
        }
        Ok(frozen)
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

// These name every field, so that a new one does not compile until someone decides to show it.

fn shown_of_reservation(all: Reservation) -> Reservation {
    let sharing = Sharing {
        share_type: all.sharing.share_type,
        vertex_ai: all.sharing.vertex_ai,
        consumers: Default::default(),
    };
    Reservation {
        reference: all.reference,
        description: all.description,
        hardware: all.hardware,
        capacity: all.capacity,
        health: all.health,
        blocks: all.blocks,
        maintenance: all.maintenance,
        sharing,
        specifically_targeted: all.specifically_targeted,
        ends_at: all.ends_at,
        settings: all.settings,
        id: None,
        created_at: None,
        commitments: Vec::new(),
        commitment_details: Vec::new(),
        placement_policy: None,
        vm_properties: None,
    }
}

fn shown_of_block(all: Block) -> Block {
    Block {
        name: all.name,
        status: all.status,
        health: all.health,
        counts: all.counts,
        sub_block_count: all.sub_block_count,
        sub_blocks_in_use: all.sub_blocks_in_use,
        healthy_sub_blocks: all.healthy_sub_blocks,
        degraded_sub_blocks: all.degraded_sub_blocks,
        location: Location {
            cluster: all.location.cluster,
            ..Location::default()
        },
        maintenance: all.maintenance,
        sub_blocks: all.sub_blocks.into_iter().map(shown_of_sub_block).collect(),
        gap: all.gap.map(without_particulars),
        id: None,
        created_at: None,
        tenants_gap: None,
    }
}

fn shown_of_sub_block(all: SubBlock) -> SubBlock {
    SubBlock {
        name: all.name,
        status: all.status,
        health: all.health,
        counts: all.counts,
        healthy_hosts: all.healthy_hosts,
        degraded_hosts: all.degraded_hosts,
        healthy_infra: all.healthy_infra,
        degraded_infra: all.degraded_infra,
        maintenance: all.maintenance,
        tenants: all.tenants,
        id: None,
        created_at: None,
        location: Location::default(),
        shapes: Vec::new(),
    }
}

fn shown_of_usage(all: Usage) -> Usage {
    let shown = |all: ProjectUse| ProjectUse {
        project: all.project,
        access: all.access,
        vms: all.vms,
        amount: all.amount,
        is_partial: all.is_partial,
        lists_no_vms: all.lists_no_vms,
        places: Vec::new(),
    };
    let users = all.projects.into_iter().filter(|each| each.vms != Some(0));
    Usage {
        unit: all.unit,
        projects: users.map(shown).collect(),
        unattributed: all.unattributed,
        is_estimate: all.is_estimate,
    }
}

/// Google's errors name projects and people.
fn without_particulars(problem: Problem) -> Problem {
    Problem::new(
        problem.kind,
        "This could not be read when the snapshot was made",
        "Ask its creator for a new one.",
    )
}
