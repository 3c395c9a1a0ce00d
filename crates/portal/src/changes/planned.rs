//! Planning and applying for scripts, which repeat a request whose answer they missed.
//!
//! A form carries the ID of its change. A script has only the fingerprint, so the ID is derived.

use aws_lc_rs::digest::{SHA256, digest};
use domain::{
    Keyword,
    changes::{self, NotApplied},
    forms::Mistake,
    history::Filter,
    loans::TermsForm,
    names::ReservationRef,
    problem::{Problem, Result},
    query::Query,
    reservation_key::ReservationKey,
    sharing::{Check, Outcome, SharingMistake, SharingRequest},
};
use uuid::Uuid;

use super::{Application, Changes};
use crate::{
    own_fault,
    sharing::{Review, Shares},
    store::history::{self, Scope},
};

/// What became of applying a plan.
pub enum PlanOutcome {
    /// The change that it started, now or the first time.
    Change(Uuid),
    /// The sharing is already as asked.
    Unchanged(Box<Review>),
    /// The sharing, or the request, is not what was planned.
    Moved,
    Busy,
    /// The checks that failed.
    Blocked(Vec<Check>),
}

impl Changes<'_> {
    /// The review of what `query` asks for.
    ///
    /// Its fingerprint also counts the reservation's past changes. Otherwise a plan that is made again,
    /// after a failure or an undo, would be taken for a repeat of the first.
    pub async fn plan(&self, reference: &ReservationRef, query: &Query) -> Result<Review> {
        let mut review = self.review(reference, query).await?;
        let shares = Shares {
            reader: self.reader,
        };
        shares.check_quota(&mut review).await;
        let scope = Scope::Reservation(ReservationKey::of(&review.reservation));
        let past = history::search(self.reader.store(), &scope, &Filter::default(), None).await?;
        let count = past.count().await?;
        if count > 0 {
            review.fingerprint = format!("{}.{count}", review.fingerprint);
        }
        Ok(review)
    }

    pub async fn apply_plan(
        &self,
        reference: &ReservationRef,
        query: &Query,
        fingerprint: &str,
        reason: &str,
    ) -> Result<PlanOutcome> {
        changes::reason(reason)?;
        let request = SharingRequest::from_query(query).map_err(mistaken)?;
        let terms = TermsForm::from_query(query);
        let asked = terms.added_to(request.to_query());
        let identity = serde_json::json!([self.reader.person.sub, reference, asked, fingerprint]);
        let hash = digest(&SHA256, identity.to_string().as_bytes());
        let bytes = hash.as_ref()[..16].try_into().map_err(own_fault)?;
        let of_review = fingerprint.split('.').next().unwrap_or_default();
        let application = Application {
            change_id: uuid::Builder::from_random_bytes(bytes).into_uuid(),
            reservation: reference.clone(),
            request,
            fingerprint: of_review.to_owned(),
            reason: reason.to_owned(),
        };
        match self.lend(application, terms).await? {
            Ok(id) => return Ok(PlanOutcome::Change(id)),
            Err(NotApplied::Changed) => return Ok(PlanOutcome::Moved),
            Err(NotApplied::Busy) => return Ok(PlanOutcome::Busy),
            Err(_) => {}
        }

        // A browser would go back to the review to see why.
        let mut review = self.review(reference, query).await?;
        Ok(if review.fingerprint != of_review {
            PlanOutcome::Moved
        } else if review.proposal.plan.steps.is_empty() && !review.is_blocked() {
            PlanOutcome::Unchanged(review.into())
        } else {
            review
                .checks
                .retain(|check| check.outcome == Outcome::Blocked);
            PlanOutcome::Blocked(review.checks)
        })
    }

    async fn review(&self, reference: &ReservationRef, query: &Query) -> Result<Review> {
        let shares = Shares {
            reader: self.reader,
        };
        let request = SharingRequest::from_query(query).map_err(mistaken)?;
        let mut review = shares
            .review(reference, &request)
            .await?
            .map_err(mistaken)?;
        let terms = TermsForm::from_query(query);
        shares.review_loan(&mut review, terms, None).await?;
        if let Some(loan) = &review.loan {
            Mistake::refuse(&loan.mistakes)?;
        }
        Ok(review)
    }
}

fn mistaken(mistakes: Vec<SharingMistake>) -> Problem {
    let by_name = |SharingMistake { field, message }: SharingMistake| Mistake {
        field: field.keyword().to_owned(),
        message,
    };
    Problem::in_fields(mistakes.into_iter().map(by_name).collect())
}
