//! The faults and maintenance that reach one VM, or one project.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{Topology, Wave};
use crate::{
    names::ResourceName,
    projects::Project,
    reservation::{Health, Progress, Reservation},
    text,
};

/// Maintenance that is announced for one start time.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Announced {
    pub progress: Progress,
    pub starts_at: Option<Timestamp>,
}

impl Announced {
    fn of(wave: &Wave) -> Self {
        let progress = if wave.is_ongoing {
            Progress::Ongoing
        } else {
            Progress::Pending
        };
        Self {
            progress,
            starts_at: wave.starts_at,
        }
    }

    /// Such as `Maintenance in progress since 6 Nov 2026, 07:00 UTC (60 minutes ago)`.
    pub fn in_words(&self, now: Timestamp) -> String {
        let when = |start| {
            format!(
                "{} ({})",
                text::date_time(start),
                text::relative(start, now)
            )
        };
        match (self.progress, self.starts_at) {
            (Progress::Ongoing, Some(start)) if start <= now => {
                format!("Maintenance in progress since {}", when(start))
            }
            (Progress::Ongoing, _) => {
                "Maintenance in progress, with no start time reported".to_owned()
            }
            (Progress::Pending, Some(start)) => {
                format!("Maintenance scheduled for {}", when(start))
            }
            (Progress::Pending, None) => "Maintenance scheduled, with no date yet".to_owned(),
        }
    }
}

/// How one sub-block is.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Condition {
    pub health: Health,
    /// Such as `2 degraded hosts`.
    pub faults: Option<String>,
    pub maintenance: Option<Announced>,
}

impl Condition {
    /// `None` if `topology` has no sub-block of that name.
    pub fn of(reservation: &Reservation, topology: &Topology, name: &ResourceName) -> Option<Self> {
        let (_, sub_block) = topology.sub_blocks().find(|(_, each)| each.name == *name)?;
        let waves = Wave::all(reservation, topology);
        let wave = waves
            .iter()
            .find(|wave| wave.sub_blocks.iter().any(|each| each.name == *name));
        let own = |all: Announced| Announced {
            progress: sub_block.maintenance.progress().unwrap_or(all.progress),
            ..all
        };
        Some(Self {
            health: sub_block.health,
            faults: sub_block.faults(&reservation.hardware),
            maintenance: wave.map(Announced::of).map(own),
        })
    }
}

/// What reaches one project's VMs on one reservation.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ProjectImpact {
    pub faults: Vec<ProjectFault>,
    pub maintenance: Vec<ProjectMaintenance>,
    /// Whether the two lists leave nothing out.
    pub is_complete: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ProjectFault {
    pub block: ResourceName,
    pub sub_block: ResourceName,
    pub what: String,
    pub vms: u64,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ProjectMaintenance {
    #[serde(flatten)]
    pub announced: Announced,
    /// `None` when only the reservation announces it, so that it could reach any of them.
    pub vms: Option<u64>,
}

impl ProjectImpact {
    /// `may_run_here` is false only when the project is known to have no VM on the reservation.
    pub fn on(
        project: &Project,
        reservation: &Reservation,
        topology: &Topology,
        may_run_here: bool,
    ) -> Self {
        if !may_run_here {
            return Self {
                is_complete: true,
                ..Self::default()
            };
        }
        let vms_on = |tenants: &super::Tenants| tenants.of(&project.key()).map(|tenant| tenant.vms);
        let faults = topology.degraded().filter_map(|(block, each)| {
            Some(ProjectFault {
                vms: vms_on(&each.tenants)?,
                block: block.name.clone(),
                sub_block: each.name.clone(),
                what: each.how_degraded(&reservation.hardware),
            })
        });
        let waves = Wave::all(reservation, topology);
        let maintenance = waves.iter().filter_map(|wave| {
            let vms: u64 = wave
                .sub_blocks
                .iter()
                .filter_map(|each| vms_on(&each.tenants))
                .sum();
            (vms > 0 || wave.sub_blocks.is_empty()).then(|| ProjectMaintenance {
                announced: Announced::of(wave),
                vms: Some(vms).filter(|vms| *vms > 0),
            })
        });
        let is_complete = match topology.blocks.is_empty() {
            true => topology.is_whole() && reservation.health != Health::Degraded,
            false => {
                topology.shows_all_of(project)
                    && topology
                        .sub_blocks()
                        .all(|(_, each)| each.health != Health::Unknown)
            }
        };
        Self {
            faults: faults.collect(),
            maintenance: maintenance.collect(),
            is_complete,
        }
    }
}
