//! The record of each consumer's access, for the matrix's exports.

use std::collections::BTreeSet;

use domain::{
    access::{Column, Grant, LastUse},
    loans::Terms,
    names::{ProjectRef, ReservationRef},
    problem::Result,
    requests::day_of,
    reservation_key::ReservationKey,
    topology::{BLOCKS_PERMISSION, ProjectRole, ProjectUse},
};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::ProjectAccess;
use crate::{store, tasks::fan_out};

/// The reservations whose rows are read together.
const AT_ONCE: usize = 100;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct AccessRecord {
    pub reservation: ReservationRef,
    pub project: ProjectRef,
    /// `None` when the access is older than Berth's records.
    pub grant: Option<Grant>,
    /// `None` for standing access.
    pub loan: Option<Terms>,
    pub last_use: LastUse,
}

impl ProjectAccess<'_> {
    /// One for each consumer in `columns`, which the person has just read.
    pub(super) async fn records(&self, columns: &[Column]) -> Result<Vec<AccessRecord>> {
        let (reader, store) = (self.reader, self.reader.store());
        // Samples by project came from blocks. They matter only where a project is known to be idle.
        let owners: BTreeSet<_> = columns
            .iter()
            .filter(|each| each.usage.projects.iter().any(|used| used.vms == Some(0)))
            .map(|each| each.reservation.reference.project.clone())
            .collect();
        let check = |owner: ProjectRef| async move {
            (reader.holds(&owner, BLOCKS_PERMISSION).await == Ok(true)).then_some(owner)
        };
        let sampled: BTreeSet<_> = fan_out(owners, check).await.into_iter().flatten().collect();

        let mut records = Vec::new();
        for columns in columns.chunks(AT_ONCE) {
            let keys: Vec<_> = columns
                .iter()
                .map(|each| ReservationKey::of(&each.reservation))
                .collect();
            let mut cells: Vec<(&ReservationKey, &ProjectUse)> = Vec::new();
            for (key, column) in keys.iter().zip(columns) {
                let consumers = column
                    .usage
                    .projects
                    .iter()
                    .filter(|used| used.access == ProjectRole::Consumer);
                cells.extend(consumers.map(|used| (key, used)));
            }
            let quiet = cells.iter().filter(|(key, used)| {
                used.vms <= Some(0) && sampled.contains(&key.reservation.project)
            });
            let quiet: Vec<_> = quiet
                .map(|(key, used)| ((*key).clone(), used.project.key()))
                .collect();
            let days = store::grants::last_days_of_use(store, &quiet).await?;
            let (grants, loans) = (
                store::grants::on(store, &keys).await?,
                store::grants::active_loans(store, &keys).await?,
            );

            for (key, used) in cells {
                let project = used.project.key();
                let day = days
                    .get(&(key.clone(), project.clone()))
                    .and_then(|second| Timestamp::from_second(*second).ok());
                let loan = loans
                    .iter()
                    .find(|loan| loan.key == *key && loan.project.key() == project);
                records.push(AccessRecord {
                    reservation: key.reservation.clone(),
                    grant: grants.of(key, &project).cloned(),
                    loan: loan
                        .map(|loan| loan.terms)
                        .filter(|terms| !terms.is_standing()),
                    last_use: match (used.vms, day) {
                        (Some(1..), _) => LastUse::On(day_of(reader.now())),
                        (Some(0), Some(day)) => LastUse::On(day_of(day)),
                        (Some(0), None) if sampled.contains(&key.reservation.project) => {
                            LastUse::NotSeen
                        }
                        _ => LastUse::Unknown,
                    },
                    project,
                });
            }
        }
        Ok(records)
    }
}
