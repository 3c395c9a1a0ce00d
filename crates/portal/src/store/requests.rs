//! Requests for access. `AccessRequest::after` says how their states may change.

use std::collections::{BTreeMap, BTreeSet};

use domain::{
    damaged::Table,
    loans::Loan,
    names::{ProjectRef, ReservationRef},
    notifications::Topic,
    problem::Result,
    projects::Project,
    requests::{AccessRequest, RequestGroup, RequestState},
    reservation_key::ReservationKey,
    signin::Person,
};
use jiff::Timestamp;
use uuid::Uuid;

use super::{
    Store,
    lists::{self, Conditions, List, OWNER, Order},
    loans, outbox,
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
        amount: amount, unit: unit, until: last_day,
        created_at: created_at,
        updated_at: updated_at,
        decision: decision,
        change: change_id,
        launch_facts: launch_facts,
        reservation_ends_at: reservation_ends_at,
    } without term loan
}

/// Which requests to read.
pub enum Which<'a> {
    Id(Uuid),
    MadeBy(&'a Person),
    /// Those of one project for one reservation.
    For(&'a ReservationKey, &'a Project),
    In(RequestState),
    ApprovedBy(Uuid),
    /// Those that are pending or granted, for the reservations of this project.
    LiveIn(&'a ProjectRef),
    LiveOn(&'a ReservationRef),
    /// Those that are pending or granted, and whose reservation had ended by then.
    EndedBy(Timestamp),
}

/// The requests, oldest first.
pub async fn list(store: &Store, which: Which<'_>) -> Result<Vec<AccessRequest>> {
    select(&mut store.db(), which).await
}

async fn select(db: &mut Db<'_>, which: Which<'_>) -> Result<Vec<AccessRequest>> {
    let live_in = format!("state IN ('pending', 'granted') AND {OWNER} = $1");
    let (condition, params): (&str, Params) = match &which {
        Which::Id(id) => ("id = $1", &[id]),
        Which::MadeBy(person) => ("person_sub = $1", &[&person.sub]),
        Which::For(key, project) => (
            "reservation = $1 AND reservation_id = $2 AND project_number = $3",
            &[*key, &project.key()],
        ),
        Which::In(state) => ("state = $1", &[state]),
        Which::ApprovedBy(change) => ("change_id = $1", &[change]),
        Which::LiveIn(owner) => (&live_in, &[*owner]),
        Which::LiveOn(place) => (
            "state IN ('pending', 'granted') AND reservation = $1",
            &[*place],
        ),
        Which::EndedBy(now) => (
            "state IN ('pending', 'granted') AND reservation_ends_at <= $1",
            &[now],
        ),
    };
    let sql = format!("SELECT {{}} FROM requests WHERE {condition} ORDER BY created_at, id DESC");
    Ok(db.select_sound(Table::Requests, &sql, params).await?.rows)
}

/// One of the lists of `person`, who may decide the requests for the reservations of `owners`.
pub fn group(
    store: &Store,
    group: RequestGroup,
    person: &Person,
    owners: &BTreeSet<ProjectRef>,
) -> List<AccessRequest> {
    let mut conditions = Conditions::default();
    if group != RequestGroup::Mine {
        let owned = conditions.owned_by(owners);
        conditions.and(owned);
    }
    match group {
        RequestGroup::ToDecide => conditions.and("state{unindexed} IN ('pending', 'approving')"),
        RequestGroup::Mine => conditions.compare("person_sub =", person.sub.clone()),
        RequestGroup::Decided => conditions.compare(
            "state NOT IN ('pending', 'approving') AND person_sub <>",
            person.sub.clone(),
        ),
    }
    let order = if group == RequestGroup::ToDecide {
        Order::OldestFirst
    } else {
        Order::NewestFirst
    };
    lists::list(store, Table::Requests, order, conditions)
}

pub fn open_of(store: &Store, person: &Person) -> List<AccessRequest> {
    let mut conditions = Conditions::default();
    conditions.compare(
        "state || '' IN ('pending', 'approving') AND person_sub =",
        person.sub.clone(),
    );
    lists::list(store, Table::Requests, Order::NewestFirst, conditions)
}

/// `requests` as they are shown, each with its loan.
pub async fn shown(store: &Store, requests: Vec<AccessRequest>) -> Result<Vec<AccessRequest>> {
    let granted = requests
        .iter()
        .filter(|each| each.state == RequestState::Granted);
    let loans = loans::of_borrowers(
        store,
        granted
            .map(|each| (each.key.reservation.clone(), each.project.key()))
            .collect(),
    )
    .await?;
    let loans: BTreeMap<_, _> = loans
        .iter()
        .map(|loan| ((&loan.key, loan.project.key()), loan))
        .collect();
    let with_loan = |request: AccessRequest| {
        let loan = loans.get(&(&request.key, request.project.key())).copied();
        request.clone().shown_with(loan)
    };
    Ok(requests.into_iter().map(with_loan).collect())
}

row! {
    struct WaitingRow {
        owner: String,
        total: i64,
    }
}

/// How many requests, and borrowers of loans, wait for an answer in each owner project.
pub async fn waiting(store: &Store) -> Result<Vec<(ProjectRef, usize)>> {
    // Without the `|| ''`, SQLite would read every loan in the order of its owner.
    let sql = format!(
        "SELECT {OWNER} AS owner, COUNT(*) AS total FROM requests WHERE state = 'pending' GROUP BY 1
         UNION ALL
         SELECT {OWNER} || '', COUNT(*) FROM loans WHERE waiting_since IS NOT NULL GROUP BY 1"
    );
    let rows: Vec<WaitingRow> = store.db().select(&sql, &[]).await?;
    Ok(rows
        .iter()
        .filter_map(|row| Some((row.owner.parse().ok()?, row.total as usize)))
        .collect())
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

/// Replaces a request, with the `loan` that it now has and a notification of `topic`. False if it
/// is no longer as it was `before`, so that of two decisions at once only one counts.
pub async fn update(
    store: &Store,
    before: &AccessRequest,
    after: &AccessRequest,
    topic: Option<Topic>,
    loan: Option<&Loan>,
) -> Result<bool> {
    let mut db = store.begin().await?;
    let is_first = replace(&mut db, before, after).await?;
    if let Some(loan) = loan.filter(|_| is_first) {
        loans::activate(&mut db, loan).await?;
    }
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
