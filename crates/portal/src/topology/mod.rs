//! Health and topology, from cluster to host, and who is on it.

mod instance;
mod map;
mod sub_block;

pub use instance::{InstanceView, UnreadVm};
pub use map::MapView;
pub use sub_block::SubBlockView;

use crate::reader::Reader;

/// Maps, sub-blocks and VMs.
#[derive(Clone, Copy)]
pub struct Topologies<'a> {
    pub(crate) reader: &'a Reader,
}
