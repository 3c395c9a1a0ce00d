//! Past changes, for whoever Google lets read their reservations.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use domain::{
    changes::Change,
    damaged::{DamagedRow, Table},
    history::{
        ChangedElsewhere, Drift, Entry, Filter, PAGE_SIZE, PastChange, changed_elsewhere, follow,
    },
    names::ReservationRef,
    paging::PageNumber,
    problem::{ProblemKind, Result},
    projects::Project,
    reservation::Reservation,
    reservation_key::ReservationKey,
};
use serde::{Deserialize, Serialize};

use crate::{
    Coverage, Freshness,
    authz::Readable,
    batches::{Batch, Position, Rest, Window},
    reader::Reader,
    store::history::{self, ChangeId, ProjectFilter, Scope},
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
    pub damaged: Vec<DamagedRow>,
    #[serde(skip)]
    pub rest: Rest<PastChange>,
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

/// Some changes, as the journal has them.
pub struct ChangeWindow {
    pub changes: Vec<Change>,
    pub damaged: Vec<DamagedRow>,
    pub next: Option<Position>,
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
        let scope = match &found {
            Ok(reservation) => Scope::Reservation(ReservationKey::of(reservation)),
            Err(_) => Scope::Deleted(reference),
        };
        let present = Vec::from_iter(&found);
        let history = self
            .history(&proof, scope, &present, filter, page, freshness)
            .await?;
        let reservation = match found {
            Err(gone) if history.total == 0 => return Err(gone),
            found => found.ok(),
        };
        Ok(ReservationHistory {
            history,
            reference: reference.clone(),
            reservation,
        })
    }

    /// The changes in every owner project whose reservations the person can list.
    pub async fn all(&self, filter: Filter, page: PageNumber<PAGE_SIZE>) -> Result<FleetHistory> {
        let holdings = self.reader.fleet().await?;
        let proof = Readable::listed_in(&holdings);
        let (present, freshness) = (holdings.reservations(), holdings.freshness.clone());
        Ok(FleetHistory {
            history: self
                .history(
                    &proof,
                    Scope::Owners(proof.owners()),
                    &present,
                    filter,
                    page,
                    freshness,
                )
                .await?,
            coverage: holdings.coverage(),
        })
    }

    /// As [`Self::all`], for a script: the changes in `window`, with no comparison.
    pub async fn window(&self, filter: &Filter, window: &Window) -> Result<ChangeWindow> {
        let (store, holdings) = (self.reader.store(), self.reader.fleet().await?);
        let proof = Readable::listed_in(&holdings);
        let (scope, project) = (Scope::Owners(proof.owners()), self.project_in(filter).await);
        let list = history::search(store, &scope, filter, project).await?;
        let (found, next) = list.window(window).await?;
        let mut ids: Vec<_> = found.rows.into_iter().map(|row| row.id).collect();
        let changes = history::load(store, ids.clone()).await?;
        let loaded: BTreeSet<_> = changes.iter().map(|each| each.id.to_string()).collect();
        ids.retain(|id| !loaded.contains(id));
        let table = Table::Changes;
        Ok(ChangeWindow {
            changes,
            damaged: ids.into_iter().map(|id| DamagedRow { table, id }).collect(),
            next,
            coverage: holdings.coverage(),
        })
    }

    /// A page of the changes in `scope`, compared with the reservations that are `present`.
    async fn history(
        &self,
        _: &Readable,
        scope: Scope<'_>,
        present: &[&Reservation],
        filter: Filter,
        page: PageNumber<PAGE_SIZE>,
        freshness: Freshness,
    ) -> Result<History> {
        let (reader, store) = (self.reader, self.reader.store());
        let project = self.project_in(&filter).await;
        let found = history::search(store, &scope, &filter, project)
            .await?
            .page(page)
            .await?;
        let total = if filter.is_empty() {
            found.matching
        } else {
            history::search(store, &scope, &Filter::default(), None)
                .await?
                .count()
                .await?
        };

        let keys: Vec<_> = present
            .iter()
            .map(|each| ReservationKey::of(each))
            .collect();
        let latest = history::latest(store, &keys)
            .await?
            .into_iter()
            .map(Entry::from);
        let mut changed_elsewhere = changed_elsewhere(latest.collect(), present, freshness.read_at);
        name_projects(
            reader,
            changed_elsewhere
                .iter_mut()
                .map(|each| &mut each.drift)
                .collect(),
        )
        .await;

        let (reader, keys) = (reader.patient(), Arc::new(BTreeSet::from_iter(keys)));
        let load = move |ids| past_changes(reader.clone(), Arc::clone(&keys), ids);
        let Batch {
            rows,
            damaged,
            rest,
        } = found.batch.then(load).await?;
        Ok(History {
            changes: rows,
            page: found.page,
            matching: found.matching,
            total,
            filter,
            changed_elsewhere,
            damaged,
            rest,
            freshness,
        })
    }

    /// Looking it up lets an ID find a change whose maker knew the project only by number.
    async fn project_in(&self, filter: &Filter) -> Option<ProjectFilter> {
        let typed = filter.project.clone()?;
        let whole = filter.whole_project();
        let (names, directory) = tokio::join!(
            self.reader.names_in_time(whole.iter().cloned().collect()),
            self.reader.directory_in_time()
        );
        Some(match whole.map(|whole| names.get(&whole)) {
            Some(project @ Project::Known { .. }) => ProjectFilter::Exactly(project),
            _ => {
                let known = directory
                    .iter()
                    .flat_map(|all| &all.records)
                    .map(|record| &record.project);
                let known = known
                    .filter(|each| each.mentions(&typed))
                    .cloned()
                    .collect();
                ProjectFilter::Fragment(typed, known)
            }
        })
    }
}

async fn past_changes(
    reader: Reader,
    present: Arc<BTreeSet<ReservationKey>>,
    ids: Vec<ChangeId>,
) -> Result<Batch<PastChange>> {
    let ids: Vec<_> = ids.into_iter().map(|row| row.id).collect();
    let mut wanted = history::before(reader.store(), ids.clone()).await?;
    wanted.extend(ids.iter().cloned());
    let entries = history::load(reader.store(), wanted)
        .await?
        .into_iter()
        .map(Entry::from);
    let followed = follow(entries.collect(), |key| present.contains(key)).into_iter();
    let mut followed: BTreeMap<_, _> = followed
        .map(|change| (change.entry.id.clone(), change))
        .collect();

    let mut batch = Batch::from(Vec::new());
    for id in ids {
        match followed.remove(&id) {
            Some(change) => batch.rows.push(change),
            None => batch.damaged.push(DamagedRow {
                table: Table::Changes,
                id,
            }),
        }
    }
    let drifts = batch
        .rows
        .iter_mut()
        .flat_map(|change| &mut change.entry.changed_elsewhere_before);
    name_projects(&reader, drifts.collect()).await;
    Ok(batch)
}

async fn name_projects(reader: &Reader, drifts: Vec<&mut Drift>) {
    let wanted: BTreeSet<_> = drifts.iter().flat_map(|drift| drift.projects()).collect();
    if wanted.is_empty() {
        return;
    }
    let names = reader.names_in_time(wanted).await;
    for drift in drifts {
        drift.name_projects(|project| names.get(project));
    }
}
