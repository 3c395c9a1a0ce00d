//! Who can use what, across reservations.

mod bulk;
mod grants;
mod matrix;
mod started;
mod totals;

pub use bulk::{Direction, MAX_CHANGES, Presence, Skipped};
pub use grants::{Grant, Grants, LastUse};
pub use matrix::{COLUMNS_PER_PAGE, Column, Matrix, Selection, Show};
pub use started::{StartedChanges, reservation_in};
pub use totals::{Amounts, ProjectTotal};
