//! Acknowledgements: at most one for each finding of a reservation.

use domain::{
    acknowledgements::Acknowledgement, problem::Result, requests::day_of,
    reservation_key::ReservationKey,
};
use jiff::Timestamp;

use super::{Store, rows::row, sound::Sound, statements::Db};

row! {
    Acknowledgement {
        key: reservation reservation_id,
        item: item,
        note: note,
        until: last_day,
        by: person_sub person_email,
        at: acknowledged_at,
        severity: severity,
    }
}

/// Those whose last day has not passed. One that cannot be read silences nothing.
pub async fn live(store: &Store, now: Timestamp) -> Result<Vec<Acknowledgement>> {
    let sql = "SELECT {} FROM acknowledgements WHERE last_day >= $1";
    let rows = store.db().select(sql, &[&day_of(now)]).await?;
    Ok(Sound::rows_of("acknowledgements", rows).collect())
}

/// Stores `acknowledgement` in place of any earlier one.
pub async fn put(store: &Store, acknowledgement: &Acknowledgement) -> Result<()> {
    let mut db = store.begin().await?;
    delete_in(&mut db, &acknowledgement.key, &acknowledgement.item).await?;
    db.insert("acknowledgements", acknowledgement, None).await?;
    db.commit().await
}

pub async fn delete(store: &Store, key: &ReservationKey, item: &str) -> Result<()> {
    delete_in(&mut store.db(), key, item).await
}

async fn delete_in(db: &mut Db<'_>, key: &ReservationKey, item: &str) -> Result<()> {
    let sql =
        "DELETE FROM acknowledgements WHERE reservation = $1 AND reservation_id = $2 AND item = $3";
    db.write(sql, &[key, &item.to_owned()]).await.map(drop)
}

pub async fn delete_expired(store: &Store, now: Timestamp) -> Result<()> {
    let sql = "DELETE FROM acknowledgements WHERE last_day < $1";
    store.db().write(sql, &[&day_of(now)]).await.map(drop)
}
