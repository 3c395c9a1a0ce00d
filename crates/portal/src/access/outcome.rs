//! How an offboarding ended. Its link names the changes, and the rest is read from Google.

use std::collections::{BTreeMap, BTreeSet};

use domain::{
    Keyword,
    access::{MAX_REMOVALS, Presence, Skipped},
    changes::ChangeState,
    names::{ProjectRef, ReservationRef},
    problem::Problem,
    projects::Project,
    query::Query,
};
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use super::project::{Reach, reservation_in};
use crate::{
    Caller, Freshness,
    changes::{Change, NotApplied},
    coverage::Coverage,
    fan_out,
};

const STARTED: &str = "changes";
const LEFT_OUT: &str =
    "It was left out of this offboarding. A new review says what stands in the way.";

/// What became of each removal when it was applied.
#[derive(Clone, Debug, Default)]
pub struct Receipt {
    pub started: Vec<Uuid>,
    pub not_sent: Vec<(ReservationRef, NotApplied)>,
    /// What the review showed and did not offer to remove.
    skipped: Vec<(ReservationRef, Skipped)>,
}

impl Receipt {
    /// Keeps as many as a link can hold. The outcome finds any others in Google's lists.
    pub(super) fn skipping(mut skipped: Vec<(ReservationRef, Skipped)>) -> Self {
        skipped.sort_by_key(|(_, cause)| *cause);
        skipped.truncate(MAX_REMOVALS);
        Self {
            skipped,
            ..Self::default()
        }
    }

    pub(super) fn skipped_in(query: &Query) -> Result<Vec<(ReservationRef, Skipped)>, Problem> {
        reservations_by_keyword(query)
    }

    /// Holds only IDs, names and keywords, so that no link can forge a message.
    pub fn to_query(&self) -> Query {
        let mut query = Query::default();
        let mut append = |name: &str, item: String| {
            let list = query
                .get(name)
                .map_or_else(|| item.clone(), |list| format!("{list},{item}"));
            query = query.with(name, list);
        };
        for change in &self.started {
            append(STARTED, change.to_string());
        }
        for (reservation, why) in &self.not_sent {
            append(why.keyword(), reservation.to_string());
        }
        for (reservation, why) in &self.skipped {
            append(why.keyword(), reservation.to_string());
        }
        query
    }

    fn from_query(query: &Query) -> Result<Self, Problem> {
        let mut receipt = Self::skipping(Self::skipped_in(query)?);
        for id in items(query, STARTED) {
            let mistake = |_| Problem::invalid(format!("“{id}” is not the ID of a change."));
            receipt.started.push(id.parse().map_err(mistake)?);
        }
        receipt.not_sent = reservations_by_keyword(query)?;
        if !(1..=MAX_REMOVALS).contains(&(receipt.started.len() + receipt.not_sent.len())) {
            return Err(Problem::invalid(format!(
                "The outcome of an offboarding names 1 to {MAX_REMOVALS} changes. Check that the whole link was copied."
            )));
        }
        Ok(receipt)
    }
}

fn items<'a>(query: &'a Query, name: &'a str) -> impl Iterator<Item = &'a str> {
    query.get(name).into_iter().flat_map(|list| list.split(','))
}

fn reservations_by_keyword<K: Keyword>(query: &Query) -> Result<Vec<(ReservationRef, K)>, Problem> {
    let mut reservations = Vec::new();
    for why in K::ALL {
        for path in items(query, why.keyword()) {
            reservations.push((reservation_in(path)?, *why));
        }
    }
    Ok(reservations)
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct OffboardingOutcome {
    pub project: Project,
    pub reservations: Vec<Fate>,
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
pub struct Fate {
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

impl OffboardingOutcome {
    pub fn is_running(&self) -> bool {
        let mut states = self.reservations.iter().map(|fate| fate.state);
        states.any(|state| state == Some(ChangeState::Running))
    }
}

impl Fate {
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

    pub fn is_removed(&self) -> bool {
        self.state == Some(ChangeState::Done) && !self.still_listed
    }
}

impl Caller {
    pub async fn offboarding_outcome(
        &self,
        reference: &ProjectRef,
        query: &Query,
    ) -> Result<OffboardingOutcome, Problem> {
        let receipt = Receipt::from_query(query)?;
        // The changes come first, so that the lists are never older than a change shown as done.
        let changes = fan_out(receipt.started, |id| self.removal(id)).await;
        let reach = self.reach(reference).await?;

        let mut fates = BTreeMap::new();
        for change in changes {
            let change = change?;
            let is_it =
                |each: &Project| each.answers_to(reference) || each.key() == reach.project.key();
            if !change.proposal.losing.iter().any(is_it) {
                return Err(Problem::invalid(format!(
                    "Change {} does not remove {reference}.",
                    change.id
                )));
            }
            let problem = change.steps.iter().find_map(|step| step.problem.as_ref());
            let (place, why) = (&change.reservation, problem.map(ToString::to_string));
            let fate = Fate::new(place.clone(), Some(&change), why, &reach);
            fates.insert(place.clone(), fate);
        }

        let mut not_sent: Vec<_> = (receipt.not_sent.into_iter())
            .map(|(place, why)| (place, explain(why)))
            .collect();
        let reviewed = (receipt.skipped.into_iter()).map(|(place, cause)| (place, Some(cause)));
        let listed = (reach.reservations.iter())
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
            let fate = |place: &ReservationRef| {
                Fate::new(place.clone(), None, Some(why.to_owned()), &reach)
            };
            fates.entry(place).or_insert_with_key(fate);
        }
        Ok(OffboardingOutcome {
            project: reach.project,
            reservations: fates.into_values().collect(),
            owned: owned.into_iter().collect(),
            owns_gap: reach.owns_gap,
            coverage: reach.coverage,
            freshness: reach.freshness,
        })
    }

    /// Its maker still sees how a change ended while Google cannot say who may read it.
    async fn removal(&self, id: Uuid) -> Result<Change, Problem> {
        match self.change(id).await {
            Ok(view) => Ok(view.change),
            Err(problem) if problem.is_passing() => {
                let change = self.portal.find_change(id).await?;
                let own = change.filter(|change| change.made_by.sub == self.person.sub);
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
