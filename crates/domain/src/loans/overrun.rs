//! Use beyond a loan's amount. Google allows it, so Berth can only report it.

use std::fmt;

use super::Loan;
use crate::{
    Keyword,
    reservation::{Reservation, Unit},
    text,
    topology::Usage,
};

/// It displays as `640 of 512 chips`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Overrun {
    pub used: u64,
    pub promised: u64,
    pub unit: Unit,
}

impl fmt::Display for Overrun {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&text::part_of(self.used, self.promised, self.unit.label()))
    }
}

impl Loan {
    /// False when the reservation's own counts rule an overrun out, which saves reading its VMs.
    pub fn may_overrun(&self, reservation: &Reservation) -> bool {
        let in_use = reservation.accelerators().and_then(|all| all.in_use);
        let is_possible = |promised| in_use.is_none_or(|in_use| in_use > promised);
        self.key.is(reservation)
            && reservation.sharing.admits(&self.project) != Some(false)
            && self.terms.amount.is_some_and(is_possible)
    }

    /// Whether the project may use more than `usage` shows, so that an overrun cannot be ruled out.
    pub fn is_use_in_doubt(&self, usage: &Usage) -> bool {
        usage.of(&self.project).is_none_or(|used| used.is_partial)
    }

    /// What the project uses, if that is known to be more than was promised.
    pub fn overrun(&self, usage: &Usage) -> Option<Overrun> {
        let (used, promised, unit) = (
            usage.of(&self.project)?.amount?,
            self.terms.amount?,
            self.terms.unit,
        );
        (usage.unit == unit && used > promised).then_some(Overrun {
            used,
            promised,
            unit,
        })
    }
}
