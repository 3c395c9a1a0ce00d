//! The exports of the catalog.

use axum::{Router, routing::get};
use domain::Keyword;
use portal::catalog::{CatalogView, Listing, no_such_listing};

use super::{
    Asked, Export, RESERVATION,
    csv_table::{CsvTable, cell},
};

pub fn routes() -> Router {
    Router::new()
        .route("/catalog", get(catalog))
        .route("/catalog/{id}", get(listed))
        .route(&format!("{RESERVATION}/listing"), get(draft))
}

async fn catalog(asked: Asked) -> Export {
    asked.json_or_csv(&asked.caller.catalog(&asked.query).await?, table)
}

async fn listed(asked: Asked) -> Export {
    let id = asked
        .parameter("id")
        .parse()
        .map_err(|_| no_such_listing())?;
    asked.json(&asked.caller.ask_view(id, &asked.query).await?)
}

async fn draft(asked: Asked) -> Export {
    asked.json(
        &asked
            .caller
            .listing_draft(&asked.reservation()?, &asked.query)
            .await?,
    )
}

fn table(catalog: &CatalogView) -> CsvTable {
    let headings = [
        "id", "project", "zone", "name", "kind", "hardware", "unit", "reserved", "in_use",
        "health", "ends_at", "read_at", "note", "contact",
    ];
    let row = |listing: &Listing| {
        let (reservation, figures) = (&listing.anchor.reservation, &listing.figures);
        [
            listing.id.to_string(),
            reservation.project.to_string(),
            reservation.zone.to_string(),
            reservation.name.to_string(),
            figures.kind.keyword().to_owned(),
            figures.hardware.clone(),
            cell(figures.capacity.map(|capacity| capacity.unit.keyword())),
            cell(figures.capacity.map(|capacity| capacity.reserved)),
            cell(figures.capacity.and_then(|capacity| capacity.in_use)),
            figures.health.keyword().to_owned(),
            cell(figures.ends_at),
            figures.read_at.to_string(),
            listing.offer.note.clone(),
            listing.offer.contact.clone(),
        ]
    };
    CsvTable::new("catalog", headings, catalog.listings.iter().map(row))
}
