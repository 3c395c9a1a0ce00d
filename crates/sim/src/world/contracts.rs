//! What a project has agreed to buy.

use jiff::Timestamp;

use super::Reservation;

/// A committed use contract. A reservation names it in [`Reservation::commitment`].
#[derive(Clone, Debug)]
pub struct Commitment {
    /// The owner project's ID.
    pub project: String,
    /// Such as `us-central1`.
    pub region: String,
    /// Unique within the project and region.
    pub name: String,
    /// Its plan: three years, or else one.
    pub three_years: bool,
    /// The end of its term.
    pub ends: Timestamp,
    /// Whether another term follows.
    pub auto_renew: bool,
}

impl Commitment {
    /// For one year, without renewal.
    pub fn new(project: &str, region: &str, name: &str, ends: Timestamp) -> Self {
        Self {
            project: project.into(),
            region: region.into(),
            name: name.into(),
            three_years: false,
            ends,
            auto_renew: false,
        }
    }
}

/// A future reservation for which Google has made no reservation yet.
#[derive(Clone, Debug)]
pub struct FutureReservation {
    /// What it asks for, with a start time.
    pub wanted: Reservation,
    /// Such as `PENDING_APPROVAL`, `APPROVED` or `DECLINED`.
    pub status: String,
}
