use jiff::{Timestamp, civil::Date};
use serde::{Deserialize, Serialize};

use crate::{
    anchor::Anchor,
    keywords,
    names::ReservationRef,
    projects::Project,
    requests::{day_in_words, is_shared_with},
    reservation::{Health, Reservation},
    sharing::ShareType,
    text,
};

const IDLE_BELOW_PERCENT: u64 = 25;

keywords! {
    /// Ordered most urgent first.
    pub enum Concern {
        Degraded = ("degraded", "Degraded"),
        Overdue = ("overdue", "Loan overdue"),
        Ending = ("ending", "Ending soon"),
        Idle = ("idle", "Mostly idle"),
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Attention {
    pub concern: Concern,
    pub reservation: ReservationRef,
    pub reason: String,
    /// The project whose loan is overdue.
    pub borrower: Option<Project>,
}

/// Access that was granted until a day that has passed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OverdueLoan {
    pub anchor: Anchor,
    pub project: Project,
    pub last_day: Date,
}

impl OverdueLoan {
    /// Nothing, once the project is off the list of `reservation`.
    fn attention_on(&self, reservation: &Reservation) -> Option<Attention> {
        let is_listed = self.anchor.is(reservation)
            && reservation.sharing.share_type == ShareType::Projects
            && is_shared_with(reservation, &self.project) == Some(true);
        is_listed.then(|| Attention {
            concern: Concern::Overdue,
            reservation: reservation.reference.clone(),
            reason: format!(
                "Lent to {} until {}",
                self.project.label(),
                day_in_words(self.last_day)
            ),
            borrower: Some(self.project.clone()),
        })
    }
}

pub fn needing_attention<'a>(
    reservations: impl IntoIterator<Item = &'a Reservation>,
    loans: &[OverdueLoan],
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
                borrower: None,
            })
        }));
        found.extend(
            loans
                .iter()
                .filter_map(|loan| loan.attention_on(reservation)),
        );
    }
    found.sort_by(|a, b| (a.concern, &a.reservation).cmp(&(b.concern, &b.reservation)));
    found
}

fn degradation(reservation: &Reservation) -> Option<String> {
    let blocks = reservation.blocks;
    (reservation.health == Health::Degraded).then(|| match (blocks.degraded, blocks.total) {
        (Some(1), Some(1)) => "A fault in its only block".to_owned(),
        (Some(degraded), Some(total)) if (1..=total).contains(&degraded) => {
            let faults = if degraded == 1 { "A fault" } else { "Faults" };
            format!("{faults} in {}", text::part_of(degraded, total, "block"))
        }
        _ => "Google reports it as degraded".to_owned(),
    })
}

fn idleness(reservation: &Reservation) -> Option<String> {
    let is_idle = reservation.capacity?.percent_used()? < IDLE_BELOW_PERCENT;
    is_idle.then(|| format!("{} in use", reservation.use_in_words()))
}
