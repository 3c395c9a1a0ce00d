//! Who can use what, across reservations.

mod matrix;
mod offboarding;
mod started;

pub use matrix::{COLUMNS_PER_PAGE, Column, Matrix, Selection, Show};
pub use offboarding::{MAX_REMOVALS, Presence, Skipped};
pub use started::{StartedRemovals, reservation_in};
