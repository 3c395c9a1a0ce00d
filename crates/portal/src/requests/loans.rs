//! What becomes of a granted request. Berth removes nobody by itself.

use std::collections::{BTreeMap, BTreeSet};

use domain::{
    anchor::Anchor,
    changes::ChangeState,
    fleet::OverdueLoan,
    problem::Problem,
    projects::Project,
    requests::{self, RequestState},
    reservation::Reservation,
};
use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use super::{AccessRequest, request_from};
use crate::{
    Caller, Portal,
    cache::Dated,
    changes::Change,
    fan_out,
    rows::{about, select, write},
};

/// The latest granted request of one consumer.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Loan {
    pub request: Uuid,
    pub project: Project,
    pub until: Option<Date>,
}

impl Caller {
    /// It asks Google nothing, so it is only for someone known to be able to update `reservation`.
    pub(crate) async fn loans_of(&self, reservation: &Reservation) -> Result<Vec<Loan>, Problem> {
        let statement = about(
            &Anchor::of(reservation),
            "SELECT * FROM requests
             WHERE reservation = $1 AND reservation_id = $2 AND state = 'granted' ORDER BY created_at",
        );
        let mut latest = BTreeMap::new();
        for granted in select(self.pool(), statement, request_from).await? {
            let loan = Loan {
                request: granted.id,
                project: granted.project,
                until: granted.until,
            };
            latest.insert(loan.project.key(), loan);
        }
        Ok(latest.into_values().collect())
    }

    /// The overdue loans on reservations that this person may update.
    pub(crate) async fn overdue_loans(&self) -> Result<Vec<OverdueLoan>, Problem> {
        let mut loans = self.all_overdue_loans().await?;
        let anchors: BTreeSet<_> = loans.iter().map(|loan| loan.anchor.clone()).collect();
        // A project that is this slow is left out of the list anyway.
        let patience = self.portal.google.limits().slow_project_after;
        let check = |anchor: Anchor| async move {
            let answer = tokio::time::timeout(patience, self.may_update(&anchor.reservation)).await;
            (answer == Ok(Some(true))).then_some(anchor)
        };
        let managed: BTreeSet<_> = fan_out(anchors, check)
            .await
            .into_iter()
            .flatten()
            .collect();
        loans.retain(|loan| managed.contains(&loan.anchor));
        Ok(loans)
    }

    pub(super) async fn is_overdue(&self, request: &AccessRequest) -> Result<bool, Problem> {
        let is_its =
            |loan: &OverdueLoan| loan.anchor == request.anchor && loan.project == request.project;
        Ok(request.state == RequestState::Granted
            && self.all_overdue_loans().await?.iter().any(is_its))
    }

    async fn all_overdue_loans(&self) -> Result<Vec<OverdueLoan>, Problem> {
        let statement = sqlx::query("SELECT * FROM requests WHERE state = 'granted'");
        let mut loans = BTreeMap::<_, (Project, Vec<_>)>::new();
        for request in select(self.pool(), statement, request_from).await? {
            let key = (request.anchor, request.project.key());
            let (_, last_days) = loans.entry(key).or_insert((request.project, Vec::new()));
            last_days.push(request.until);
        }
        let overdue = loans
            .into_iter()
            .filter_map(|((anchor, _), (project, last_days))| {
                Some(OverdueLoan {
                    last_day: requests::overdue_since(last_days, self.now())?,
                    anchor,
                    project,
                })
            });
        Ok(overdue.collect())
    }

    /// Notices access that was taken away outside Berth.
    pub(super) async fn end_loans_missing_from(
        &self,
        read: &Dated<Reservation>,
    ) -> Result<(), Problem> {
        let anchor = Anchor::of(&read.value);
        // A read from before the grant proves nothing.
        let statement = about(
            &anchor,
            "SELECT * FROM requests
             WHERE reservation = $1 AND reservation_id = $2 AND state = 'granted' AND updated_at < $3",
        );
        let statement = statement.bind(read.freshness.read_at.as_millisecond());
        for request in select(self.pool(), statement, request_from).await? {
            if requests::is_shared_with(&read.value, &request.project) == Some(false) {
                self.portal.end_loan(&anchor, &request.project).await?;
            }
        }
        Ok(())
    }
}

impl Portal {
    pub(crate) async fn end_loans_removed_by(&self, change: &Change) -> Result<(), Problem> {
        if change.state != ChangeState::Done {
            return Ok(());
        }
        let anchor = Anchor {
            reservation: change.reservation.clone(),
            reservation_id: change.reservation_id.clone(),
        };
        for project in &change.proposal.losing {
            self.end_loan(&anchor, project).await?;
        }
        Ok(())
    }

    async fn end_loan(&self, anchor: &Anchor, project: &Project) -> Result<(), Problem> {
        let statement = about(
            anchor,
            "UPDATE requests SET state = 'ended', updated_at = $4
             WHERE reservation = $1 AND reservation_id = $2 AND project_number = $3 AND state = 'granted'",
        )
        .bind(project.key().to_string())
        .bind(self.clock.now().as_millisecond());
        write(self.store.pool(), statement).await.map(drop)
    }
}
