//! How a lower part of the portal tells the features above it what has happened.

use std::sync::Arc;

use domain::{
    changes::Change, observation::Observation, problem::Result, reservation::Reservation,
    topology::Topology,
};
use futures::future::BoxFuture;
use jiff::Timestamp;

use crate::{Portal, SUBSCRIBERS, WATCH_SUBSCRIBERS, tasks::spawn_and_wait};

pub(crate) enum Event {
    /// Someone has read reservations from Google.
    Observed(Observation),
    ChangeEnded(Box<Change>),
}

/// A reservation that a round of the watcher has read, and whose events it has stored.
pub struct Watched {
    /// With the end that its commitments give it. If they could not be read, it
    /// [may end sooner](Reservation::may_end_sooner) than it says.
    pub reservation: Reservation,
    /// With its tenants, by number. It is empty for a reservation without blocks, and may have gaps.
    pub topology: Topology,
    pub read_at: Timestamp,
}

pub(crate) type Subscriber = for<'a> fn(&'a Portal, &'a Event) -> BoxFuture<'a, Result<()>>;

pub(crate) type WatchSubscriber =
    for<'a> fn(&'a Portal, &'a [Watched]) -> BoxFuture<'a, Result<()>>;

/// Tells every subscriber what a round has read of one owner project. No page waits for the watcher,
/// so it waits for them all.
pub(crate) async fn raise_watched(portal: &Portal, watched: &[Watched]) {
    for subscriber in WATCH_SUBSCRIBERS {
        subscriber(portal, watched).await.ok();
    }
}

/// Tells every subscriber, and waits for them unless the database is slow.
///
/// A subscriber's failure is only logged: the next read, or a job, makes up for it.
pub(crate) async fn raise(portal: &Arc<Portal>, event: Event) {
    let patience = portal.google.limits().slow_project_after / 4;
    let portal = Arc::clone(portal);
    let telling = async move {
        for subscriber in SUBSCRIBERS {
            subscriber(&portal, &event).await.ok();
        }
    };
    spawn_and_wait(patience, telling).await;
}
