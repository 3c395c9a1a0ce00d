//! Which owner projects an answer rests on. Google cannot be asked about all of them at once.

use std::collections::BTreeSet;

use domain::{fleet::Gap, names::ProjectRef, problem::Problem, reservation::Reservation};
use serde::{Deserialize, Serialize};

use crate::{Caller, Freshness};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Coverage {
    /// The owner projects that were read in full.
    pub covered: Vec<ProjectRef>,
    pub gaps: Vec<Gap>,
}

impl Coverage {
    pub fn is_partial(&self) -> bool {
        !self.gaps.is_empty()
    }
}

pub(crate) struct Covered {
    pub reservations: Vec<Reservation>,
    pub coverage: Coverage,
    pub freshness: Freshness,
}

impl Caller {
    /// The operator's owner projects, and those that the person has added.
    pub(crate) async fn owners(&self) -> Result<BTreeSet<ProjectRef>, Problem> {
        let owners = self.owner_projects().await?;
        Ok(owners.into_iter().map(|owner| owner.project).collect())
    }

    /// What the person's owner projects hold, or else `only` that one.
    pub(crate) async fn covered_holdings(
        &self,
        only: Option<&ProjectRef>,
    ) -> Result<Covered, Problem> {
        let mut owners = match only {
            Some(project) => BTreeSet::from([project.clone()]),
            None => self.owners().await?,
        };
        let holdings = self.holdings(owners.clone()).await?;
        let gaps = holdings.gaps.clone();
        owners.retain(|owner| gaps.iter().all(|gap| gap.project != *owner));
        let covered = owners.into_iter().collect();
        Ok(Covered {
            reservations: holdings.reservations().into_iter().cloned().collect(),
            coverage: Coverage { covered, gaps },
            freshness: holdings.freshness,
        })
    }
}
