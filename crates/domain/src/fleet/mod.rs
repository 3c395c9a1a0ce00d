//! Many reservations at once: what needs attention, the totals, and the filtered list.

mod attention;
mod list;

use std::collections::{BTreeMap, BTreeSet};

pub use attention::{Attention, Breach, BreachedLoan, findings, needing_attention};
pub use list::{ListOptions, PAGE_SIZE, ReservationFilter, SortKey};
use serde::{Deserialize, Serialize};

use crate::{
    names::ProjectRef,
    problem::{Problem, ProblemKind},
    reservation::{Capacity, Kind, Reservation},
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

/// The capacity of one TPU version or GPU type, or of all other VMs.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct HardwareTotal {
    pub hardware: String,
    #[serde(flatten)]
    pub capacity: Capacity,
}

/// TPUs, then GPUs, then other VMs, with the largest of each first.
pub fn hardware_totals<'a>(
    reservations: impl IntoIterator<Item = &'a Reservation>,
) -> Vec<HardwareTotal> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for each in reservations {
        let label = if each.hardware.kind() == Kind::Other {
            "Other VMs".to_owned()
        } else {
            each.hardware.label()
        };
        groups.entry(label).or_default().push(each);
    }
    let total = |(hardware, group): (String, Vec<_>)| {
        totals(group)
            .into_iter()
            .map(move |capacity| HardwareTotal {
                hardware: hardware.clone(),
                capacity,
            })
    };
    let mut all: Vec<_> = groups.into_iter().flat_map(total).collect();
    all.sort_by_key(|each| {
        (
            each.capacity.unit,
            std::cmp::Reverse(each.capacity.reserved),
        )
    });
    all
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
