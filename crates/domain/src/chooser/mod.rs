//! Which consumption option to get capacity by.
//!
//! `table` holds what Google publishes: the questions, where each answer leads, and the facts of
//! each option. Everything else here, and the drawing of the flowchart, is worked out from it.

mod action;
mod alternatives;
pub mod calendar;
mod comparison;
mod contradictions;
mod draft;
mod guidance;
mod idle;
mod machine;
mod needs;
mod parameters;
mod plan;
mod plan_report;
mod recommendation;
mod request;
mod sources;
mod table;

pub use action::Action;
pub use alternatives::Alternative;
pub use comparison::{Attribute, Comparison, ComparisonColumn};
pub use contradictions::Contradiction;
pub use draft::Draft;
pub use guidance::Guidance;
pub use idle::{IdleReservation, idle_reservations};
pub use machine::Machine;
pub use needs::{Needs, Walk};
pub use plan::{ClusterPlan, MAX_PARTITIONS, PartitionName};
pub use plan_report::{PartitionReport, PlanReport};
pub use recommendation::Recommendation;
pub use request::ChooserRequest;
pub use sources::{Citation, Link, Note, Source};
pub use table::{ChooserAnswer, ChooserQuestion, ConsumptionOption, Next, Profile};
