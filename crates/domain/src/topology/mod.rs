//! What is inside a reservation, from cluster to host, and who runs on it.

mod area;
mod closeness;
pub mod commands;
mod condition;
mod extent;
mod hosts;
mod instance;
mod lens;
mod maintenance;
mod parts;
mod summary;
mod table;
mod usage;
mod vm_list;

pub use area::Area;
pub use closeness::{Branch, Closeness};
pub use condition::{Announced, Condition, ProjectFault, ProjectImpact, ProjectMaintenance};
pub(crate) use extent::due_in;
pub use extent::{Extent, Wave};
pub use hosts::{Host, HostState, HostVm, PlacedVm, every_host, occupied_hosts};
pub use instance::Instance;
pub use lens::{Lens, MapOptions};
pub use maintenance::MaintenanceImpact;
pub use parts::{
    Block, Fabric, HostCounts, Level, Location, ShapeAvailability, SubBlock, Tenant, Tenants,
};
use serde::{Deserialize, Serialize};
pub use summary::{describe_sub_block, why_no_topology};
pub use table::{SubBlockColumn, TABLE_PAGE_SIZE, TableOptions};
pub use usage::{ProjectRole, ProjectUse, Usage};
pub use vm_list::{MAX_COMPARED_VMS, vm_list};

use crate::{
    problem::Problem,
    projects::{Project, sort_by_id},
    reservation::Health,
};

/// Whatever came from blocks is shown only to those who have it.
pub const BLOCKS_PERMISSION: &str = "compute.reservationBlocks.list";

/// The blocks of one reservation. It is empty when Google reports none, or would not list them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Topology {
    pub blocks: Vec<Block>,
    /// Why the blocks could not be listed.
    pub gap: Option<Problem>,
}

impl Topology {
    pub fn unread(why: Problem) -> Self {
        Self {
            blocks: Vec::new(),
            gap: Some(why),
        }
    }

    /// Why any of its blocks, sub-blocks or VMs could not be read.
    pub fn gaps(&self) -> impl Iterator<Item = &Problem> {
        let of_blocks = self
            .blocks
            .iter()
            .flat_map(|block| [&block.gap, &block.tenants_gap]);
        of_blocks.chain([&self.gap]).flatten()
    }

    /// Every sub-block that could be read, with its block, in the order of their names.
    pub fn sub_blocks(&self) -> impl Iterator<Item = (&Block, &SubBlock)> {
        self.blocks
            .iter()
            .flat_map(|block| block.sub_blocks.iter().map(move |each| (block, each)))
    }

    pub fn degraded(&self) -> impl Iterator<Item = (&Block, &SubBlock)> {
        self.sub_blocks()
            .filter(|(_, sub_block)| sub_block.health == Health::Degraded)
    }

    /// Whether every sub-block of every block was read.
    pub fn is_whole(&self) -> bool {
        self.gap.is_none() && self.blocks.iter().all(|block| block.gap.is_none())
    }

    /// Whether the projects seen account for every VM in the reservation's blocks.
    pub fn shows_every_vm(&self) -> bool {
        !self.blocks.is_empty()
            && self.is_whole()
            && self.sub_blocks().all(|(_, each)| each.tenants.is_complete)
    }

    /// Whether `project` is seen wherever it runs. Known only by its ID, it could be any tenant
    /// that is known only by number.
    pub fn shows_all_of(&self, project: &Project) -> bool {
        let mut tenants = self.sub_blocks().flat_map(|(_, each)| &each.tenants.seen);
        self.shows_every_vm()
            && (project.number().is_some() || tenants.all(|each| each.project.id().is_some()))
    }

    /// The projects seen on the sub-blocks that pass `is_wanted`.
    pub fn projects_on(&self, is_wanted: impl Fn(&SubBlock) -> bool) -> Vec<Project> {
        let mut projects = Vec::new();
        let wanted = self.sub_blocks().filter(|(_, each)| is_wanted(each));
        for tenant in wanted.flat_map(|(_, each)| &each.tenants.seen) {
            if !projects.contains(&tenant.project) {
                projects.push(tenant.project.clone());
            }
        }
        sort_by_id(&mut projects);
        projects
    }
}
