//! Rows that cannot be read. Each is logged and left out, so that it stops no page and no job.

use std::{
    collections::BTreeSet,
    sync::{Mutex, PoisonError},
};

use domain::{
    Keyword,
    damaged::{DamagedRow, Table},
    problem::{Problem, Result},
};
use sqlx::{Row as _, any::AnyRow};
use uuid::Uuid;

use super::{
    Store,
    lists::OWNER,
    rows::{Row, row},
    statements::{Db, Params},
};
use crate::batches::Batch;

/// A job meets the same row every few seconds, so each is logged once.
static LOGGED: Mutex<BTreeSet<(&str, String)>> = Mutex::new(BTreeSet::new());

pub(super) fn log(table: &'static str, id: &str, cause: &str) {
    let mut logged = LOGGED.lock().unwrap_or_else(PoisonError::into_inner);
    if logged.insert((table, id.to_owned())) {
        tracing::warn!(
            table,
            id,
            cause,
            "A stored row cannot be read, and is left out"
        );
        metrics::counter!("berth_damaged_rows_total", "table" => table).increment(1);
    }
}

pub(super) fn id_of(row: &AnyRow) -> String {
    row.try_get("id").unwrap_or_default()
}

/// Parts the rows that can be read from those that cannot.
pub(super) fn sift<R>(table: Table, rows: &[AnyRow], read: fn(&AnyRow) -> Result<R>) -> Batch<R> {
    let mut batch = Batch::from(Vec::new());
    for row in rows {
        match read(row) {
            Ok(row) => batch.rows.push(row),
            Err(problem) => {
                let id = id_of(row);
                log(table.keyword(), &id, &problem.advice);
                batch.damaged.push(DamagedRow { table, id });
            }
        }
    }
    batch
}

impl Db<'_> {
    /// As [`Self::select`], for rows of `table` that have an `id`. Damaged ones are set apart.
    pub async fn select_sound<R: Row>(
        &mut self,
        table: Table,
        sql: &str,
        params: Params<'_>,
    ) -> Result<Batch<R>> {
        let sql = sql.replace("{}", &R::COLUMNS.join(", "));
        Ok(sift(table, &self.fetch_rows(sql, params).await?, R::read))
    }
}

row! {
    /// Whom a row belongs to. It is all text, so it can be read of any row.
    pub struct Belonging {
        owner: String,
        maker: Option<String>,
    }
}

pub async fn belonging(store: &Store, row: &DamagedRow) -> Result<Option<Belonging>> {
    let (owner, maker) = match row.table {
        Table::Changes => ("owner_project", "person_sub"),
        Table::Loans => (OWNER, "CAST(NULL AS TEXT)"),
        _ => (OWNER, "person_sub"),
    };
    let table = row.table.keyword();
    let sql = format!("SELECT {owner} AS owner, {maker} AS maker FROM {table} WHERE id = $1");
    Ok(store.db().select(&sql, &[&row.id]).await?.pop())
}

/// What a read of row `id` has `found`. If nothing, the row is either damaged or `missing`.
pub async fn require<T>(
    store: &Store,
    table: Table,
    id: Uuid,
    found: Option<T>,
    missing: fn() -> Problem,
) -> Result<T> {
    let row = DamagedRow {
        table,
        id: id.to_string(),
    };
    match found {
        Some(found) => Ok(found),
        None if belonging(store, &row).await?.is_some() => Err(row.problem()),
        None => Err(missing()),
    }
}

pub async fn delete(store: &Store, row: &DamagedRow) -> Result<()> {
    let mut db = store.begin().await?;
    if row.table == Table::Changes {
        db.write("DELETE FROM change_steps WHERE change_id = $1", &[&row.id])
            .await?;
    }
    let sql = format!("DELETE FROM {} WHERE id = $1", row.table.keyword());
    db.write(&sql, &[&row.id]).await?;
    db.commit().await
}
