//! What becomes of a granted request. Berth removes nobody by itself.

use std::collections::{BTreeMap, BTreeSet};

use domain::{
    anchor::Anchor,
    changes::ChangeState,
    fleet::OverdueLoan,
    names::ProjectRef,
    problem::Problem,
    projects::Project,
    requests::{self, RequestState, Term},
    reservation::Reservation,
};
use jiff::{Timestamp, civil::Date};
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use super::{AccessRequest, request_from};
use crate::{
    Caller, Portal,
    changes::Change,
    fan_out,
    rows::{about, select, write},
};

/// What one consumer's granted requests add up to. `request` is the one that lasts longest.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Loan {
    pub request: Uuid,
    pub project: Project,
    pub until: Option<Date>,
}

impl Caller {
    /// It asks Google nothing, so it is only for someone known to be able to update `reservation`.
    pub(crate) async fn loans_of(&self, reservation: &Reservation) -> Result<Vec<Loan>, Problem> {
        let all = self.loans().await?.into_iter();
        Ok(all
            .filter(|((anchor, _), _)| anchor.is(reservation))
            .map(|(_, loan)| loan)
            .collect())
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

    pub(super) async fn loans(&self) -> Result<BTreeMap<(Anchor, ProjectRef), Loan>, Problem> {
        let statement =
            sqlx::query("SELECT * FROM requests WHERE state = 'granted' ORDER BY created_at");
        let mut granted = BTreeMap::<_, Vec<_>>::new();
        for request in select(self.pool(), statement, request_from).await? {
            granted
                .entry((request.anchor.clone(), request.project.key()))
                .or_default()
                .push(request);
        }
        let loan = |(key, granted): (_, Vec<AccessRequest>)| {
            let term = Term::of(
                granted
                    .iter()
                    .map(|each| (each.until, each.change.is_some())),
            )?;
            let until = term.last_day();
            let longest = granted
                .into_iter()
                .rfind(|each| each.until == until && term != Term::Standing)?;
            Some((
                key,
                Loan {
                    request: longest.id,
                    project: longest.project,
                    until,
                },
            ))
        };
        Ok(granted.into_iter().filter_map(loan).collect())
    }

    /// Gives those of `requests` that are granted their term.
    pub(super) async fn with_terms(
        &self,
        mut requests: Vec<AccessRequest>,
    ) -> Result<Vec<AccessRequest>, Problem> {
        let loans = self.loans().await?;
        for request in requests
            .iter_mut()
            .filter(|each| each.state == RequestState::Granted)
        {
            let loan = loans.get(&(request.anchor.clone(), request.project.key()));
            request.term = Some(loan.map_or(Term::Standing, |loan| {
                loan.until.map_or(Term::Open, Term::Until)
            }));
        }
        Ok(requests)
    }

    async fn all_overdue_loans(&self) -> Result<Vec<OverdueLoan>, Problem> {
        let overdue = |((anchor, _), loan): (_, Loan)| {
            let last_day = Term::Until(loan.until?).overdue_since(self.now())?;
            Some(OverdueLoan {
                last_day,
                anchor,
                project: loan.project,
            })
        };
        Ok(self
            .loans()
            .await?
            .into_iter()
            .filter_map(overdue)
            .collect())
    }

    /// Brings requests up to date with `read`, reservations of one project as they were at `read_at`.
    pub(crate) async fn update_requests(
        &self,
        read: &[Reservation],
        read_at: Timestamp,
    ) -> Result<(), Problem> {
        let Some(first) = read.first() else {
            return Ok(());
        };
        // A read from before the grant proves nothing.
        let statement = sqlx::query(
        "SELECT * FROM requests WHERE state IN ('pending', 'granted') AND reservation LIKE $1 AND updated_at < $2",
    )
    .bind(format!("projects/{}/%", first.reference.project))
    .bind(read_at.as_millisecond());
        for request in select(self.pool(), statement, request_from).await? {
            let Some(reservation) = read.iter().find(|each| request.anchor.is(each)) else {
                continue;
            };
            if requests::is_shared_with(reservation, &request.project) == Some(false)
                && request.state == RequestState::Granted
            {
                self.portal
                    .end_loan(&request.anchor, &request.project)
                    .await?;
            } else if reservation.ends_at != request.reservation_ends_at {
                let sql = "UPDATE requests SET reservation_ends_at = $3 WHERE reservation = $1 AND reservation_id = $2";
                write(
                    self.pool(),
                    about(&request.anchor, sql)
                        .bind(reservation.ends_at.map(Timestamp::as_millisecond)),
                )
                .await?;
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
