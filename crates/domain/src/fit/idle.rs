//! Why hosts are idle.

use super::layout::{Layout, Outage};
use crate::{
    reservation::{Hardware, Health},
    topology::Topology,
    usage::Idle,
};

/// The idle chips, GPUs or VMs whose cause the sub-blocks show, surest cause first.
pub(crate) fn idle_by_cause(
    hardware: &Hardware,
    topology: &Topology,
) -> impl Iterator<Item = (Idle, u64)> + use<> {
    let (mut degraded, mut maintenance, mut free, mut stranded) = (0_u64, 0_u64, 0_u64, 0_u64);
    let layout = Layout::of(hardware, topology);
    for cell in layout.iter().flat_map(Layout::cells) {
        let per_host = match hardware {
            Hardware::Gpu { gpus_per_vm, .. } => *gpus_per_vm,
            _ => cell.per_host,
        };
        let add =
            |sum: &mut u64, hosts: u64| *sum = sum.saturating_add(hosts.saturating_mul(per_host));
        let unused = cell.busy.map_or(0, |busy| cell.hosts - busy);
        match cell.outage {
            Some(Outage::NotReady) => {}
            Some(Outage::Maintenance) => add(&mut maintenance, unused),
            Some(Outage::Unexplained) => add(&mut degraded, unused),
            None if cell.is_slow => add(&mut degraded, unused),
            None if cell.is_whole() => add(&mut free, unused),
            None if cell.sub_block.health == Health::Unknown => {}
            None => {
                add(&mut degraded, unused - cell.idle_hosts());
                add(&mut stranded, cell.idle_hosts());
            }
        }
    }
    [
        (Idle::Degraded, degraded),
        (Idle::Maintenance, maintenance),
        (Idle::Free, free),
        (Idle::Stranded, stranded),
    ]
    .into_iter()
}
