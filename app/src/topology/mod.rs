//! Health and topology: the map, a block, a sub-block and a VM.

mod block;
mod condition;
mod controls;
mod degraded;
mod exports;
mod history;
mod hosts;
mod incident;
mod instance;
mod maintenance;
mod page;
mod sub_block;
mod table;

use crate::page::Route;

pub fn routes() -> Vec<Route> {
    vec![page::route(), block::route(), sub_block::route(), instance::route()]
}
