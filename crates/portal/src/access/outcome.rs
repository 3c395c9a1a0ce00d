//! How an onboarding or an offboarding ended. Its link names the changes, and the rest is read from Google.

use std::collections::{BTreeMap, BTreeSet};

use domain::{
    Keyword,
    access::{Direction, Presence, Skipped, StartedChanges},
    changes::{Change, ChangeState, NotApplied},
    names::{ProjectRef, ReservationRef},
    problem::{Problem, Result},
    projects::Project,
};
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use super::{ProjectAccess, project::Reach};
use crate::{Coverage, Freshness, changes::Changes, store, tasks::fan_out};

const LEFT_OUT: &str = "It was left out of this offboarding. Review it again to see why.";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct BulkOutcome {
    pub direction: Direction,
    pub project: Project,
    pub reservations: Vec<TargetOutcome>,
    /// What the project owns, and so keeps.
    pub owned: Vec<ReservationRef>,
    /// Why `owned` may be incomplete.
    pub owns_gap: Option<Problem>,
    #[serde(flatten)]
    pub coverage: Coverage,
    pub freshness: Freshness,
}

/// The outcome for one reservation.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TargetOutcome {
    pub reservation: ReservationRef,
    /// `None`, like `state`, when nothing was sent.
    pub change: Option<Uuid>,
    pub state: Option<ChangeState>,
    /// Whether the project has or may have access: it is listed, or was never seen to leave.
    pub still_listed: bool,
    /// What Google's lists say now.
    pub presence: Presence,
    pub explanation: Option<String>,
}

impl BulkOutcome {
    pub fn is_running(&self) -> bool {
        let mut states = self.reservations.iter().map(|outcome| outcome.state);
        states.any(|state| state == Some(ChangeState::Running))
    }
}

impl TargetOutcome {
    fn new(
        reservation: ReservationRef,
        change: Option<&Change>,
        explanation: Option<String>,
        reach: &Reach,
    ) -> Self {
        let (presence, state) = (reach.presence_on(&reservation), change.map(|of| of.state));
        let still_listed = match presence {
            Presence::Listed => true,
            Presence::NotListed => false,
            Presence::Unknown => state != Some(ChangeState::Done),
        };
        Self {
            reservation,
            change: change.map(|change| change.id),
            state,
            still_listed,
            presence,
            explanation,
        }
    }

    /// Whether the change was applied, and Google's lists do not show it undone.
    pub fn is_done(&self, direction: Direction) -> bool {
        let is_undone = match direction {
            Direction::Add => self.presence == Presence::NotListed,
            Direction::Remove => self.still_listed,
        };
        self.state == Some(ChangeState::Done) && !is_undone
    }
}

impl ProjectAccess<'_> {
    pub async fn outcome(
        &self,
        direction: Direction,
        reference: &ProjectRef,
        started: StartedChanges,
    ) -> Result<BulkOutcome> {
        // The changes come first, so that the lists are never older than a change shown as done.
        let changes = fan_out(started.started, |id| self.started_change(id)).await;
        let mut states = changes.iter().flatten().map(|change| change.state);
        // The page reloads while a change runs. Only its last word needs fresh lists.
        let reach = if states.any(|state| state == ChangeState::Running) {
            self.reach(reference).await?
        } else {
            self.fresh_reach(reference).await?
        };

        let mut outcomes = BTreeMap::new();
        for change in changes {
            let change = change?;
            let is_it =
                |each: &Project| each.answers_to(reference) || each.key() == reach.project.key();
            if !direction.projects_in(&change.proposal).iter().any(is_it) {
                return Err(Problem::invalid(format!(
                    "Change {} does not {} {reference}.",
                    change.id,
                    direction.keyword()
                )));
            }
            let problem = change.steps.iter().find_map(|step| step.problem.as_ref());
            let (place, why) = (&change.reservation, problem.map(ToString::to_string));
            let outcome = TargetOutcome::new(place.clone(), Some(&change), why, &reach);
            outcomes.insert(place.clone(), outcome);
        }

        let mut not_sent: Vec<_> = (started.not_sent.into_iter())
            .map(|(place, why)| (place, explain(why)))
            .collect();
        let reviewed = (started.skipped.into_iter()).map(|(place, cause)| (place, Some(cause)));
        // An offboarding is not finished while any list still has the project.
        let listed = (reach.reservations.iter())
            .filter(|_| direction == Direction::Remove)
            .map(|(each, access)| (each.reference.clone(), Skipped::for_access(*access)));
        let mut owned = BTreeSet::new();
        for (place, cause) in reviewed.chain(listed) {
            if cause == Some(Skipped::Owned) {
                owned.insert(place);
            } else {
                not_sent.push((place, cause.map_or(LEFT_OUT, Keyword::label)));
            }
        }
        for (place, why) in not_sent {
            let outcome = |place: &ReservationRef| {
                TargetOutcome::new(place.clone(), None, Some(why.to_owned()), &reach)
            };
            outcomes.entry(place).or_insert_with_key(outcome);
        }
        Ok(BulkOutcome {
            direction,
            project: reach.project,
            reservations: outcomes.into_values().collect(),
            owned: owned.into_iter().collect(),
            owns_gap: reach.owns_gap.filter(|_| direction == Direction::Remove),
            coverage: reach.coverage,
            freshness: reach.freshness,
        })
    }

    /// One of the changes. Its maker still sees it while Google cannot say who may read it.
    async fn started_change(&self, id: Uuid) -> Result<Change> {
        let Self { reader, writer } = *self;
        match (Changes { reader, writer }).get(id).await {
            Ok(view) => Ok(view.change),
            Err(problem) if problem.is_transient() => {
                let change = store::changes::find(reader.store(), id).await?;
                let own = change.filter(|change| change.made_by.sub == self.reader.person.sub);
                own.ok_or(problem)
            }
            Err(problem) => Err(problem),
        }
    }
}

fn explain(why: NotApplied) -> &'static str {
    match why {
        // Its own label speaks of the single review that it leads back to.
        NotApplied::Changed => {
            "Nothing was sent, because the sharing changed after you reviewed it."
        }
        other => other.label(),
    }
}
