//! What the loans and the events still say of a reservation that Google has deleted.

use domain::{damaged::Table, events::Detail, loans::Loan, names::ReservationRef, problem::Result};
use jiff::Timestamp;

use super::{Store, events};

/// The latest loans that ended with the reservation at `place`.
pub async fn loans(store: &Store, place: &ReservationRef, now: Timestamp) -> Result<Vec<Loan>> {
    let sql = "SELECT {} FROM loans WHERE reservation = $1 AND reservation_ends_at <= $2 AND updated_at >= reservation_ends_at
               ORDER BY reservation_ends_at DESC LIMIT 10";
    Ok(store
        .db()
        .select_sound(Table::Loans, sql, &[place, &now])
        .await?
        .rows)
}

/// When the watcher last saw a reservation at `place` disappear.
pub async fn deleted_at(store: &Store, place: &ReservationRef) -> Result<Option<Timestamp>> {
    let rest = "reservation = $1 AND kind = 'ending' ORDER BY started_at DESC LIMIT 10";
    let found = events::select(store, rest, &[place]).await?.events;
    Ok(found
        .iter()
        .find(|event| event.detail == Detail::Deleted)
        .map(|event| event.started_at))
}
