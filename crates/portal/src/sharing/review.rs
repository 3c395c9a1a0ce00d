//! A proposed change, worked out from a fresh read.

use aws_lc_rs::digest::{SHA256, digest};
use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use domain::{
    names::ReservationRef,
    problem::Result,
    projects::Project,
    query::Query,
    requests::AccessRequest,
    reservation::Reservation,
    reservation_key::ReservationKey,
    sharing::{self, Check, Evidence, Outcome, Proposal, Reminder, SharingMistake, SharingRequest},
    shell,
    topology::Usage,
};
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use super::{BlockingVms, Shares, SharingView};
use crate::{Freshness, loans::LoanReview, store};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "outcome", rename_all = "snake_case")]
pub enum ReviewOutcome {
    Reviewed(Box<Review>),
    /// The request could not be understood. `sharing` is for showing the forms again.
    Mistaken {
        mistakes: Vec<SharingMistake>,
        sharing: Box<SharingView>,
    },
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Review {
    #[serde(flatten)]
    pub proposal: Proposal,
    pub checks: Vec<Check>,
    pub reminders: Vec<Reminder>,
    /// A shell command with the same effect.
    pub command: String,
    pub request: Query,
    /// Stands for what was reviewed. Applying sends nothing unless a fresh review has the same.
    pub fingerprint: String,
    /// The ID that the change will have, which makes a second click find the first.
    pub change_id: Uuid,
    /// Another change that is being applied to this reservation now.
    pub running_change: Option<Uuid>,
    /// The terms that each gaining project gets.
    pub loan: Option<LoanReview>,
    pub blocking: Vec<BlockingVms>,
    pub owner: Project,
    pub reservation: Reservation,
    pub freshness: Freshness,
}

impl Review {
    pub fn is_blocked(&self) -> bool {
        self.checks
            .iter()
            .any(|check| check.outcome == Outcome::Blocked)
    }

    /// Whether applying it gives the project of `request` its access.
    pub fn grants(&self, request: &AccessRequest) -> bool {
        request.is_met_by(&self.reservation, &self.proposal)
    }

    pub fn has_mistaken_terms(&self) -> bool {
        self.loan
            .as_ref()
            .is_some_and(|loan| !loan.mistakes.is_empty())
    }

    pub fn can_apply(&self) -> bool {
        !self.proposal.plan.steps.is_empty() && !self.is_blocked() && self.running_change.is_none()
    }
}

impl Shares<'_> {
    /// Works out and checks `request`. It reads past the cache, except for names and ancestry.
    pub async fn review(
        &self,
        reference: &ReservationRef,
        request: &SharingRequest,
    ) -> Result<Result<Review, Vec<SharingMistake>>> {
        let reader = &self.reader.urgent();
        let now = reader.now();
        let names_consumers = !request.add.is_empty() || !request.replace.is_empty();
        let (reservation, may_update, directory, policy, starts_at) = tokio::join!(
            reader.fresh_reservation(reference),
            reader.google.may_update(reference),
            reader.directory(),
            only_if(
                names_consumers,
                reader.google.owner_policy(&reference.project)
            ),
            only_if(
                request.vertex.is_some(),
                reader.google.start_time(reference)
            ),
        );
        let reservation = reservation?;
        let (reference, before) = (&reservation.reference, &reservation.sharing);

        let mentioned = before
            .consumers
            .iter()
            .chain(request.projects())
            .chain([&reference.project]);
        let names = reader.names(&directory, mentioned.cloned().collect()).await;
        let lookup_failure = request.projects().find_map(|each| names.failure(each));
        let proposal = match Proposal::new(
            before,
            request,
            |project| names.get(project),
            lookup_failure,
        ) {
            Ok(proposal) => proposal,
            Err(mistakes) => return Ok(Err(mistakes)),
        };

        let owner = names.get(&reference.project);
        let placed = proposal
            .gaining
            .iter()
            .chain(names_consumers.then_some(&owner))
            .map(Project::key)
            .collect();
        let (ancestries, usage) = tokio::join!(
            reader.ancestries(&names, placed),
            self.fresh_usage(reference, &proposal.losing)
        );
        let evidence = Evidence {
            now,
            may_update: may_update.ok(),
            ancestries,
            lookup_failure: lookup_failure.cloned(),
            usage,
            policy,
            starts_at: starts_at.flatten(),
            owner,
        };
        let commands = proposal
            .plan
            .steps
            .iter()
            .map(|step| reader.portal.google.equivalent_command(reference, step));
        let running =
            store::changes::running_on(reader.store(), &ReservationKey::of(&reservation)).await?;
        Ok(Ok(Review {
            checks: sharing::run_checks(&reservation, &proposal, &evidence),
            reminders: sharing::reminders(&reservation, &proposal),
            command: shell::in_sequence(commands),
            request: request.to_query(),
            fingerprint: fingerprint(&reservation, &proposal),
            change_id: Uuid::new_v4(),
            running_change: running,
            loan: None,
            blocking: Vec::new(),
            owner: evidence.owner,
            freshness: Freshness::at(now),
            proposal,
            reservation,
        }))
    }

    /// Why Google would refuse to share `reservation` with any project, if that is certain.
    pub(crate) async fn why_unshareable(&self, reservation: &Reservation) -> Option<String> {
        let owner = &reservation.reference.project;
        let (names, policy) = tokio::join!(
            self.reader.names_in_time([owner.clone()].into()),
            self.reader.google.owner_policy(owner)
        );
        let owner = names.get(owner);
        let evidence = Evidence {
            now: self.reader.now(),
            may_update: None,
            ancestries: self.reader.ancestries(&names, vec![owner.key()]).await,
            lookup_failure: None,
            usage: None,
            policy: policy.ok(),
            starts_at: None,
            owner,
        };
        sharing::why_unshareable(reservation, &evidence)
    }

    /// What `losing` run on the reservation now. Old data would be no evidence.
    async fn fresh_usage(&self, reference: &ReservationRef, losing: &[Project]) -> Option<Usage> {
        if losing.is_empty() {
            return None;
        }
        let reader = self.reader.refreshing().urgent();
        let mut survey = reader.survey(reference).await.ok()?;
        let is_losing = |project: &Project| losing.iter().any(|each| each.key() == project.key());
        let usage = reader.usage(&mut survey, is_losing).await;
        survey.freshness.stale.is_none().then_some(usage)
    }
}

/// Evidence that is wanted only sometimes, and is unknown when it cannot be read.
async fn only_if<T>(wanted: bool, read: impl Future<Output = Result<T>>) -> Option<T> {
    if wanted { read.await.ok() } else { None }
}

fn fingerprint(reservation: &Reservation, proposal: &Proposal) -> String {
    let reviewed = serde_json::json!([reservation.id, proposal.plan]);
    BASE64_URL_SAFE_NO_PAD.encode(digest(&SHA256, reviewed.to_string().as_bytes()))
}
