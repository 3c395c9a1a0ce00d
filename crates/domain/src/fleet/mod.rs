//! Many reservations at once: what needs attention, the totals, and the filtered list.

mod attention;
mod list;

use std::collections::BTreeSet;

pub use attention::{Attention, OverdueLoan, findings, needing_attention};
pub use list::{ListOptions, PAGE_SIZE, ReservationFilter, SortKey};
use serde::{Deserialize, Serialize};

use crate::{
    Keyword,
    names::ProjectRef,
    problem::{Problem, ProblemKind},
    reservation::{Capacity, Reservation, Unit},
};

/// An owner project that could not be read, wholly or in part.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Gap {
    pub project: ProjectRef,
    pub problem: Problem,
}

impl Gap {
    pub fn is_loading(&self) -> bool {
        self.problem.kind == ProblemKind::Loading
    }
}

/// The projects that may hold more for this person, unlike those that they have no access to.
pub fn unanswered(gaps: &[Gap]) -> BTreeSet<&ProjectRef> {
    let open = gaps.iter().filter(|gap| !gap.problem.is_refusal());
    open.map(|gap| &gap.project).collect()
}

/// One total for each unit, because chips and GPUs do not add up to anything.
pub fn totals<'a>(reservations: impl IntoIterator<Item = &'a Reservation>) -> Vec<Capacity> {
    let capacities: Vec<_> = reservations
        .into_iter()
        .filter_map(Reservation::accelerators)
        .collect();
    let total_of = |unit: &Unit| {
        let of_unit = capacities
            .iter()
            .copied()
            .filter(|capacity| capacity.unit == *unit);
        of_unit
            .map(|capacity| Capacity {
                assured: None,
                ..capacity
            })
            .reduce(|sum, next| Capacity {
                reserved: sum.reserved.saturating_add(next.reserved),
                in_use: sum
                    .in_use
                    .zip(next.in_use)
                    .map(|(sum, next)| sum.saturating_add(next)),
                ..sum
            })
    };
    Unit::ALL.iter().filter_map(total_of).collect()
}
