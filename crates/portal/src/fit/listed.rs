//! Answers from the catalog, for the reservations that a person cannot read.

use std::collections::BTreeSet;

use domain::{
    catalog::{LargestSlice, Listing},
    fit::{Headroom, Question},
    problem::Result,
    reservation::Kind,
};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use super::{Candidate, Fits};
use crate::{reader::Holdings, store::listings};

const MOST_LISTINGS: usize = 2_000;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FromCatalog {
    pub id: Uuid,
    pub read_at: Timestamp,
    pub largest: Option<LargestSlice>,
    /// What to ask for to run the job, in chips, GPUs or VMs.
    pub amount: Option<u64>,
}

impl Fits<'_> {
    /// The listings that could take `question`, apart from those in the person's own `holdings`.
    pub(super) async fn listed(
        &self,
        holdings: &Holdings,
        question: Option<&Question>,
        kind: Kind,
    ) -> Result<Vec<Candidate>> {
        let readable: BTreeSet<_> = holdings
            .reservations()
            .into_iter()
            .map(|each| &each.reference)
            .collect();
        let candidate = |Listing {
                             id, key, figures, ..
                         }| {
            let is_wanted = |machine: &_| {
                Question::concerns(question, kind, machine) && !readable.contains(&key.reservation)
            };
            let hardware = figures.machine.clone().filter(is_wanted)?;
            let job = question
                .map(|question| question.on(&hardware))
                .transpose()
                .ok()?;
            Some(Candidate {
                reference: key.reservation,
                hardware,
                access: None,
                headroom: Headroom {
                    free: figures.free_for_jobs(),
                    ..Headroom::default()
                },
                is_read: true,
                listing: Some(FromCatalog {
                    id,
                    read_at: figures.read_at,
                    largest: figures.largest.clone(),
                    amount: job.as_ref().map(|job| figures.amount_for(job)),
                }),
                answer: job.map(|job| figures.answer(job)),
            })
        };
        let current = listings::current(self.reader.store(), None, None, self.reader.now()).await?;
        Ok(current
            .first(MOST_LISTINGS)
            .await?
            .into_iter()
            .filter_map(candidate)
            .collect())
    }
}
