//! Many reservations at once: what needs attention, the totals, and the filtered list.

mod attention;
mod list;

use std::collections::{BTreeMap, BTreeSet};

pub use attention::{Attention, OverdueLoan, findings, needing_attention};
pub use list::{ListOptions, PAGE_SIZE, ReservationFilter, SortKey};
use serde::{Deserialize, Serialize};

use crate::{
    names::ProjectRef,
    problem::{Problem, ProblemKind},
    reservation::{Capacity, Reservation},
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
    let mut totals = BTreeMap::new();
    for next in reservations
        .into_iter()
        .filter_map(Reservation::accelerators)
    {
        let sum = totals.entry(next.unit).or_insert(Capacity {
            unit: next.unit,
            reserved: 0,
            in_use: Some(0),
            assured: None,
        });
        sum.reserved = sum.reserved.saturating_add(next.reserved);
        sum.in_use = (sum.in_use.zip(next.in_use)).map(|(sum, next)| sum.saturating_add(next));
    }
    totals.into_values().collect()
}
