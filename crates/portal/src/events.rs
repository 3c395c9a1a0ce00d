//! How a lower part of the portal tells the features above it what has happened.

use std::sync::Arc;

use domain::{changes::Change, observation::Observation, problem::Result};
use futures::future::BoxFuture;

use crate::{Portal, SUBSCRIBERS, tasks::spawn_and_wait};

pub(crate) enum Event {
    /// Someone has read reservations from Google.
    Observed(Observation),
    ChangeEnded(Box<Change>),
}

pub(crate) type Subscriber = for<'a> fn(&'a Portal, &'a Event) -> BoxFuture<'a, Result<()>>;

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
