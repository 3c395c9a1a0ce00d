//! Past changes, for whoever Google lets read their reservations.

use std::collections::BTreeSet;

use domain::{
    history::{ChangedElsewhere, Entry, Filter, PAGE_SIZE, PastChange, compare},
    names::{ReservationRef, ResourceName},
    paging::PageNumber,
    problem::{ProblemKind, Result},
    reservation::Reservation,
};
use serde::{Deserialize, Serialize};

use crate::{
    Coverage, Freshness,
    authz::Readable,
    reader::{Names, Reader},
    store,
};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct History {
    /// The page that was asked for, newest first. A query without `page` asks for all.
    pub changes: Vec<PastChange>,
    pub page: usize,
    /// How many pass the filter, on all pages.
    pub matching: usize,
    pub total: usize,
    pub filter: Filter,
    /// The reservations whose sharing is not as Berth last left it.
    pub changed_elsewhere: Vec<ChangedElsewhere>,
    pub freshness: Freshness,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ReservationHistory {
    #[serde(flatten)]
    pub history: History,
    pub reference: ReservationRef,
    /// `None` once it is deleted.
    pub reservation: Option<Reservation>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FleetHistory {
    #[serde(flatten)]
    pub history: History,
    #[serde(flatten)]
    pub coverage: Coverage,
}

/// Past changes.
#[derive(Clone, Copy)]
pub struct Histories<'a> {
    pub(crate) reader: &'a Reader,
}

impl Histories<'_> {
    pub async fn of(
        &self,
        reference: &ReservationRef,
        filter: Filter,
        page: PageNumber<PAGE_SIZE>,
    ) -> Result<ReservationHistory> {
        let (found, proof, freshness) = match self.reader.reservation(reference).await {
            Ok(read) => {
                let proof = Readable::shown_by(&read, &read.value.reference.project);
                (Ok(Reservation::clone(&read.value)), proof, read.freshness)
            }
            Err(gone) if gone.kind == ProblemKind::NotFound => {
                let list = self.reader.reservations(&reference.project).await?;
                (
                    Err(gone),
                    Readable::shown_by(&list, &reference.project),
                    list.freshness,
                )
            }
            Err(problem) => return Err(problem),
        };
        let place = found.as_ref().map_or(reference, |found| &found.reference);
        let mut entries = self.entries(&proof, Some(&place.name)).await?;
        entries.retain(|entry| match &found {
            Ok(reservation) => entry.is_about(reservation),
            Err(_) => entry.reservation.zone == place.zone,
        });
        let reservation = match found {
            Err(gone) if entries.is_empty() => return Err(gone),
            found => found.ok(),
        };
        let present = Vec::from_iter(&reservation);
        Ok(ReservationHistory {
            history: self
                .history_page(entries, &present, filter, page, freshness)
                .await,
            reference: reference.clone(),
            reservation,
        })
    }

    /// The changes in every owner project whose reservations the person can list.
    pub async fn all(&self, filter: Filter, page: PageNumber<PAGE_SIZE>) -> Result<FleetHistory> {
        let holdings = self.reader.fleet().await?;
        let entries = self.entries(&Readable::listed_in(&holdings), None).await?;
        let (present, freshness) = (holdings.reservations(), holdings.freshness.clone());
        Ok(FleetHistory {
            history: self
                .history_page(entries, &present, filter, page, freshness)
                .await,
            coverage: holdings.coverage(),
        })
    }

    async fn entries(&self, proof: &Readable, name: Option<&ResourceName>) -> Result<Vec<Entry>> {
        let changes =
            store::changes::in_projects(self.reader.store(), proof.owners(), name).await?;
        Ok(changes.into_iter().map(Entry::from).collect())
    }

    /// Filters and pages `entries`, and compares them with the reservations that are `present`.
    async fn history_page(
        &self,
        entries: Vec<Entry>,
        present: &[&Reservation],
        filter: Filter,
        page: PageNumber<PAGE_SIZE>,
        freshness: Freshness,
    ) -> History {
        let total = entries.len();
        let (mut changes, mut changed_elsewhere) = compare(entries, present, freshness.read_at);

        let earlier = changes.iter_mut();
        let earlier = earlier.filter_map(|change| change.entry.changed_elsewhere_before.as_mut());
        let latest = changed_elsewhere.iter_mut().map(|each| &mut each.drift);
        let drifts: Vec<_> = earlier.chain(latest).collect();
        let mut wanted: BTreeSet<_> = drifts.iter().flat_map(|drift| drift.projects()).collect();
        wanted.extend(filter.whole_project());
        let names = if wanted.is_empty() && filter.project.is_none() {
            Names::default()
        } else {
            self.reader.names_in_time(wanted).await
        };
        for drift in drifts {
            drift.name_projects(|project| names.get(project));
        }

        changes.retain(|change| filter.admits(&change.entry, |project| names.get(project)));
        let matching = changes.len();
        History {
            changes: page.of(changes),
            page: page.number_within(matching),
            matching,
            total,
            filter,
            changed_elsewhere,
            freshness,
        }
    }
}
