//! The columns of each CSV. They are public interface: add to the end, and rename nothing.

use domain::{Keyword, fleet::Gap, reservation::Reservation};
use portal::{fleet::FleetView, search::SearchView, sharing::SharingView};

use super::csv_table::{CsvTable, cell, gap_row};

pub fn reservations(fleet: &FleetView) -> CsvTable {
    let headings = [
        "project",
        "zone",
        "name",
        "kind",
        "hardware",
        "unit",
        "reserved",
        "in_use",
        "gpus_reserved",
        "gpus_in_use",
        "health",
        "share_type",
        "consumers",
        "vertex_ai",
        "ends_at",
        "description",
        "problem",
    ];
    let row = |reservation: &Reservation| {
        let Reservation {
            reference,
            hardware,
            capacity,
            sharing,
            ..
        } = reservation;
        let gpus = reservation.gpus();
        [
            reference.project.to_string(),
            reference.zone.to_string(),
            reference.name.to_string(),
            hardware.kind().keyword().to_owned(),
            hardware.label(),
            cell(capacity.map(|capacity| capacity.unit.keyword())),
            cell(capacity.map(|capacity| capacity.reserved)),
            cell(capacity.and_then(|capacity| capacity.in_use)),
            cell(gpus.map(|gpus| gpus.reserved)),
            cell(gpus.and_then(|gpus| gpus.in_use)),
            reservation.health.keyword().to_owned(),
            sharing.share_type.keyword().to_owned(),
            sharing.consumers.len().to_string(),
            sharing.vertex_ai.to_string(),
            cell(reservation.ends_at),
            cell(reservation.description.as_ref()),
            String::new(),
        ]
    };
    let unread = |gap: &Gap| {
        gap_row(
            headings,
            &[("project", &gap.project.to_string())],
            &gap.problem,
        )
    };
    CsvTable::new(
        "reservations",
        headings,
        fleet
            .reservations
            .iter()
            .map(row)
            .chain(fleet.gaps.iter().map(unread)),
    )
}

pub fn consumers(sharing: &SharingView) -> CsvTable {
    let rows = sharing.list.consumers.iter().map(|project| {
        let used = sharing.usage.of(project);
        [
            cell(project.number()),
            cell(project.id()),
            cell(project.name()),
            cell(used.and_then(|used| used.amount)),
            sharing.usage.unit.keyword().to_owned(),
        ]
    });
    CsvTable::new(
        "consumers",
        ["number", "id", "name", "in_use", "unit"],
        rows,
    )
}

pub fn hits(found: &SearchView) -> CsvTable {
    let rows = found
        .hits
        .iter()
        .map(|hit| [&hit.name, &hit.kind, &hit.place, &hit.link].map(String::clone));
    CsvTable::new("search", ["name", "kind", "place", "link"], rows)
}
