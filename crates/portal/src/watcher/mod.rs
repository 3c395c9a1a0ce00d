//! The job that reads every owner project with a read-only identity, and records what changed.
//!
//! A round stores each project's reading as it goes, then what concerns whole projects. All that it
//! remembers is in the database, so any replica can run the next one.

mod letters;
mod project;
mod reservation;

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
    time::Duration,
};

use domain::{
    acknowledgements::Silence,
    alerts,
    events::{Event, Onset},
    names::ProjectRef,
    problem::Result,
    signin::Person,
    watch::{self, Listing},
};
use futures::{StreamExt, stream};
use jiff::Timestamp;
use tokio::time::Instant;

use crate::{
    Portal, Watcher,
    reader::Reader,
    store::{
        self,
        watcher::{Round, Update, WatchedProject},
    },
};

/// Few, so that a round leaves the processor and the database to pages.
const PROJECTS_AT_ONCE: usize = 4;

/// One round.
struct Watch {
    reader: Reader,
    pause: Duration,
    started_at: Timestamp,
    last: Round,
}

/// The job.
pub async fn round(portal: Arc<Portal>) -> Result<()> {
    let Some(Watcher { google, pause }) = portal.options.watcher.clone() else {
        return Ok(());
    };
    // No person's `sub` is like it, so the watcher shares nobody's cache.
    let identity = Person {
        sub: "berth:watcher".to_owned(),
        email: String::new(),
    };
    let watch = Watch {
        reader: Reader::new(&portal, identity, google),
        pause,
        started_at: portal.now(),
        last: store::watcher::last_round(&portal.store).await?,
    };
    if watch.last.ended_at.is_some_and(|end| watch.is_recent(end)) {
        return Ok(());
    }
    let began = Instant::now();
    let known = store::watcher::projects(&portal.store).await?;
    let mut readings = Vec::new();
    for project in BTreeSet::from_iter(&portal.owner_projects) {
        let before = known.iter().find(|each| each.project == *project);
        if before.is_none_or(|before| !watch.is_recent(before.tried_at)) {
            readings.push(watch.project(project, before));
        }
    }
    let outcomes: Vec<_> = stream::iter(readings)
        .buffer_unordered(PROJECTS_AT_ONCE)
        .collect()
        .await;
    portal.wake_jobs.notify_one();
    outcomes.into_iter().collect::<Result<()>>()?;

    watch.end().await?;
    metrics::gauge!("berth_watcher_round_seconds").set(began.elapsed());
    metrics::counter!("berth_watcher_rounds_total").increment(1);
    Ok(())
}

/// Gives a made-up past to the demo: runs a round, then has `rewrite` turn the events that it found
/// into all that happened `since` then.
pub async fn backdate(
    portal: &Arc<Portal>,
    since: Timestamp,
    rewrite: impl FnOnce(Vec<Event>) -> Vec<Event>,
) -> Result<()> {
    round(Arc::clone(portal)).await?;
    let mut found = store::events::open_of_projects(&portal.store).await?;
    for owner in &portal.owner_projects {
        found.extend(store::events::open_in(&portal.store, owner).await?);
    }
    store::watcher::rewrite(&portal.store, since, &found, &rewrite(found.clone())).await
}

impl Watch {
    /// Whether something done `then` belongs to this round, and was done by a try that was cut short.
    fn is_recent(&self, then: Timestamp) -> bool {
        self.started_at.duration_since(then).unsigned_abs() < self.pause / 2
    }

    /// The time before this round, if it is too long for a watcher to have been running.
    fn stopped(&self) -> Option<(Timestamp, Timestamp)> {
        let from = self.last.ended_at?;
        let pause = Duration::try_from(self.started_at.duration_since(from)).ok()?;
        (pause > watch::longest_pause(self.pause)).then_some((from, self.started_at))
    }

    /// How well the start is known of whatever is new in a project that was last read as `before`.
    fn onset(&self, before: Option<&WatchedProject>) -> Onset {
        match before.filter(|before| before.since.is_some()) {
            None => Onset::BeforeWatching,
            Some(before)
                if !before.is_listed || self.stopped().is_some() || self.left_out(before) =>
            {
                Onset::InGap
            }
            Some(_) => Onset::Seen,
        }
    }

    /// Whether the last round went without `project`, as when it was not configured for a while.
    fn left_out(&self, project: &WatchedProject) -> bool {
        self.last
            .started_at
            .is_some_and(|start| project.tried_at + self.pause < start)
    }

    /// Records what concerns whole projects, in one message, and sums up those that were first read.
    async fn end(&self) -> Result<()> {
        let (portal, now) = (&self.reader.portal, self.reader.now());
        let mut projects = store::watcher::projects(&portal.store).await?;
        projects.retain(|each| portal.owner_projects.contains(&each.project));
        let mut open = BTreeMap::<ProjectRef, Vec<Event>>::new();
        for event in store::events::open_of_projects(&portal.store).await? {
            open.entry(event.owner.clone()).or_default().push(event);
        }

        let (mut before, mut after) = (Vec::new(), Vec::new());
        for each in &projects {
            // Until it is first listed, a project goes by the name that the operator gave.
            let names = [&each.project, &each.owner_project].into_iter();
            let open: Vec<_> = names
                .filter_map(|name| open.remove(name))
                .flatten()
                .collect();
            let listing = match each.problem.clone() {
                None => Listing::Whole,
                Some(cause) if each.is_listed => Listing::Partial(cause),
                Some(cause) => Listing::Failed(cause),
            };
            let stopped = self.stopped().filter(|_| each.is_summarized);
            after.extend(watch::follow_project(
                &each.owner_project,
                &open,
                &listing,
                stopped,
                each.tried_at,
            ));
            before.extend(open);
        }
        let news = alerts::take_news(&mut after, |_| Silence::None, now);

        let first: Vec<_> = projects
            .iter()
            .filter(|each| each.since.is_some() && !each.is_summarized)
            .collect();
        let mut letters = self.summaries(&first).await?;
        letters.extend(self.about_projects(news));
        let summarized: Vec<_> = first.iter().map(|each| each.project.clone()).collect();
        let update = Update {
            events: vec![(before, after)],
            letters,
            ..Update::default()
        };
        store::watcher::end_round(
            &portal.store,
            self.last,
            (self.started_at, now),
            &summarized,
            update,
        )
        .await?;
        portal.wake_jobs.notify_one();

        let listed = projects.iter().filter(|each| each.is_listed);
        let unreadable = projects.iter().filter(|each| each.problem.is_some());
        metrics::gauge!("berth_watcher_reservations")
            .set(listed.map(|each| each.reservations).sum::<i64>() as f64);
        metrics::gauge!("berth_watcher_unreadable_projects").set(unreadable.count() as f64);
        Ok(())
    }
}
