//! Whether the watcher is keeping up, without which no event says anything of the present.

use std::collections::BTreeSet;

use domain::{events::Event, names::ProjectRef, problem::Result, watch};
use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use crate::{
    Portal,
    reader::Reader,
    store::{self, watcher::WatchedProject},
};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct WatcherStatus {
    pub is_on: bool,
    /// When it first read any of the projects that the page covers, and last tried one.
    pub since: Option<Timestamp>,
    pub last_round_at: Option<Timestamp>,
    /// The projects of the page that it is not reading in full now.
    pub unobserved: Vec<ProjectRef>,
}

pub(super) struct Progress {
    is_on: bool,
    now: Timestamp,
    longest_wait: SignedDuration,
    projects: Vec<WatchedProject>,
    gaps: Vec<Event>,
}

/// How long a project goes without a reading when all is well: the longest pause, and a round.
pub(crate) async fn longest_wait(portal: &Portal) -> Result<SignedDuration> {
    let last = store::watcher::last_round(&portal.store).await?;
    let round = last.ended_at.zip(last.started_at);
    let took = round.map_or(SignedDuration::ZERO, |(end, start)| {
        end.duration_since(start)
    });
    let watcher = portal.options.watcher.as_ref();
    let pause = watch::longest_pause(watcher.map_or(watch::DEFAULT_PAUSE, |it| it.pause));
    Ok(took.saturating_add(pause.try_into().unwrap_or(SignedDuration::MAX)))
}

impl Progress {
    pub async fn read(reader: &Reader) -> Result<Self> {
        Ok(Self {
            is_on: reader.portal.options.watcher.is_some(),
            now: reader.now(),
            longest_wait: longest_wait(&reader.portal).await?,
            projects: store::watcher::projects(reader.store()).await?,
            gaps: store::events::open_gaps(reader.store()).await?,
        })
    }

    /// From when to when `owner` has been watched, gaps aside. The end is now unless the watcher is late.
    pub fn watched(&self, owner: &ProjectRef) -> Option<(Timestamp, Timestamp)> {
        let project = self.project(owner)?;
        let is_late = self.now.duration_since(project.tried_at) > self.longest_wait;
        Some((
            project.since?,
            if is_late { project.tried_at } else { self.now },
        ))
    }

    /// Since when nothing has been learned of `event`, if it is open and the watcher cannot see it.
    pub fn unobserved_since(&self, event: &Event) -> Option<Timestamp> {
        let gaps = self
            .gaps
            .iter()
            .filter(|gap| gap.kind() != event.kind() && gap.hides(event));
        let late = self
            .watched(&event.owner)
            .map(|(_, end)| end)
            .filter(|end| *end < self.now);
        gaps.map(|gap| gap.started_at)
            .chain(late)
            .min()
            .filter(|_| event.ended_at.is_none())
    }

    pub fn status(&self, owners: &BTreeSet<ProjectRef>) -> WatcherStatus {
        let covered = self
            .projects
            .iter()
            .filter(|each| owners.contains(&each.owner_project));
        let is_observed = |owner: &ProjectRef| {
            let project = self.project(owner);
            project.is_some_and(|it| {
                it.problem.is_none()
                    && self
                        .watched(&it.owner_project)
                        .is_some_and(|(_, end)| end == self.now)
            })
        };
        // A project that is configured by number is among `owners` by its ID too.
        let own_name = |owner| self.project(owner).map_or(owner, |it| &it.owner_project);
        let unobserved = owners.iter().filter(|owner| !is_observed(owner));
        let unobserved: BTreeSet<_> = unobserved.map(own_name).cloned().collect();
        WatcherStatus {
            is_on: self.is_on,
            since: covered.clone().filter_map(|each| each.since).min(),
            last_round_at: covered.map(|each| each.tried_at).max(),
            unobserved: unobserved.into_iter().collect(),
        }
    }

    fn project(&self, owner: &ProjectRef) -> Option<&WatchedProject> {
        let named = self
            .projects
            .iter()
            .filter(|each| each.owner_project == *owner || each.project == *owner);
        named.max_by_key(|each| each.tried_at)
    }
}
