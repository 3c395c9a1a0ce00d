//! Where the work on a failed sub-block could go.

use super::layout::Layout;
use crate::{
    names::ResourceName,
    reservation::Hardware,
    topology::{Block, SubBlock, Topology},
};

/// An idle and healthy sub-block: in the block `near` if there is one, else in its cluster, else
/// anywhere. Of those, one without announced maintenance comes first.
pub fn nearest_spare<'a>(
    hardware: &'a Hardware,
    topology: &'a Topology,
    near: &ResourceName,
) -> Option<(&'a Block, &'a SubBlock)> {
    let home = topology.blocks.iter().find(|block| block.name == *near)?;
    let layout = Layout::of(hardware, topology)?;
    let spare = layout
        .cells()
        .filter(|cell| cell.is_whole())
        .min_by_key(|cell| {
            (
                cell.block.name != home.name,
                cell.block.location.cluster != home.location.cluster,
                cell.sub_block.maintenance.progress(),
            )
        })?;
    Some((spare.block, spare.sub_block))
}
