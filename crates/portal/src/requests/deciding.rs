//! Deciding a request. Each decision needs it to be pending, so of two at once only one counts.

use domain::{
    launch::LaunchFacts,
    problem::{Problem, ProblemKind, Result},
    requests::{AccessRequest, DECLINE_REASON, Decision, Transition},
    sharing::{Outcome, Rule, UPDATE_PERMISSION},
    signin::Person,
};
use uuid::Uuid;

use super::{Requests, upkeep::advance};
use crate::{
    authz::{self, Updatable},
    changes::{Application, Applied, Changes},
    sharing::Review,
};

impl Requests<'_> {
    /// Blocks the review that would approve request `id`, if its last day has passed.
    pub async fn check_approval(&self, id: Uuid, review: &mut Review) -> Result<()> {
        let request = self.stored(id).await?;
        if let Some(finding) = request.why_too_late(self.reader.now())
            && review.grants(&request)
            && !review.is_blocked()
        {
            review
                .checks
                .insert(0, Rule::LastDay.finds(Outcome::Blocked, finding));
        }
        Ok(())
    }

    /// Applies a change, and grants request `id` once that is done.
    pub async fn approve(&self, id: Uuid, application: Application) -> Result<Applied> {
        let (Self { reader, writer }, request) = (*self, self.stored(id).await?);
        Changes { reader, writer }
            .apply_granting(application, Some(request))
            .await
    }

    pub async fn decline(&self, id: Uuid, reason: &str) -> Result<()> {
        let (request, _) = self.decidable(id).await?;
        let reason = DECLINE_REASON
            .check(reason)
            .map_err(|mistake| Problem::in_fields(vec![mistake]))?;
        self.decide(&request, Some(reason), Transition::Decline)
            .await
    }

    /// Grants a request whose project has come by access in some other way.
    pub async fn mark_as_granted(&self, id: Uuid) -> Result<()> {
        let (request, proof) = self.decidable(id).await?;
        if proof.reservation().sharing.admits(&request.project) != Some(true) {
            return Err(Problem::conflict("The project does not have access."));
        }
        if let Some(why) = request.why_too_late(self.reader.now()) {
            return Err(Problem::conflict(why));
        }
        let facts = LaunchFacts::of(proof.reservation());
        self.decide(&request, None, |by| Transition::Grant(by, facts))
            .await
    }

    pub async fn withdraw(&self, id: Uuid) -> Result<()> {
        let request = self.stored(id).await?;
        if !self.is_mine(&request) {
            return Err(Problem::new(
                ProblemKind::Forbidden,
                "This is not your request",
                "Only the person who made a request can withdraw it.",
            ));
        }
        self.decide(&request, None, Transition::Withdraw).await
    }

    async fn decidable(&self, id: Uuid) -> Result<(AccessRequest, Updatable)> {
        let request = self.stored(id).await?;
        let proof = authz::updatable_now(self.reader, &request.key)
            .await?
            .ok_or_else(|| {
                let advice = format!("That takes {UPDATE_PERMISSION} on its reservation.");
                Problem::new(
                    ProblemKind::Forbidden,
                    "You may not decide this request",
                    advice,
                )
            })?;
        Ok((request, proof))
    }

    async fn decide(
        &self,
        request: &AccessRequest,
        reason: Option<String>,
        transition: impl FnOnce(Decision) -> Transition,
    ) -> Result<()> {
        let (by, at) = (Person::clone(&self.reader.person), self.reader.now());
        let transition = transition(Decision { by, at, reason });
        // A second click finds the decision of the first.
        if advance(&self.reader.portal, request, transition.clone()).await?
            || self.stored(request.id).await?.was_decided_as(&transition)
        {
            return Ok(());
        }
        Err(Problem::conflict(
            "The request had been decided or withdrawn by then.",
        ))
    }
}
