//! A proposed change, worked out from a fresh read.

use aws_lc_rs::digest::{SHA256, digest};
use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use domain::{
    names::ReservationRef,
    problem::Problem,
    projects::Project,
    query::Query,
    requests::GRANTS,
    reservation::Reservation,
    sharing::{self, Check, Evidence, Mistake, Outcome, Proposal, Reminder, Request},
    shell,
    topology::Usage,
};
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use super::SharingView;
use crate::{Caller, Freshness};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "outcome", rename_all = "snake_case")]
pub enum ReviewOutcome {
    Reviewed(Box<Review>),
    /// The request could not be understood. `sharing` is for showing the forms again.
    Mistaken {
        mistakes: Vec<Mistake>,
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

    pub fn can_apply(&self) -> bool {
        !self.proposal.plan.steps.is_empty() && !self.is_blocked() && self.running_change.is_none()
    }
}

impl Caller {
    pub async fn review(
        &self,
        reference: &ReservationRef,
        query: &Query,
    ) -> Result<ReviewOutcome, Problem> {
        let reviewed = match Request::from_query(query) {
            Ok(request) => self.review_request(reference, &request).await?,
            Err(mistakes) => Err(mistakes),
        };
        Ok(match reviewed {
            Ok(mut review) => {
                if let Ok(Some(id)) = query.parsed(GRANTS, "the ID of a request") {
                    self.check_last_day(id, &mut review).await?;
                }
                ReviewOutcome::Reviewed(Box::new(review))
            }
            Err(mistakes) => ReviewOutcome::Mistaken {
                mistakes,
                sharing: Box::new(self.sharing(reference).await?),
            },
        })
    }

    /// Reads past the cache, except for project names and ancestry.
    async fn review_request(
        &self,
        reference: &ReservationRef,
        request: &Request,
    ) -> Result<Result<Review, Vec<Mistake>>, Problem> {
        let now = self.now();
        let names_consumers = !request.add.is_empty() || !request.replace.is_empty();
        let (reservation, may_update, directory, policy, starts_at) = tokio::join!(
            self.fresh_reservation(reference),
            self.google.may_update(reference),
            self.directory(),
            only_if(
                names_consumers,
                self.google.owner_policy(&reference.project)
            ),
            only_if(request.vertex.is_some(), self.google.start_time(reference)),
        );
        let reservation = reservation?;
        let (reference, before) = (&reservation.reference, &reservation.sharing);

        let mentioned = before
            .consumers
            .iter()
            .chain(request.projects())
            .chain([&reference.project]);
        let names = self.names(&directory, mentioned.cloned().collect()).await;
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
            self.ancestries(&names, placed),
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
            .map(|step| self.portal.google.equivalent_command(reference, step));
        Ok(Ok(Review {
            checks: sharing::run_checks(&reservation, &proposal, &evidence),
            reminders: sharing::reminders(&reservation, &proposal),
            command: shell::in_sequence(commands),
            request: request.to_query(),
            fingerprint: fingerprint(&reservation, &proposal),
            change_id: Uuid::new_v4(),
            running_change: self.journal().running_on(&reservation).await?,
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
            self.names_in_time([owner.clone()].into()),
            self.google.owner_policy(owner)
        );
        let owner = names.get(owner);
        let evidence = Evidence {
            now: self.now(),
            may_update: None,
            ancestries: self.ancestries(&names, vec![owner.key()]).await,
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
        let caller = self.clone().refreshing();
        let mut survey = caller.survey(reference).await.ok()?;
        let is_losing = |project: &Project| losing.iter().any(|each| each.key() == project.key());
        let usage = caller.usage(&mut survey, is_losing).await;
        survey.freshness.stale.is_none().then_some(usage)
    }
}

/// Evidence that is wanted only sometimes, and is unknown when it cannot be read.
async fn only_if<T>(wanted: bool, read: impl Future<Output = Result<T, Problem>>) -> Option<T> {
    if wanted { read.await.ok() } else { None }
}

fn fingerprint(reservation: &Reservation, proposal: &Proposal) -> String {
    let reviewed = serde_json::json!([reservation.id, proposal.plan]);
    BASE64_URL_SAFE_NO_PAD.encode(digest(&SHA256, reviewed.to_string().as_bytes()))
}
