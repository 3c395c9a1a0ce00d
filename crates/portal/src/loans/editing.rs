//! What an owner can do with a loan. None of it is sent to Google.

use domain::{
    forms::Mistake,
    loans::{CONTACT, Loan, TermsForm},
    names::{ProjectRef, ReservationRef},
    problem::{Problem, ProblemKind, Result},
    projects::Project,
    reservation::Reservation,
    reservation_key::ReservationKey,
    sharing::UPDATE_PERMISSION,
};
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use super::{LoanReview, Loans, naming, read_terms, review_terms};
use crate::{Freshness, authz, store::loans};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LoanDraft {
    pub project: Project,
    /// As it is now.
    pub loan: Option<Loan>,
    #[serde(flatten)]
    pub review: LoanReview,
    /// A permission that could not be checked does not lock the form.
    pub may_edit: bool,
    pub reservation: Reservation,
    pub freshness: Freshness,
}

impl Loans<'_> {
    /// The form that edits the terms of a consumer `project`, with a review of what was typed.
    pub async fn draft(
        &self,
        reference: &ReservationRef,
        project: &ProjectRef,
        typed: TermsForm,
        contact: Option<&str>,
    ) -> Result<LoanDraft> {
        let reader = self.reader;
        let (read, may_update) =
            tokio::join!(reader.reservation(reference), reader.may_update(reference));
        let read = read?;
        let (project, loan) = self.consumer(&read.value, project).await?;
        let terms = loan.as_ref().map(|loan| loan.terms);
        let typed = terms.into_iter().fold(typed, TermsForm::or);
        let current = terms.and_then(|terms| terms.until);
        let mut review = review_terms(
            reader,
            &read.value,
            std::slice::from_ref(&project),
            typed,
            current,
        )
        .await?;
        review
            .mistakes
            .extend(contact.and_then(|typed| CONTACT.check(typed).err()));
        Ok(LoanDraft {
            project,
            loan,
            review,
            may_edit: may_update != Some(false),
            reservation: Reservation::clone(&read.value),
            freshness: read.freshness,
        })
    }

    /// Sets the terms and the contact of a consumer `project`. Blank terms make its access standing.
    pub async fn edit(
        &self,
        reference: &ReservationRef,
        project: &ProjectRef,
        typed: &TermsForm,
        contact: &str,
    ) -> Result<()> {
        let (proof, now) = (
            authz::require_update(self.reader, reference).await?,
            self.reader.now(),
        );
        let reservation = proof.reservation();
        let (project, before) = self.consumer(reservation, project).await?;
        let current = before.as_ref().and_then(|loan| loan.terms.until);
        let (terms, contact) = match (
            read_terms(self.reader, reservation, &[], typed, current),
            CONTACT.check(contact),
        ) {
            (Ok(terms), Ok(contact)) => (terms, Some(contact).filter(|it| !it.is_empty())),
            (terms, contact) => {
                let mistakes: Vec<Mistake> = terms
                    .err()
                    .into_iter()
                    .flatten()
                    .chain(contact.err())
                    .collect();
                return Err(Problem::in_fields(mistakes));
            }
        };
        let (after, is_new) = match &before {
            Some(loan) => (loan.on_terms(terms), loan.terms != terms),
            None => (
                Loan::new(reservation, project, terms, now),
                !terms.is_standing(),
            ),
        };
        let deed = is_new.then(|| format!("set {} to {}", naming(&after), terms.in_words()));
        self.save(before.as_ref(), Loan { contact, ..after }, deed)
            .await
    }

    /// Turns down what the borrower has asked for. The loan stays as it is.
    pub async fn decline(&self, id: Uuid) -> Result<()> {
        let loan = self.stored(id).await?;
        if authz::updatable_now(self.reader, &loan.key)
            .await?
            .is_none()
        {
            let advice = format!("This requires {UPDATE_PERMISSION} on its reservation.");
            return Err(Problem::new(
                ProblemKind::Forbidden,
                "You may not change this loan",
                advice,
            ));
        }
        let deed = format!("keeps {} as it is", naming(&loan));
        self.save(
            Some(&loan),
            Loan {
                waiting_since: None,
                ..loan.clone()
            },
            Some(deed),
        )
        .await
    }

    /// A project on the list of `reservation`, with its loan.
    async fn consumer(
        &self,
        reservation: &Reservation,
        reference: &ProjectRef,
    ) -> Result<(Project, Option<Loan>)> {
        let named = self
            .reader
            .names_in_time([reference.clone()].into())
            .await
            .get(reference);
        let mut loans = loans::on(self.reader.store(), &ReservationKey::of(reservation)).await?;
        loans.retain(|loan| loan.project.answers_to(&named.key()));
        let loan = loans.pop();
        let project = loan.as_ref().map_or(named, |loan| loan.project.clone());
        if project.number().is_none() || reservation.sharing.admits(&project) != Some(true) {
            return Err(Problem::new(
                ProblemKind::NotFound,
                format!(
                    "{reference} is not a consumer of {}",
                    reservation.reference.name
                ),
                "Add it on the Sharing tab first. If you cannot read the project, name it by its number.",
            ));
        }
        Ok((project, loan))
    }
}
