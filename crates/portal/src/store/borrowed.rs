//! The borrower's views that owners have turned on, with the watcher's latest reading of each.

use std::collections::BTreeSet;

use domain::{
    launch::LaunchFacts,
    loans::LastSeen,
    names::{ProjectRef, ReservationRef},
    problem::Result,
    reservation::Reservation,
    reservation_key::ReservationKey,
    text,
    topology::Topology,
};
use jiff::Timestamp;

use super::{Store, events, lists::Conditions, rows::row, sound::Sound, statements::Params};

const TABLE: &str = "borrower_views";

/// A view without its map, which can be large.
#[derive(Clone)]
pub struct StoredView {
    pub key: ReservationKey,
    pub owner: ProjectRef,
    pub consumers: BTreeSet<ProjectRef>,
    pub consumers_at: Timestamp,
    pub ends_at: Option<Timestamp>,
    pub launch_facts: LaunchFacts,
    pub last_seen: LastSeen,
}

row! {
    StoredView {
        key: reservation reservation_id,
        owner: owner_project,
        consumers: consumers,
        consumers_at: consumers_at,
        ends_at: ends_at,
        launch_facts: launch_facts,
        last_seen: last_seen,
    }
}

row! {
    /// Who lends to whom.
    pub struct Parties {
        owner_project: ProjectRef,
        consumers: BTreeSet<ProjectRef>,
    }
}

row! {
    struct MapRow {
        reservation: String,
        topology: Option<Topology>,
    }
}

async fn select(store: &Store, rest: &str, params: Params<'_>) -> Result<Vec<StoredView>> {
    let sql = format!("SELECT {{}} FROM borrower_views WHERE {rest}");
    let rows: Vec<Sound<StoredView>> = store.db().select(&sql, params).await?;
    Ok(Sound::rows_of(TABLE, rows).collect())
}

/// The view of the reservation that has this name, or of an earlier one that had it.
pub async fn at(store: &Store, place: &ReservationRef) -> Result<Option<StoredView>> {
    Ok(select(store, "reservation = $1", &[place]).await?.pop())
}

pub async fn owned_by(store: &Store, owner: &ProjectRef) -> Result<Vec<StoredView>> {
    select(store, "owner_project = $1", &[owner]).await
}

/// The first `limit` views that any of `projects` may open.
pub async fn open_to(
    store: &Store,
    projects: &BTreeSet<ProjectRef>,
    limit: usize,
) -> Result<Vec<StoredView>> {
    let mut conditions = Conditions::default();
    let has = |project| conditions.contains("consumers", &format!(" {project} "));
    let any = text::joined(projects.iter().map(has).chain(["FALSE".to_owned()]), " OR ");
    select(
        store,
        &format!("{any} ORDER BY reservation LIMIT {limit}"),
        &conditions.params(),
    )
    .await
}

pub async fn parties(store: &Store) -> Result<Vec<Parties>> {
    let rows: Vec<Sound<Parties>> = store
        .db()
        .select("SELECT DISTINCT {} FROM borrower_views", &[])
        .await?;
    Ok(Sound::rows_of(TABLE, rows).collect())
}

/// `None` until the watcher has read it.
pub async fn topology(store: &Store, key: &ReservationKey) -> Result<Option<Topology>> {
    let sql = "SELECT {} FROM borrower_views WHERE reservation = $1 AND reservation_id = $2";
    let rows: Vec<Sound<MapRow>> = store.db().select(sql, &[key]).await?;
    Ok(Sound::rows_of(TABLE, rows).find_map(|row| row.topology))
}

/// The latest `limit` events that may concern `project`, with those that go on first.
pub async fn events_for(
    store: &Store,
    key: &ReservationKey,
    project: &ProjectRef,
    limit: usize,
) -> Result<events::Found> {
    let rest = format!(
        "reservation = $1 AND reservation_id = $2 AND is_confirmed = 1
         AND (kind IN ('degraded', 'maintenance', 'ending') OR (kind IN ('loan-due', 'loan-overrun') AND subject = $3))
         ORDER BY ended_at IS NOT NULL, started_at DESC, subject LIMIT {limit}"
    );
    events::select(store, &rest, &[key, project]).await
}

/// Starts the view of `reservation`, in place of any earlier one of its name.
pub async fn turn_on(store: &Store, reservation: &Reservation, read_at: Timestamp) -> Result<()> {
    let view = StoredView {
        key: ReservationKey::of(reservation),
        owner: reservation.reference.project.clone(),
        consumers: reservation.sharing.consumers.clone(),
        consumers_at: read_at,
        ends_at: reservation.ends_at,
        launch_facts: LaunchFacts::of(reservation),
        last_seen: LastSeen::of(reservation, read_at),
    };
    let mut db = store.begin().await?;
    db.write(
        "DELETE FROM borrower_views WHERE reservation = $1",
        &[&reservation.reference],
    )
    .await?;
    db.insert(TABLE, &view, None).await?;
    db.commit().await
}

pub async fn delete(store: &Store, key: &ReservationKey) -> Result<()> {
    let sql = "DELETE FROM borrower_views WHERE reservation = $1 AND reservation_id = $2";
    store.db().write(sql, &[key]).await.map(drop)
}

/// Keeps the consumers that a read at `read_at` shows, unless a later read has changed them.
pub async fn set_consumers(
    store: &Store,
    reservation: &Reservation,
    read_at: Timestamp,
) -> Result<()> {
    let sql = "UPDATE borrower_views SET consumers = $3, consumers_at = $4
               WHERE reservation = $1 AND reservation_id = $2 AND consumers_at <= $4";
    let params: Params = &[
        &ReservationKey::of(reservation),
        &reservation.sharing.consumers,
        &read_at,
    ];
    store.db().write(sql, params).await.map(drop)
}

pub async fn set_reading(
    store: &Store,
    reservation: &Reservation,
    topology: &Topology,
    read_at: Timestamp,
) -> Result<()> {
    let sql =
        "UPDATE borrower_views SET ends_at = $3, launch_facts = $4, last_seen = $5, topology = $6
               WHERE reservation = $1 AND reservation_id = $2";
    let (facts, seen) = (
        LaunchFacts::of(reservation),
        LastSeen::of(reservation, read_at),
    );
    let params: Params = &[
        &ReservationKey::of(reservation),
        &reservation.ends_at,
        &facts,
        &seen,
        topology,
    ];
    store.db().write(sql, params).await.map(drop)
}
