//! What each project of the matrix has in all.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Column, Matrix};
use crate::{projects::Project, reservation::Unit, topology::ProjectRole};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ProjectTotal {
    pub project: Project,
    /// How many it owns or is a consumer of.
    pub reservations: usize,
    /// What it is known to use, by unit, because chips and GPUs do not add up.
    pub in_use: BTreeMap<Unit, u64>,
    /// Whether it may use more than that.
    pub is_partial: bool,
}

impl Matrix {
    /// One for each of its projects, over its reservations.
    pub fn totals(&self) -> Vec<ProjectTotal> {
        let total = |project: &Project| {
            let (mut in_use, mut reservations, mut is_partial) =
                (BTreeMap::<_, u64>::new(), 0, false);
            for Column { usage, .. } in &self.reservations {
                let Some(used) = usage.of(project) else {
                    continue;
                };
                reservations += usize::from(matches!(
                    used.access,
                    ProjectRole::Owner | ProjectRole::Consumer
                ));
                is_partial |= used.is_partial || used.amount.is_none();
                let sum = in_use.entry(usage.unit).or_default();
                *sum = sum.saturating_add(used.amount.unwrap_or(0));
            }
            in_use.retain(|_, sum| *sum > 0);
            ProjectTotal {
                project: project.clone(),
                reservations,
                in_use,
                is_partial,
            }
        };
        self.projects.iter().map(total).collect()
    }
}
