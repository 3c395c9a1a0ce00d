use std::collections::BTreeSet;

use domain::{
    access::{COLUMNS_PER_PAGE, Column, Matrix, Selection},
    problem::Result,
    reservation::Reservation,
};
use serde::{Deserialize, Serialize};

use super::ProjectAccess;
use crate::{Coverage, Freshness, tasks::fan_out};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct AccessView {
    #[serde(flatten)]
    pub matrix: Matrix,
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
    pub async fn matrix(&self, selection: Selection) -> Result<AccessView> {
        let reader = self.reader;
        reader.prefetch_names();
        let holdings = match &selection.owner {
            Some(owner) => reader.holdings(BTreeSet::from([owner.clone()])).await?,
            None => reader.fleet().await?,
        };
        let mut reservations: Vec<_> = holdings.reservations().into_iter().cloned().collect();
        let (coverage, mut freshness) = (holdings.coverage(), holdings.freshness);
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

        let mut columns = Vec::new();
        // An export has every column, and reads no more of them at once than a page does.
        for batch in reservations.chunks(COLUMNS_PER_PAGE) {
            let names = &names;
            let read = |reservation: Reservation| async move {
                let (usage, read) = reader.usage_of_listed(&reservation, names, |_| true).await;
                (Column { reservation, usage }, read)
            };
            for (column, read) in fan_out(batch.to_vec(), read).await {
                freshness = freshness.and(&read);
                columns.push(column);
            }
        }
        Ok(AccessView {
            matrix: Matrix::new(columns, &selection),
            page: selection.page.number_within(matching),
            matching,
            total,
            selection,
            coverage,
            freshness,
        })
    }
}
