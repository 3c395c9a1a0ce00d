//! The watcher's last figures of each reservation.

use domain::{
    figures::{Amounts, CapacityFigures},
    problem::Result,
    text,
};
use jiff::Timestamp;

use super::{Store, columns::Column, rows::row, sound::Sound};

/// Reservations in one transaction. SQLite's other writers wait for it.
const STORED_AT_ONCE: usize = 50;

row! {
    CapacityFigures {
        key: reservation reservation_id,
        hardware: hardware,
        unit: unit,
        reserved: reserved,
        used: used,
        idle: idle,
        degraded_sub_blocks: degraded_sub_blocks,
        largest_slice_chips: largest_slice_chips,
        next_maintenance_at: next_maintenance_at,
        ends_at: ends_at,
        observed_at: observed_at,
    }
}

impl Column for Amounts {
    type Sql = String;

    fn to_sql(&self) -> String {
        let pair = |(name, amount)| format!("{name}={amount}");
        text::joined(self.0.iter().map(pair), " ")
    }

    fn from_sql(sql: String) -> Option<Self> {
        let pair = |pair: &str| {
            let (name, amount) = pair.split_once('=')?;
            Some((name.to_owned(), amount.parse().ok()?))
        };
        let pairs: Option<_> = sql.split_whitespace().map(pair).collect();
        pairs.map(Self)
    }
}

/// Replaces each reservation's figures, unless another replica has stored later ones.
pub async fn put(store: &Store, all: &[CapacityFigures]) -> Result<()> {
    for some in all.chunks(STORED_AT_ONCE) {
        let mut db = store.begin().await?;
        for figures in some {
            let sql = "DELETE FROM figures WHERE reservation = $1 AND observed_at <= $2";
            db.write(sql, &[&figures.key.reservation, &figures.observed_at])
                .await?;
            db.insert("figures", figures, None).await?;
        }
        db.commit().await?;
    }
    Ok(())
}

/// Those observed from `then` on, of reservations that still exist, largest first.
pub async fn since(store: &Store, then: Timestamp) -> Result<Vec<CapacityFigures>> {
    let sql = "SELECT {} FROM figures WHERE observed_at >= $1
        AND (reservation, reservation_id) IN (SELECT reservation, reservation_id FROM watched_reservations)
        ORDER BY COALESCE(reserved, 0) DESC, reservation";
    let rows: Vec<Sound<CapacityFigures>> = store.db().select(sql, &[&then]).await?;
    Ok(Sound::rows_of("figures", rows).collect())
}

pub async fn delete_before(store: &Store, then: Timestamp) -> Result<()> {
    let sql = "DELETE FROM figures WHERE observed_at < $1";
    store.db().write(sql, &[&then]).await.map(drop)
}
