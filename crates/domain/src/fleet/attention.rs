//! The findings of many reservations, most urgent first.

use jiff::{Timestamp, civil::Date};
use serde::{Deserialize, Serialize};

use crate::{
    finding::{Concern, Finding},
    names::ReservationRef,
    projects::Project,
    reservation::Reservation,
    reservation_key::ReservationKey,
    sharing::ShareType,
};

/// A [`Finding`] as the list of reservations shows and exports it.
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
    pub key: ReservationKey,
    pub project: Project,
    pub last_day: Date,
}

/// All that needs attention on `reservation`. A loan counts only while its project is on the list.
pub fn findings(reservation: &Reservation, loans: &[OverdueLoan], now: Timestamp) -> Vec<Finding> {
    let is_listed = |loan: &&OverdueLoan| {
        loan.key.is(reservation)
            && reservation.sharing.share_type == ShareType::Projects
            && reservation.sharing.admits(&loan.project) == Some(true)
    };
    let overdue = loans.iter().filter(is_listed).map(|loan| Finding::Overdue {
        borrower: loan.project.clone(),
        last_day: loan.last_day,
    });
    (Finding::degraded(reservation).into_iter())
        .chain(overdue)
        .chain(Finding::ending(reservation, now))
        .chain(Finding::idle(reservation))
        .collect()
}

pub fn needing_attention<'a>(
    reservations: impl IntoIterator<Item = &'a Reservation>,
    loans: &[OverdueLoan],
    now: Timestamp,
) -> Vec<Attention> {
    let mut found = Vec::new();
    for reservation in reservations {
        let attention = |finding: Finding| Attention {
            concern: finding.concern(),
            reservation: reservation.reference.clone(),
            reason: finding.to_string(),
            borrower: match finding {
                Finding::Overdue { borrower, .. } => Some(borrower),
                _ => None,
            },
        };
        found.extend(findings(reservation, loans, now).into_iter().map(attention));
    }
    found.sort_by(|a, b| (a.concern, &a.reservation).cmp(&(b.concern, &b.reservation)));
    found
}
