//! The journal of changes. A step is written here before it is sent.

use domain::{
    changes::{Change, ChangeState, NotApplied, StepRecord, StepState},
    damaged::Table,
    loans::Loan,
    names::{ProjectNumber, ProjectRef, ReservationRef, ResourceName, Zone},
    notifications::Topic,
    problem::{Problem, Result},
    query::Query,
    requests::AccessRequest,
    reservation_key::ReservationKey,
    sharing::Proposal,
    signin::Person,
};
use jiff::Timestamp;
use uuid::Uuid;

use super::{
    Store, history,
    lists::{self, Conditions, Order},
    outbox, requests, revisions,
    rows::row,
    statements::Params,
};
use crate::batches::Batch;

row! {
    /// One step, with its change.
    struct StepRow {
        id: Uuid,
        state: ChangeState,
        owner_project: ProjectRef,
        owner_number: Option<ProjectNumber>,
        zone: Zone,
        reservation_name: ResourceName,
        reservation_id: String,
        person_sub: String,
        person_email: String,
        reason: Option<String>,
        request: Query,
        proposal: Proposal,
        created_at: Timestamp,
        updated_at: Timestamp,
        step_state: StepState,
        request_id: Uuid,
        operation: Option<String>,
        problem: Option<Problem>,
    }
}

row! {
    #[derive(Clone)]
struct IdRow { id: Uuid, }
}

/// The changes that meet `condition` and can be read, newest first.
pub(super) async fn select(
    store: &Store,
    condition: &str,
    params: Params<'_>,
) -> Result<Vec<Change>> {
    // One statement, so that a change and its steps are from the same moment.
    let sql = format!(
        "SELECT {{}} FROM changes
         JOIN (SELECT change_id, position, state AS step_state, request_id, operation, problem FROM change_steps) AS steps
         ON change_id = id WHERE {condition} ORDER BY created_at DESC, id, position"
    );
    let mut changes: Vec<Change> = Vec::new();
    let Batch {
        mut rows, damaged, ..
    } = store
        .db()
        .select_sound::<StepRow>(Table::Changes, &sql, params)
        .await?;
    // A change without one of its steps would tell a false story.
    rows.retain(|row| damaged.iter().all(|each| each.id != row.id.to_string()));
    for row in rows {
        let mut change = changes.pop_if(|last| last.id == row.id).unwrap_or(Change {
            id: row.id,
            state: row.state,
            reservation: ReservationRef {
                project: row.owner_project,
                zone: row.zone,
                name: row.reservation_name,
            },
            reservation_id: row.reservation_id,
            owner_number: row.owner_number,
            made_by: Person {
                sub: row.person_sub,
                email: row.person_email,
            },
            reason: row.reason,
            request: row.request,
            proposal: row.proposal,
            steps: Vec::new(),
            created_at: row.created_at,
            updated_at: row.updated_at,
        });
        let step = change.proposal.plan.steps.get(change.steps.len()).cloned();
        change.steps.extend(step.map(|step| StepRecord {
            step,
            state: row.step_state,
            request_id: row.request_id,
            operation: row.operation,
            problem: row.problem,
        }));
        changes.push(change);
    }
    Ok(changes)
}

pub async fn find(store: &Store, id: Uuid) -> Result<Option<Change>> {
    Ok(select(store, "id = $1", &[&id]).await?.pop())
}

pub async fn running_on(store: &Store, key: &ReservationKey) -> Result<Option<Uuid>> {
    let sql = "SELECT {} FROM changes WHERE state = 'running' AND owner_project = $1 AND reservation_id = $2";
    let params: Params = &[&key.reservation.project, &key.reservation_id];
    let rows: Vec<IdRow> = store.db().select(sql, params).await?;
    Ok(rows.first().map(|row| row.id))
}

/// The running changes that have had no heartbeat after `then`.
pub async fn silent_since(store: &Store, then: Timestamp) -> Result<Vec<Change>> {
    select(store, "state = 'running' AND updated_at <= $1", &[&then]).await
}

/// Whether Berth may have changed, since `then`, the sharing of `owner`'s reservations, or of
/// `only` that one.
pub async fn any_since(
    store: &Store,
    owner: &ProjectRef,
    only: Option<&ReservationRef>,
    then: Timestamp,
) -> Result<bool> {
    let mut conditions = Conditions::default();
    let slot = conditions.slot(owner.clone());
    conditions.and(match owner {
        ProjectRef::Id(_) => format!("owner_project = {slot}"),
        ProjectRef::Number(_) => format!("owner_project = {slot} OR owner_number = {slot}"),
    });
    conditions.compare("state <> 'failed' AND updated_at >=", then);
    if let Some(only) = only {
        conditions.compare("zone =", only.zone.clone());
        conditions.compare("reservation_name =", only.name.clone());
    }
    let changes = lists::list::<IdRow>(store, Table::Changes, Order::NewestFirst, conditions);
    Ok(changes.count().await? > 0)
}

/// Records a change with its steps, its notification, the loans that it starts, and the request
/// that it approves as that was and as it becomes. Either all of them are kept, or none.
pub async fn insert(
    store: &Store,
    change: &Change,
    approval: Option<&[AccessRequest; 2]>,
    starting: &[Loan],
    notify: bool,
) -> Result<Result<(), NotApplied>> {
    let (id, reservation) = (&change.id, &change.reservation);
    let mut db = store.begin().await?;
    let sql = "INSERT INTO changes (id, owner_number, reservation_id, owner_project, zone, reservation_name,
            person_sub, person_email, reason, request, proposal, state, created_at, updated_at)
        VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $13) ON CONFLICT DO NOTHING";
    let params: Params = &[
        id,
        &change.owner_number,
        &change.reservation_id,
        &reservation.project,
        &reservation.zone,
        &reservation.name,
        &change.made_by,
        &change.reason,
        &change.request,
        &change.proposal,
        &change.state,
        &change.created_at,
    ];
    if !db.write(sql, params).await? {
        return Ok(Err(NotApplied::Busy));
    }
    if let Some([before, after]) = approval
        && !requests::replace(&mut db, before, after).await?
    {
        return Ok(Err(NotApplied::Decided));
    }
    let sql =
        "INSERT INTO change_steps (change_id, position, request_id, state) VALUES ($1, $2, $3, $4)";
    for (position, step) in (0_i64..).zip(&change.steps) {
        db.write(sql, &[id, &position, &step.request_id, &step.state])
            .await?;
    }
    history::index(&mut db, change).await?;
    for loan in starting {
        db.insert("loans", loan, None).await?;
    }
    if notify {
        outbox::insert(&mut db, Topic::ChangeEnded, *id, change.created_at).await?;
    }
    db.commit().await.map(Ok)
}

/// Stores the state of `change`, its proposal and its steps, and outdates cached reservations.
///
/// False if the change had been given up as interrupted, in which case it must send no more.
pub async fn update(store: &Store, change: &Change, now: Timestamp) -> Result<bool> {
    let mut db = store.begin().await?;
    let sql = "UPDATE changes SET state = $2, updated_at = $3, proposal = $4 WHERE id = $1 AND state = 'running'";

    let is_held = db
        .write(sql, &[&change.id, &change.state, &now, &change.proposal])
        .await?;
    // Even a change that was given up may have reached Google since.
    revisions::advance(&mut db, change).await?;
    let sql = "UPDATE change_steps SET state = $3, operation = $4, problem = $5 WHERE change_id = $1 AND position = $2";
    for (position, step) in (0_i64..).zip(&change.steps).filter(|_| is_held) {
        let params: Params = &[
            &change.id,
            &position,
            &step.state,
            &step.operation,
            &step.problem,
        ];
        db.write(sql, params).await?;
    }
    if is_held {
        history::index(&mut db, change).await?;
    }
    db.commit().await.map(|()| is_held)
}

pub async fn heartbeat(store: &Store, id: Uuid, now: Timestamp) -> Result<()> {
    let sql = "UPDATE changes SET updated_at = $2 WHERE id = $1 AND state = 'running'";
    store.db().write(sql, &[&id, &now]).await.map(drop)
}

/// Marks a change interrupted. False if it has been heard from since it was read.
pub async fn interrupt(store: &Store, change: &Change) -> Result<bool> {
    let mut db = store.begin().await?;
    let sql = "UPDATE changes SET state = 'interrupted' WHERE id = $1 AND state = 'running' AND updated_at = $2";
    let is_marked = db.write(sql, &[&change.id, &change.updated_at]).await?;
    // Google may have finished its last step after the process was lost.
    revisions::advance(&mut db, change).await?;
    db.commit().await.map(|()| is_marked)
}
