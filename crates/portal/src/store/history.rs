//! The journal as a list: searched and paged in SQL.

use std::collections::BTreeSet;

use domain::{
    changes::Change,
    damaged::Table,
    history::{Filter, searched_words},
    names::{ProjectRef, ReservationRef},
    problem::Result,
    projects::Project,
    reservation_key::ReservationKey,
    text,
};

use super::{
    Store, changes,
    lists::{self, Conditions, List, Order},
    rows::row,
    statements::{Db, Params},
};

/// How many changes are named in one statement.
const AT_ONCE: usize = 500;
/// In `search_projects`, it marks a project of which only the number was known.
const NAMELESS: &str = "\n?\n";

row! {
    #[derive(Clone)]
    pub struct ChangeId {
        id: String,
    }
}

row! {
    struct EarlierRow {
        earlier: Option<String>,
    }
}

/// Whose changes to list.
pub enum Scope<'a> {
    Owners(&'a BTreeSet<ProjectRef>),
    Reservation(ReservationKey),
    /// Every reservation that had this name.
    Deleted(&'a ReservationRef),
}

/// The project that a filter asks for.
pub enum ProjectFilter {
    /// It is known, so its ID does not find others whose IDs contain it.
    Exactly(Project),
    /// Part of an ID, number or name, with the projects that the person knows it to match.
    Fragment(String, Vec<Project>),
}

/// The changes in `scope` that pass `filter`, newest first.
pub async fn search(
    store: &Store,
    scope: &Scope<'_>,
    filter: &Filter,
    project: Option<ProjectFilter>,
) -> Result<List<ChangeId>> {
    let mut conditions = Conditions::default();
    match scope {
        Scope::Owners(owners) => owned_by(&mut conditions, owners),
        Scope::Reservation(key) => {
            conditions.compare("reservation_id =", key.reservation_id.clone());
            conditions.compare("owner_project || '' =", key.reservation.project.clone());
        }
        Scope::Deleted(place) => {
            owned_by(&mut conditions, &[place.project.clone()].into());
            conditions.compare("zone =", place.zone.clone());
            conditions.compare("reservation_name =", place.name.clone());
        }
    }
    if let Some(state) = filter.state {
        conditions.compare("state =", state);
    }
    let (from, before) = filter.milliseconds();
    for (comparison, time) in [("created_at >=", from), ("created_at <", before)] {
        if let Some(time) = time {
            conditions.compare(comparison, time);
        }
    }
    if filter.text.is_some() || project.is_some() {
        index_older_rows(store).await?;
    }
    for word in filter.words() {
        let clause = conditions.contains("search_words", &word);
        conditions.and(clause);
    }
    if let Some(project) = project {
        let clause = concerning(&mut conditions, project);
        conditions.and(clause);
    }
    Ok(lists::list(
        store,
        Table::Changes,
        Order::NewestFirst,
        conditions,
    ))
}

fn owned_by(conditions: &mut Conditions, owners: &BTreeSet<ProjectRef>) {
    let slots = conditions.slots(owners.iter().cloned());
    let has_number = owners
        .iter()
        .any(|each| matches!(each, ProjectRef::Number(_)));
    let by_number = has_number.then(|| format!(" OR owner_number{{unindexed}} IN {slots}"));
    conditions.and(format!(
        "owner_project{{unindexed}} IN {slots}{}",
        by_number.unwrap_or_default()
    ));
}

fn concerning(conditions: &mut Conditions, project: ProjectFilter) -> String {
    let mut has = |text: &str| conditions.contains("search_projects", text);
    let line = |name: ProjectRef| format!("\n{name}\n");
    match project {
        ProjectFilter::Exactly(project) => {
            format!(
                "{} OR {}",
                has(&line(project.key())),
                has(&line(project.label()))
            )
        }
        ProjectFilter::Fragment(text, known) => {
            let (typed, nameless) = (has(&text), has(NAMELESS));
            let numbers = known.iter().map(|each| has(&line(each.key())));
            let numbers = text::joined(numbers.chain(["FALSE".to_owned()]), " OR ");
            format!("{typed} OR ({nameless} AND ({numbers}))")
        }
    }
}

/// Those of `ids` that can be read, newest first.
pub async fn load(store: &Store, ids: Vec<String>) -> Result<Vec<Change>> {
    let mut conditions = Conditions::default();
    let ids = conditions.slots(ids);
    let condition = format!("id IN {ids} AND change_id IN {ids}");
    changes::select(store, &condition, &conditions.params()).await
}

/// The clause that a change is `owner`'s and did not fail. Given two plain terms, PostgreSQL expects
/// one row, and sorts all of a reservation's changes where it could stop at the first in the index.
fn may_have_reached(owner: &str) -> String {
    format!("CASE WHEN owner_project = {owner} THEN state ELSE 'failed' END <> 'failed'")
}

/// For each of `ids`, the last change before it that may have reached the same reservation.
pub async fn before(store: &Store, ids: Vec<String>) -> Result<Vec<String>> {
    let mut conditions = Conditions::default();
    let sql = format!(
        "SELECT (SELECT id FROM changes WHERE reservation_id = later.reservation_id
                     AND {}
                     AND created_at <= later.created_at AND (created_at < later.created_at OR id > later.id)
                 ORDER BY created_at DESC, id LIMIT 1) AS earlier
         FROM changes AS later WHERE id IN {}",
        may_have_reached("later.owner_project"),
        conditions.slots(ids)
    );
    let rows: Vec<EarlierRow> = store.db().select(&sql, &conditions.params()).await?;
    Ok(rows.into_iter().filter_map(|row| row.earlier).collect())
}

/// The last change that may have reached each of `keys`.
pub async fn latest(store: &Store, keys: &[ReservationKey]) -> Result<Vec<Change>> {
    let mut found = Vec::new();
    for keys in keys.chunks(AT_ONCE) {
        let mut conditions = Conditions::default();
        let pair = |key: &ReservationKey| {
            conditions.slots([
                key.reservation_id.clone(),
                key.reservation.project.to_string(),
            ])
        };
        // In one statement with the rows, PostgreSQL would read the whole table.
        let sql = format!(
            "SELECT (SELECT id FROM changes WHERE reservation_id = column1 AND {}
                     ORDER BY created_at DESC, id LIMIT 1) AS earlier
             FROM (VALUES {}) AS wanted",
            may_have_reached("column2"),
            text::comma_separated(keys.iter().map(pair))
        );
        let rows: Vec<EarlierRow> = store.db().select(&sql, &conditions.params()).await?;
        found.extend(
            load(
                store,
                rows.into_iter().filter_map(|row| row.earlier).collect(),
            )
            .await?,
        );
    }
    Ok(found)
}

/// Writes the columns that [`search`] looks in.
pub(super) async fn index(db: &mut Db<'_>, change: &Change) -> Result<()> {
    let lines = |project: &Project| {
        let name = project
            .name()
            .unwrap_or_default()
            .replace(char::is_control, " ");
        let mark = if project.id().is_none() { NAMELESS } else { "" };
        format!(
            "\n{}\n{}\n {}{mark}",
            project.key(),
            project.label(),
            name.to_lowercase()
        )
    };
    let changing = change
        .proposal
        .gaining
        .iter()
        .chain(&change.proposal.losing);
    let projects: String = changing.map(lines).collect();
    let sql = "UPDATE changes SET search_words = $2, search_projects = $3 WHERE id = $1";
    let params: Params = &[&change.id, &searched_words(change), &projects];
    db.write(sql, params).await.map(drop)
}

/// Indexes the changes that an earlier release stored.
async fn index_older_rows(store: &Store) -> Result<()> {
    loop {
        let sql = "SELECT {} FROM changes WHERE search_words IS NULL LIMIT $1";
        let rows: Vec<ChangeId> = store.db().select(sql, &[&(AT_ONCE as i64)]).await?;
        if rows.is_empty() {
            return Ok(());
        }
        let ids: Vec<_> = rows.into_iter().map(|row| row.id).collect();
        let (changes, mut conditions) = (load(store, ids.clone()).await?, Conditions::default());
        let mut db = store.begin().await?;
        // This is all that a damaged one gets.
        let sql = format!(
            "UPDATE changes SET search_words = '' WHERE id IN {}",
            conditions.slots(ids)
        );
        db.write(&sql, &conditions.params()).await?;
        for change in &changes {
            index(&mut db, change).await?;
        }
        db.commit().await?;
    }
}
