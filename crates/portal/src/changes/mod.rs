//! Applying a reviewed change, and following it.

mod planned;
mod runner;

use domain::{
    changes::{self, Change, ChangeState, NotApplied, StepRecord, StepState},
    damaged::Table,
    launch::LaunchFacts,
    loans::{Loan, LoanState, Terms, TermsForm},
    names::ReservationRef,
    problem::{Problem, ProblemKind, Result},
    projects::Project,
    requests::{AccessRequest, Decision, Transition},
    reservation_key::ReservationKey,
    sharing::{SharingRequest, Step},
    signin::Person,
};
use gcp::Writer;
pub use planned::PlanOutcome;
use serde::{Deserialize, Serialize};
use tracing::Instrument;
use uuid::Uuid;

use crate::{
    Freshness,
    authz::{self, Readable},
    loans::read_terms,
    own_fault,
    reader::Reader,
    sharing::{Review, Shares},
    store::{self, requests::Which},
};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ChangeView {
    #[serde(flatten)]
    pub change: Change,
    /// The request for access that it set out to grant.
    pub grants: Option<Uuid>,
    pub freshness: Freshness,
}

/// What the review's form sends.
#[derive(Clone, Debug)]
pub struct Application {
    pub change_id: Uuid,
    pub reservation: ReservationRef,
    pub request: SharingRequest,
    pub fingerprint: String,
    pub reason: String,
}

/// The ID of the change that was started, or why none was.
pub type Applied = Result<Uuid, NotApplied>;

/// Changes to sharing, which are the only thing that Berth writes to Google.
#[derive(Clone, Copy)]
pub struct Changes<'a> {
    pub(crate) reader: &'a Reader,
    pub(crate) writer: &'a Writer,
}

impl Changes<'_> {
    /// Records the change and starts it. It then runs whether or not anyone is watching.
    pub async fn apply(&self, application: Application) -> Result<Applied> {
        self.lend(application, TermsForm::default()).await
    }

    /// As [`Self::apply`]. Each project that gains access gets a loan, unless `terms` are blank.
    pub async fn lend(&self, application: Application, terms: TermsForm) -> Result<Applied> {
        self.apply_granting(application, terms, None).await
    }

    /// As [`Self::lend`]. The request that it `grants` is held for as long as the change runs.
    pub(crate) async fn apply_granting(
        &self,
        application: Application,
        terms: TermsForm,
        grants: Option<AccessRequest>,
    ) -> Result<Applied> {
        let reader = self.reader;
        let (id, store) = (application.change_id, reader.store());
        if store::changes::find(store, id).await?.is_some() {
            return Ok(Ok(id));
        }
        // On a task of its own, so that closing the tab cannot fall between recording and running.
        let start = start(
            reader.patient().urgent(),
            self.writer.clone(),
            application,
            terms,
            grants,
        );
        let started = reader.portal.running_changes.spawn(start.in_current_span());
        match started.await.map_err(own_fault)?? {
            // To a second click, the first looks like someone else's change.
            Err(_) if store::changes::find(store, id).await?.is_some() => Ok(Ok(id)),
            applied => Ok(applied),
        }
    }

    /// A change, for someone whom Google lets read its reservation.
    pub async fn get(&self, id: Uuid) -> Result<ChangeView> {
        let found = store::changes::find(self.reader.store(), id).await?;
        let change = store::damaged::require(
            self.reader.store(),
            Table::Changes,
            id,
            found,
            no_such_change,
        )
        .await?;
        match authz::readable(self.reader, &change).await {
            Ok(proof) => self.view(change, &proof).await,
            // Google's refusal names the reservation, which this person is not meant to learn.
            Err(problem) if problem.is_refusal() => Err(Problem::new(
                ProblemKind::Forbidden,
                "You do not have access to this change",
                "Seeing it requires compute.reservations.get on the project that owns the reservation. Ask the person who sent you the link.",
            )),
            Err(problem) => Err(problem),
        }
    }

    async fn view(&self, change: Change, _: &Readable) -> Result<ChangeView> {
        let requests = store::requests::list(self.reader.store(), Which::ApprovedBy(change.id));
        Ok(ChangeView {
            grants: requests.await?.pop().map(|request| request.id),
            freshness: Freshness {
                read_at: change.updated_at,
                ..Freshness::at(self.reader.now())
            },
            change,
        })
    }
}

async fn start(
    reader: Reader,
    writer: Writer,
    application: Application,
    terms: TermsForm,
    grants: Option<AccessRequest>,
) -> Result<Applied> {
    let Ok(reason) = changes::reason(&application.reason) else {
        return Ok(Err(NotApplied::LongReason));
    };
    let (id, shares) = (application.change_id, Shares { reader: &reader });
    let review = match shares
        .review(&application.reservation, &application.request)
        .await?
    {
        Ok(review) if review.fingerprint == application.fingerprint => review,
        _ => return Ok(Err(NotApplied::Changed)),
    };
    if review.running_change.is_some() {
        return Ok(Err(NotApplied::Busy));
    }
    if !review.can_apply() {
        return Ok(Err(NotApplied::Blocked));
    }
    let approval = match grants {
        Some(request) => match approval(&reader, request, &review, id).await? {
            Ok(approval) => Some(approval),
            Err(refusal) => return Ok(Err(refusal)),
        },
        None => None,
    };

    let asked = approval.as_ref().map(|[request, _]| request);
    let typed = asked
        .map(AccessRequest::terms)
        .into_iter()
        .fold(terms, TermsForm::or);
    let Ok(terms) = read_terms(
        &reader,
        &review.reservation,
        &review.proposal.gaining,
        &typed,
        None,
    ) else {
        return Ok(Err(NotApplied::BadTerms));
    };
    let loans = starting_loans(&reader, &review, terms, asked, id);
    let mut change = new_change(&reader, id, review, reason);
    change.request = terms.added_to(change.request);
    let notify = reader.portal.notifies();
    let recorded =
        store::changes::insert(reader.store(), &change, approval.as_ref(), &loans, notify).await?;
    if recorded.is_ok() {
        let run = runner::run(reader.clone(), writer, change);
        reader.portal.running_changes.spawn(run);
    }
    Ok(recorded.map(|()| id))
}

/// `request` as it is, and as it will be once the change `id` holds it.
async fn approval(
    reader: &Reader,
    request: AccessRequest,
    review: &Review,
    id: Uuid,
) -> Result<Result<[AccessRequest; 2], NotApplied>> {
    // A review goes ahead when the permission could not be checked. A decision does not.
    if !review.grants(&request) || authz::updatable_now(reader, &request.key).await?.is_none() {
        return Ok(Err(NotApplied::NotAnApproval));
    }
    let now = reader.now();
    if request.why_too_late(now).is_some() {
        return Ok(Err(NotApplied::TooLate));
    }
    let decision = Decision {
        by: Person::clone(&reader.person),
        at: now,
        reason: None,
    };
    let approve = Transition::Approve(decision, LaunchFacts::of(&review.reservation), id);
    let held = request.after(approve, now).ok_or(NotApplied::Decided);
    Ok(held.map(|held| [request, held]))
}

/// The loans that begin once the change `id` has given their projects access.
fn starting_loans(
    reader: &Reader,
    review: &Review,
    terms: Terms,
    asked: Option<&AccessRequest>,
    id: Uuid,
) -> Vec<Loan> {
    let loan = |project: &Project| {
        let asked = asked.filter(|request| request.project.key() == project.key());
        // The requester could read the project, even if the approver cannot.
        let project = asked.map_or(project, |request| &request.project).clone();
        (asked.is_some() || !terms.is_standing()).then(|| Loan {
            state: LoanState::Starting,
            contact: asked.map(|request| request.requester.email.clone()),
            request: asked.map(|request| request.id),
            change: Some(id),
            ..Loan::new(&review.reservation, project, terms, reader.now())
        })
    };
    review.proposal.gaining.iter().filter_map(loan).collect()
}

fn new_change(reader: &Reader, id: Uuid, review: Review, reason: Option<String>) -> Change {
    let waiting = |step: &Step| StepRecord {
        step: step.clone(),
        state: StepState::Waiting,
        request_id: Uuid::new_v4(),
        operation: None,
        problem: None,
    };
    Change {
        id,
        state: ChangeState::Running,
        reservation_id: ReservationKey::of(&review.reservation).reservation_id,
        reservation: review.reservation.reference,
        owner_number: review.owner.number(),
        made_by: Person::clone(&reader.person),
        reason,
        request: review.request,
        steps: review.proposal.plan.steps.iter().map(waiting).collect(),
        proposal: review.proposal,
        created_at: reader.now(),
        updated_at: reader.now(),
    }
}

pub fn no_such_change() -> Problem {
    Problem::new(
        ProblemKind::NotFound,
        "There is no such change",
        "Check that the whole link was copied.",
    )
}
