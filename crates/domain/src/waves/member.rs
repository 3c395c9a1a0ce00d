//! A sub-block, with all that a plan needs to know of it.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::{
    keywords,
    names::{InstanceRef, ResourceName},
    reservation::{Hardware, Progress, Reservation, TpuVersion},
    topology::{Block, Extent, SubBlock, Tenant, Tenants, Topology, due_in},
};

keywords! {
    pub enum Stage {
        Scheduled = ("scheduled", "Scheduled"),
        InProgress = ("in-progress", "In progress"),
        /// Google no longer reports maintenance for it.
        Finished = ("finished", "Finished"),
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Member {
    pub block: ResourceName,
    pub name: ResourceName,
    pub hash: Option<String>,
    pub stage: Stage,
    /// All of its chips or GPUs, used or not.
    pub amount: Option<u64>,
    pub tenants: Tenants,
    pub vm_count: u64,
    /// Those that could be named.
    pub vms: Vec<InstanceRef>,
    pub starts_at: Option<Timestamp>,
    /// `None` when Google does not say.
    pub can_start_early: Option<bool>,
}

impl Member {
    /// Every sub-block that was read, whether or not it has maintenance.
    pub(super) fn all(reservation: &Reservation, topology: &Topology) -> Vec<Self> {
        let everywhere = unplaced(reservation, topology);
        let mut all = Vec::new();
        for block in &topology.blocks {
            let mut due = due_in(block).peekable();
            for sub_block in &block.sub_blocks {
                let own = due.next_if(|(each, _)| each.name == sub_block.name);
                let progress = own.map(|(_, progress)| progress).or(everywhere);
                all.push(Self::new(reservation, block, sub_block, progress));
            }
        }
        all
    }

    fn new(
        reservation: &Reservation,
        block: &Block,
        sub_block: &SubBlock,
        progress: Option<Progress>,
    ) -> Self {
        let window = sub_block.window(block, reservation);
        let window = window.filter(|_| progress.is_some());
        Self {
            block: block.name.clone(),
            name: sub_block.name.clone(),
            hash: sub_block.location.sub_block.clone(),
            stage: match progress {
                Some(Progress::Pending) => Stage::Scheduled,
                Some(Progress::Ongoing) => Stage::InProgress,
                None => Stage::Finished,
            },
            amount: amount_of(sub_block, &reservation.hardware),
            tenants: sub_block.tenants.clone(),
            vm_count: Extent::of([sub_block]).vms,
            vms: Vec::new(),
            starts_at: window.and_then(|window| window.starts_at),
            can_start_early: window.and_then(|window| window.can_start_early),
        }
    }

    /// Whether it is certain that no VM runs there.
    pub fn is_idle(&self) -> bool {
        self.tenants.is_complete && self.tenants.seen.is_empty()
    }

    pub fn can_start_now(&self) -> bool {
        self.stage == Stage::Scheduled && self.can_start_early == Some(true)
    }

    /// A VM's link may name by ID a project that is known only by number.
    pub fn vms_of<'a>(&'a self, tenant: &'a Tenant) -> impl Iterator<Item = &'a InstanceRef> {
        let is_alone = self.tenants.is_complete && self.tenants.seen.len() == 1;
        let vms = self.vms.iter();
        vms.filter(move |vm| is_alone || tenant.project.answers_to(&vm.project))
    }
}

/// Maintenance that only the reservation announces, and that could reach any sub-block.
pub(super) fn unplaced(reservation: &Reservation, topology: &Topology) -> Option<Progress> {
    let is_silent =
        |block: &Block| block.maintenance.progress().is_none() && due_in(block).next().is_none();
    let progress = reservation.maintenance.progress();
    progress.filter(|_| topology.is_whole() && topology.blocks.iter().all(is_silent))
}

fn amount_of(sub_block: &SubBlock, hardware: &Hardware) -> Option<u64> {
    let version = hardware.tpu_version();
    let per_host = version.map(TpuVersion::chips_per_host);
    let counted = sub_block
        .counts
        .hosts
        .zip(per_host.or(hardware.accelerators_per_vm()));
    let counted = counted.map(|(hosts, per_host)| hosts.saturating_mul(per_host));
    counted.or_else(|| version?.sub_block_chips())
}
