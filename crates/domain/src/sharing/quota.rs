//! Whether a new consumer has the quota to use a reservation. Google does not document whether
//! reserved capacity takes it, so this warns and never blocks.

use super::{Check, Rule};
use crate::{
    Keyword,
    projects::Project,
    reservation::{Hardware, Reservation, TpuVersion},
    text,
};

/// Each new consumer's quota takes two calls, so a longer list is not checked.
pub const MOST_QUOTAS_CHECKED: usize = 5;

/// Hardware that shares one regional quota, as Cloud Monitoring names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct QuotaFamily {
    /// `tpu` or `gpu`.
    pub kind: &'static str,
    pub name: &'static str,
}

impl QuotaFamily {
    /// `None` where the quota is of another kind, or there is none.
    pub fn of(hardware: &Hardware) -> Option<Self> {
        let (kind, name) = match (hardware.tpu_version(), hardware.label().as_str()) {
            (Some(TpuVersion::V6e), _) => ("tpu", "CT6E"),
            (Some(TpuVersion::Tpu7x), _) => ("tpu", "tpu7x"),
            (_, "A3 High") => ("gpu", "NVIDIA_H100"),
            (_, "A3 Mega") => ("gpu", "NVIDIA_H100_MEGA"),
            _ => return None,
        };
        Some(Self { kind, name })
    }
}

/// In chips or GPUs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Quota {
    pub limit: u64,
    pub usage: u64,
}

/// The check of those `quotas` that could be read, if any could.
pub fn quota_check(
    reservation: &Reservation,
    quotas: &[(Project, Option<Quota>)],
) -> Option<Check> {
    let capacity = reservation.accelerators()?;
    let (hardware, region) = (
        reservation.hardware.label(),
        reservation.reference.zone.region(),
    );
    let count = |amount| text::count(amount, capacity.unit.label());
    let known: Vec<_> = quotas
        .iter()
        .filter_map(|(project, quota)| Some((project.label(), (*quota)?)))
        .collect();
    let left = |quota: &Quota| quota.limit.saturating_sub(quota.usage);
    let sentence = |(project, quota): &(_, Quota)| {
        format!(
            "{project} has {hardware} quota for {} more in {region} ({} of {} in use).",
            count(left(quota)),
            text::number(quota.usage),
            text::number(quota.limit)
        )
    };
    let mut finding = text::joined(known.iter().map(sentence), " ");

    let free = capacity.free().unwrap_or_default();
    let is_short = known.iter().any(|(_, quota)| left(quota) < free.max(1));
    if is_short {
        finding += &format!(
            " The reservation has {} free, so a launch may need more quota.",
            count(free)
        );
    }
    let unread = text::and_list(
        quotas
            .iter()
            .filter(|(_, quota)| quota.is_none())
            .map(|(project, _)| project.label()),
    );
    if !unread.is_empty() {
        finding += &format!(" Monitoring gave no quota for {unread}.");
    }
    (!known.is_empty()).then(|| {
        if is_short || !unread.is_empty() {
            Rule::Quota.warns(finding)
        } else {
            Rule::Quota.passes(finding)
        }
    })
}
