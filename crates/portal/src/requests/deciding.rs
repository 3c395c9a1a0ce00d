//! Deciding a request. Each decision needs it to be pending, so of two at once only one counts.

use domain::{
    launch::LaunchFacts,
    loans::{Loan, TermsForm},
    problem::{Problem, ProblemKind, Result},
    requests::{AccessRequest, DECLINE_REASON, Decision, Transition},
    sharing::{Outcome, Rule, UPDATE_PERMISSION},
    signin::Person,
};
use uuid::Uuid;

use super::{Requests, upkeep::advance_with};
use crate::{
    authz::{self, Updatable},
    changes::{Application, Applied, Changes},
    loans::read_terms,
    sharing::{Review, Shares},
    store::loans,
};

impl Requests<'_> {
    /// Makes `review` the approval of request `id`, on the terms that were `typed` or else asked
    /// for. It is blocked if the request's last day has passed.
    pub async fn review_approval(
        &self,
        id: Uuid,
        review: &mut Review,
        typed: TermsForm,
    ) -> Result<()> {
        let (reader, request) = (self.reader, self.stored(id).await?);
        // A viewer can open a review, and is not to learn what was asked for.
        if !review.grants(&request)
            || !(self.is_mine(&request) || authz::updatable(reader, &request.key).await?.is_some())
        {
            return Shares { reader }.review_loan(review, typed, None).await;
        }
        if let Some(finding) = request.why_too_late(reader.now())
            && !review.is_blocked()
        {
            review
                .checks
                .insert(0, Rule::LastDay.finds(Outcome::Blocked, finding));
            return Ok(());
        }
        Shares { reader }
            .review_loan(review, typed, Some(&request))
            .await
    }

    /// Applies a change, and grants request `id` once that is done.
    pub async fn approve(
        &self,
        id: Uuid,
        application: Application,
        terms: TermsForm,
    ) -> Result<Applied> {
        let (Self { reader, writer }, request) = (*self, self.stored(id).await?);
        Changes { reader, writer }
            .apply_granting(application, terms, Some(request))
            .await
    }

    pub async fn decline(&self, id: Uuid, reason: &str) -> Result<()> {
        let (request, _) = self.decidable(id).await?;
        let reason = DECLINE_REASON
            .check(reason)
            .map_err(|mistake| Problem::in_fields(vec![mistake]))?;
        self.decide(&request, Some(reason), None, Transition::Decline)
            .await
    }

    /// Grants a request whose project has come by access in some other way.
    pub async fn mark_as_granted(&self, id: Uuid, typed: TermsForm) -> Result<()> {
        let (request, proof) = self.decidable(id).await?;
        if proof.reservation().sharing.admits(&request.project) != Some(true) {
            return Err(Problem::conflict("The project does not have access."));
        }
        if let Some(why) = request.why_too_late(self.reader.now()) {
            return Err(Problem::conflict(why));
        }
        let (reservation, now) = (proof.reservation(), self.reader.now());
        let current = loans::of(self.reader.store(), &request.key, &request.project).await?;
        let typed = request
            .terms_beside(current.as_ref())
            .map(|terms| typed.or(terms));
        let last_day = current.as_ref().and_then(|loan| loan.terms.until);
        let terms = read_terms(
            self.reader,
            reservation,
            &[],
            &typed.unwrap_or_default(),
            last_day,
        )
        .map_err(Problem::in_fields)?;
        let mut loan = match &current {
            Some(loan) => Loan {
                updated_at: now,
                ..loan.on_terms(terms)
            },
            None => Loan::new(reservation, request.project.clone(), terms, now),
        };
        if loan.request.is_none() || current.is_some_and(|loan| loan.terms != terms) {
            loan.request = Some(id);
        }
        loan.contact
            .get_or_insert_with(|| request.requester.email.clone());
        let facts = LaunchFacts::of(reservation);
        self.decide(&request, None, Some(&loan), |by| {
            Transition::Grant(by, facts)
        })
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
        self.decide(&request, None, None, Transition::Withdraw)
            .await
    }

    async fn decidable(&self, id: Uuid) -> Result<(AccessRequest, Updatable)> {
        let request = self.stored(id).await?;
        let proof = authz::updatable_now(self.reader, &request.key)
            .await?
            .ok_or_else(|| {
                let advice = format!("This requires {UPDATE_PERMISSION} on its reservation.");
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
        loan: Option<&Loan>,
        transition: impl FnOnce(Decision) -> Transition,
    ) -> Result<()> {
        let (by, at) = (Person::clone(&self.reader.person), self.reader.now());
        let transition = transition(Decision { by, at, reason });
        // A second click finds the decision of the first.
        if advance_with(&self.reader.portal, request, transition.clone(), loan).await?
            || self.stored(request.id).await?.was_decided_as(&transition)
        {
            return Ok(());
        }
        Err(Problem::conflict(
            "The request was already decided or withdrawn.",
        ))
    }
}
