//! Health and topology, from cluster to host, and who is on it.

mod instance;
mod map;
mod reads;
mod sub_block;
mod survey;
mod usage;

pub use instance::{InstanceView, UnreadVm};
pub use map::MapView;
pub use sub_block::SubBlockView;
pub(crate) use survey::Survey;
