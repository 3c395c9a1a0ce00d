//! Reads the journal in bulk.

use std::collections::BTreeSet;

use domain::{
    Keyword,
    history::Entry,
    names::{ProjectRef, ReservationRef},
    problem::Problem,
    text,
};
use jiff::Timestamp;
use sqlx::{AnyPool, AssertSqlSafe, Row, any::AnyRow};

use crate::store::unavailable;

type Error = Box<dyn std::error::Error + Send + Sync>;

/// Every change in the projects `owners`, newest first, to reservations called `name` or to any.
pub(super) async fn entries(
    pool: &AnyPool,
    owners: &BTreeSet<ProjectRef>,
    name: Option<&str>,
) -> Result<Vec<Entry>, Problem> {
    if owners.is_empty() {
        return Ok(Vec::new());
    }
    select(pool, owners, name).await.map_err(unavailable)
}

async fn select(
    pool: &AnyPool,
    owners: &BTreeSet<ProjectRef>,
    name: Option<&str>,
) -> Result<Vec<Entry>, Error> {
    let slots = text::comma_separated((0..owners.len()).map(|index| format!("${}", index + 2)));
    // Only placeholders are formatted in.
    let statement = AssertSqlSafe(format!(
        "SELECT changes.*, step.state AS step_state, step.operation
         FROM changes JOIN change_steps AS step ON step.change_id = changes.id
         WHERE ($1 = '' OR reservation_name = $1)
           AND (owner_project IN ({slots}) OR owner_number IN ({slots}))
         ORDER BY changes.created_at DESC, changes.id, step.position"
    ));
    let mut query = sqlx::query(statement).bind(name.unwrap_or_default().to_owned());
    for owner in owners {
        query = query.bind(owner.to_string());
    }

    let mut entries: Vec<Entry> = Vec::new();
    for row in query.fetch_all(pool).await? {
        let id: String = row.try_get("id")?;
        let mut entry = match entries.pop_if(|last| last.id == id) {
            Some(begun) => begun,
            None => entry_from(&row)?,
        };
        entry.steps.push(keyword(&row, "step_state")?);
        let operation: Option<String> = row.try_get("operation")?;
        entry.operations.extend(operation);
        entries.push(entry);
    }
    Ok(entries)
}

fn entry_from(row: &AnyRow) -> Result<Entry, Error> {
    let text = |column| row.try_get::<String, _>(column);
    let time = |column| Ok::<_, Error>(Timestamp::from_millisecond(row.try_get(column)?)?);
    Ok(Entry {
        id: text("id")?,
        state: keyword(row, "state")?,
        reservation: ReservationRef::parse(
            &text("owner_project")?,
            &text("zone")?,
            &text("reservation_name")?,
        )?,
        reservation_id: text("reservation_id")?,
        made_by: text("person_email")?,
        reason: row.try_get("reason")?,
        proposal: serde_json::from_str(&text("proposal")?)?,
        steps: Vec::new(),
        operations: Vec::new(),
        created_at: time("created_at")?,
        updated_at: time("updated_at")?,
        changed_elsewhere_before: None,
    })
}

fn keyword<K: Keyword>(row: &AnyRow, column: &str) -> Result<K, Error> {
    let word: String = row.try_get(column)?;
    Ok(K::from_keyword(&word)
        .ok_or_else(|| format!("{column} holds the unknown value {word:?}"))?)
}
