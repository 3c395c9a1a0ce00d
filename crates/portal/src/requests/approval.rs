//! Approval, which is an ordinary change that holds the request for as long as it runs.

use domain::{
    changes::{ChangeState, MAX_REASON_LENGTH},
    launch::LaunchFacts,
    links,
    problem::Problem,
    query::Query,
    requests::{self, GRANTS, RequestState},
    sharing::{Outcome, Rule},
    text,
};
use uuid::Uuid;

use super::{AccessRequest, deciding::announcement, request_from};
use crate::{
    Caller, Portal,
    changes::{NotApplied, RECORDED_WITHIN},
    rows::{select, to_json, write},
    sharing::Review,
    store::in_time,
};

impl AccessRequest {
    /// The query of the review that approves it.
    pub fn approval(&self) -> Query {
        // By number, which works even for an approver who cannot read the project.
        Query::default()
            .with("add", self.project.key())
            .with(GRANTS, self.id)
    }

    /// What the approving change offers as its reason.
    pub fn as_reason(&self) -> String {
        let reason = format!("Requested by {}: {}", self.requester.email, self.reason);
        text::excerpt(&reason, MAX_REASON_LENGTH - 1)
    }

    pub fn is_met_by(&self, review: &Review) -> bool {
        let mut gaining = review.proposal.gaining.iter();
        self.anchor.is(&review.reservation) && gaining.any(|each| each.key() == self.project.key())
    }
}

impl Caller {
    /// Blocks the review that would approve request `id`, if its last day has passed.
    pub(crate) async fn check_last_day(
        &self,
        id: Uuid,
        review: &mut Review,
    ) -> Result<(), Problem> {
        let request = self.portal.stored_request(id).await?;
        if let Some(finding) = requests::why_too_late(request.until, self.now())
            && request.is_met_by(review)
            && !review.is_blocked()
        {
            review
                .checks
                .insert(0, Rule::LastDay.finds(Outcome::Blocked, finding));
        }
        Ok(())
    }

    /// Holds a request for `change`, so that no other decision can be made on it meanwhile.
    pub(crate) async fn hold_request(
        &self,
        id: Uuid,
        change: Uuid,
        review: &Review,
    ) -> Result<Result<(), NotApplied>, Problem> {
        let request = self.portal.stored_request(id).await?;
        // A review goes ahead when the permission could not be checked. A decision does not.
        if !request.is_met_by(review) || self.manages_now(&request.anchor).await?.is_none() {
            return Ok(Err(NotApplied::NotAnApproval));
        }
        if requests::why_too_late(request.until, self.now()).is_some() {
            return Ok(Err(NotApplied::TooLate));
        }
        let statement = sqlx::query(
            "UPDATE requests SET state = 'approving', change_id = $1, decision = $2, launch_facts = $3, updated_at = $4
             WHERE id = $5 AND (state = 'pending' OR (state = 'approving' AND change_id = $1))",
        )
        .bind(change.to_string())
        .bind(to_json(&self.decision(None))?)
        .bind(to_json(&LaunchFacts::of(&review.reservation))?)
        .bind(self.now().as_millisecond())
        .bind(id.to_string());
        let is_held = write(self.pool(), statement).await?;
        Ok(is_held.then_some(()).ok_or(NotApplied::Decided))
    }

    /// The request that `change` set out to grant, if any.
    pub(crate) async fn request_behind(&self, change: Uuid) -> Result<Option<Uuid>, Problem> {
        let statement = sqlx::query("SELECT id FROM requests WHERE change_id = $1");
        let statement = statement.bind(change.to_string());
        Ok(select(self.pool(), statement, |row| row.parsed("id"))
            .await?
            .pop())
    }
}

impl Portal {
    /// Grants each held request whose change is done, and frees those whose change is not to be.
    ///
    /// It runs when a change ends, and before requests are read, in case that process stopped first.
    pub(crate) async fn settle_approvals(&self) -> Result<(), Problem> {
        let statement = sqlx::query("SELECT * FROM requests WHERE state = 'approving'");
        for request in select(self.store.pool(), statement, request_from).await? {
            let Some(id) = request.change else { continue };
            let held_for = self.clock.now().duration_since(request.updated_at);
            match self.find_change(id).await?.map(|change| change.state) {
                Some(ChangeState::Running) => {}
                Some(ChangeState::Done) => self.grant(&request, id).await?,
                Some(_) => self.free_after_failure(id).await?,
                None if held_for > RECORDED_WITHIN => self.free_if_unrecorded(id).await?,
                None => {}
            }
        }
        // A database that cannot be written to is no reason to refuse a page. The failure is logged.
        self.end_by_date().await.ok();
        Ok(())
    }

    async fn grant(&self, request: &AccessRequest, change: Uuid) -> Result<(), Problem> {
        let statement = sqlx::query(
            "UPDATE requests SET state = 'granted', updated_at = $1 WHERE change_id = $2 AND state = 'approving'",
        )
        .bind(self.clock.now().as_millisecond())
        .bind(change.to_string());
        let mut transaction = in_time(self.store.pool().begin()).await?;
        if let Some(decision) = &request.decision
            && write(&mut *transaction, statement).await?
        {
            let message = announcement(request, RequestState::Granted, decision);
            self.commit_and_notify(transaction, message, links::request(request.id))
                .await?;
        }
        Ok(())
    }

    async fn free_after_failure(&self, change: Uuid) -> Result<(), Problem> {
        let statement = sqlx::query(
            "UPDATE requests SET state = 'pending', decision = NULL, launch_facts = NULL
             WHERE change_id = $1 AND state = 'approving'",
        );
        write(self.store.pool(), statement.bind(change.to_string()))
            .await
            .map(drop)
    }

    pub(crate) async fn free_if_unrecorded(&self, change: Uuid) -> Result<(), Problem> {
        let statement = sqlx::query(
            "UPDATE requests SET state = 'pending', decision = NULL, launch_facts = NULL, change_id = NULL
             WHERE change_id = $1 AND state = 'approving' AND NOT EXISTS (SELECT 1 FROM changes WHERE id = $1)",
        );
        write(self.store.pool(), statement.bind(change.to_string()))
            .await
            .map(drop)
    }
}
