//! The rates of reservations. They are kept after a reservation is deleted, as its use is.

use std::collections::BTreeMap;

use domain::{
    problem::Result,
    reservation_key::ReservationKey,
    usage::{Price, Rate, Rates},
};
use jiff::civil::Date;

use super::{
    Store, damaged,
    rows::row,
    usage::{id_of, listed},
};

row! {
    struct RateRow {
        series: i64,
        applies_from: String,
        millionths: i64,
        currency: String,
        note: String,
        person_email: String,
    }
}

impl RateRow {
    fn read(&self) -> Option<Rate> {
        let applies_from = if self.applies_from.is_empty() {
            None
        } else {
            Some(self.applies_from.parse().ok()?)
        };
        let price = Price {
            millionths: self.millionths,
            currency: self.currency.parse().ok()?,
        };
        (price.millionths >= 0).then(|| Rate {
            applies_from,
            price,
            note: self.note.clone(),
            saved_by: self.person_email.clone(),
        })
    }
}

fn column(day: Option<Date>) -> String {
    day.map(|day| day.to_string()).unwrap_or_default()
}

/// By series. One with a rate that cannot be read has none, since its costs would be wrong.
pub async fn of(store: &Store, ids: &[i64]) -> Result<BTreeMap<i64, Rates>> {
    let sql = format!(
        "SELECT {{}} FROM rates WHERE series IN ({}) ORDER BY series",
        listed(ids)
    );
    let rows: Vec<RateRow> = store.db().select(&sql, &[]).await?;
    let read = |rows: &[RateRow]| {
        let rates: Option<_> = rows.iter().map(RateRow::read).collect();
        if rates.is_none() {
            damaged::log(
                "rates",
                &rows[0].series.to_string(),
                "a rate cannot be read",
            );
        }
        Some((rows[0].series, Rates::new(rates?)))
    };
    Ok(rows
        .chunk_by(|a, b| a.series == b.series)
        .filter_map(read)
        .collect())
}

/// Stores `rate`, in place of any from the same day. If it is the first that can be read, it
/// replaces those that cannot.
pub async fn save(store: &Store, key: &ReservationKey, rate: &Rate, is_first: bool) -> Result<()> {
    let row = RateRow {
        series: id_of(key),
        applies_from: column(rate.applies_from),
        millionths: rate.price.millionths,
        currency: rate.price.currency.to_string(),
        note: rate.note.clone(),
        person_email: rate.saved_by.clone(),
    };
    let mut db = store.begin().await?;
    let sql = "DELETE FROM rates WHERE series = $1 AND (applies_from = $2 OR $3 = 1)";
    db.write(sql, &[&row.series, &row.applies_from, &i64::from(is_first)])
        .await?;
    db.insert("rates", &row, None).await?;
    db.commit().await
}

pub async fn delete(store: &Store, key: &ReservationKey, applies_from: Option<Date>) -> Result<()> {
    let sql = "DELETE FROM rates WHERE series = $1 AND applies_from = $2";
    store
        .db()
        .write(sql, &[&id_of(key), &column(applies_from)])
        .await
        .map(drop)
}
