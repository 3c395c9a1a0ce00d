//! Berth's use cases, and what they keep.
//!
//! [`Portal`] is what everyone shares. [`Portal::caller`] gives a [`Caller`], whose methods are
//! the use cases: each reads Google with that person's token, decides with `domain`, and returns
//! the one struct that feeds both a page and its export.

pub mod access;
mod cache;
pub mod catalog;
pub mod changes;
pub mod chooser;
mod clock;
pub mod coverage;
pub mod fit;
pub mod fleet;
pub mod history;
pub mod launch;
mod notifications;
pub mod overview;
mod projects;
mod reads;
pub mod requests;
mod rows;
pub mod search;
pub mod sharing;
pub mod snapshots;
mod standing;
pub mod store;
pub mod topology;

use std::{sync::Arc, time::Duration};

pub use cache::Freshness;
pub use clock::Clock;
use domain::{
    names::ProjectRef,
    problem::{Problem, ProblemKind},
    signin::Person,
};
use gcp::{Google, credentials::TokenSource};
pub use notifications::Notifications;
use store::Store;
use tokio::{sync::Notify, task::JoinHandle};
use tokio_util::task::TaskTracker;
use tracing::Instrument;

/// How many calls one use case makes at once.
const FAN_OUT: usize = 64;

/// What an operator can turn on or off.
#[derive(Clone, Default)]
pub struct Options {
    pub notifications: Option<Notifications>,
    pub no_snapshots: bool,
}

#[derive(Clone)]
pub struct Portal {
    google: Google,
    store: Store,
    clock: Clock,
    owner_projects: Arc<[ProjectRef]>,
    options: Arc<Options>,
    cache: cache::Cache,
    deciders: requests::Deciders,
    outbox_filled: Arc<Notify>,
    running_changes: TaskTracker,
    own_changes: changes::OwnChanges,
}

impl Portal {
    /// With notifications, it also starts the task that sends them.
    pub fn new(
        google: Google,
        store: Store,
        clock: Clock,
        owner_projects: Vec<ProjectRef>,
        options: Options,
    ) -> Self {
        let portal = Self {
            google,
            store,
            cache: cache::Cache::new(clock.clone()),
            clock,
            owner_projects: owner_projects.into(),
            running_changes: TaskTracker::new(),
            own_changes: changes::OwnChanges::default(),
            options: Arc::new(options),
            deciders: requests::Deciders::default(),
            outbox_filled: Arc::default(),
        };
        if let Some(notifications) = portal.options.notifications.clone() {
            tokio::spawn(portal.clone().deliver(notifications));
        }
        portal
    }

    pub fn caller(&self, person: Person, tokens: Arc<dyn TokenSource>) -> Caller {
        Caller {
            google: self.google.acting_as(tokens),
            portal: self.clone(),
            person: Arc::new(person),
            max_age: reads::RESERVATIONS_FRESH_FOR,
        }
    }

    pub fn store(&self) -> &Store {
        &self.store
    }

    /// Waits until no change that this process started is still running.
    pub async fn finish_changes(&self) {
        self.running_changes.close();
        self.running_changes.wait().await;
    }
}

/// The portal as one person sees it.
#[derive(Clone)]
pub struct Caller {
    portal: Portal,
    person: Arc<Person>,
    google: gcp::Client,
    /// How old a cached reservation may be.
    max_age: Duration,
}

impl Caller {
    pub fn person(&self) -> &Person {
        &self.person
    }

    /// The same person, asking Google afresh for reservations, health and use.
    #[must_use]
    pub fn refreshing(self) -> Self {
        Self {
            max_age: Duration::ZERO,
            ..self
        }
    }

    fn now(&self) -> jiff::Timestamp {
        self.portal.clock.now()
    }
}

/// Logs a failure of Berth's own, and gives people a plain message.
pub fn own_fault(cause: impl std::fmt::Display) -> Problem {
    tracing::error!(%cause, "Berth failed");
    Problem::new(
        ProblemKind::Unavailable,
        "Berth failed",
        "This is a fault in Berth. Tell whoever runs it.",
    )
}

/// Starts a task that can outlive its request, and still logs under that request's ID.
fn spawn<T: Send + 'static>(task: impl Future<Output = T> + Send + 'static) -> JoinHandle<T> {
    tokio::spawn(task.in_current_span())
}

/// Runs `task` on each item, [`FAN_OUT`] at a time, and keeps the items' order.
async fn fan_out<T, F: Future>(
    items: impl IntoIterator<Item = T>,
    task: impl Fn(T) -> F,
) -> Vec<F::Output> {
    let slots = tokio::sync::Semaphore::new(FAN_OUT);
    let tasks: Vec<F> = items.into_iter().map(task).collect();
    futures::future::join_all(tasks.into_iter().map(|task| in_turn(&slots, task))).await
}

async fn in_turn<F: Future>(slots: &tokio::sync::Semaphore, task: F) -> F::Output {
    let _slot = slots.acquire().await;
    task.await
}
