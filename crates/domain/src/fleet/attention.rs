use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use crate::{
    keywords,
    names::ReservationRef,
    reservation::{Health, Reservation},
    text,
};

const ENDING_WITHIN: SignedDuration = SignedDuration::from_hours(30 * 24);
const IDLE_BELOW_PERCENT: u64 = 25;

keywords! {
    /// Ordered most urgent first.
    pub enum Concern {
        Degraded = ("degraded", "Degraded"),
        Ending = ("ending", "Ending soon"),
        Idle = ("idle", "Mostly idle"),
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Attention {
    pub concern: Concern,
    pub reservation: ReservationRef,
    pub reason: String,
}

pub fn needing_attention<'a>(
    reservations: impl IntoIterator<Item = &'a Reservation>,
    now: Timestamp,
) -> Vec<Attention> {
    let mut found = Vec::new();
    for reservation in reservations {
        let reasons = [
            (Concern::Degraded, degradation(reservation)),
            (Concern::Ending, reservation.ending_soon(now)),
            (Concern::Idle, idleness(reservation)),
        ];
        found.extend(reasons.into_iter().filter_map(|(concern, reason)| {
            Some(Attention {
                concern,
                reason: reason?,
                reservation: reservation.reference.clone(),
            })
        }));
    }
    found.sort_by(|a, b| (a.concern, &a.reservation).cmp(&(b.concern, &b.reservation)));
    found
}

fn degradation(reservation: &Reservation) -> Option<String> {
    let blocks = reservation.blocks;
    (reservation.health == Health::Degraded).then(|| match (blocks.degraded, blocks.total) {
        (Some(degraded), Some(total)) if (1..=total).contains(&degraded) => {
            format!("{} degraded", text::part_of(degraded, total, "block"))
        }
        _ => "Google reports it as degraded".to_owned(),
    })
}

impl Reservation {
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

fn idleness(reservation: &Reservation) -> Option<String> {
    let is_idle = reservation.capacity?.percent_used()? < IDLE_BELOW_PERCENT;
    is_idle.then(|| format!("{} in use", reservation.use_in_words()))
}
