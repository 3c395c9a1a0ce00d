//! How a lower part of the portal tells the features above it what has happened.

use std::{collections::BTreeMap, sync::Arc};

use domain::{
    changes::Change, names::ProjectRef, observation::Observation, problem::Result,
    reservation::Reservation, reservation_key::ReservationKey, topology::Topology,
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

/// What a round of the watcher has read of one owner project.
pub(crate) struct Round<'a> {
    pub owner: &'a ProjectRef,
    pub watched: BTreeMap<ReservationKey, &'a Watched>,
}

pub(crate) type Subscriber = for<'a> fn(&'a Portal, &'a Event) -> BoxFuture<'a, Result<()>>;

pub(crate) type WatchSubscriber =
    for<'a> fn(&'a Portal, &'a Round<'a>) -> BoxFuture<'a, Result<()>>;

/// No page waits for the watcher, so it waits for every subscriber.
pub(crate) async fn raise_watched(portal: &Portal, watched: &[Watched]) {
    let Some(first) = watched.first() else { return };
    let keys = watched
        .iter()
        .map(|each| ReservationKey::of(&each.reservation));
    let round = Round {
        owner: &first.reservation.reference.project,
        watched: keys.zip(watched).collect(),
    };
    for subscriber in WATCH_SUBSCRIBERS {
        subscriber(portal, &round).await.ok();
    }
}

/// `read`, with the `stored` end if that is earlier and may be its commitment's. Only the watcher
/// stores such an end, and each round corrects it, so a read without commitments must not undo it.
pub(crate) fn with_watched_end(
    portal: &Portal,
    read: &Reservation,
    stored: Option<Timestamp>,
) -> Reservation {
    let is_watched =
        portal.options.watcher.is_some() && portal.owner_projects.contains(&read.reference.project);
    let stored = stored.filter(|_| is_watched && read.may_end_sooner());
    Reservation {
        ends_at: stored.into_iter().chain(read.ends_at).min(),
        ..read.clone()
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
