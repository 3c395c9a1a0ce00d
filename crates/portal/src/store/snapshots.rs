//! Snapshots. One that has expired is not read, whether or not it has been deleted yet.

use domain::{
    names::ReservationRef,
    problem::Problem,
    reservation_key::ReservationKey,
    signin::Person,
    snapshots::{Frozen, ProjectNames, Snapshot},
};
use jiff::Timestamp;
use uuid::Uuid;

use super::{
    Store,
    columns::row,
    documents::Json,
    statements::{Db, Params},
};

row! {
    struct SnapshotRow {
        id: Uuid,
        reservation: ReservationRef,
        reservation_id: String,
        person_sub: String,
        person_email: String,
        project_names: ProjectNames,
        created_at: Timestamp,
        expires_at: Timestamp,
    }
}

row! {
    struct FrozenRow { frozen: Json<Frozen>, }
}

/// The snapshots that meet `condition` at the time `$1`, newest first.
async fn select(
    db: &mut Db<'_>,
    condition: &str,
    params: Params<'_>,
) -> Result<Vec<Snapshot>, Problem> {
    let sql = format!(
        "SELECT {{}} FROM snapshots WHERE expires_at > $1 AND {condition} ORDER BY created_at DESC, id"
    );
    let snapshot = |row: SnapshotRow| Snapshot {
        id: row.id,
        key: ReservationKey {
            reservation: row.reservation,
            reservation_id: row.reservation_id,
        },
        made_by: Person {
            sub: row.person_sub,
            email: row.person_email,
        },
        project_names: row.project_names,
        created_at: row.created_at,
        expires_at: row.expires_at,
    };
    let rows = db.select(&sql, params).await?;
    Ok(rows.into_iter().map(snapshot).collect())
}

pub async fn all(store: &Store, now: Timestamp) -> Result<Vec<Snapshot>, Problem> {
    select(&mut store.db(), "TRUE", &[&now]).await
}

pub async fn made_by(
    store: &Store,
    person: &Person,
    now: Timestamp,
) -> Result<Vec<Snapshot>, Problem> {
    select(&mut store.db(), "person_sub = $2", &[&now, &person.sub]).await
}

pub async fn find(
    store: &Store,
    id: Uuid,
    now: Timestamp,
) -> Result<Option<(Snapshot, Frozen)>, Problem> {
    let snapshot = select(&mut store.db(), "id = $2", &[&now, &id])
        .await?
        .pop();
    let sql = "SELECT {} FROM snapshots WHERE id = $1";
    let content = store.db().select::<FrozenRow>(sql, &[&id]).await?.pop();
    Ok(snapshot.zip(content.map(|row| row.frozen.0)))
}

/// Stores `snapshot` if `admit` lets it, given its maker's others, which cannot change meanwhile.
/// One with the same ID is left as it is.
pub async fn insert(
    store: &Store,
    snapshot: &Snapshot,
    frozen: Frozen,
    admit: impl FnOnce(&[Snapshot]) -> Result<(), Problem>,
) -> Result<(), Problem> {
    let Snapshot {
        id,
        key,
        made_by,
        project_names,
        created_at,
        expires_at,
    } = snapshot;
    let mut db = store.begin_for(made_by).await?;
    let others = "person_sub = $2 AND id <> $3";
    admit(&select(&mut db, others, &[created_at, &made_by.sub, id]).await?)?;
    let sql = "INSERT INTO snapshots (id, reservation, reservation_id, person_sub, person_email, project_names,
            created_at, expires_at, frozen)
        VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9) ON CONFLICT DO NOTHING";
    let params: Params = &[
        id,
        &key.reservation,
        &key.reservation_id,
        &made_by.sub,
        &made_by.email,
        project_names,
        created_at,
        expires_at,
        &Json(frozen),
    ];
    db.write(sql, params).await?;
    db.commit().await
}

pub async fn delete(store: &Store, id: Uuid) -> Result<(), Problem> {
    let sql = "DELETE FROM snapshots WHERE id = $1";
    store.db().write(sql, &[&id]).await.map(drop)
}

pub async fn delete_expired(store: &Store, now: Timestamp) -> Result<(), Problem> {
    let sql = "DELETE FROM snapshots WHERE expires_at <= $1";
    store.db().write(sql, &[&now]).await.map(drop)
}
