//! Will it fit: in one reservation, or in any.

use crate::page::Route;

mod anywhere;
mod exports;
mod page;
mod places;
mod verdict;

pub fn routes() -> Vec<Route> {
    vec![anywhere::route(), page::route()]
}
