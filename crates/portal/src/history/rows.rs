//! Reads the journal in bulk.

use std::collections::BTreeSet;

use domain::{history::Entry, names::ProjectRef, problem::Problem, text};
use sqlx::{AnyPool, AssertSqlSafe};

use crate::rows::{self, Columns};

/// Every change in the projects `owners`, newest first, to reservations called `name` or to any.
pub(super) async fn entries(
    pool: &AnyPool,
    owners: &BTreeSet<ProjectRef>,
    name: Option<&str>,
) -> Result<Vec<Entry>, Problem> {
    if owners.is_empty() {
        return Ok(Vec::new());
    }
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
    for row in rows::fetch(pool, query).await? {
        let id = row.text("id")?;
        let mut entry = match entries.pop_if(|last| last.id == id) {
            Some(begun) => begun,
            None => entry_from(&row)?,
        };
        entry.steps.push(row.keyword("step_state")?);
        entry.operations.extend(row.optional("operation")?);
        entries.push(entry);
    }
    Ok(entries)
}

fn entry_from(row: &Columns) -> Result<Entry, Problem> {
    Ok(Entry {
        id: row.text("id")?,
        state: row.keyword("state")?,
        reservation: row.changed_reservation()?,
        reservation_id: row.text("reservation_id")?,
        made_by: row.text("person_email")?,
        reason: row.optional("reason")?,
        proposal: row.json("proposal")?,
        steps: Vec::new(),
        operations: Vec::new(),
        created_at: row.time("created_at")?,
        updated_at: row.time("updated_at")?,
        changed_elsewhere_before: None,
    })
}
