//! What could cut short a job that fits.

use jiff::Timestamp;

use super::Spot;
use crate::{
    finding::Finding,
    reservation::{Maintenance, Progress, Reservation},
    text,
    topology::Topology,
};

pub(super) fn warnings(
    reservation: &Reservation,
    topology: &Topology,
    spots: &[Spot],
    now: Timestamp,
) -> Vec<String> {
    let ending = Finding::ending(reservation, now)
        .map(|ending| format!("{ending}, and jobs end with the reservation."));
    maintenance(reservation, topology, spots, now)
        .into_iter()
        .chain(ending)
        .chain(reservation.doubt_about_end())
        .collect()
}

/// The maintenance of the innermost level that announces any where the job would go.
fn maintenance(
    reservation: &Reservation,
    topology: &Topology,
    spots: &[Spot],
    now: Timestamp,
) -> Option<String> {
    let proposed: Vec<_> = topology
        .sub_blocks()
        .filter(|(block, each)| {
            spots
                .iter()
                .any(|spot| spot.sub_block == each.name && spot.block == block.name)
        })
        .collect();
    let sub_blocks = proposed
        .iter()
        .map(|(_, each)| (each.name.short(), &each.maintenance));
    let blocks = proposed
        .iter()
        .map(|(block, _)| (block.name.short(), &block.maintenance));
    // A reservation's maintenance sums up its blocks', which may be blocks that the job avoids.
    let is_explained = !spots.is_empty()
        && topology
            .blocks
            .iter()
            .any(|block| block.maintenance.progress().is_some());
    let name = reservation.reference.name.as_str();
    let whole = (!is_explained).then_some((name, &reservation.maintenance));
    announce("sub-block", sub_blocks, now)
        .or_else(|| announce("block", blocks, now))
        .or_else(|| announce("reservation", whole.into_iter(), now))
}

fn announce<'a>(
    level: &str,
    places: impl Iterator<Item = (&'a str, &'a Maintenance)>,
    now: Timestamp,
) -> Option<String> {
    let mut places: Vec<_> = places
        .filter(|(_, maintenance)| maintenance.progress().is_some())
        .collect();
    places.dedup();
    let progress = places
        .iter()
        .filter_map(|(_, maintenance)| maintenance.progress())
        .max()?;
    let names = text::short_list(places.iter().map(|(name, _)| name));
    let place = format!("{level}{} {names}", text::agree(places.len(), "", "s"));
    let start = places
        .iter()
        .filter_map(|(_, maintenance)| maintenance.window.as_ref()?.starts_at)
        .min();
    Some(match (progress, start.filter(|start| *start > now)) {
        (Progress::Pending, Some(start)) => {
            format!(
                "Maintenance of {place} starts {}, on {}.",
                text::relative(start, now),
                text::date(start)
            )
        }
        (Progress::Pending, None) => format!("Maintenance of {place} is pending."),
        (Progress::Ongoing, _) => format!("Maintenance is in progress in part of {place}."),
    })
}
