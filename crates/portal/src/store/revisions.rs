//! Counts each project's changes, so that every replica can tell when its cache is out of date.

use std::collections::HashMap;

use domain::{changes::Change, names::ProjectRef, problem::Result};

use super::{Store, rows::row, statements::Db};

const ANY_NUMBER: &str = "*";

row! {
    struct RevisionRow { project: String, revision: i64, }
}

pub struct Revisions(HashMap<String, i64>);

impl Revisions {
    pub fn of(&self, project: &ProjectRef) -> i64 {
        let count = |name: &str| self.0.get(name).copied().unwrap_or(0);
        match project {
            ProjectRef::Id(id) => count(id.as_str()),
            ProjectRef::Number(number) => count(&number.to_string()) + count(ANY_NUMBER),
        }
    }
}

/// The revisions of every project, or of `only` that one.
pub async fn read(store: &Store, only: Option<&ProjectRef>) -> Result<Revisions> {
    let sql = "SELECT {} FROM project_revisions WHERE $1 = '' OR project IN ($1, '*')";
    let only = only.map(ToString::to_string).unwrap_or_default();
    let rows: Vec<RevisionRow> = store.db().select(sql, &[&only]).await?;
    let counts = rows.into_iter().map(|row| (row.project, row.revision));
    Ok(Revisions(counts.collect()))
}

/// Outdates what is cached of the project of `change`, under either of its names.
pub(super) async fn advance(db: &mut Db<'_>, change: &Change) -> Result<()> {
    let sql = "INSERT INTO project_revisions (project, revision) VALUES ($1, 1)
        ON CONFLICT (project) DO UPDATE SET revision = project_revisions.revision + 1";
    let number = change
        .owner_number
        .map_or(ANY_NUMBER.to_owned(), |number| number.to_string());
    for name in [change.reservation.project.to_string(), number] {
        db.write(sql, &[&name]).await?;
    }
    Ok(())
}
