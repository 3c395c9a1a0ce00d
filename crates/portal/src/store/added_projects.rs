//! The owner projects that each person has added to their own list.

use std::collections::BTreeSet;

use domain::{names::ProjectRef, problem::Result, signin::Person};

use super::{Store, rows::row};

row! {
    struct AddedRow { project: ProjectRef, }
}

pub async fn of(store: &Store, person: &Person) -> Result<BTreeSet<ProjectRef>> {
    let sql = "SELECT {} FROM added_projects WHERE person_sub = $1";
    let rows: Vec<AddedRow> = store.db().select(sql, &[&person.sub]).await?;
    Ok(rows.into_iter().map(|row| row.project).collect())
}

pub async fn insert(store: &Store, person: &Person, projects: Vec<ProjectRef>) -> Result<()> {
    let sql =
        "INSERT INTO added_projects (person_sub, project) VALUES ($1, $2) ON CONFLICT DO NOTHING";
    let mut db = store.begin().await?;
    for project in projects {
        db.write(sql, &[&person.sub, &project]).await?;
    }
    db.commit().await
}

pub async fn delete(store: &Store, person: &Person, project: &ProjectRef) -> Result<()> {
    let sql = "DELETE FROM added_projects WHERE person_sub = $1 AND project = $2";
    store
        .db()
        .write(sql, &[&person.sub, project])
        .await
        .map(drop)
}
