//! The watcher's events.

use std::collections::BTreeSet;

use aws_lc_rs::digest::{SHA256, digest};
use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use domain::{
    Keyword,
    events::{Detail, Event, EventKind, Onset, Tracking},
    names::{ProjectRef, ReservationRef, ResourceName},
    problem::Result,
    reservation_key::ReservationKey,
};
use jiff::Timestamp;

use super::{
    Store,
    rows::row,
    sound::Sound,
    statements::{Db, Params},
};

row! {
    struct EventRow {
        id: String,
        kind: EventKind,
        owner_project: ProjectRef,
        reservation: Option<ReservationRef>,
        reservation_id: Option<String>,
        subject: String,
        block_name: Option<ResourceName>,
        sub_block_name: Option<ResourceName>,
        from_blocks: bool,
        projects: BTreeSet<ProjectRef>,
        detail: Detail,
        onset: Onset,
        started_at: Timestamp,
        ended_at: Option<Timestamp>,
        is_confirmed: bool,
        tracking: Tracking,
    }
}

impl From<&Event> for EventRow {
    fn from(event: &Event) -> Self {
        let (id, kind) = (id_of(event), event.kind());
        let Event {
            owner,
            key,
            subject,
            block,
            sub_block,
            from_blocks,
            projects,
            detail,
            onset,
            started_at,
            ended_at,
            is_confirmed,
            tracking,
        } = event.clone();
        let (reservation, reservation_id) =
            key.map(|key| (key.reservation, key.reservation_id)).unzip();
        Self {
            id,
            kind,
            owner_project: owner,
            reservation,
            reservation_id,
            subject,
            block_name: block,
            sub_block_name: sub_block,
            from_blocks,
            projects,
            detail,
            onset,
            started_at,
            ended_at,
            is_confirmed,
            tracking,
        }
    }
}

impl From<EventRow> for Event {
    fn from(row: EventRow) -> Self {
        let key = row.reservation.zip(row.reservation_id);
        Self {
            owner: row.owner_project,
            key: key.map(|(reservation, reservation_id)| ReservationKey {
                reservation,
                reservation_id,
            }),
            subject: row.subject,
            block: row.block_name,
            sub_block: row.sub_block_name,
            from_blocks: row.from_blocks,
            projects: row.projects,
            detail: row.detail,
            onset: row.onset,
            started_at: row.started_at,
            ended_at: row.ended_at,
            is_confirmed: row.is_confirmed,
            tracking: row.tracking,
        }
    }
}

fn id_of(event: &Event) -> String {
    let key = event
        .key
        .as_ref()
        .map(|key| format!("{} {}", key.reservation, key.reservation_id));
    let (kind, start) = (event.kind().keyword(), event.started_at.as_millisecond());
    let name = format!(
        "{} {} {kind} {} {start}",
        event.owner,
        key.unwrap_or_default(),
        event.subject
    );
    BASE64_URL_SAFE_NO_PAD.encode(&digest(&SHA256, name.as_bytes()).as_ref()[..18])
}

/// Some events, and how many among them could not be read.
#[derive(Default)]
pub struct Found {
    pub events: Vec<Event>,
    pub damaged: usize,
}

/// `rest` is all that follows `WHERE`.
pub(super) async fn select(store: &Store, rest: &str, params: Params<'_>) -> Result<Found> {
    let sql = format!("SELECT {{}} FROM events WHERE {rest}");
    let rows: Vec<Sound<EventRow>> = store.db().select(&sql, params).await?;
    let all = rows.len();
    let events: Vec<Event> = Sound::rows_of("events", rows).map(Event::from).collect();
    Ok(Found {
        damaged: all - events.len(),
        events,
    })
}

const IN_ORDER: &str = "ORDER BY started_at, reservation, kind, subject";

/// The open events of `owner`'s reservations.
pub async fn open_in(store: &Store, owner: &ProjectRef) -> Result<Vec<Event>> {
    let rest =
        format!("owner_project = $1 AND ended_at IS NULL AND reservation IS NOT NULL {IN_ORDER}");
    Ok(select(store, &rest, &[owner]).await?.events)
}

/// The open events that are about a whole owner project.
pub async fn open_of_projects(store: &Store) -> Result<Vec<Event>> {
    let rest = format!("reservation IS NULL AND ended_at IS NULL {IN_ORDER}");
    Ok(select(store, &rest, &[]).await?.events)
}

/// What the watcher cannot read now.
pub async fn open_gaps(store: &Store) -> Result<Vec<Event>> {
    Ok(
        select(store, "ended_at IS NULL AND kind = 'unreadable'", &[])
            .await?
            .events,
    )
}

/// The faults that lasted beyond `then`, of the sub-blocks that have one now.
pub async fn faults_of_degraded(
    store: &Store,
    key: &ReservationKey,
    then: Timestamp,
) -> Result<Vec<Event>> {
    let faults = "reservation = $1 AND reservation_id = $2 AND kind = 'degraded'";
    let rest = format!(
        "{faults} AND (ended_at IS NULL OR ended_at > $3)
        AND subject IN (SELECT subject FROM events WHERE {faults} AND ended_at IS NULL)"
    );
    Ok(select(store, &rest, &[key, &then]).await?.events)
}

/// The faults of the sub-block `subject` that lasted beyond `then`, and the gaps that may hide it.
pub async fn health_of(
    store: &Store,
    key: &ReservationKey,
    subject: &str,
    then: Timestamp,
) -> Result<Found> {
    let rest = format!(
        "owner_project = $4 AND (ended_at IS NULL OR ended_at > $5)
        AND (reservation IS NULL OR (reservation = $1 AND reservation_id = $2))
        AND kind IN ('degraded', 'unreadable')
        AND (subject = $3 OR (kind = 'unreadable' AND sub_block_name IS NULL)) {IN_ORDER}"
    );
    select(
        store,
        &rest,
        &[key, &subject.to_owned(), &key.reservation.project, &then],
    )
    .await
}

/// Replaces the events that were `before` with those that are `after`, writing only what differs.
pub(super) async fn replace(db: &mut Db<'_>, before: &[Event], after: &[Event]) -> Result<()> {
    let written = after.iter().filter(|event| !before.contains(event));
    let dropped = before.iter().filter(|event| !after.contains(event));
    for id in BTreeSet::from_iter(dropped.chain(written.clone()).map(id_of)) {
        db.write("DELETE FROM events WHERE id = $1", &[&id]).await?;
    }
    for row in Vec::from_iter(written.map(EventRow::from)) {
        db.insert("events", &row, None).await?;
    }
    Ok(())
}

pub async fn delete_ended_before(store: &Store, then: Timestamp) -> Result<()> {
    let sql = "DELETE FROM events WHERE ended_at < $1";
    store.db().write(sql, &[&then]).await.map(drop)
}
