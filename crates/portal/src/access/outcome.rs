//! How an offboarding ended. Its link names the changes, and the rest is read from Google.

use domain::{
    Keyword,
    access::{MAX_REMOVALS, why_not_removable},
    changes::ChangeState,
    launch::Access,
    names::{ProjectRef, ReservationRef},
    problem::Problem,
    projects::Project,
    query::Query,
};
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use super::project::reservation_in;
use crate::{Caller, Freshness, changes::NotApplied, coverage::Coverage, fan_out};

const STARTED: &str = "changes";

/// What became of each removal when it was applied.
#[derive(Clone, Debug, Default)]
pub struct Receipt {
    pub started: Vec<Uuid>,
    pub not_sent: Vec<(ReservationRef, NotApplied)>,
}

impl Receipt {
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
        query
    }

    fn from_query(query: &Query) -> Result<Self, Problem> {
        let items = |name| query.get(name).into_iter().flat_map(|list| list.split(','));
        let mut receipt = Self::default();
        for id in items(STARTED) {
            let mistake = |_| Problem::invalid(format!("“{id}” is not the ID of a change."));
            receipt.started.push(id.parse().map_err(mistake)?);
        }
        for why in NotApplied::ALL {
            for path in items(why.keyword()) {
                receipt.not_sent.push((reservation_in(path)?, *why));
            }
        }
        if !(1..=MAX_REMOVALS).contains(&(receipt.started.len() + receipt.not_sent.len())) {
            return Err(Problem::invalid(format!(
                "The outcome of an offboarding names 1 to {MAX_REMOVALS} changes. Check that the whole link was copied."
            )));
        }
        Ok(receipt)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct OffboardingOutcome {
    pub project: Project,
    pub reservations: Vec<Fate>,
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
    /// Whether Google's lists show, now, that the project has or may have access.
    pub still_listed: bool,
    pub explanation: Option<String>,
}

impl OffboardingOutcome {
    pub fn is_running(&self) -> bool {
        let mut states = self.reservations.iter().map(|fate| fate.state);
        states.any(|state| state == Some(ChangeState::Running))
    }
}

impl Fate {
    fn not_sent(reservation: ReservationRef, why: &str) -> Self {
        Self {
            reservation,
            change: None,
            state: None,
            still_listed: false,
            explanation: Some(why.to_owned()),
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
        let changes = fan_out(receipt.started, |id| self.change(id)).await;
        let reach = self.reach(reference).await?;

        let mut fates = Vec::new();
        for view in changes {
            let change = view?.change;
            let is_it =
                |each: &Project| each.answers_to(reference) || each.key() == reach.project.key();
            if !change.proposal.losing.iter().any(is_it) {
                return Err(Problem::invalid(format!(
                    "Change {} does not remove {reference}.",
                    change.id
                )));
            }
            let problem = change.steps.iter().find_map(|step| step.problem.as_ref());
            fates.push(Fate {
                explanation: problem.map(ToString::to_string),
                reservation: change.reservation,
                change: Some(change.id),
                state: Some(change.state),
                still_listed: false,
            });
        }
        for (reservation, why) in receipt.not_sent {
            fates.push(Fate::not_sent(reservation, explain(why)));
        }
        for (reservation, access) in reach.reservations {
            let place = reservation.reference;
            if let Some(fate) = fates.iter_mut().find(|fate| fate.reservation == place) {
                fate.still_listed = true;
            } else if access != Access::Owner {
                let why = why_not_removable(access).unwrap_or("It was left out of this offboarding. A new review says what stands in the way.");
                fates.push(Fate {
                    still_listed: true,
                    ..Fate::not_sent(place, why)
                });
            }
        }
        fates.sort_by(|a, b| a.reservation.cmp(&b.reservation));
        Ok(OffboardingOutcome {
            project: reach.project,
            reservations: fates,
            coverage: reach.coverage,
            freshness: reach.freshness,
        })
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
