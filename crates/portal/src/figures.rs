//! The watcher's latest figures, for Prometheus. They go through the database, so that every
//! replica gives the same.

use std::collections::BTreeMap;

use domain::{figures::CapacityFigures, names::ProjectRef, problem::Result, usage::Sample};
use jiff::SignedDuration;

use crate::{Portal, Watched, reader::Reader, store, timeline};

/// Bounds the number of series. The smallest reservations are left out.
const MOST_RESERVATIONS: usize = 2_000;

/// Longer than any figures stay current.
pub(crate) const KEPT_FOR: SignedDuration = SignedDuration::from_hours(7 * 24);

pub struct CurrentFigures {
    pub reservations: Vec<CapacityFigures>,
    /// How many more there are, beyond the limit.
    pub omitted: usize,
    /// Whether the watcher has a current, whole list of each owner project.
    pub owner_projects: BTreeMap<ProjectRef, bool>,
}

/// The figures that are not stale, of reservations that are not gone.
pub async fn current(portal: &Portal) -> Result<CurrentFigures> {
    let store = &portal.store;
    let since = portal.now() - timeline::longest_wait(portal).await?;
    let mut reservations = store::figures::since(store, since).await?;
    let omitted = reservations.len().saturating_sub(MOST_RESERVATIONS);
    reservations.truncate(MOST_RESERVATIONS);

    let watched = store::watcher::projects(store).await?;
    let state_of = |project: &ProjectRef| {
        let known = watched.iter().find(|each| each.project == *project);
        (
            known.map_or(project, |each| &each.owner_project).clone(),
            known.is_some_and(|each| each.read_at >= Some(since)),
        )
    };
    Ok(CurrentFigures {
        reservations,
        omitted,
        owner_projects: portal.owner_projects.iter().map(state_of).collect(),
    })
}

/// Stores the `readings` of one owner project, each with its sample. `reader` is the watcher's.
pub(crate) async fn record(
    reader: &Reader,
    readings: &[Watched],
    samples: &[Option<Sample>],
) -> Result<()> {
    if !reader.portal.options.capacity_metrics || readings.is_empty() {
        return Ok(());
    }
    let parts = samples.iter().flatten().flat_map(|sample| &sample.0);
    let projects = parts
        .filter_map(|(part, _)| part.project().cloned())
        .collect();
    let names = reader.names_in_time(projects).await;
    let mut all = Vec::new();
    for (each, sample) in readings.iter().zip(samples) {
        all.push(CapacityFigures::of(
            &each.reservation,
            &each.topology,
            sample.as_ref(),
            |project| names.get(project).label(),
            each.read_at,
        ));
    }
    store::figures::put(reader.store(), &all).await
}
