//! Will it fit: in one reservation, or in any.

mod anywhere;
mod exports;
mod page;
mod places;
mod verdict;

use crate::page::Route;

pub fn routes() -> Vec<Route> {
    vec![anywhere::route(), page::route()]
}
