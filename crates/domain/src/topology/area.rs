//! The part of a reservation that a question or a command is about.

use std::borrow::Cow;

use super::{Block, Topology};
use crate::names::ResourceName;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Area<'a> {
    Reservation,
    Block(&'a ResourceName),
    /// A block, and one of its sub-blocks.
    SubBlock(&'a ResourceName, &'a ResourceName),
}

impl Area<'_> {
    /// `topology` without what lies outside it.
    pub fn of(self, topology: &Topology) -> Cow<'_, Topology> {
        let (block, sub_block) = match self {
            Self::Reservation => return Cow::Borrowed(topology),
            Self::Block(block) => (block, None),
            Self::SubBlock(block, sub_block) => (block, Some(sub_block)),
        };
        let narrowed = |block: &Block| {
            let mut block = block.clone();
            block
                .sub_blocks
                .retain(|each| sub_block.is_none_or(|name| each.name == *name));
            block
        };
        let blocks = topology.blocks.iter().filter(|each| each.name == *block);
        Cow::Owned(Topology {
            blocks: blocks.map(narrowed).collect(),
            gap: topology.gap.clone(),
        })
    }
}
