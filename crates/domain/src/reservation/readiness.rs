//! Whether a reservation can be used now.

use jiff::Timestamp;

use super::Reservation;
use crate::text;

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

    /// Says that its end has passed, though Google still lists it.
    pub fn why_ended(&self, now: Timestamp) -> Option<String> {
        let end = self.ends_at.filter(|end| *end <= now)?;
        Some(format!(
            "The reservation ended on {}.",
            text::date_time(end)
        ))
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
}
