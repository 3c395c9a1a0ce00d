//! The export of the list of reservations.

use axum::{Router, routing::get};
use domain::{
    Keyword,
    fleet::{Gap, ListOptions},
    links,
    reservation::Reservation,
};
use portal::fleet::FleetView;

use super::{
    Asked, Export,
    csv_table::{CsvTable, cell, project_gap_row},
};

pub fn routes() -> Router {
    Router::new().route(links::HOME, get(fleet))
}

async fn fleet(asked: Asked) -> Export {
    let fleet = asked
        .caller
        .fleet(ListOptions::from_query(&asked.query)?, None)
        .await?;
    asked.json_or_csv(&fleet, reservations)
}

fn reservations(fleet: &FleetView) -> CsvTable {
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
            cell((!sharing.share_type.has_no_list()).then_some(sharing.consumers.len())),
            sharing.vertex_ai.to_string(),
            cell(reservation.ends_at),
            cell(reservation.description.as_ref()),
            String::new(),
        ]
    };
    let unread = |gap: &Gap| project_gap_row(headings, "project", gap);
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
