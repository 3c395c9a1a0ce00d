//! What the journal, the events, the loans and the samples say of some reservations' consumers.

use std::collections::BTreeMap;

use domain::{
    access::Grants, damaged::Table, loans::Loan, names::ProjectRef, problem::Result,
    reservation_key::ReservationKey, text,
};

use super::{Store, changes, events, lists::Conditions, rows::row, usage};

row! {
    struct UseRow {
        series: i64,
        project: ProjectRef,
        last_day: Option<i64>,
    }
}

/// The conditions that a row is of a reservation that has the ID of one of `keys`.
fn any_of(keys: &[ReservationKey]) -> Conditions {
    let mut conditions = Conditions::default();
    let ids = conditions.slots(keys.iter().map(|key| key.reservation_id.clone()));
    conditions.and(format!("reservation_id IN {ids}"));
    conditions
}

/// The same by path, which is what the indexes of loans and events have.
fn at_any_of(keys: &[ReservationKey]) -> Conditions {
    let mut conditions = Conditions::default();
    let paths = conditions.slots(keys.iter().map(|key| key.reservation.clone()));
    conditions.and(format!("reservation IN {paths}"));
    conditions
}

pub async fn on(store: &Store, keys: &[ReservationKey]) -> Result<Grants> {
    let (by_id, by_path) = (any_of(keys), at_any_of(keys));
    let changes = changes::select(store, &by_id.sql(false), &by_id.params()).await?;
    let rest = format!("{} AND kind = 'sharing-changed'", by_path.sql(false));
    let found = events::select(store, &rest, &by_path.params()).await?;
    Ok(Grants::new(&changes, &found.events))
}

pub async fn active_loans(store: &Store, keys: &[ReservationKey]) -> Result<Vec<Loan>> {
    let conditions = at_any_of(keys);
    let sql = format!(
        "SELECT {{}} FROM loans WHERE {} AND state || '' = 'active'",
        conditions.sql(false)
    );
    Ok(store
        .db()
        .select_sound(Table::Loans, &sql, &conditions.params())
        .await?
        .rows)
}

/// The start, in seconds, of the last day on which each of `wanted` was sampled using its reservation.
pub async fn last_days_of_use(
    store: &Store,
    wanted: &[(ReservationKey, ProjectRef)],
) -> Result<BTreeMap<(ReservationKey, ProjectRef), i64>> {
    let mut days = BTreeMap::new();
    for wanted in wanted.chunks(500) {
        let keys: BTreeMap<_, _> = wanted
            .iter()
            .map(|(key, _)| (usage::id_of(key), key))
            .collect();
        let mut conditions = Conditions::default();
        let pair = |(key, project): &(ReservationKey, ProjectRef)| {
            format!(
                "(CAST({} AS BIGINT), {})",
                usage::id_of(key),
                conditions.slot(project.clone())
            )
        };
        let sql = format!(
            "SELECT column1 AS series, column2 AS project,
                    (SELECT MAX(starts_at) FROM usage_totals
                     WHERE series = column1 AND span = 'day' AND parts LIKE '%projects/' || column2 || '=%') AS last_day
             FROM (VALUES {}) AS wanted",
            text::comma_separated(wanted.iter().map(pair))
        );
        let rows: Vec<UseRow> = store.db().select(&sql, &conditions.params()).await?;
        days.extend(rows.into_iter().filter_map(|row| {
            Some((
                ((*keys.get(&row.series)?).clone(), row.project),
                row.last_day?,
            ))
        }));
    }
    Ok(days)
}
