//! Who can use what: the matrix, one project, onboarding and offboarding.

mod bulk;
mod grants;
mod matrix;
mod offboarding;
mod onboarding;
mod outcome;
mod project;

pub use bulk::{ReviewedChange, Target, TargetStatus};
use gcp::Writer;
pub use grants::AccessRecord;
pub use matrix::AccessView;
pub use offboarding::Offboarding;
pub use onboarding::Onboarding;
pub use outcome::{BulkOutcome, TargetOutcome};
pub use project::{HOLDINGS_PER_PAGE, Holding, HoldingTotals, Launch, ProjectView};

use crate::reader::Reader;

/// What projects may use, onboarding and offboarding.
#[derive(Clone, Copy)]
pub struct ProjectAccess<'a> {
    pub(crate) reader: &'a Reader,
    pub(crate) writer: &'a Writer,
}
