//! The findings of many reservations, most urgent first.

use jiff::{Timestamp, civil::Date};
use serde::{Deserialize, Serialize};

use crate::{
    acknowledgements::{Acknowledged, Acknowledgement},
    finding::{Concern, Finding, Impact},
    loans::Overrun,
    names::ReservationRef,
    projects::Project,
    reservation::Reservation,
    reservation_key::ReservationKey,
    sharing::ShareType,
    topology::Topology,
};

/// A [`Finding`] as the list of reservations shows and exports it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Attention {
    pub concern: Concern,
    pub reservation: ReservationRef,
    pub reason: String,
    /// The project whose loan is overdue or overrun.
    pub borrower: Option<Project>,
    /// Names it among the findings of its reservation.
    pub item: String,
    pub impact: Impact,
    pub acknowledgement: Option<Acknowledged>,
}

impl Attention {
    pub fn is_acknowledged(&self) -> bool {
        self.acknowledgement.as_ref().is_some_and(|it| !it.is_worse)
    }
}

/// A loan whose terms are not being kept.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BreachedLoan {
    pub key: ReservationKey,
    pub project: Project,
    pub breach: Breach,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Breach {
    /// Its last day, which has passed.
    Overdue(Date),
    Overrun(Overrun),
}

/// All that needs attention on `reservation`. A loan counts only while its project is on the list.
pub fn findings(
    reservation: &Reservation,
    topology: &Topology,
    loans: &[BreachedLoan],
    now: Timestamp,
) -> Vec<Finding> {
    let is_listed = |loan: &&BreachedLoan| {
        loan.key.is(reservation)
            && reservation.sharing.share_type == ShareType::Projects
            && reservation.sharing.admits(&loan.project) == Some(true)
    };
    let breaches = loans.iter().filter(is_listed).map(|loan| {
        let borrower = loan.project.clone();
        match loan.breach {
            Breach::Overdue(last_day) => Finding::Overdue { borrower, last_day },
            Breach::Overrun(overrun) => Finding::Overrun { borrower, overrun },
        }
    });
    (Finding::degraded(reservation, topology).into_iter())
        .chain(Finding::maintenance(reservation, topology, now))
        .chain(breaches)
        .chain(Finding::ending(reservation, now))
        .chain(Finding::commitments(reservation, now))
        .chain(Finding::idle(reservation))
        .collect()
}

/// Ranked by how soon each matters, and then by the chips and the teams that it affects.
pub fn needing_attention<'a>(
    reservations: impl IntoIterator<Item = (&'a Reservation, &'a Topology)>,
    loans: &[BreachedLoan],
    live: &[Acknowledgement],
    now: Timestamp,
) -> Vec<Attention> {
    let mut found = Vec::new();
    for (reservation, topology) in reservations {
        let attention = |finding: Finding| Attention {
            concern: finding.concern(),
            item: finding.key(),
            impact: finding.impact(reservation),
            acknowledgement: live
                .iter()
                .find(|each| {
                    each.key.reservation == reservation.reference
                        && each.key.is(reservation)
                        && each.item == finding.key()
                })
                .map(|each| {
                    let mut shown = each.shown(reservation, topology);
                    shown.is_worse |= each.is_exceeded_by(finding.overrun_use());
                    shown
                }),
            reservation: reservation.reference.clone(),
            reason: finding.to_string(),
            borrower: match finding {
                Finding::Overdue { borrower, .. } | Finding::Overrun { borrower, .. } => {
                    Some(borrower)
                }
                _ => None,
            },
        };
        found.extend(
            findings(reservation, topology, loans, now)
                .into_iter()
                .map(attention),
        );
    }
    found.sort_by_cached_key(|each| (each.impact.rank(), each.concern, each.reservation.clone()));
    found
}
