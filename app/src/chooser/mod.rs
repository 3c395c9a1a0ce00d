//! How to get capacity: the flowchart, the comparison and the cluster plan. None needs sign-in.

mod availability;
mod chart;
mod choice;
mod compare;
mod form;
mod frame;
mod idle;
mod plan;
mod result;

pub use choice::ChooserPage;
pub use compare::ComparePage;
pub use plan::PlanPage;
