//! Committed use contracts, and what their ends mean for a reservation.

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use super::{Kind, Reservation};
use crate::{
    names::{Region, ResourceName},
    text,
};

const ENDING_WITHIN: SignedDuration = SignedDuration::from_hours(90 * 24);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Commitment {
    pub name: ResourceName,
    pub region: Region,
    /// Google's constants, such as `TWELVE_MONTH` and `ACTIVE`.
    pub plan: Option<String>,
    pub status: Option<String>,
    /// The end of the current term.
    pub ends_at: Option<Timestamp>,
    pub auto_renew: bool,
}

impl Commitment {
    /// The end of its term, unless it is over already. A merged commitment counts as cancelled.
    pub fn upcoming_end(&self) -> Option<Timestamp> {
        let is_over = matches!(self.status.as_deref(), Some("EXPIRED" | "CANCELLED"));
        self.ends_at.filter(|_| !is_over)
    }

    /// Whether its term ends within 90 days.
    pub fn ends_soon(&self, now: Timestamp) -> bool {
        self.upcoming_end()
            .is_some_and(|end| end.duration_since(now) <= ENDING_WITHIN)
    }

    pub fn plan_in_words(&self) -> String {
        match self.plan.as_deref() {
            Some("TWELVE_MONTH") => "1 year".to_owned(),
            Some("THIRTY_SIX_MONTH") => "3 years".to_owned(),
            Some(other) => text::plain_words(other),
            None => "Unknown".to_owned(),
        }
    }

    /// When Google deletes `reservation` with it. That happens only to GPUs.
    pub fn deletes(&self, reservation: &Reservation) -> Option<Timestamp> {
        let is_final = !self.auto_renew && reservation.hardware.kind() == Kind::Gpu;
        self.upcoming_end().filter(|_| is_final)
    }
}

impl Reservation {
    /// The same, with the details of its commitments among `listed`, and the end that they give it.
    #[must_use]
    pub fn with_commitments(mut self, listed: &[Commitment]) -> Self {
        let is_linked = |each: &&Commitment| {
            each.region.as_str() == self.reference.zone.region()
                && self
                    .commitments
                    .iter()
                    .any(|name| name == each.name.as_str())
        };
        self.commitment_details = listed.iter().filter(is_linked).cloned().collect();
        let ends = self
            .commitment_details
            .iter()
            .filter_map(|each| each.deletes(&self));
        self.ends_at = ends.chain(self.ends_at).min();
        self
    }

    /// The commitment whose end is the reservation's.
    pub fn ending_commitment(&self) -> Option<&Commitment> {
        let is_it =
            |each: &&Commitment| self.ends_at.is_some() && each.deletes(self) == self.ends_at;
        self.commitment_details.iter().find(is_it)
    }

    /// Whether a commitment that could not be read may end it before `ends_at`.
    pub fn may_end_sooner(&self) -> bool {
        let dated = self
            .commitment_details
            .iter()
            .filter(|each| each.ends_at.is_some());
        self.hardware.kind() == Kind::Gpu && dated.count() < self.commitments.len()
    }

    /// Why a job cannot count on it until `ends_at`: its commitment is unknown, or has expired.
    pub fn doubt_about_end(&self) -> Option<String> {
        if self.may_end_sooner() {
            return Some(
                "The reservation may end with its commitment, whose end date is unknown."
                    .to_owned(),
            );
        }
        let all = &self.commitment_details;
        let last = all.iter().max_by_key(|each| each.ends_at)?;
        let has_expired = last.status.as_deref() == Some("EXPIRED");
        let end = last
            .ends_at
            .filter(|_| has_expired && self.hardware.kind() == Kind::Gpu)?;
        Some(format!(
            "The commitment {} expired on {}, so Google may delete the reservation at any time.",
            last.name,
            text::date(end)
        ))
    }
}
