//! The catalog as a table.

use domain::{
    Keyword,
    catalog::Listing,
    damaged::DamagedRow,
    reservation::{Health, Unit},
};
use jiff::Timestamp;
use serde::Serialize;
use uuid::Uuid;

use crate::export::{NameColumns, with_gaps};

#[derive(Default, Serialize)]
pub struct ListingRow {
    id: Option<Uuid>,
    #[serde(flatten)]
    place: NameColumns,
    kind: &'static str,
    hardware: String,
    unit: Option<Unit>,
    reserved: Option<u64>,
    in_use: Option<u64>,
    health: Option<Health>,
    ends_at: Option<Timestamp>,
    read_at: Option<Timestamp>,
    note: String,
    contact: String,
    problem: String,
    largest_slice_chips: Option<u64>,
    largest_slice_read_at: Option<Timestamp>,
}

pub fn listings(listings: &[Listing], damaged: &[DamagedRow]) -> Vec<ListingRow> {
    let row = |Listing { id, key, offer, figures, .. }: &Listing| ListingRow {
        id: Some(*id),
        place: NameColumns::from(&key.reservation),
        kind: figures.kind.keyword(),
        hardware: figures.hardware.clone(),
        unit: figures.capacity.map(|capacity| capacity.unit),
        reserved: figures.capacity.map(|capacity| capacity.reserved),
        in_use: figures.capacity.and_then(|capacity| capacity.in_use),
        health: Some(figures.health),
        ends_at: figures.ends_at,
        read_at: Some(figures.read_at),
        note: offer.note.clone(),
        contact: offer.contact.clone(),
        problem: String::new(),
        largest_slice_chips: figures.largest.as_ref().map(|slice| slice.chips),
        largest_slice_read_at: figures.largest.as_ref().map(|slice| slice.read_at),
    };
    with_gaps(listings, damaged, row, |problem| ListingRow { problem, ..ListingRow::default() })
}
