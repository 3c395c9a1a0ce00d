//! Health and topology: the map, a block, a sub-block, a VM, and who uses what.

use crate::page::Route;

mod block;
mod controls;
mod degraded;
mod exports;
mod hosts;
mod instance;
mod maintenance;
mod page;
mod sub_block;
mod table;

pub fn routes() -> Vec<Route> {
    vec![page::route(), block::route(), sub_block::route(), instance::route()]
}
