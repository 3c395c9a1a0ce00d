//! Requests for access. The requester can read one, and so can whoever may update its reservation.

mod asking;
mod deciding;
mod lists;
mod upkeep;
mod waiting;

use std::collections::BTreeMap;

pub use asking::AskView;
use domain::{
    damaged::Table,
    fit,
    forms::Mistake,
    launch::{LaunchRequest, Settings},
    loans::{Terms, TermsForm, launch_settings, unit_of},
    problem::{Problem, ProblemKind, Result},
    projects::Project,
    requests::{self, AccessRequest, DECLINE_REASON, RequestState},
    sharing::UPDATE_PERMISSION,
};
use gcp::Writer;
use jiff::Timestamp;
pub use lists::{GroupPage, RequestsView};
use serde::{Deserialize, Serialize};
pub(crate) use upkeep::{end_by_date, on_event, settle_approvals};
use uuid::Uuid;
pub(crate) use waiting::Deciders;
pub use waiting::WaitingCount;

use crate::{
    authz,
    loans::read_terms,
    reader::Reader,
    store::{self, requests::Which},
};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RequestView {
    #[serde(flatten)]
    pub request: AccessRequest,
    pub is_mine: bool,
    pub may_decide: bool,
    /// Whether the project may use the reservation now. Only those who may decide are told.
    pub has_access: Option<bool>,
    /// Whether it was granted until a day that has passed, and no other request extends that.
    pub is_overdue: bool,
    /// Whether the project has its access by a loan. Only those who may decide are told.
    pub has_loan: bool,
    /// The terms that marking it as granted would give. `None` when the access stays standing.
    pub terms_if_granted: Option<Terms>,
    /// For the size that the query asks for, unless there is a `launch_mistake` in that.
    pub launch: Option<Settings>,
    pub launch_mistake: Option<fit::FitMistake>,
    /// What is wrong with the reason for declining, or with the terms, if the query holds them.
    pub mistakes: Vec<Mistake>,
    pub shown_at: Timestamp,
}

/// Requests for access.
#[derive(Clone, Copy)]
pub struct Requests<'a> {
    pub(crate) reader: &'a Reader,
    pub(crate) writer: &'a Writer,
}

impl Requests<'_> {
    /// One request, with settings to `launch`, and the mistakes in a typed `decline_reason` or `terms`.
    pub async fn get(
        &self,
        id: Uuid,
        launch: &LaunchRequest,
        decline_reason: Option<&str>,
        terms: &TermsForm,
    ) -> Result<RequestView> {
        let request = self.stored(id).await?;
        let is_mine = self.is_mine(&request);
        let proof = match authz::updatable(self.reader, &request.key).await {
            Ok(None) if !is_mine => return Err(not_a_party()),
            Ok(proof) => proof,
            // The requester needs nothing from Google to see their own.
            Err(_) if is_mine => None,
            Err(problem) => return Err(problem),
        };
        // Looking at the reservation may have closed it.
        let (request, now) = (self.stored(id).await?, self.reader.now());
        let loan = store::loans::of(self.reader.store(), &request.key, &request.project).await?;
        let request = request.shown_with(loan.as_ref());
        let mut mistakes =
            Vec::from_iter(decline_reason.and_then(|typed| DECLINE_REASON.check(typed).err()));
        if let Some(proof) = &proof {
            let last_day = loan.as_ref().and_then(|loan| loan.terms.until);
            let read = read_terms(self.reader, proof.reservation(), &[], terms, last_day);
            mistakes.extend(read.err().unwrap_or_default());
        }
        let settings =
            |facts| launch_settings(facts, &request.project, Some(request.terms_now()), launch);
        let (launch, launch_mistake) = request
            .launch_facts
            .as_ref()
            .map(settings)
            .unwrap_or_default();
        Ok(RequestView {
            is_mine,
            may_decide: proof.is_some(),
            has_loan: proof.is_some()
                && loan.as_ref().is_some_and(|loan| !loan.terms.is_standing()),
            terms_if_granted: proof.as_ref().and_then(|proof| {
                let unit = unit_of(proof.reservation().hardware.kind());
                request
                    .terms_beside(loan.as_ref())
                    .map(|terms| Terms { unit, ..terms })
            }),
            has_access: proof
                .and_then(|proof| proof.reservation().sharing.admits(&request.project)),
            is_overdue: request
                .term
                .is_some_and(|term| term.overdue_since(now).is_some()),
            launch,
            launch_mistake,
            mistakes,
            shown_at: now,
            request,
        })
    }

    /// This person's granted requests for `project`: the latest for each reservation.
    pub(crate) async fn granted_to(&self, project: &Project) -> Result<Vec<AccessRequest>> {
        let own = self.shown(Which::MadeBy(&self.reader.person)).await?;
        let granted = own.into_iter().filter(|each| {
            each.state == RequestState::Granted && each.project.answers_to(&project.key())
        });
        let latest: BTreeMap<_, _> = granted.map(|each| (each.key.clone(), each)).collect();
        Ok(latest.into_values().collect())
    }

    async fn shown(&self, which: Which<'_>) -> Result<Vec<AccessRequest>> {
        let stored = store::requests::list(self.reader.store(), which).await?;
        store::requests::shown(self.reader.store(), stored).await
    }

    async fn stored(&self, id: Uuid) -> Result<AccessRequest> {
        let store = self.reader.store();
        let found = store::requests::list(store, Which::Id(id)).await?.pop();
        store::damaged::require(store, Table::Requests, id, found, no_such_request).await
    }

    fn is_mine(&self, request: &AccessRequest) -> bool {
        request.requester.sub == self.reader.person.sub
    }
}

pub fn no_such_request() -> Problem {
    Problem::new(
        ProblemKind::NotFound,
        "There is no such request",
        format!(
            "Check that the whole link was copied. A request is kept for {} days after it closes.",
            requests::CLOSED_KEPT_DAYS
        ),
    )
}

fn not_a_party() -> Problem {
    Problem::new(
        ProblemKind::Forbidden,
        "You do not have access to this request",
        format!(
            "Only the person who made it can see it, and those with {UPDATE_PERMISSION} on its reservation."
        ),
    )
}
