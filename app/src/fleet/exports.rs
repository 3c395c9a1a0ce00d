//! The list of reservations as a table.

use domain::{
    fleet::Gap,
    reservation::{Health, Kind, Reservation, Unit},
    sharing::ShareType,
};
use jiff::Timestamp;
use portal::fleet::FleetView;
use serde::Serialize;

use crate::export::NameColumns;

#[derive(Default, Serialize)]
pub struct ReservationRow {
    #[serde(flatten)]
    place: NameColumns,
    kind: Option<Kind>,
    hardware: String,
    unit: Option<Unit>,
    reserved: Option<u64>,
    in_use: Option<u64>,
    gpus_reserved: Option<u64>,
    gpus_in_use: Option<u64>,
    health: Option<Health>,
    share_type: Option<ShareType>,
    consumers: Option<usize>,
    vertex_ai: Option<bool>,
    ends_at: Option<Timestamp>,
    description: Option<String>,
    problem: String,
}

pub fn reservations(fleet: &FleetView) -> Vec<ReservationRow> {
    let row = |reservation @ Reservation { hardware, capacity, sharing, .. }: &Reservation| ReservationRow {
        place: NameColumns::from(&reservation.reference),
        kind: Some(hardware.kind()),
        hardware: hardware.label(),
        unit: capacity.map(|capacity| capacity.unit),
        reserved: capacity.map(|capacity| capacity.reserved),
        in_use: capacity.and_then(|capacity| capacity.in_use),
        gpus_reserved: reservation.gpus().map(|gpus| gpus.reserved),
        gpus_in_use: reservation.gpus().and_then(|gpus| gpus.in_use),
        health: Some(reservation.health),
        share_type: Some(sharing.share_type),
        consumers: (!sharing.share_type.has_no_list()).then_some(sharing.consumers.len()),
        vertex_ai: Some(sharing.vertex_ai),
        ends_at: reservation.ends_at,
        description: reservation.description.clone(),
        problem: String::new(),
    };
    let gap = |Gap { project, problem }: &Gap| ReservationRow {
        place: project.into(),
        problem: problem.to_string(),
        ..ReservationRow::default()
    };
    fleet.reservations.iter().map(row).chain(fleet.gaps.iter().map(gap)).collect()
}
