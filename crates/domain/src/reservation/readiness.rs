//! Whether a reservation can be used now, and for how much longer.

use jiff::{SignedDuration, Timestamp};

use super::Reservation;
use crate::text;

const ENDING_WITHIN: SignedDuration = SignedDuration::from_hours(30 * 24);

impl Reservation {
    /// Whether Google is applying a change to it.
    pub fn is_updating(&self) -> bool {
        self.settings.status.as_deref() == Some("UPDATING")
    }

    /// Why nothing can start on it, whatever its blocks say.
    pub fn why_unusable(&self) -> Option<String> {
        match self.settings.status.as_deref() {
            _ if self.is_empty() => Some("The reservation holds no capacity yet.".to_owned()),
            Some(status @ ("CREATING" | "DELETING" | "INVALID")) => Some(format!(
                "The reservation is not ready: its status is {}.",
                status.to_lowercase()
            )),
            _ => None,
        }
    }

    /// What could start now by Google's counts, in the unit of its capacity.
    pub fn free_now(&self) -> Option<u64> {
        if self.why_unusable().is_some() {
            return Some(0);
        }
        let capacity = self.capacity?;
        let usable = capacity
            .assured
            .map_or(capacity.reserved, |assured| assured.min(capacity.reserved));
        Some(usable.saturating_sub(capacity.in_use?))
    }

    /// Its end in words, if that is within 30 days.
    pub fn ending_soon(&self, now: Timestamp) -> Option<String> {
        let end = self
            .ends_at
            .filter(|end| end.duration_since(now) <= ENDING_WITHIN)?;
        let verb = if end > now { "Ends" } else { "Was due to end" };
        Some(format!(
            "{verb} {}, on {}",
            text::relative(end, now),
            text::date(end)
        ))
    }
}
