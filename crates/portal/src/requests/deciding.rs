//! The decisions that send nothing to Google.
//!
//! Each is one write that needs the request to be pending, so of two at once only one counts.
//! Each says whether it did.

use domain::{
    Keyword,
    launch::LaunchFacts,
    links, notifications,
    problem::{Problem, ProblemKind},
    query::Query,
    requests::{self, DECLINE_REASON, RequestState},
    reservation::Reservation,
    sharing::UPDATE_PERMISSION,
};
use uuid::Uuid;

use super::{AccessRequest, Decision};
use crate::{
    Caller,
    rows::{to_json, write},
    store::in_time,
};

impl Caller {
    pub async fn decline(&self, id: Uuid, form: &Query) -> Result<bool, Problem> {
        let (request, _) = self.request_to_decide(id).await?;
        let Ok(reason) = DECLINE_REASON.read(form) else {
            return Ok(false);
        };
        self.decide(&request, RequestState::Declined, Some(reason), None)
            .await
    }

    /// Grants a request whose project has come by access in some other way.
    pub async fn grant_as_shared(&self, id: Uuid) -> Result<bool, Problem> {
        let (request, reservation) = self.request_to_decide(id).await?;
        if requests::is_shared_with(&reservation, &request.project) != Some(true)
            || requests::why_too_late(request.until, self.now()).is_some()
        {
            return Ok(false);
        }
        let facts = LaunchFacts::of(&reservation);
        self.decide(&request, RequestState::Granted, None, Some(facts))
            .await
    }

    pub async fn withdraw(&self, id: Uuid) -> Result<bool, Problem> {
        let request = self.portal.stored_request(id).await?;
        if !self.made(&request) {
            return Err(Problem::new(
                ProblemKind::Forbidden,
                "This is not your request",
                "Only the person who made a request can withdraw it.",
            ));
        }
        self.decide(&request, RequestState::Withdrawn, None, None)
            .await
    }

    async fn request_to_decide(&self, id: Uuid) -> Result<(AccessRequest, Reservation), Problem> {
        let request = self.portal.stored_request(id).await?;
        let reservation = self.manages_now(&request.anchor).await?.ok_or_else(|| {
            Problem::new(
                ProblemKind::Forbidden,
                "You may not decide this request",
                format!("That takes {UPDATE_PERMISSION} on its reservation."),
            )
        })?;
        Ok((request, reservation))
    }

    async fn decide(
        &self,
        request: &AccessRequest,
        state: RequestState,
        reason: Option<String>,
        facts: Option<LaunchFacts>,
    ) -> Result<bool, Problem> {
        let decision = self.decision(reason);
        let statement = sqlx::query(
            "UPDATE requests SET state = $1, decision = $2, launch_facts = $3, updated_at = $4,
                 change_id = CASE WHEN $1 = 'granted' THEN change_id END
             WHERE id = $5 AND state = 'pending'",
        )
        .bind(state.keyword())
        .bind(to_json(&decision)?)
        .bind(to_json(&facts)?)
        .bind(decision.at.as_millisecond())
        .bind(request.id.to_string());
        let mut transaction = in_time(self.pool().begin()).await?;
        if !write(&mut *transaction, statement).await? {
            drop(transaction);
            // A second click finds the decision of the first.
            let stored = self.portal.stored_request(request.id).await?;
            let is_same = |first: Decision| {
                first.by.sub == decision.by.sub && first.reason == decision.reason
            };
            return Ok(stored.state == state && stored.decision.is_some_and(is_same));
        }
        let message = announcement(request, state, &decision);
        self.portal
            .commit_and_notify(transaction, message, links::request(request.id))
            .await?;
        Ok(true)
    }

    pub(super) fn decision(&self, reason: Option<String>) -> Decision {
        Decision {
            by: self.person().clone(),
            at: self.now(),
            reason,
        }
    }
}

pub(super) fn announcement(
    request: &AccessRequest,
    state: RequestState,
    decision: &Decision,
) -> String {
    let verb = match state {
        RequestState::Withdrawn => "withdrew",
        other => other.keyword(),
    };
    let deed = format!("{verb} the request for {}", request.wish());
    notifications::message(&decision.by, &deed, decision.reason.as_deref())
}
