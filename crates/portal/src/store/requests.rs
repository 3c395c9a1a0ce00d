//! Requests for access. `AccessRequest::after` says how their states may change.

use domain::{
    names::ProjectRef,
    notifications::Topic,
    problem::Result,
    projects::Project,
    requests::{AccessRequest, RequestState},
    signin::Person,
};
use jiff::Timestamp;
use uuid::Uuid;

use super::{
    Store, outbox,
    rows::row,
    statements::{Db, Params},
};

row! {
    AccessRequest {
        id: id,
        state: state,
        key: reservation reservation_id,
        project: project_number project_id,
        requester: person_sub person_email,
        reason: reason,
        until: last_day,
        created_at: created_at,
        updated_at: updated_at,
        decision: decision,
        change: change_id,
        launch_facts: launch_facts,
        reservation_ends_at: reservation_ends_at,
    } without term
}

/// Which requests to read.
pub enum Which<'a> {
    All,
    Id(Uuid),
    MadeBy(&'a Person),
    For(&'a Project),
    In(RequestState),
    ApprovedBy(Uuid),
    /// Those that are pending or granted, for the reservations of this project.
    LiveIn(&'a ProjectRef),
}

/// The requests, oldest first.
pub async fn list(store: &Store, which: Which<'_>) -> Result<Vec<AccessRequest>> {
    select(&mut store.db(), which).await
}

async fn select(db: &mut Db<'_>, which: Which<'_>) -> Result<Vec<AccessRequest>> {
    let (condition, params): (_, Params) = match &which {
        Which::All => ("TRUE", &[]),
        Which::Id(id) => ("id = $1", &[id]),
        Which::MadeBy(person) => ("person_sub = $1", &[&person.sub]),
        Which::For(project) => ("project_number = $1", &[&project.key()]),
        Which::In(state) => ("state = $1", &[state]),
        Which::ApprovedBy(change) => ("change_id = $1", &[change]),
        Which::LiveIn(owner) => (
            "state IN ('pending', 'granted') AND reservation LIKE 'projects/' || $1 || '/%'",
            &[*owner],
        ),
    };
    let sql = format!("SELECT {{}} FROM requests WHERE {condition} ORDER BY created_at, id DESC");
    db.select(&sql, params).await
}

/// Stores `request` if `admit` lets it, given the requester's others, which cannot change
/// meanwhile. False if its project already has an open request for the reservation.
pub async fn insert(
    store: &Store,
    request: &AccessRequest,
    notify: bool,
    admit: impl FnOnce(&[AccessRequest]) -> Result<()>,
) -> Result<bool> {
    let mut db = store.begin_for(&request.requester).await?;
    admit(&select(&mut db, Which::MadeBy(&request.requester)).await?)?;
    let is_new = db.insert("requests", request, None).await?;
    if is_new && notify {
        outbox::insert(&mut db, Topic::RequestMade, request.id, request.created_at).await?;
    }
    db.commit().await.map(|()| is_new)
}

/// Replaces a request, and queues a notification of `topic` with it. False if it is no longer as
/// it was `before`, so that of two decisions at once only one counts.
pub async fn update(
    store: &Store,
    before: &AccessRequest,
    after: &AccessRequest,
    topic: Option<Topic>,
) -> Result<bool> {
    let mut db = store.begin().await?;
    let is_first = replace(&mut db, before, after).await?;
    if let Some(topic) = topic.filter(|_| is_first) {
        outbox::insert(&mut db, topic, after.id, after.updated_at).await?;
    }
    db.commit().await.map(|()| is_first)
}

pub(super) async fn replace(
    db: &mut Db<'_>,
    before: &AccessRequest,
    after: &AccessRequest,
) -> Result<bool> {
    let sql = "UPDATE requests
        SET state = $4, change_id = $5, decision = $6, launch_facts = $7, reservation_ends_at = $8, updated_at = $9
        WHERE id = $1 AND state = $2 AND COALESCE(change_id, '') = COALESCE($3, '')";
    let params: Params = &[
        &before.id,
        &before.state,
        &before.change,
        &after.state,
        &after.change,
        &after.decision,
        &after.launch_facts,
        &after.reservation_ends_at,
        &after.updated_at,
    ];
    db.write(sql, params).await
}

pub async fn delete_closed_before(store: &Store, then: Timestamp) -> Result<()> {
    let sql = "DELETE FROM requests WHERE state IN ('declined', 'withdrawn', 'ended', 'lapsed') AND updated_at < $1";
    store.db().write(sql, &[&then]).await.map(drop)
}
