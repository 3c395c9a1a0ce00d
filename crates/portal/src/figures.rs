//! The watcher's latest figures, for Prometheus. They go through the database, so that every
//! replica gives the same.

use std::collections::{BTreeMap, BTreeSet};

use domain::{
    figures::CapacityFigures,
    names::ProjectRef,
    problem::Result,
    usage::{Part, Sample},
    watch,
};
use jiff::{SignedDuration, Timestamp};

use crate::{Portal, Watched, reader::Reader, store};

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
    let since = oldest_current(portal).await?;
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

/// A reading is stale once the watcher has gone as long without another as makes a gap in events.
async fn oldest_current(portal: &Portal) -> Result<Timestamp> {
    let last = store::watcher::last_round(&portal.store).await?;
    let round = last.ended_at.zip(last.started_at);
    let took = round.map(|(end, start)| end.duration_since(start));
    let watcher = portal.options.watcher.as_ref();
    let pause = watch::longest_pause(watcher.map_or(watch::DEFAULT_PAUSE, |it| it.pause));
    Ok(portal.now() - pause - took.unwrap_or_default())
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
    let mut projects = BTreeSet::new();
    for (part, _) in samples.iter().flatten().flat_map(|sample| &sample.0) {
        if let Part::Project(project) = part {
            projects.insert(project.clone());
        }
    }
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
