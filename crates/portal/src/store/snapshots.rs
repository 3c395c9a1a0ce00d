//! Snapshots. One that has expired is not listed, whether or not it has been deleted yet.

use std::collections::BTreeSet;

use domain::{
    damaged::Table,
    names::ProjectRef,
    problem::Result,
    signin::Person,
    snapshots::{Frozen, Snapshot},
};
use jiff::Timestamp;
use uuid::Uuid;

use super::{
    Store,
    lists::{self, Conditions, List, Order},
    rows::row,
    statements::{Db, Params},
};

row! {
    Snapshot {
        id: id,
        key: reservation reservation_id,
        made_by: person_sub person_email,
        project_names: project_names,
        created_at: created_at,
        expires_at: expires_at,
    }
}

row! {
    struct FrozenRow { id: Uuid, frozen: Frozen, }
}

/// The snapshots that meet `condition` at the time `$1`, newest first.
async fn select(db: &mut Db<'_>, condition: &str, params: Params<'_>) -> Result<Vec<Snapshot>> {
    let sql = format!(
        "SELECT {{}} FROM snapshots WHERE expires_at > $1 AND {condition} ORDER BY created_at DESC, id"
    );
    Ok(db.select_sound(Table::Snapshots, &sql, params).await?.rows)
}

/// The snapshots that `person` made, and those of the reservations of `owners`.
pub fn revocable(
    store: &Store,
    person: &Person,
    owners: &BTreeSet<ProjectRef>,
    now: Timestamp,
) -> List<Snapshot> {
    let mut conditions = Conditions::default();
    let (maker, owned) = (
        conditions.slot(person.sub.clone()),
        conditions.owned_by(owners),
    );
    conditions.and(format!("person_sub{{unindexed}} = {maker} OR {owned}"));
    conditions.compare_to_now("expires_at + 0 >", now);
    lists::list(store, Table::Snapshots, Order::NewestFirst, conditions)
}

pub async fn made_by(store: &Store, person: &Person, now: Timestamp) -> Result<Vec<Snapshot>> {
    select(&mut store.db(), "person_sub = $2", &[&now, &person.sub]).await
}

/// A snapshot, even one that has expired.
pub async fn find(store: &Store, id: Uuid) -> Result<Option<Snapshot>> {
    Ok(
        select(&mut store.db(), "id = $2", &[&Timestamp::UNIX_EPOCH, &id])
            .await?
            .pop(),
    )
}

pub async fn content(store: &Store, id: Uuid) -> Result<Option<Frozen>> {
    let sql = "SELECT {} FROM snapshots WHERE id = $1";
    let mut found = store
        .db()
        .select_sound::<FrozenRow>(Table::Snapshots, sql, &[&id])
        .await?;
    Ok(found.rows.pop().map(|row| row.frozen))
}

/// Stores `snapshot` if `admit` lets it, given its maker's others, which cannot change meanwhile.
/// One with the same ID is left as it is.
pub async fn insert(
    store: &Store,
    snapshot: &Snapshot,
    frozen: Frozen,
    admit: impl FnOnce(&[Snapshot]) -> Result<()>,
) -> Result<()> {
    let (made_by, now) = (&snapshot.made_by, &snapshot.created_at);
    let mut db = store.begin_for(made_by).await?;
    let others = "person_sub = $2 AND id <> $3";
    admit(&select(&mut db, others, &[now, &made_by.sub, &snapshot.id]).await?)?;
    db.insert("snapshots", snapshot, Some(("frozen", &frozen)))
        .await?;
    db.commit().await
}

pub async fn delete(store: &Store, id: Uuid) -> Result<()> {
    let sql = "DELETE FROM snapshots WHERE id = $1";
    store.db().write(sql, &[&id]).await.map(drop)
}

pub async fn delete_expired(store: &Store, now: Timestamp) -> Result<()> {
    let sql = "DELETE FROM snapshots WHERE expires_at <= $1";
    store.db().write(sql, &[&now]).await.map(drop)
}
