//! Health and topology: the map, a block, a sub-block, a VM, and who uses what.

mod block;
mod controls;
mod degraded;
mod hosts;
mod instance;
mod maintenance;
mod page;
mod sub_block;
mod table;

pub use block::BlockPage;
pub use instance::InstancePage;
pub use page::TopologyPage;
pub use sub_block::SubBlockPage;
