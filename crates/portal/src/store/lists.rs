//! Long lists: filtered, counted and paged in SQL.

use std::{collections::BTreeSet, sync::Arc, time::Duration};

use domain::{
    Keyword, damaged::Table, names::ProjectRef, paging::PageNumber, problem::Result, text,
};
use jiff::Timestamp;
use sqlx::{Row as _, any::AnyRow};

use super::{
    Store,
    columns::Column,
    damaged,
    rows::{Row, row},
    statements::Param,
    unavailable,
};
use crate::batches::{Batch, Position, Rest, Window};

/// The owner project in the column `reservation`, exactly as the indexes have it.
pub(super) const OWNER: &str = "replace(substr(reservation, 10), ltrim(substr(reservation, 10), 'abcdefghijklmnopqrstuvwxyz0123456789-.:'), '')";

/// How many rows an export reads at once.
const BATCH: usize = 500;
/// Beyond this many matches, it is quicker to read rows in order than to find and sort them.
const BROAD: usize = 2_000;
/// Counting takes a step for each row, so a count this large is kept for a minute.
const SLOW_TO_COUNT: usize = 10_000;

/// Large counts, by their statement and its values.
pub(super) type Counts = moka::future::Cache<String, usize>;

pub(super) fn counts() -> Counts {
    let cache = Counts::builder().max_capacity(1_000);
    cache.time_to_live(Duration::from_secs(60)).build()
}

/// A `WHERE` clause with its values.
#[derive(Clone, Default)]
pub(super) struct Conditions {
    clauses: Vec<String>,
    values: Vec<Arc<dyn Param + Send>>,
    /// The values as text, without the present time.
    key: String,
}

impl Conditions {
    pub fn and(&mut self, clause: impl Into<String>) {
        self.clauses.push(format!("({})", clause.into()));
    }

    /// Adds `value`, and gives its placeholder.
    pub fn slot(&mut self, value: impl Column + Send + 'static) -> String {
        self.key += &format!("{:?} ", value.to_sql());
        self.values.push(Arc::new(value));
        format!("${}", self.values.len())
    }

    /// As [`Self::compare`], with a value that differs on each load and so does not identify a count.
    pub fn compare_to_now(&mut self, comparison: &str, now: Timestamp) {
        self.values.push(Arc::new(now));
        self.and(format!("{comparison} ${}", self.values.len()));
    }

    /// As [`Self::slot`], for the right side of `IN`.
    pub fn slots<T: Column + Send + 'static>(
        &mut self,
        values: impl IntoIterator<Item = T>,
    ) -> String {
        let slots: Vec<_> = values.into_iter().map(|each| self.slot(each)).collect();
        if slots.is_empty() {
            return "(NULL)".to_owned();
        }
        format!("({})", text::comma_separated(slots))
    }

    /// Requires `comparison`, such as `state =`, to hold of `value`.
    pub fn compare(&mut self, comparison: &str, value: impl Column + Send + 'static) {
        let slot = self.slot(value);
        self.and(format!("{comparison} {slot}"));
    }

    /// The clause that `column` holds `text`, in which no character is special.
    pub fn contains(&mut self, column: &str, text: &str) -> String {
        let escaped = text
            .replace('!', "!!")
            .replace('%', "!%")
            .replace('_', "!_");
        // PostgreSQL takes no NUL, and no stored text has one.
        let slot = self.slot(format!("%{}%", escaped.replace('\0', "\u{1}")));
        format!("{column} LIKE {slot} ESCAPE '!'")
    }

    /// The clause that a row's reservation is in one of `owners`.
    pub fn owned_by(&mut self, owners: &BTreeSet<ProjectRef>) -> String {
        format!(
            "{OWNER}{{unindexed}} IN {}",
            self.slots(owners.iter().cloned())
        )
    }

    /// With `in_order`, a term that is marked `{unindexed}` cannot draw SQLite to its index.
    pub fn sql(&self, in_order: bool) -> String {
        let all = self.clauses.iter().map(String::as_str).chain(["TRUE"]);
        text::joined(all, " AND ").replace("{unindexed}", if in_order { " || ''" } else { "" })
    }

    pub fn params(&self) -> Vec<&dyn Param> {
        self.values
            .iter()
            .map(|value| &**value as &dyn Param)
            .collect()
    }
}

#[derive(Clone, Copy)]
pub(super) enum Order {
    NewestFirst,
    OldestFirst,
    BySortKey,
}

impl Order {
    /// The column, the `ORDER BY`, and how the column and the ID of a later row compare.
    fn parts(self) -> [&'static str; 4] {
        match self {
            Self::NewestFirst => ["created_at", "created_at DESC, id", "<", ">"],
            Self::OldestFirst => ["created_at", "created_at, id DESC", ">", "<"],
            Self::BySortKey => ["sort_key", "sort_key, id", ">", ">"],
        }
    }
}

row! {
    struct CountRow {
        total: i64,
    }
}

row! {
    struct NameRow {
        name: String,
    }
}

row! { Position { millisecond: place, id: id, } }

/// Narrows `conditions` to the rows of `table` in `window`, whose order is by the column `time`. It
/// gives the position of the last, if more follow.
pub(super) async fn narrow_to(
    store: &Store,
    (table, time): (&str, &str),
    conditions: &mut Conditions,
    window: &Window,
) -> Result<Option<Position>> {
    let follows = |conditions: &mut Conditions, position: &Position| {
        let at = conditions.slot(position.millisecond);
        let id = conditions.slot(position.id.clone());
        format!("{time} <= {at} AND ({time} < {at} OR id > {id})")
    };
    if let Some(after) = &window.after {
        let clause = follows(conditions, after);
        conditions.and(clause);
    }
    let sql = format!(
        "SELECT {time} AS place, id FROM {table} WHERE {} ORDER BY {time} DESC, id LIMIT 2 OFFSET {}",
        conditions.sql(false),
        window.limit.saturating_sub(1)
    );
    let ends: Vec<Position> = store.db().select(&sql, &conditions.params()).await?;
    let [last, _] = &ends[..] else {
        return Ok(None);
    };
    let clause = follows(conditions, last);
    conditions.and(format!("NOT ({clause})"));
    Ok(Some(last.clone()))
}

/// The rows of a table that meet some conditions.
#[derive(Clone)]
pub struct List<R> {
    store: Store,
    table: Table,
    order: Order,
    conditions: Conditions,
    columns: &'static [&'static str],
    read: fn(&AnyRow) -> Result<R>,
}

/// One page of a list, or the first batch of an export.
pub struct Paged<R> {
    pub batch: Batch<R>,
    /// On all pages, with those that are damaged.
    pub matching: usize,
    pub page: usize,
}

pub(super) fn list<R: Row>(
    store: &Store,
    table: Table,
    order: Order,
    conditions: Conditions,
) -> List<R> {
    List {
        store: store.clone(),
        table,
        order,
        conditions,
        columns: R::COLUMNS,
        read: R::read,
    }
}

impl<R: Clone + Send + 'static> List<R> {
    pub async fn count(&self) -> Result<usize> {
        let (table, conditions) = (self.table.keyword(), self.conditions.sql(false));
        let sql = format!("SELECT COUNT(*) AS total FROM {table} WHERE {conditions}");
        let key = format!("{sql} {}", self.conditions.key);
        if let Some(kept) = self.store.counts.get(&key).await {
            return Ok(kept);
        }
        let rows: Vec<CountRow> = self
            .store
            .db()
            .select(&sql, &self.conditions.params())
            .await?;
        let count = rows.first().map_or(0, |row| row.total as usize);
        if count >= SLOW_TO_COUNT {
            self.store.counts.insert(key, count).await;
        }
        Ok(count)
    }

    pub async fn page<const SIZE: usize>(self, page: PageNumber<SIZE>) -> Result<Paged<R>> {
        let matching = self.count().await?;
        let (number, is_broad) = (page.number_within(matching), matching > BROAD);
        let batch = if matching == 0 {
            Vec::new().into()
        } else if page.is_all() {
            self.batch(self.conditions.clone(), is_broad).await?
        } else {
            let rows = self.fetch(&self.conditions, is_broad, SIZE, (number - 1) * SIZE);
            self.sift(&rows.await?)
        };
        Ok(Paged {
            batch,
            matching,
            page: number,
        })
    }

    /// The rows in `window` of a list that is newest first, and where the next window begins.
    pub async fn window(mut self, window: &Window) -> Result<(Batch<R>, Option<Position>)> {
        let place = (self.table.keyword(), "created_at");
        let next = narrow_to(&self.store, place, &mut self.conditions, window).await?;
        let rows = self.fetch(&self.conditions, false, i32::MAX as usize, 0);
        Ok((self.sift(&rows.await?), next))
    }

    /// The first `limit` rows that can be read.
    pub async fn first(self, limit: usize) -> Result<Vec<R>> {
        Ok(self
            .sift(&self.fetch(&self.conditions, false, limit, 0).await?)
            .rows)
    }

    /// The first rows that meet `conditions`. The rest follow on from the last, and not from an
    /// offset, so that no row is missed or repeated when others are added meanwhile.
    async fn batch(&self, conditions: Conditions, is_broad: bool) -> Result<Batch<R>> {
        let rows = self.fetch(&conditions, is_broad, BATCH, 0).await?;
        let mut batch = self.sift(&rows);
        if let Some(last) = rows.get(BATCH - 1) {
            batch.rest = self.clone().rest(self.after(last)?, is_broad);
        }
        Ok(batch)
    }

    fn rest(self, conditions: Conditions, is_broad: bool) -> Rest<R> {
        Rest::new(move || {
            let (list, conditions) = (self.clone(), conditions.clone());
            Box::pin(async move { list.batch(conditions, is_broad).await })
        })
    }

    fn after(&self, row: &AnyRow) -> Result<Conditions> {
        let ([column, _, later, later_id], mut conditions) =
            (self.order.parts(), self.conditions.clone());
        let place = match row.try_get::<i64, _>("place") {
            Ok(time) => conditions.slot(time),
            Err(_) => conditions.slot(row.try_get::<String, _>("place").map_err(unavailable)?),
        };
        let id = conditions.slot(row.try_get::<String, _>("id").map_err(unavailable)?);
        conditions.and(format!("{column} {later}= {place}"));
        conditions.and(format!("{column} {later} {place} OR id {later_id} {id}"));
        Ok(conditions)
    }

    async fn fetch(
        &self,
        conditions: &Conditions,
        is_broad: bool,
        limit: usize,
        offset: usize,
    ) -> Result<Vec<AnyRow>> {
        let ([column, order, ..], mut conditions) = (self.order.parts(), conditions.clone());
        let (limit, offset) = (
            conditions.slot(limit as i64),
            conditions.slot(offset as i64),
        );
        let sql = format!(
            "SELECT {}, {column} AS place FROM {} WHERE {} ORDER BY {order} LIMIT {limit} OFFSET {offset}",
            self.columns.join(", "),
            self.table.keyword(),
            conditions.sql(is_broad)
        );
        self.store.db().fetch_rows(sql, &conditions.params()).await
    }

    fn sift(&self, rows: &[AnyRow]) -> Batch<R> {
        damaged::sift(self.table, rows, self.read)
    }
}

/// The owner projects that have rows in `table`.
pub async fn owners_in(store: &Store, table: Table) -> Result<BTreeSet<ProjectRef>> {
    distinct(store, table, OWNER).await
}

/// The projects in an indexed `column`. It takes a step for each project, and not for each row.
pub(super) async fn distinct(
    store: &Store,
    table: Table,
    column: &str,
) -> Result<BTreeSet<ProjectRef>> {
    let table = table.keyword();
    let sql = format!(
        "WITH RECURSIVE found (name) AS (
             SELECT MIN({column}) FROM {table}
             UNION ALL
             SELECT (SELECT MIN({column}) FROM {table} WHERE {column} > name) FROM found WHERE name IS NOT NULL
         ) SELECT {{}} FROM found WHERE name IS NOT NULL"
    );
    let rows: Vec<NameRow> = store.db().select(&sql, &[]).await?;
    Ok(rows
        .iter()
        .filter_map(|row| row.name.parse().ok())
        .collect())
}
