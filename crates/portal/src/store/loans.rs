//! Loans. A project has at most one that is active on a reservation.

use std::collections::BTreeSet;

use domain::{
    damaged::Table,
    launch::LaunchFacts,
    loans::{LastSeen, Loan, LoanFilter, LoanState},
    names::{ProjectRef, ReservationRef},
    problem::Result,
    projects::Project,
    requests::day_of,
    reservation::Reservation,
    reservation_key::ReservationKey,
    signin::Person,
    text,
};
use jiff::Timestamp;
use uuid::Uuid;

use super::{
    Store,
    lists::{self, Conditions, List, OWNER, Order},
    outbox,
    rows::{Row, row},
    statements::{Db, Params},
};
use crate::batches::Batch;

/// Those that the borrower is shown, as `Loan::is_shown_to_borrower` has it.
const LENT: &str =
    "amount IS NOT NULL OR last_day IS NOT NULL OR request_id IS NOT NULL OR change_id IS NOT NULL";

row! {
    Loan {
        id: id,
        state: state,
        key: reservation reservation_id,
        project: project_number project_id,
        terms: amount unit last_day,
        contact: contact,
        request: request_id,
        change: change_id,
        created_at: created_at,
        updated_at: updated_at,
        asked: asked,
        waiting_since: waiting_since,
        reservation_ends_at: reservation_ends_at,
        launch_facts: launch_facts,
        last_seen: last_seen,
    }
}

/// Which loans to read.
pub enum WhichLoans<'a> {
    Id(Uuid),
    Starting,
    StartedBy(Uuid),
    /// The active ones on a reservation, and on any earlier one of its name.
    At(&'a ReservationRef),
    /// The active ones on the reservations of a project.
    OwnedBy(&'a ProjectRef),
}

pub async fn list(store: &Store, which: WhichLoans<'_>) -> Result<Vec<Loan>> {
    let owned = format!("state = 'active' AND {OWNER} = $1");
    let (condition, params): (&str, Params) = match &which {
        WhichLoans::Id(id) => ("id = $1", &[id]),
        WhichLoans::Starting => ("state = 'starting'", &[]),
        WhichLoans::StartedBy(change) => ("state || '' = 'starting' AND change_id = $1", &[change]),
        WhichLoans::At(place) => ("state = 'active' AND reservation = $1", &[*place]),
        WhichLoans::OwnedBy(owner) => (&owned, &[*owner]),
    };
    select(store, condition, params).await
}

async fn select(store: &Store, condition: &str, params: Params<'_>) -> Result<Vec<Loan>> {
    let sql = format!("SELECT {{}} FROM loans WHERE {condition} ORDER BY created_at, id");
    Ok(store
        .db()
        .select_sound(Table::Loans, &sql, params)
        .await?
        .rows)
}

/// The active loans on a reservation.
pub async fn on(store: &Store, key: &ReservationKey) -> Result<Vec<Loan>> {
    Ok(with_gaps_on(store, key).await?.rows)
}

/// As [`on`], with those that cannot be read.
pub async fn with_gaps_on(store: &Store, key: &ReservationKey) -> Result<Batch<Loan>> {
    let sql = "SELECT {} FROM loans WHERE state NOT IN ('starting', 'ended') AND reservation = $1 AND reservation_id = $2
               ORDER BY created_at, id";
    store.db().select_sound(Table::Loans, sql, &[key]).await
}

pub async fn of(store: &Store, key: &ReservationKey, project: &Project) -> Result<Option<Loan>> {
    let condition =
        "state = 'active' AND reservation = $1 AND reservation_id = $2 AND project_number = $3";
    Ok(select(store, condition, &[key, &project.key()])
        .await?
        .pop())
}

/// The active loans of these projects on these reservations.
pub(super) async fn of_borrowers(
    store: &Store,
    borrowers: BTreeSet<(ReservationRef, ProjectRef)>,
) -> Result<Vec<Loan>> {
    if borrowers.is_empty() {
        return Ok(Vec::new());
    }
    let mut conditions = Conditions::default();
    let pair = |(place, project): (ReservationRef, ProjectRef)| {
        conditions.slots([place.to_string(), project.to_string()])
    };
    let condition = format!(
        "id IN (SELECT id FROM (VALUES {}) AS wanted CROSS JOIN loans
                WHERE reservation = column1 AND project_number = column2 AND state = 'active')",
        text::comma_separated(borrowers.into_iter().map(pair))
    );
    select(store, &condition, &conditions.params()).await
}

/// The loans on the reservations of `owners`, without standing access.
pub fn lent_by(
    store: &Store,
    owners: &BTreeSet<ProjectRef>,
    filter: Option<LoanFilter>,
    now: Timestamp,
) -> List<Loan> {
    let mut conditions = Conditions::default();
    let owned = conditions.owned_by(owners);
    // Most loans have ended, so each filter is written for an index that skips those.
    conditions.and(match filter {
        None => format!("({owned} AND state{{unindexed}} < 'ended') OR ({owned} AND state{{unindexed}} > 'ended')"),
        Some(LoanFilter::Waiting) => owned.replace("{unindexed}", " || ''"),
        Some(_) => owned,
    });
    let is_loan = "amount IS NOT NULL OR last_day IS NOT NULL";
    match filter {
        // One in a state that is not known is listed as damaged.
        None => conditions.and(format!("state <> 'starting' AND ({is_loan})")),
        Some(LoanFilter::Overdue) => conditions.compare(
            "state{unindexed} = 'active' AND last_day{unindexed} <",
            day_of(now),
        ),
        Some(LoanFilter::Waiting) => conditions.and("waiting_since >= 0"),
        Some(LoanFilter::Ended) => {
            conditions.and(format!("state{{unindexed}} = 'ended' AND ({is_loan})"))
        }
    }
    lists::list(store, Table::Loans, Order::NewestFirst, conditions)
}

/// The active loans of `projects`, and those that `person` asked for.
pub fn borrowed_by(store: &Store, person: &Person, projects: &BTreeSet<ProjectRef>) -> List<Loan> {
    let mut conditions = Conditions::default();
    let (projects, sub) = (
        conditions.slots(projects.iter().cloned()),
        conditions.slot(person.sub.clone()),
    );
    conditions.and(format!(
        "id IN (SELECT id FROM loans WHERE project_number IN {projects} AND state = 'active' AND ({LENT})
                UNION
                SELECT loans.id FROM requests CROSS JOIN loans
                WHERE person_sub = {sub} AND requests.state || '' = 'granted' AND loans.state = 'active'
                    AND loans.reservation = requests.reservation AND loans.reservation_id = requests.reservation_id
                    AND loans.project_number = requests.project_number)"
    ));
    lists::list(store, Table::Loans, Order::NewestFirst, conditions)
}

/// The numbers of the projects that have loans.
pub async fn borrowers(store: &Store) -> Result<BTreeSet<ProjectRef>> {
    lists::distinct(store, Table::Loans, "project_number").await
}

/// Stores `loan` as the project's active one, and ends any other that it has there.
pub(super) async fn activate(db: &mut Db<'_>, loan: &Loan) -> Result<()> {
    let sql = "UPDATE loans SET state = 'ended', waiting_since = NULL, updated_at = $5
               WHERE state = 'active' AND reservation = $1 AND reservation_id = $2 AND project_number = $3 AND id <> $4";
    db.write(
        sql,
        &[&loan.key, &loan.project.key(), &loan.id, &loan.updated_at],
    )
    .await?;
    let active = Loan {
        state: LoanState::Active,
        ..loan.clone()
    };
    let slots = text::comma_separated((1..=Loan::COLUMNS.len()).map(|slot| format!("${slot}")));
    let set = text::comma_separated(
        Loan::COLUMNS[1..]
            .iter()
            .map(|name| format!("{name} = excluded.{name}")),
    );
    let columns = Loan::COLUMNS.join(", ");
    let sql = format!(
        "INSERT INTO loans ({columns}) VALUES ({slots}) ON CONFLICT (id) DO UPDATE SET {set}"
    );
    db.write(&sql, &[&active]).await.map(drop)
}

/// Starts a loan that was waiting for its change, or else drops it.
pub async fn settle(store: &Store, loan: &Loan, starts: bool) -> Result<()> {
    let mut db = store.begin().await?;
    let is_first = db
        .write(
            "DELETE FROM loans WHERE id = $1 AND state = 'starting'",
            &[&loan.id],
        )
        .await?;
    if is_first && starts {
        activate(&mut db, loan).await?;
    }
    db.commit().await
}

/// Stores `after`, with a `message` for the webhook. False if the loan is no longer as it was `before`.
pub async fn save(
    store: &Store,
    before: Option<&Loan>,
    after: &Loan,
    message: Option<String>,
) -> Result<bool> {
    let mut db = store.begin().await?;
    let is_saved = match before {
        None => db.insert("loans", after, None).await?,
        Some(before) => {
            let sql =
                "UPDATE loans SET amount = $3, unit = $4, last_day = $5, contact = $6, asked = $7,
                           waiting_since = $8, updated_at = $9
                       WHERE id = $1 AND state = 'active' AND updated_at = $2";
            let params: Params = &[
                &before.id,
                &before.updated_at,
                &after.terms,
                &after.contact,
                &after.asked,
                &after.waiting_since,
                &after.updated_at,
            ];
            db.write(sql, params).await?
        }
    };
    if let Some(message) = message.filter(|_| is_saved) {
        outbox::insert_message(
            &mut db,
            message,
            domain::links::loan(after.id),
            after.updated_at,
        )
        .await?;
    }
    db.commit().await.map(|()| is_saved)
}

/// Keeps what a read of `reservation` at `read_at` shows, in each of its active loans.
pub async fn refresh(store: &Store, reservation: &Reservation, read_at: Timestamp) -> Result<()> {
    let sql = "UPDATE loans SET last_seen = $3, launch_facts = $4, reservation_ends_at = $5
               WHERE state = 'active' AND reservation = $1 AND reservation_id = $2";
    let (seen, facts) = (
        LastSeen::of(reservation, read_at),
        LaunchFacts::of(reservation),
    );
    let params: Params = &[
        &ReservationKey::of(reservation),
        &seen,
        &facts,
        &reservation.ends_at,
    ];
    store.db().write(sql, params).await.map(drop)
}

const END: &str = "UPDATE loans SET state = 'ended', waiting_since = NULL, updated_at = $1 WHERE state = 'active'";

pub async fn end(store: &Store, loan: &Loan, now: Timestamp) -> Result<()> {
    store
        .db()
        .write(&format!("{END} AND id = $2"), &[&now, &loan.id])
        .await
        .map(drop)
}

/// Ends the loans of the reservations that have ended.
pub async fn end_by_date(store: &Store, now: Timestamp) -> Result<()> {
    store
        .db()
        .write(&format!("{END} AND reservation_ends_at <= $1"), &[&now])
        .await
        .map(drop)
}

pub async fn delete_ended_before(store: &Store, then: Timestamp) -> Result<()> {
    let sql = "DELETE FROM loans WHERE state = 'ended' AND updated_at < $1";
    store.db().write(sql, &[&then]).await.map(drop)
}
