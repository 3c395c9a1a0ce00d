//! What each project of the matrix has in all.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Column, Matrix};
use crate::{
    Keyword,
    projects::Project,
    reservation::{Hardware, Unit},
    text,
    topology::{ProjectRole, ProjectUse},
};

/// Amounts by what they count, such as `TPU7x chip`. Different hardware is never added together.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Amounts(BTreeMap<String, u64>);

impl Amounts {
    pub fn add(&mut self, hardware: &Hardware, unit: Unit, amount: u64) {
        if amount > 0 {
            let sum = self
                .0
                .entry(format!("{} {}", hardware.label(), unit.label()))
                .or_default();
            *sum = sum.saturating_add(amount);
        }
    }

    /// `None` when there is nothing.
    pub fn in_words(&self) -> Option<String> {
        let each = self
            .0
            .iter()
            .map(|(counted, amount)| text::count(*amount, counted));
        (!self.0.is_empty()).then(|| text::and_list(each))
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ProjectTotal {
    pub project: Project,
    /// How many it owns or is a consumer of.
    pub reservations: usize,
    /// What it is known to use.
    pub in_use: Amounts,
    /// Whether it may use more than that.
    pub is_partial: bool,
}

impl Matrix {
    /// One for each of its projects, over its reservations.
    pub fn totals(&self) -> Vec<ProjectTotal> {
        let total = |(project, cells): (&Project, Vec<(&Column, &ProjectUse)>)| {
            let (mut in_use, mut reservations, mut is_partial) = (Amounts::default(), 0, false);
            for (column, used) in cells {
                let (usage, reservation) = (&column.usage, &column.reservation);
                reservations += usize::from(matches!(
                    used.access,
                    ProjectRole::Owner | ProjectRole::Consumer
                ));
                is_partial |= used.is_partial || used.amount.is_none();
                in_use.add(&reservation.hardware, usage.unit, used.amount.unwrap_or(0));
            }
            ProjectTotal {
                project: project.clone(),
                reservations,
                in_use,
                is_partial,
            }
        };
        self.rows().map(total).collect()
    }
}
