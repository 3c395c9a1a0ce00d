//! The part of Compute's filter language that finds a reservation's VMs.

use crate::{
    compute::link,
    wire::{ApiError, ApiResult},
    world::Placed,
};

const CONSUMED_RESERVATION: &str = "resourceStatus.reservationConsumptionInfo.consumedReservation";

/// `FIELD eq "PATTERN"` or `FIELD = "PATTERN"`, on the name or the consumed reservation. A pattern
/// is literal text, with `.*` allowed at either end, and must match the whole value.
pub struct Filter {
    on_name: bool,
    literal: String,
    open_start: bool,
    open_end: bool,
}

impl Filter {
    pub fn parse(text: &str) -> ApiResult<Self> {
        let unimplemented = || ApiError::unimplemented(&format!("the filter '{text}'"));
        let term = text.trim().trim_start_matches('(').trim_end_matches(')');
        let (field, pattern) = term
            .split_once(" eq ")
            .or_else(|| term.split_once('='))
            .ok_or_else(unimplemented)?;
        let on_name = match field.trim() {
            "name" => true,
            CONSUMED_RESERVATION => false,
            _ => return Err(unimplemented()),
        };
        let pattern = pattern.trim().trim_matches(['"', '\'']);
        let after_start = pattern.strip_prefix(".*");
        let rest = after_start.unwrap_or(pattern);
        let before_end = rest.strip_suffix(".*");
        // gcloud escapes punctuation and adds word boundaries.
        let literal = before_end
            .unwrap_or(rest)
            .replace(r"\b", "")
            .replace('\\', "");
        if literal.contains(['*', '+', '?', '|', '(', '[', '"', ' ']) {
            return Err(unimplemented());
        }
        Ok(Self {
            on_name,
            literal,
            open_start: after_start.is_some(),
            open_end: before_end.is_some(),
        })
    }

    pub fn matches(&self, placed: Placed) -> bool {
        let value = match placed.reservation {
            _ if self.on_name => placed.name(),
            Some(reservation) => link(&reservation.path()),
            None => return false,
        };
        match (self.open_start, self.open_end) {
            (true, true) => value.contains(&self.literal),
            (true, false) => value.ends_with(&self.literal),
            (false, true) => value.starts_with(&self.literal),
            (false, false) => value == self.literal,
        }
    }
}
