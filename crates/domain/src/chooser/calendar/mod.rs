//! Calendar mode, as [Compute Engine](super::Source::ComputeEngine) defines it.

mod advice;
mod limits;

pub use advice::{Advice, BookingPlace, CalendarOffer, Enquiry, OtherZone, Product};
pub(super) use limits::{breaches, size_and_start_breaches};
