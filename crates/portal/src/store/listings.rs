//! The catalog's listings.

use domain::{
    catalog::Listing,
    names::{ProjectRef, ReservationRef},
    problem::Result,
    reservation_key::ReservationKey,
    signin::Person,
};
use uuid::Uuid;

use super::{
    Store,
    rows::row,
    statements::{Db, Params},
};

row! {
    Listing {
        id: id,
        key: reservation reservation_id,
        offer: note contact,
        figures: figures,
        sharing: sharing,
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

pub async fn list(store: &Store, which: WhichListings<'_>) -> Result<Vec<Listing>> {
    select(&mut store.db(), which).await
}

async fn select(db: &mut Db<'_>, which: WhichListings<'_>) -> Result<Vec<Listing>> {
    let (condition, params): (_, Params) = match &which {
        WhichListings::All => ("TRUE", &[]),
        WhichListings::Id(id) => ("id = $1", &[id]),
        WhichListings::Of(reservation) => ("reservation = $1", &[*reservation]),
        WhichListings::MadeBy(person) => ("person_sub = $1", &[&person.sub]),
        WhichListings::OwnedBy(owner) => ("reservation LIKE 'projects/' || $1 || '/%'", &[*owner]),
    };
    let sql = format!("SELECT {{}} FROM listings WHERE {condition} ORDER BY reservation");
    db.select(&sql, params).await
}

/// Stores `listing` if `admit` lets it, given the person's others, which cannot change meanwhile.
/// Gives its ID, which is the old one if the reservation was listed already.
pub async fn upsert(
    store: &Store,
    person: &Person,
    listing: Listing,
    admit: impl FnOnce(&[Listing]) -> Result<()>,
) -> Result<Uuid> {
    let mut db = store.begin_for(person).await?;
    admit(&select(&mut db, WhichListings::MadeBy(person)).await?)?;
    let namesake = "DELETE FROM listings WHERE reservation = $1 AND reservation_id <> $2";
    db.write(namesake, &[&listing.key]).await?;
    let sql = "INSERT INTO listings ({}, person_sub) VALUES ($1, $2, $3, $4, $5, $6, $7, $8)
        ON CONFLICT (reservation) DO UPDATE SET note = $4, contact = $5, figures = $6, sharing = $7, person_sub = $8
        RETURNING {}";
    let stored = db.select(sql, &[&listing, &person.sub]).await?.pop();
    db.commit().await.map(|()| stored.unwrap_or(listing).id)
}

pub async fn update_figures(store: &Store, listing: Listing) -> Result<()> {
    let sql = "UPDATE listings SET figures = $2, sharing = $3 WHERE id = $1";
    let params: Params = &[&listing.id, &listing.figures, &listing.sharing];
    store.db().write(sql, params).await.map(drop)
}

pub async fn delete(store: &Store, key: &ReservationKey) -> Result<()> {
    let sql = "DELETE FROM listings WHERE reservation = $1 AND reservation_id = $2";
    store.db().write(sql, &[key]).await.map(drop)
}
