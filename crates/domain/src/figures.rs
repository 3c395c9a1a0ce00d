//! What one reading of a reservation comes to, for Prometheus. What is unknown is left out.

use std::{cmp::Reverse, collections::BTreeMap};

use jiff::Timestamp;

use crate::{
    Keyword,
    fit::Headroom,
    names::ProjectRef,
    reservation::{Health, Reservation, Unit},
    reservation_key::ReservationKey,
    topology::{Extent, Topology, Wave},
    usage::{Idle, Part, Sample},
};

/// The projects that are named on each reservation, heaviest first. The rest are added up.
pub const MOST_PROJECTS: usize = 10;
/// Neither can be a project's ID.
const OTHER_PROJECTS: &str = "(other)";
const UNKNOWN_PROJECT: &str = "(unknown)";

/// Chips, GPUs or VMs, by project or by cause.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Amounts(pub BTreeMap<String, u64>);

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CapacityFigures {
    pub key: ReservationKey,
    pub hardware: String,
    pub unit: Option<Unit>,
    pub reserved: Option<u64>,
    /// Together they add up to `reserved`. Both are empty if Google does not report use.
    pub used: Amounts,
    pub idle: Amounts,
    pub degraded_sub_blocks: Option<u64>,
    pub largest_slice_chips: Option<u64>,
    pub next_maintenance_at: Option<Timestamp>,
    pub ends_at: Option<Timestamp>,
    pub observed_at: Timestamp,
}

impl CapacityFigures {
    /// `label_of` gives a project's ID, where that is known.
    pub fn of(
        reservation: &Reservation,
        topology: &Topology,
        sample: Option<&Sample>,
        label_of: impl Fn(&ProjectRef) -> ProjectRef,
        observed_at: Timestamp,
    ) -> Self {
        let capacity = reservation.accelerators();
        let headroom = Headroom::of(reservation, topology);
        let waves = Wave::all(reservation, topology).into_iter();
        let is_read = topology.is_whole() && topology.sub_blocks().next().is_some();
        let is_healthy =
            is_read && (topology.sub_blocks()).all(|(_, each)| each.health == Health::Healthy);
        let degraded = Extent::of_faults(topology).map(|(extent, _)| extent.sub_blocks);
        let (used, idle) = sample
            .map(|sample| (used(sample, label_of), idle(sample, is_read)))
            .unwrap_or_default();
        Self {
            key: ReservationKey::of(reservation),
            hardware: reservation.hardware.label(),
            unit: capacity.map(|capacity| capacity.unit),
            reserved: capacity.map(|capacity| capacity.reserved),
            used,
            idle,
            degraded_sub_blocks: degraded.or(is_healthy.then_some(0)),
            largest_slice_chips: headroom.largest_chips.filter(|_| !headroom.is_partial),
            next_maintenance_at: waves
                .filter(|wave| !wave.is_ongoing)
                .filter_map(|wave| wave.starts_at)
                .min(),
            ends_at: reservation.ends_at,
            observed_at,
        }
    }
}

impl Amounts {
    fn add(&mut self, name: &str, amount: u64) {
        let sum = self.0.entry(name.to_owned()).or_default();
        *sum = sum.saturating_add(amount);
    }
}

/// The unknown project is always there, so that a reservation with no use sums to zero.
fn used(sample: &Sample, label_of: impl Fn(&ProjectRef) -> ProjectRef) -> Amounts {
    let (mut used, mut projects) = (Amounts::default(), Vec::new());
    used.add(UNKNOWN_PROJECT, 0);
    for (part, amount) in &sample.0 {
        match part {
            Part::Project(project) => projects.push((Reverse(*amount), label_of(project))),
            Part::Unattributed => used.add(UNKNOWN_PROJECT, *amount),
            Part::Idle(_) => {}
        }
    }
    projects.sort();
    for (rank, (Reverse(amount), project)) in projects.into_iter().enumerate() {
        match rank {
            ..MOST_PROJECTS => used.add(&project.to_string(), amount),
            _ => used.add(OTHER_PROJECTS, amount),
        }
    }
    used
}

/// A cause is zero only where the sub-blocks were read, and explain all that is idle.
fn idle(sample: &Sample, is_read: bool) -> Amounts {
    let mut idle = Amounts::default();
    for (part, amount) in &sample.0 {
        if let Part::Idle(cause) = part {
            idle.add(cause.keyword(), *amount);
        }
    }
    let is_explained = is_read && !idle.0.contains_key(Idle::Unknown.keyword());
    for cause in Idle::ALL {
        if is_explained || *cause == Idle::Unknown {
            idle.add(cause.keyword(), 0);
        }
    }
    idle
}
