//! Why a launch failed.
//!
//! Pasted text is reduced to a query of checked values, and is then dropped. That query is an
//! [`Attempt`]. Held against the [`Evidence`] that a person may see, it gets a [`Diagnosis`].

mod address;
mod attempt;
mod cause;
mod checks;
mod evidence;
mod fix;
mod machine;
mod path;
mod reading;
mod room;

pub use address::{MAX_TEXT_BYTES, TEXT, UNCLEAR, understood, without_pasted_text};
pub use attempt::{Attempt, Parameter, Provisioning, Source};
pub use cause::Cause;
pub use checks::{Check, Outcome, Step};
pub use evidence::{Evidence, Known};
pub use fix::{Fix, NextStep};
pub use path::ReservationPath;
use serde::{Deserialize, Serialize};

use crate::{Keyword, names::ReservationRef, text};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Diagnosis {
    /// Of the failed checks, in their order.
    pub causes: Vec<Cause>,
    pub summary: String,
    /// The reservation that was checked, if the person may know of it.
    pub reservation: Option<ReservationRef>,
    pub checks: Vec<Check>,
    /// For the first of `causes`.
    pub fix: Option<Fix>,
}

impl Diagnosis {
    pub fn new(attempt: &Attempt, evidence: &Evidence) -> Self {
        let case = evidence.case(attempt);
        let checks = case.checks();
        let causes: Vec<_> = checks.iter().filter_map(|check| check.cause).collect();
        Self {
            summary: summary(attempt, &checks),
            reservation: case.named.map(|known| known.reference.clone()),
            fix: causes.first().map(|cause| case.fix(*cause)),
            causes,
            checks,
        }
    }
}

fn summary(attempt: &Attempt, checks: &[Check]) -> String {
    let having = |outcome| checks.iter().filter(move |check| check.outcome == outcome);
    let (failed, unknown) = (
        having(Outcome::Failed).count(),
        having(Outcome::Unknown).count(),
    );
    match (having(Outcome::Failed).next(), attempt.error) {
        (Some(first), _) if failed > 1 => {
            format!(
                "{} {} also failed.",
                first.finding,
                text::count_of(failed - 1, "other check")
            )
        }
        (Some(first), _) => first.finding.clone(),
        (None, _) if attempt.reservation.is_none() => {
            "No cause found, because no reservation is named. Enter the reservation below."
                .to_owned()
        }
        (None, Some(error)) if unknown == 0 => format!(
            "All checks pass now. The error was “{}”, which may have been fixed since. Try the launch again.",
            error.label()
        ),
        (None, _) if unknown == 0 => {
            "All checks pass. This launch matches the reservation.".to_owned()
        }
        (None, _) => format!(
            "No cause found. {} could not be completed.",
            text::part_of(unknown as u64, checks.len() as u64, "check")
        ),
    }
}
