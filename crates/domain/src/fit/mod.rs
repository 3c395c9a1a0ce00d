//! Whether a job fits in a reservation, where it goes, and why not.
//!
//! A [`Question`] is a size as it was typed. Held against one kind of hardware it becomes a
//! [`Job`], and a job held against a reservation and its topology gets an [`Answer`].

mod answer;
mod headroom;
mod idle;
mod job;
mod layout;
mod placement;
mod question;
mod remedy;
mod request;
mod shape;
mod shortfall;
mod size;
mod spare;
mod warnings;

pub use answer::{Answer, Verdict};
pub use headroom::{Headroom, whole_sub_blocks, worth_a_closer_look};
pub(crate) use idle::idle_by_cause;
pub use job::{Job, Within};
pub use layout::Basis;
pub use placement::Spot;
pub use question::{FitField, FitMistake, Question};
pub use remedy::{Remedy, RemedyStep};
pub use request::FitRequest;
pub(crate) use shape::CUBE_CHIPS;
pub use shape::Slice;
pub use spare::nearest_spare;
