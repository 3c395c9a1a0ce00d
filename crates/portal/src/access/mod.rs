//! Who can use what: the matrix, one project, and taking a project off every list.

mod matrix;
mod offboarding;
mod outcome;
mod project;

use gcp::Writer;
pub use matrix::AccessView;
pub use offboarding::{Offboarding, Removal, RemovalStatus, Target};
pub use outcome::{OffboardingOutcome, RemovalOutcome};
pub use project::{HOLDINGS_PER_PAGE, Holding, HoldingTotals, Launch, ProjectView};

use crate::reader::Reader;

/// What projects may use, and offboarding.
#[derive(Clone, Copy)]
pub struct ProjectAccess<'a> {
    pub(crate) reader: &'a Reader,
    pub(crate) writer: &'a Writer,
}
