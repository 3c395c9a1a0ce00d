//! The record of changes. A step is written here before it is sent.

use domain::{
    Keyword,
    anchor::Anchor,
    changes::ChangeState,
    names::{ProjectRef, ReservationRef},
    problem::Problem,
    query::Query,
    reservation::Reservation,
    sharing::Step,
};
use jiff::Timestamp;
use sqlx::AnyPool;
use uuid::Uuid;

use super::{Change, StepRecord};
use crate::{
    Caller, Portal,
    rows::{self, Columns},
    store::{in_time, unavailable},
};

const OUTDATE_CACHES: &str = "UPDATE sharing_revision SET revision = revision + 1";

type Error = Box<dyn std::error::Error + Send + Sync>;

#[derive(Clone, Copy)]
pub(crate) struct Journal<'a> {
    portal: &'a Portal,
    pool: &'a AnyPool,
}

impl<'a> Journal<'a> {
    pub(super) fn of(portal: &'a Portal) -> Self {
        let pool = portal.store.pool();
        Self { portal, pool }
    }

    /// Records a change and all its steps. False if its ID is taken, or its reservation is busy.
    pub(super) async fn begin(self, change: &Change) -> Result<bool, Problem> {
        in_time(self.insert(change)).await
    }

    async fn insert(self, change: &Change) -> Result<bool, Error> {
        let mut transaction = self.pool.begin().await?;
        let inserted = sqlx::query(
            "INSERT INTO changes (id, owner_number, reservation_id, owner_project, zone, reservation_name,
                 person_sub, person_email, reason, request, proposal, state, created_at, updated_at)
             VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, 'running', $12, $12)
             ON CONFLICT DO NOTHING",
        )
        .bind(change.id.to_string())
        .bind(change.owner_number.map(|number| number.to_string()))
        .bind(&change.reservation_id)
        .bind(change.reservation.project.to_string())
        .bind(change.reservation.zone.as_str())
        .bind(change.reservation.name.as_str())
        .bind(&change.made_by.sub)
        .bind(&change.made_by.email)
        .bind(change.reason.clone())
        .bind(change.request.to_string())
        .bind(serde_json::to_string(&change.proposal)?)
        .bind(change.created_at.as_millisecond())
        .execute(&mut *transaction)
        .await?;
        if inserted.rows_affected() == 0 {
            return Ok(false);
        }
        for (position, record) in (0_i64..).zip(&change.steps) {
            sqlx::query("INSERT INTO change_steps (change_id, position, request_id, state) VALUES ($1, $2, $3, $4)")
                .bind(change.id.to_string())
                .bind(position)
                .bind(record.request_id.to_string())
                .bind(record.state.keyword())
                .execute(&mut *transaction)
                .await?;
        }
        transaction.commit().await?;
        Ok(true)
    }

    /// Stores the state of `change`, its proposal and its steps, and outdates cached reservations.
    ///
    /// False if the change had been given up as interrupted, in which case it must send no more.
    pub(super) async fn save(self, change: &Change) -> Result<bool, Problem> {
        in_time(self.update(change)).await
    }

    async fn update(self, change: &Change) -> Result<bool, Error> {
        let mut transaction = self.pool.begin().await?;
        let held = sqlx::query(
            "UPDATE changes SET state = $1, updated_at = $2, proposal = $3 WHERE id = $4 AND state = 'running'",
        )
        .bind(change.state.keyword())
        .bind(self.portal.clock.now().as_millisecond())
        .bind(serde_json::to_string(&change.proposal)?)
        .bind(change.id.to_string())
        .execute(&mut *transaction)
        .await?;
        // Even a change that was given up may have reached Google since.
        sqlx::query(OUTDATE_CACHES)
            .execute(&mut *transaction)
            .await?;
        if held.rows_affected() == 0 {
            transaction.commit().await?;
            return Ok(false);
        }
        for (position, record) in (0_i64..).zip(&change.steps) {
            sqlx::query(
                "UPDATE change_steps SET state = $1, operation = $2, problem = $3 WHERE change_id = $4 AND position = $5",
            )
            .bind(record.state.keyword())
            .bind(record.operation.clone())
            .bind(record.problem.as_ref().map(serde_json::to_string).transpose()?)
            .bind(change.id.to_string())
            .bind(position)
            .execute(&mut *transaction)
            .await?;
        }
        transaction.commit().await?;
        if change.state != ChangeState::Running {
            report_end(change, change.state);
        }
        Ok(true)
    }

    pub(super) async fn heartbeat(self, id: Uuid) -> Result<(), Problem> {
        let statement =
            sqlx::query("UPDATE changes SET updated_at = $1 WHERE id = $2 AND state = 'running'")
                .bind(self.portal.clock.now().as_millisecond())
                .bind(id.to_string());
        rows::write(self.pool, statement).await.map(drop)
    }

    /// The change that is running on `reservation`, if any.
    pub(crate) async fn running_on(
        self,
        reservation: &Reservation,
    ) -> Result<Option<Uuid>, Problem> {
        let query = sqlx::query_scalar(
            "SELECT id FROM changes WHERE owner_project = $1 AND reservation_id = $2 AND state = 'running'",
        )
        .bind(reservation.reference.project.to_string())
        .bind(Anchor::of(reservation).reservation_id);
        let id: Option<String> = in_time(query.fetch_optional(self.pool)).await?;
        let Some(id) = id else {
            return Ok(None);
        };
        let change = self.find(id.parse().map_err(unavailable)?).await?;
        Ok(change
            .filter(|change| change.state == ChangeState::Running)
            .map(|change| change.id))
    }

    /// Reads a change, first marking it interrupted if its process has gone silent.
    pub(super) async fn find(self, id: Uuid) -> Result<Option<Change>, Problem> {
        let Some(change) = self.select(id).await? else {
            return Ok(None);
        };
        if !self.portal.has_lost_its_process(&change) {
            return Ok(Some(change));
        }
        in_time(self.give_up(&change)).await?;
        self.select(id).await
    }

    /// Marks a change interrupted, unless it has been heard from since it was read.
    async fn give_up(self, change: &Change) -> Result<(), Error> {
        let mut transaction = self.pool.begin().await?;
        let marked = sqlx::query("UPDATE changes SET state = 'interrupted' WHERE id = $1 AND state = 'running' AND updated_at = $2")
            .bind(change.id.to_string())
            .bind(change.updated_at.as_millisecond())
            .execute(&mut *transaction)
            .await?;
        if marked.rows_affected() == 0 {
            return Ok(());
        }
        // Google may have finished its last step after the process was lost.
        sqlx::query(OUTDATE_CACHES)
            .execute(&mut *transaction)
            .await?;
        transaction.commit().await?;
        report_end(change, ChangeState::Interrupted);
        Ok(())
    }

    async fn select(self, id: Uuid) -> Result<Option<Change>, Problem> {
        // One statement, so that the change and its steps are from the same moment.
        let statement = sqlx::query(
            "SELECT changes.*, step.state AS step_state, step.request_id, step.operation, step.problem
             FROM changes JOIN change_steps AS step ON step.change_id = changes.id
             WHERE changes.id = $1 ORDER BY step.position",
        );
        let rows = rows::fetch(self.pool, statement.bind(id.to_string())).await?;
        let Some(mut change) = rows.first().map(change_from).transpose()? else {
            return Ok(None);
        };
        let steps = change.proposal.plan.steps.iter().zip(&rows);
        change.steps = steps
            .map(|(step, row)| step_from(step, row))
            .collect::<Result<_, _>>()?;
        Ok(Some(change))
    }
}

/// Called by whichever replica records the end, so that each change is logged and counted once.
fn report_end(change: &Change, state: ChangeState) {
    let Change {
        id,
        reservation,
        made_by,
        reason,
        request,
        ..
    } = change;
    tracing::info!(
        target: "audit",
        change = %id, %reservation, person = made_by.email, %request, reason, state = state.keyword(),
        "A change to sharing ended"
    );
    metrics::counter!("berth_changes_total", "state" => state.keyword()).increment(1);
}

impl Caller {
    /// Whether Berth may have changed, since `then`, the sharing of `owner`'s reservations, or of
    /// `only` that one.
    pub(crate) async fn sharing_changed_since(
        &self,
        owner: &ProjectRef,
        only: Option<&ReservationRef>,
        then: Timestamp,
    ) -> Result<bool, Problem> {
        let statement = sqlx::query(
            "SELECT DISTINCT owner_project, zone, reservation_name FROM changes
             WHERE (owner_project = $1 OR owner_number = $1) AND state <> 'failed' AND updated_at >= $2",
        )
        .bind(owner.to_string())
        .bind(then.as_millisecond());
        let changed = rows::select(self.pool(), statement, Columns::changed_reservation).await?;
        let matters = |each: &ReservationRef| {
            only.is_none_or(|only| (&only.zone, &only.name) == (&each.zone, &each.name))
        };
        Ok(changed.iter().any(matters))
    }
}

fn change_from(row: &Columns) -> Result<Change, Problem> {
    Ok(Change {
        id: row.parsed("id")?,
        state: row.keyword("state")?,
        reservation: row.changed_reservation()?,
        reservation_id: row.text("reservation_id")?,
        owner_number: row.parsed_if_set("owner_number")?,
        made_by: row.person()?,
        reason: row.optional("reason")?,
        request: Query::parse(&row.text("request")?),
        proposal: row.json("proposal")?,
        steps: Vec::new(),
        created_at: row.time("created_at")?,
        updated_at: row.time("updated_at")?,
    })
}

fn step_from(step: &Step, row: &Columns) -> Result<StepRecord, Problem> {
    Ok(StepRecord {
        step: step.clone(),
        state: row.keyword("step_state")?,
        request_id: row.parsed("request_id")?,
        operation: row.optional("operation")?,
        problem: row.json("problem")?,
    })
}
