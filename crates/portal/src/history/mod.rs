//! Past changes, for whoever Google lets read their reservations.

mod rows;

use std::collections::{BTreeMap, BTreeSet};

use domain::{
    changes::ChangeState,
    history::{Drift, Entry, Filter, PAGE_SIZE, mark_drift},
    names::{ProjectRef, ReservationRef},
    paging::PageNumber,
    problem::{Problem, ProblemKind},
    query::Query,
    reservation::Reservation,
    sharing::Sharing,
};
use serde::{Deserialize, Serialize};

use crate::{
    Caller, Freshness,
    coverage::{Coverage, Covered},
    projects::Names,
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
pub struct PastChange {
    #[serde(flatten)]
    pub entry: Entry,
    pub before: Sharing,
    /// `None` when it is not known.
    pub after: Option<Sharing>,
    /// Whether Google still shows the reservation.
    pub reservation_found: bool,
    /// The query of the review that undoes it.
    pub revert: Option<Query>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ChangedElsewhere {
    pub reservation: ReservationRef,
    #[serde(flatten)]
    pub drift: Drift,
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

impl Caller {
    pub async fn history_of(
        &self,
        reference: &ReservationRef,
        query: &Query,
    ) -> Result<ReservationHistory, Problem> {
        let (found, freshness) = match self.reservation(reference).await {
            Ok(read) => (Ok(Reservation::clone(&read.value)), read.freshness),
            Err(gone) if gone.kind == ProblemKind::NotFound => {
                let list = self.reservations(&reference.project).await?;
                (Err(gone), list.freshness)
            }
            Err(problem) => return Err(problem),
        };
        let place = found.as_ref().map_or(reference, |found| &found.reference);
        let owners = BTreeSet::from([place.project.clone()]);
        let mut entries = self.entries(&owners, Some(place.name.as_str())).await?;
        entries.retain(|entry| match &found {
            Ok(reservation) => is_about(entry, reservation),
            Err(_) => entry.reservation.zone == place.zone,
        });
        let reservation = match found {
            Err(gone) if entries.is_empty() => return Err(gone),
            found => found.ok(),
        };
        let present = reservation.as_slice();
        let history = self.tell(entries, present, query, freshness).await?;
        Ok(ReservationHistory {
            history,
            reference: reference.clone(),
            reservation,
        })
    }

    /// The changes in every owner project whose reservations the person can list.
    pub async fn history(&self, query: &Query) -> Result<FleetHistory, Problem> {
        let Covered {
            reservations: present,
            coverage,
            freshness,
        } = self.covered_holdings(None).await?;
        let listed = present.iter().map(|each| &each.reference.project);
        let owners = listed.chain(&coverage.covered).cloned().collect();
        let entries = self.entries(&owners, None).await?;
        Ok(FleetHistory {
            history: self.tell(entries, &present, query, freshness).await?,
            coverage,
        })
    }

    async fn entries(
        &self,
        owners: &BTreeSet<ProjectRef>,
        name: Option<&str>,
    ) -> Result<Vec<Entry>, Problem> {
        let mut entries = rows::entries(self.portal.store.pool(), owners, name).await?;
        // Reading a change by itself is what notices that its process has gone.
        for entry in &mut entries {
            if entry.state == ChangeState::Running
                && let Ok(id) = entry.id.parse()
                && let Ok(view) = self.change(id).await
                && view.change.state == ChangeState::Interrupted
            {
                entry.state = ChangeState::Interrupted;
            }
        }
        Ok(entries)
    }

    /// Filters and pages `entries`, and compares them with the reservations that are `present`.
    async fn tell(
        &self,
        entries: Vec<Entry>,
        present: &[Reservation],
        query: &Query,
        freshness: Freshness,
    ) -> Result<History, Problem> {
        let filter = Filter::from_query(query)?;
        let page = PageNumber::<PAGE_SIZE>::from_query(query)?;
        let total = entries.len();
        let (mut changes, mut changed_elsewhere) = compare(entries, present, &freshness);

        let earlier = changes.iter_mut();
        let earlier = earlier.filter_map(|change| change.entry.changed_elsewhere_before.as_mut());
        let latest = changed_elsewhere.iter_mut().map(|each| &mut each.drift);
        let drifts: Vec<_> = earlier.chain(latest).collect();
        let mut wanted: BTreeSet<_> = drifts.iter().flat_map(|drift| drift.projects()).collect();
        wanted.extend(filter.whole_project());
        let names = if wanted.is_empty() && filter.project.is_none() {
            Names::default()
        } else {
            self.names_in_time(wanted).await
        };
        for drift in drifts {
            drift.name_projects(|project| names.get(project));
        }

        changes.retain(|change| filter.admits(&change.entry, |project| names.get(project)));
        let matching = changes.len();
        Ok(History {
            changes: page.of(changes),
            page: page.number_within(matching),
            matching,
            total,
            filter,
            changed_elsewhere,
            freshness,
        })
    }
}

/// Follows each reservation through its changes, and on to what Google shows now.
fn compare(
    entries: Vec<Entry>,
    present: &[Reservation],
    freshness: &Freshness,
) -> (Vec<PastChange>, Vec<ChangedElsewhere>) {
    let mut by_reservation = BTreeMap::<_, Vec<_>>::new();
    for entry in entries {
        let key = (entry.reservation.clone(), entry.reservation_id.clone());
        by_reservation.entry(key).or_default().push(entry);
    }
    let (mut changes, mut changed_elsewhere) = (Vec::new(), Vec::new());
    for ((reservation, _), mut entries) in by_reservation {
        mark_drift(&mut entries);
        let found = present.iter().find(|each| is_about(&entries[0], each));
        let drift = found.and_then(|now| Drift::since(&entries, &now.sharing, freshness.read_at));
        changed_elsewhere.extend(drift.map(|drift| ChangedElsewhere { reservation, drift }));
        changes.extend(entries.into_iter().map(|entry| PastChange {
            before: entry.before().clone(),
            after: entry.after(),
            reservation_found: found.is_some(),
            revert: found.and(entry.opposite()).map(|undo| undo.to_query()),
            entry,
        }));
    }
    changes.sort_by_key(|change| std::cmp::Reverse(change.entry.created_at));
    (changes, changed_elsewhere)
}

/// A new reservation with an old name has another ID, and so inherits nothing.
fn is_about(entry: &Entry, reservation: &Reservation) -> bool {
    entry.reservation == reservation.reference
        && (reservation.id.as_ref()).is_none_or(|id| *id == entry.reservation_id)
}
