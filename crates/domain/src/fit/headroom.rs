//! What a reservation has room for, whatever is asked.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{
    Job, Within,
    layout::{Cell, Layout, Tier},
};
use crate::{
    names::ResourceName,
    reservation::{Hardware, Health, Kind, Reservation, TpuVersion},
    topology::Topology,
};

/// Figures are in chips for TPUs, and otherwise in VMs. One that is `None` is not known.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Headroom {
    /// The chips of the largest slice that is proven to fit.
    pub largest_chips: Option<u64>,
    /// That slice; for GPUs, the most VMs that are proven to fit in one block.
    pub largest: Option<Job>,
    /// A larger one that may fit.
    pub largest_possible: Option<Job>,
    /// What the reservation's own counts leave free.
    pub free: Option<u64>,
    /// What is idle, healthy and ready.
    pub idle: Option<u64>,
    /// The part of `idle` that lies in sub-blocks which are not whole.
    pub stranded: Option<u64>,
    pub whole_sub_blocks: Option<u64>,
    /// Whether some sub-blocks could not be read, or do not report their use.
    pub is_partial: bool,
}

impl Headroom {
    /// [`Self::of`], but with no room once the reservation has ended.
    pub fn at(reservation: &Reservation, topology: &Topology, now: Timestamp) -> Self {
        if reservation.why_ended(now).is_none() {
            return Self::of(reservation, topology);
        }
        Self {
            largest_chips: (reservation.hardware.kind() == Kind::Tpu).then_some(0),
            free: Some(0),
            ..Self::default()
        }
    }

    pub fn of(reservation: &Reservation, topology: &Topology) -> Self {
        let (hardware, free) = (&reservation.hardware, reservation.free_now());
        let is_tpu = hardware.kind() == Kind::Tpu;
        let Some(layout) =
            Layout::of(hardware, topology).filter(|_| reservation.why_unusable().is_none())
        else {
            return Self {
                largest_chips: free.filter(|free| *free == 0 && is_tpu),
                largest_possible: free.and_then(|free| largest_by_count(hardware, free)),
                free,
                is_partial: !topology.is_whole(),
                ..Self::default()
            };
        };

        let [largest, possible] =
            [Tier::Proven, Tier::Possible].map(|tier| layout.largest(hardware, tier));
        let is_partial = layout.has_unread_blocks || layout.cells().any(|cell| cell.busy.is_none());
        let idle_where = |is_counted: fn(&Cell) -> bool| {
            let cells = layout
                .cells()
                .filter(|cell| cell.sub_block.health != Health::Unknown && is_counted(cell));
            Some(cells.map(|cell| cell.idle_hosts() * cell.per_host).sum())
        };
        Self {
            largest_chips: largest
                .as_ref()
                .map(Job::total)
                .or((!is_partial).then_some(0))
                .filter(|_| is_tpu),
            largest_possible: possible.filter(|possible| Some(possible) != largest.as_ref()),
            largest,
            free,
            idle: idle_where(|_| true),
            stranded: idle_where(|cell| !cell.is_whole()),
            whole_sub_blocks: whole_sub_blocks(reservation, topology),
            is_partial,
        }
    }
}

/// How many sub-blocks are idle, healthy and ready, if that can be told.
pub fn whole_sub_blocks(reservation: &Reservation, topology: &Topology) -> Option<u64> {
    let layout = Layout::of(&reservation.hardware, topology)?;
    let whole = layout.cells().filter(|cell| cell.is_whole()).count() as u64;
    reservation.why_unusable().is_none().then_some(whole)
}

impl Layout<'_> {
    fn largest(&self, hardware: &Hardware, tier: Tier) -> Option<Job> {
        let (Some(version), Some(whole)) = (hardware.tpu_version(), self.sub_block_chips()) else {
            let in_one_block = |vms| Job::Vms {
                vms,
                within: Some(Within::Block),
            };
            let most = self.most_pieces(&self.demand(&in_one_block(1)), tier);
            return (most > 0).then(|| in_one_block(most));
        };
        let jobs: Vec<_> = one_of_each(version).collect();
        let one_whole = jobs.iter().find(|job| job.total() == whole)?;
        let ceiling = self.most_pieces(&self.demand(one_whole), tier).max(1) * whole;
        jobs.into_iter()
            .rfind(|job| job.total() <= ceiling && self.room(&self.demand(job), tier) > 0)
    }
}

fn one_of_each(version: TpuVersion) -> impl DoubleEndedIterator<Item = Job> {
    let one = |slice| Job::Slices { slice, slices: 1 };
    version.slices().into_iter().map(one)
}

fn largest_by_count(hardware: &Hardware, free: u64) -> Option<Job> {
    match hardware {
        Hardware::Tpu { version, .. } => one_of_each((*version)?).rfind(|job| job.total() <= free),
        _ => (free > 0).then_some(Job::Vms {
            vms: free,
            within: None,
        }),
    }
}

/// The sub-blocks whose own count of available shapes could change an answer, each with its
/// block, most promising first. Google gives that count one sub-block at a time.
pub fn worth_a_closer_look(
    reservation: &Reservation,
    topology: &Topology,
    job: Option<&Job>,
) -> Vec<(ResourceName, ResourceName)> {
    let Some(layout) = Layout::of(&reservation.hardware, topology)
        .filter(|layout| layout.sub_block_chips().is_some())
    else {
        return Vec::new();
    };
    let asks_for_a_part = job.is_some_and(|job| !layout.demand(job).takes_whole_sub_blocks);
    if !asks_for_a_part && layout.cells().any(Cell::is_whole) {
        return Vec::new();
    }
    let is_in_doubt = |cell: &&Cell| {
        cell.idle_hosts() > 0
            && !cell.is_whole()
            && !cell.is_slow
            && cell.sub_block.shapes.is_empty()
    };
    let mut cells: Vec<_> = layout.cells().filter(is_in_doubt).collect();
    cells.sort_by_key(|cell| std::cmp::Reverse(cell.idle_hosts()));
    cells
        .into_iter()
        .map(|cell| (cell.block.name.clone(), cell.sub_block.name.clone()))
        .collect()
}
