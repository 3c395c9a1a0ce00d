//! Where the watcher has got to. Each write holds its events and alerts too, and only counts if no
//! other replica has made it first.

use std::collections::{BTreeMap, BTreeSet};

use domain::{
    events::Event,
    names::ProjectRef,
    problem::Result,
    reservation_key::ReservationKey,
    sharing::{Proposal, Sharing},
};
use jiff::{SignedDuration, Timestamp};

use super::{
    Store, events,
    outbox::{self, Letter},
    rows::row,
    sound::Sound,
    statements::Params,
};

/// A change that lost its process may still reach Google for this long.
const LATE_EFFECT: SignedDuration = SignedDuration::from_mins(15);

row! {
    /// The last round that ended. Both times are `None` before the first.
    #[derive(Clone, Copy, Default)]
    pub struct Round { started_at: Option<Timestamp>, ended_at: Option<Timestamp>, }
}

row! {
    #[derive(Clone)]
    pub struct WatchedProject {
        /// As the operator named it.
        project: ProjectRef,
        /// As its reservations and events name it.
        owner_project: ProjectRef,
        since: Option<Timestamp>,
        /// Its last whole list.
        read_at: Option<Timestamp>,
        tried_at: Timestamp,
        is_listed: bool,
        problem: Option<String>,
        reservations: i64,
        is_summarized: bool,
    }
}

struct SharingRow {
    owner: ProjectRef,
    key: ReservationKey,
    sharing: Sharing,
}

row! { SharingRow { owner: owner_project, key: reservation reservation_id, sharing: sharing, } }

row! {
    struct OwnStepRow { proposal: Proposal, operation: Option<String>, }
}

pub async fn last_round(store: &Store) -> Result<Round> {
    let mut rows = store
        .db()
        .select("SELECT {} FROM watcher_round", &[])
        .await?;
    Ok(rows.pop().unwrap_or_default())
}

pub async fn projects(store: &Store) -> Result<Vec<WatchedProject>> {
    let sql = "SELECT {} FROM watched_projects ORDER BY project";
    store.db().select(sql, &[]).await
}

/// The reservations that `owner` had at its last reading, with their sharing then.
pub async fn sharing_in(
    store: &Store,
    owner: &ProjectRef,
) -> Result<BTreeMap<ReservationKey, Sharing>> {
    let sql = "SELECT {} FROM watched_reservations WHERE owner_project = $1";
    let rows: Vec<Sound<SharingRow>> = store.db().select(sql, &[owner]).await?;
    Ok(Sound::rows_of("watched_reservations", rows)
        .map(|row| (row.key, row.sharing))
        .collect())
}

/// What Berth itself may have changed on a reservation since `then`, and by which operations.
pub async fn own_changes(
    store: &Store,
    key: &ReservationKey,
    then: Timestamp,
) -> Result<(Vec<Proposal>, BTreeSet<String>)> {
    let sql = "SELECT {} FROM changes JOIN (SELECT change_id, operation FROM change_steps) AS steps ON change_id = id
        WHERE owner_project = $1 AND reservation_id = $2 AND state <> 'failed'
        AND (state = 'running' OR updated_at >= $3 OR (state = 'interrupted' AND updated_at >= $4)) ORDER BY id";
    let params: Params = &[
        &key.reservation.project,
        &key.reservation_id,
        &then,
        &(then - LATE_EFFECT),
    ];
    let rows: Vec<Sound<OwnStepRow>> = store.db().select(sql, params).await?;
    let (mut proposals, operations): (Vec<_>, Vec<_>) = Sound::rows_of("changes", rows)
        .map(|row| (row.proposal, row.operation))
        .unzip();
    proposals.dedup();
    Ok((proposals, operations.into_iter().flatten().collect()))
}

/// What a reading changes.
#[derive(Default)]
pub struct Update {
    /// Events as they were, and as they are now.
    pub events: Vec<(Vec<Event>, Vec<Event>)>,
    /// `None` for a reservation that is gone.
    pub sharing: Vec<(ReservationKey, Option<Sharing>)>,
    pub letters: Vec<Letter>,
}

/// Stores the reading of a project that was last tried at `tried_before`. False if it has been since.
pub async fn record_project(
    store: &Store,
    project: &WatchedProject,
    tried_before: Option<Timestamp>,
    update: Update,
) -> Result<bool> {
    let mut db = store.begin().await?;
    if let Some(tried_at) = tried_before {
        let sql = "DELETE FROM watched_projects WHERE project = $1 AND tried_at = $2";
        if !db.write(sql, &[&project.project, &tried_at]).await? {
            return Ok(false);
        }
    }
    if !db.insert("watched_projects", project, None).await? {
        return Ok(false);
    }
    for (key, sharing) in update.sharing {
        let owner = project.owner_project.clone();
        let sql = "DELETE FROM watched_reservations WHERE owner_project = $1 AND reservation = $2 AND reservation_id = $3";
        db.write(sql, &[&owner, &key]).await?;
        if let Some(sharing) = sharing {
            db.insert(
                "watched_reservations",
                &SharingRow {
                    owner,
                    key,
                    sharing,
                },
                None,
            )
            .await?;
        }
    }
    for (before, after) in &update.events {
        events::replace(&mut db, before, after).await?;
    }
    outbox::insert_letters(&mut db, &update.letters, project.tried_at).await?;
    db.commit().await.map(|()| true)
}

/// Ends the round that followed `last`, in which `summarized` were first read. False if it has ended.
pub async fn end_round(
    store: &Store,
    last: Round,
    (started_at, ended_at): (Timestamp, Timestamp),
    summarized: &[ProjectRef],
    update: Update,
) -> Result<bool> {
    let mut db = store.begin().await?;
    let sql =
        "UPDATE watcher_round SET started_at = $1, ended_at = $2 WHERE COALESCE(ended_at, 0) = $3";
    let last_end = last.ended_at.unwrap_or(Timestamp::UNIX_EPOCH);
    if !db.write(sql, &[&started_at, &ended_at, &last_end]).await? {
        return Ok(false);
    }
    for project in summarized {
        db.write(
            "UPDATE watched_projects SET is_summarized = 1 WHERE project = $1",
            &[project],
        )
        .await?;
    }
    for (before, after) in &update.events {
        events::replace(&mut db, before, after).await?;
    }
    outbox::insert_letters(&mut db, &update.letters, ended_at).await?;
    db.commit().await.map(|()| true)
}

/// Replaces events, and says that every project has been watched `since` an earlier time.
pub async fn rewrite(
    store: &Store,
    since: Timestamp,
    before: &[Event],
    after: &[Event],
) -> Result<()> {
    let mut db = store.begin().await?;
    db.write(
        "UPDATE watched_projects SET since = $1 WHERE since > $1",
        &[&since],
    )
    .await?;
    events::replace(&mut db, before, after).await?;
    db.commit().await
}
