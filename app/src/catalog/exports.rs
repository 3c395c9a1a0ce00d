//! The catalog as a table.

use domain::{
    Keyword,
    catalog::Listing,
    reservation::{Health, Unit},
};
use jiff::Timestamp;
use portal::catalog::CatalogView;
use serde::Serialize;
use uuid::Uuid;

use crate::export::NameColumns;

#[derive(Default, Serialize)]
pub struct ListingRow {
    id: Uuid,
    #[serde(flatten)]
    place: NameColumns,
    kind: &'static str,
    hardware: String,
    unit: Option<Unit>,
    reserved: Option<u64>,
    in_use: Option<u64>,
    health: Health,
    ends_at: Option<Timestamp>,
    read_at: Timestamp,
    note: String,
    contact: String,
}

pub fn listings(catalog: &CatalogView) -> Vec<ListingRow> {
    let row = |Listing { id, key, offer, figures, .. }: &Listing| ListingRow {
        id: *id,
        place: NameColumns::from(&key.reservation),
        kind: figures.kind.keyword(),
        hardware: figures.hardware.clone(),
        unit: figures.capacity.map(|capacity| capacity.unit),
        reserved: figures.capacity.map(|capacity| capacity.reserved),
        in_use: figures.capacity.and_then(|capacity| capacity.in_use),
        health: figures.health,
        ends_at: figures.ends_at,
        read_at: figures.read_at,
        note: offer.note.clone(),
        contact: offer.contact.clone(),
    };
    catalog.listings.iter().map(row).collect()
}
