//! Snapshots. One that has expired is not read, whether or not it has been deleted yet.

use domain::{
    problem::Result,
    signin::Person,
    snapshots::{Frozen, Snapshot},
};
use jiff::Timestamp;
use uuid::Uuid;

use super::{
    Store,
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
    struct FrozenRow { frozen: Frozen, }
}

/// The snapshots that meet `condition` at the time `$1`, newest first.
async fn select(db: &mut Db<'_>, condition: &str, params: Params<'_>) -> Result<Vec<Snapshot>> {
    let sql = format!(
        "SELECT {{}} FROM snapshots WHERE expires_at > $1 AND {condition} ORDER BY created_at DESC, id"
    );
    db.select(&sql, params).await
}

pub async fn all(store: &Store, now: Timestamp) -> Result<Vec<Snapshot>> {
    select(&mut store.db(), "TRUE", &[&now]).await
}

pub async fn made_by(store: &Store, person: &Person, now: Timestamp) -> Result<Vec<Snapshot>> {
    select(&mut store.db(), "person_sub = $2", &[&now, &person.sub]).await
}

pub async fn find(store: &Store, id: Uuid, now: Timestamp) -> Result<Option<(Snapshot, Frozen)>> {
    let snapshot = select(&mut store.db(), "id = $2", &[&now, &id])
        .await?
        .pop();
    let sql = "SELECT {} FROM snapshots WHERE id = $1";
    let content = store.db().select::<FrozenRow>(sql, &[&id]).await?.pop();
    Ok(snapshot.zip(content.map(|row| row.frozen)))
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
