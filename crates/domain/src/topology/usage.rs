//! Who uses a reservation. No field of Google's says, so it is added up from VMs.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};

use super::{Instance, Topology};
use crate::{
    Keyword, keywords,
    projects::Project,
    reservation::{Reservation, TpuVersion, Unit},
    sharing::ShareType,
    text,
};

keywords! {
    pub enum ProjectRole {
        Owner = ("owner", "Owner"),
        Consumer = ("consumer", "Consumer"),
        /// Such as the project in which Google runs a Vertex AI job.
        Unlisted = ("unlisted", "Not on the list"),
        /// It runs VMs on a reservation whose list of projects is unknown.
        Unknown = ("unknown", "Access unknown"),
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Usage {
    pub unit: Unit,
    /// The heaviest first, then those that are unknown, then those that use nothing.
    pub projects: Vec<ProjectUse>,
    /// What Google counts as in use beyond the projects' amounts.
    pub unattributed: Option<u64>,
    /// Whether the size of the VMs had to be assumed.
    pub is_estimate: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ProjectUse {
    pub project: Project,
    pub access: ProjectRole,
    /// `None` when it is unknown, which is never the same as none.
    pub vms: Option<u64>,
    /// In [`Usage::unit`].
    pub amount: Option<u64>,
    /// Whether it may have more VMs than could be seen.
    pub is_partial: bool,
    /// The sub-blocks that it is on or, without those, its VMs.
    pub places: Vec<String>,
    /// Whether its VMs were read and none is on the reservation. That makes its use zero only
    /// when all use is attributed, since Cloud TPU API nodes and Vertex AI jobs are never listed.
    #[serde(default)]
    pub lists_no_vms: bool,
}

impl ProjectUse {
    fn unknown(project: Project, access: ProjectRole) -> Self {
        Self {
            project,
            access,
            vms: None,
            amount: None,
            is_partial: true,
            places: Vec::new(),
            lists_no_vms: false,
        }
    }

    /// Such as `64 chips`, `At least 8 GPUs`, `Nothing` or `Unknown`.
    pub fn in_words(&self, unit: Unit) -> String {
        let amount = match (self.amount, self.vms) {
            (_, None) => return "Unknown".to_owned(),
            (_, Some(0)) => return "Nothing".to_owned(),
            (Some(amount), _) => text::count(amount, unit.label()),
            (None, Some(vms)) => text::count(vms, "VM"),
        };
        if self.is_partial {
            format!("At least {amount}")
        } else {
            amount
        }
    }
}

impl Usage {
    /// What the blocks show. `topology` may be empty, and then shows nothing.
    pub fn from_blocks(
        reservation: &Reservation,
        topology: &Topology,
        owner: Project,
        consumers: Vec<Project>,
    ) -> Self {
        let listed = consumers
            .into_iter()
            .map(|each| ProjectUse::unknown(each, ProjectRole::Consumer));
        let mut projects: Vec<_> = listed.collect();
        projects.insert(0, ProjectUse::unknown(owner, ProjectRole::Owner));
        add_tenants(&mut projects, reservation, topology);

        let sees_all = topology.shows_every_vm();
        let is_unused = reservation.capacity.and_then(|capacity| capacity.in_use) == Some(0);
        let has_strangers = has_strangers(&projects);
        for each in &mut projects {
            let could_be_stranger = has_strangers && each.project.number().is_none();
            match each.vms {
                Some(vms) => {
                    let per_vm = reservation.hardware.accelerators_per_vm();
                    each.amount = per_vm.map(|per_vm| vms.saturating_mul(per_vm));
                    each.is_partial = !sees_all;
                }
                None => each.lists_no_vms = is_unused || (sees_all && !could_be_stranger),
            }
        }
        let has_mixed_sizes = reservation.hardware.tpu_version() == Some(TpuVersion::V6e);
        let usage = Self {
            unit: reservation
                .accelerators()
                .map_or(Unit::Vm, |capacity| capacity.unit),
            is_estimate: has_mixed_sizes && projects.iter().any(|each| each.vms > Some(0)),
            unattributed: None,
            projects,
        };
        usage.balanced(reservation)
    }

    /// The projects whose own lists of VMs would tell more, and count no VM twice.
    pub fn in_doubt(&self) -> impl Iterator<Item = &Project> {
        let has_strangers = has_strangers(&self.projects);
        let in_doubt = self.projects.iter().filter(|each| each.is_partial);
        in_doubt
            .map(|each| &each.project)
            .filter(move |project| !has_strangers || project.number().is_some())
    }

    /// Takes the word of each project's own list of the VMs that consume `reservation`.
    #[must_use]
    pub fn with_instances<'a>(
        mut self,
        reservation: &Reservation,
        lists: impl IntoIterator<Item = (&'a Project, &'a [Instance])>,
    ) -> Self {
        let size = |vm: &Instance| vm.chips().or(reservation.hardware.accelerators_per_vm());
        for (project, vms) in lists {
            for each in self
                .projects
                .iter_mut()
                .filter(|each| each.project == *project)
            {
                each.vms = Some(vms.len() as u64);
                each.amount = vms
                    .iter()
                    .try_fold(0, |sum: u64, vm| Some(sum.saturating_add(size(vm)?)));
                (each.is_partial, each.lists_no_vms) = (false, vms.is_empty());
                let place = |vm: &Instance| {
                    vm.sub_block
                        .as_ref()
                        .unwrap_or(&vm.reference.name)
                        .to_string()
                };
                each.places = vms.iter().map(place).collect();
                each.places.sort();
                each.places.dedup();
            }
        }
        self.balanced(reservation)
    }

    pub fn of(&self, project: &Project) -> Option<&ProjectUse> {
        self.projects
            .iter()
            .find(|each| each.project.key() == project.key())
    }

    /// Whether the projects' amounts account for all that Google counts as in use.
    pub fn is_all_attributed(&self) -> bool {
        self.unattributed == Some(0)
    }

    /// Consumers that have access and are known to use nothing.
    pub fn idle_consumers(&self) -> impl Iterator<Item = &Project> {
        let is_idle =
            |each: &&ProjectUse| each.access == ProjectRole::Consumer && each.vms == Some(0);
        self.projects
            .iter()
            .filter(is_idle)
            .map(|each| &each.project)
    }

    fn balanced(mut self, reservation: &Reservation) -> Self {
        let amounts = self.projects.iter().filter_map(|each| each.amount);
        let attributed = amounts.fold(0, u64::saturating_add);
        let in_use = reservation
            .accelerators()
            .and_then(|capacity| capacity.in_use);
        self.unattributed = in_use.map(|in_use| in_use.saturating_sub(attributed));
        let zero = self.is_all_attributed().then_some(0);
        for each in self.projects.iter_mut().filter(|each| each.lists_no_vms) {
            (each.vms, each.amount, each.is_partial) = (zero, zero, zero.is_none());
        }
        self.projects.sort_by_cached_key(|each| {
            (
                each.vms == Some(0),
                Reverse((each.amount, each.vms)),
                each.access,
                each.project.label(),
            )
        });
        self
    }
}

/// Blocks name projects by number, so one that is known only by its ID could be any of these.
fn has_strangers(projects: &[ProjectUse]) -> bool {
    let is_stranger = |each: &ProjectUse| each.project.id().is_none() && each.vms.is_some();
    projects.iter().any(is_stranger)
}

fn add_tenants(projects: &mut Vec<ProjectUse>, reservation: &Reservation, topology: &Topology) {
    let newcomer = match reservation.sharing.share_type {
        ShareType::Organization => ProjectRole::Consumer,
        ShareType::Unknown => ProjectRole::Unknown,
        ShareType::Local | ShareType::Projects => ProjectRole::Unlisted,
    };
    for (_, sub_block) in topology.sub_blocks() {
        for tenant in &sub_block.tenants.seen {
            let found = projects
                .iter()
                .position(|each| each.project.key() == tenant.project.key());
            let index = found.unwrap_or_else(|| {
                projects.push(ProjectUse::unknown(tenant.project.clone(), newcomer));
                projects.len() - 1
            });
            *projects[index].vms.get_or_insert(0) += tenant.vms;
            projects[index].places.push(sub_block.name.to_string());
        }
    }
}
