//! The catalog's listings.

use domain::{
    catalog::{Figures, Listing, Offer},
    names::{ProjectRef, ReservationRef},
    problem::Problem,
    reservation_key::ReservationKey,
    sharing::Sharing,
    signin::Person,
};
use uuid::Uuid;

use super::{
    Store,
    columns::row,
    documents::Json,
    statements::{Db, Params},
};

row! {
    struct ListingRow {
        id: Uuid,
        reservation: ReservationRef,
        reservation_id: String,
        note: String,
        contact: String,
        figures: Json<Figures>,
        sharing: Json<Option<Sharing>>,
    }
}

/// WhichListings listings to read.
pub enum WhichListings<'a> {
    All,
    Id(Uuid),
    Of(&'a ReservationRef),
    MadeBy(&'a Person),
    OwnedBy(&'a ProjectRef),
}

pub async fn list(store: &Store, which: WhichListings<'_>) -> Result<Vec<Listing>, Problem> {
    select(&mut store.db(), which).await
}

async fn select(db: &mut Db<'_>, which: WhichListings<'_>) -> Result<Vec<Listing>, Problem> {
    let (condition, params): (_, Params) = match &which {
        WhichListings::All => ("TRUE", &[]),
        WhichListings::Id(id) => ("id = $1", &[id]),
        WhichListings::Of(reservation) => ("reservation = $1", &[*reservation]),
        WhichListings::MadeBy(person) => ("person_sub = $1", &[&person.sub]),
        WhichListings::OwnedBy(owner) => ("reservation LIKE 'projects/' || $1 || '/%'", &[*owner]),
    };
    let sql = format!("SELECT {{}} FROM listings WHERE {condition} ORDER BY reservation");
    let listing = |row: ListingRow| Listing {
        id: row.id,
        key: ReservationKey {
            reservation: row.reservation,
            reservation_id: row.reservation_id,
        },
        offer: Offer {
            note: row.note,
            contact: row.contact,
        },
        figures: row.figures.0,
        sharing: row.sharing.0,
    };
    let rows = db.select(&sql, params).await?;
    Ok(rows.into_iter().map(listing).collect())
}

/// Stores `listing` if `admit` lets it, given the person's others, which cannot change meanwhile.
/// Gives its ID, which is the old one if the reservation was listed already.
pub async fn upsert(
    store: &Store,
    person: &Person,
    listing: Listing,
    admit: impl FnOnce(&[Listing]) -> Result<(), Problem>,
) -> Result<Uuid, Problem> {
    let Listing {
        id,
        key,
        offer,
        figures,
        sharing,
    } = listing;
    let mut db = store.begin_for(person).await?;
    admit(&select(&mut db, WhichListings::MadeBy(person)).await?)?;
    let namesake = "DELETE FROM listings WHERE reservation = $1 AND reservation_id <> $2";
    db.write(namesake, &[&key.reservation, &key.reservation_id])
        .await?;
    let sql = "INSERT INTO listings (id, reservation, reservation_id, person_sub, note, contact, figures, sharing)
        VALUES ($1, $2, $3, $4, $5, $6, $7, $8)
        ON CONFLICT (reservation) DO UPDATE SET person_sub = $4, note = $5, contact = $6, figures = $7, sharing = $8
        RETURNING {}";
    let params: Params = &[
        &id,
        &key.reservation,
        &key.reservation_id,
        &person.sub,
        &offer.note,
        &offer.contact,
        &Json(figures),
        &Json(sharing),
    ];
    let stored = db.select::<ListingRow>(sql, params).await?.pop();
    db.commit().await.map(|()| stored.map_or(id, |row| row.id))
}

pub async fn update_figures(store: &Store, listing: Listing) -> Result<(), Problem> {
    let sql = "UPDATE listings SET figures = $2, sharing = $3 WHERE id = $1";
    let params: Params = &[&listing.id, &Json(listing.figures), &Json(listing.sharing)];
    store.db().write(sql, params).await.map(drop)
}

pub async fn delete(store: &Store, key: &ReservationKey) -> Result<(), Problem> {
    let sql = "DELETE FROM listings WHERE reservation = $1 AND reservation_id = $2";
    let params: Params = &[&key.reservation, &key.reservation_id];
    store.db().write(sql, params).await.map(drop)
}
