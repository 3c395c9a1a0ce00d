use std::collections::BTreeSet;

use domain::{
    access::{Matrix, ProjectTotal, Selection},
    problem::Result,
};
use serde::{Deserialize, Serialize};

use super::{AccessRecord, ProjectAccess};
use crate::{Coverage, Freshness};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct AccessView {
    #[serde(flatten)]
    pub matrix: Matrix,
    pub totals: Vec<ProjectTotal>,
    /// Who granted each consumer's access, and when it was last used. Only an export has them.
    pub records: Vec<AccessRecord>,
    pub page: usize,
    /// How many reservations have a column, on all pages.
    pub matching: usize,
    /// How many the covered projects own.
    pub total: usize,
    pub selection: Selection,
    #[serde(flatten)]
    pub coverage: Coverage,
    pub freshness: Freshness,
}

impl ProjectAccess<'_> {
    pub async fn matrix(&self, selection: Selection, with_records: bool) -> Result<AccessView> {
        let reader = self.reader;
        reader.prefetch_names();
        let holdings = match &selection.owner {
            Some(owner) => reader.holdings(BTreeSet::from([owner.clone()])).await?,
            None => reader.fleet().await?,
        };
        let mut reservations = holdings.reservations();
        let total = reservations.len();
        let mut mentioned = BTreeSet::new();
        for reservation in &reservations {
            mentioned.insert(reservation.reference.project.clone());
            mentioned.extend(reservation.sharing.consumers.iter().cloned());
        }
        let names = reader.names_in_time(mentioned).await;

        reservations.retain(|each| selection.admits(each, |project| names.get(project)));
        let matching = reservations.len();
        let reservations = selection.page.of(reservations);

        let reader = &reader.for_one_view();
        let (columns, read) = reader.usage_of_each(&reservations, &names, &|_| true).await;

        let matrix = Matrix::new(columns, &selection);
        Ok(AccessView {
            records: if with_records {
                ProjectAccess { reader, ..*self }
                    .records(&matrix.reservations)
                    .await?
            } else {
                Vec::new()
            },
            totals: matrix.totals(),
            matrix,
            page: selection.page.number_within(matching),
            matching,
            total,
            selection,
            coverage: holdings.coverage(),
            freshness: read.and(&holdings.freshness),
        })
    }
}
