//! The catalog's listings.

use domain::{
    Keyword,
    catalog::Listing,
    damaged::Table,
    names::{ProjectRef, ReservationRef},
    problem::Result,
    reservation::Kind,
    reservation_key::ReservationKey,
    signin::Person,
};
use jiff::Timestamp;
use uuid::Uuid;

use super::{
    Store,
    lists::{self, Conditions, List, OWNER, Order},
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

/// Which listings to read.
pub enum WhichListings<'a> {
    Id(Uuid),
    Of(&'a ReservationRef),
    MadeBy(&'a Person),
    OwnedBy(&'a ProjectRef),
}

pub async fn list(store: &Store, which: WhichListings<'_>) -> Result<Vec<Listing>> {
    select(&mut store.db(), which).await
}

async fn select(db: &mut Db<'_>, which: WhichListings<'_>) -> Result<Vec<Listing>> {
    let owned = format!("{OWNER} = $1");
    let (condition, params): (&str, Params) = match &which {
        WhichListings::Id(id) => ("id = $1", &[id]),
        WhichListings::Of(reservation) => ("reservation = $1", &[*reservation]),
        WhichListings::MadeBy(person) => ("person_sub = $1", &[&person.sub]),
        WhichListings::OwnedBy(owner) => (&owned, &[*owner]),
    };
    let sql = format!("SELECT {{}} FROM listings WHERE {condition} ORDER BY reservation");
    Ok(db.select_sound(Table::Listings, &sql, params).await?.rows)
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
    let stored = db
        .select(sql, &[&listing, &person.sub])
        .await?
        .pop()
        .unwrap_or(listing);
    index(&mut db, &stored).await?;
    db.commit().await.map(|()| stored.id)
}

pub async fn update_figures(store: &Store, listing: Listing) -> Result<()> {
    let sql = "UPDATE listings SET figures = $2, sharing = $3 WHERE id = $1";
    let params: Params = &[&listing.id, &listing.figures, &listing.sharing];
    let mut db = store.begin().await?;
    db.write(sql, params).await?;
    index(&mut db, &listing).await?;
    db.commit().await
}

pub async fn delete(store: &Store, key: &ReservationKey) -> Result<()> {
    let sql = "DELETE FROM listings WHERE reservation = $1 AND reservation_id = $2";
    store.db().write(sql, &[key]).await.map(drop)
}

/// The listings whose reservation has not ended, of one `kind` or with `word` in their name,
/// place or hardware. They are in the catalog's order.
pub async fn current(
    store: &Store,
    kind: Option<Kind>,
    word: Option<&str>,
    now: Timestamp,
) -> Result<List<Listing>> {
    index_older_rows(store).await?;
    let mut conditions = Conditions::default();
    conditions.compare_to_now("ends_at IS NULL OR ends_at + 0 >", now);
    if let Some(kind) = kind {
        conditions.compare("kind{unindexed} =", kind.keyword().to_owned());
    }
    if let Some(word) = word {
        let clause = conditions.contains("search_words", &word.to_lowercase());
        conditions.and(clause);
    }
    Ok(lists::list(
        store,
        Table::Listings,
        Order::BySortKey,
        conditions,
    ))
}

row! {
    struct KindRow {
        kind: String,
    }
}

/// Whether any current listing is of this `kind`.
pub async fn has_kind(store: &Store, kind: Kind, now: Timestamp) -> Result<bool> {
    // Without the index's order, PostgreSQL reads the whole table for a kind that is not there.
    let sql = "SELECT {} FROM listings WHERE kind = $1 AND (ends_at IS NULL OR ends_at > $2)
        ORDER BY ends_at LIMIT 1";
    let params: Params = &[&kind.keyword().to_owned(), &now];
    Ok(!store.db().select::<KindRow>(sql, params).await?.is_empty())
}

/// Writes the columns that [`current`] goes by.
async fn index(
    db: &mut Db<'_>,
    Listing {
        id, key, figures, ..
    }: &Listing,
) -> Result<()> {
    let place = &key.reservation;
    let sort_key = format!(
        "{} {} {} {}",
        figures.kind as u8, place.name, place.project, place.zone
    );
    let words = format!(
        "{} {} {} {}",
        place.name, place.project, place.zone, figures.hardware
    );
    let sql = "UPDATE listings SET sort_key = $2, kind = $3, ends_at = $4, search_words = $5 WHERE id = $1";
    let kind = figures.kind.keyword().to_owned();
    let params: Params = &[
        id,
        &sort_key,
        &kind,
        &figures.ends_at,
        &words.to_lowercase(),
    ];
    db.write(sql, params).await.map(drop)
}

/// Indexes the listings that an earlier release stored. Its requests did not record when their
/// reservation ends, so they and their loans take that from the listing.
pub async fn index_older_rows(store: &Store) -> Result<()> {
    loop {
        let sql = "SELECT {} FROM listings WHERE sort_key IS NULL LIMIT 500";
        let older = store
            .db()
            .select_sound::<Listing>(Table::Listings, sql, &[])
            .await?;
        if older.rows.is_empty() && older.damaged.is_empty() {
            return Ok(());
        }
        let mut db = store.begin().await?;
        for row in &older.damaged {
            db.write(
                "UPDATE listings SET sort_key = '' WHERE id = $1",
                &[&row.id],
            )
            .await?;
        }
        for listing in &older.rows {
            index(&mut db, listing).await?;
            for table in ["requests", "loans"] {
                let sql = format!(
                    "UPDATE {table} SET reservation_ends_at = COALESCE(reservation_ends_at, $3)
                     WHERE reservation = $1 AND reservation_id = $2"
                );
                db.write(&sql, &[&listing.key, &listing.figures.ends_at])
                    .await?;
            }
        }
        db.commit().await?;
    }
}
