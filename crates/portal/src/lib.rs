//! Berth's use cases, and what they keep.
//!
//! [`Portal`] is what everyone shares. [`Portal::caller`] gives a [`Caller`], which has a handle
//! for each feature. A use case reads Google with that person's token, decides with `domain`, and
//! returns the one struct that feeds both a page and its export.

pub mod access;
mod authz;
pub mod batches;
pub mod borrowed;
mod cache;
pub mod calendar;
pub mod catalog;
pub mod changes;
pub mod chooser;
mod clock;
pub mod damaged;
pub mod diagnose;
mod events;
pub mod figures;
pub mod fit;
pub mod fleet;
pub mod history;
pub mod jobs;
mod journal;
pub mod loans;
pub mod maintenance;
mod notifications;
mod reader;
pub mod requests;
pub mod search;
pub mod sharing;
pub mod snapshots;
pub mod store;
mod tasks;
pub mod timeline;
pub mod topology;
pub mod usage;
pub mod watcher;

use std::sync::Arc;

pub use cache::Freshness;
pub use clock::Clock;
use domain::{names::ProjectRef, signin::Person};
pub use events::Watched;
use gcp::{Google, Writer, credentials::TokenSource};
pub use notifications::Notifications;
pub use reader::Coverage;
use reader::Reader;
use store::Store;
pub use tasks::own_fault;
use tokio::sync::Notify;
use tokio_util::task::TaskTracker;

/// The features that hear of each event. `store::followed` names the tables that they keep in step.
const SUBSCRIBERS: &[events::Subscriber] = &[
    borrowed::on_event,
    catalog::on_event,
    requests::on_event,
    loans::on_event,
];

/// The features that hear of the watcher's readings.
const WATCH_SUBSCRIBERS: &[events::WatchSubscriber] =
    &[borrowed::on_watched, catalog::on_watched, loans::on_watched];

/// What an operator can turn on or off.
#[derive(Clone, Default)]
pub struct Options {
    pub notifications: Option<Notifications>,
    pub no_snapshots: bool,
    /// Whether the watcher keeps its latest figures, for Prometheus.
    pub capacity_metrics: bool,
    pub watcher: Option<Watcher>,
}

/// The watcher's identity, which can only read, and the time between its rounds.
#[derive(Clone)]
pub struct Watcher {
    pub google: gcp::Client,
    pub pause: std::time::Duration,
}

/// What all people and jobs share.
pub struct Portal {
    google: Google,
    store: Store,
    clock: Clock,
    owner_projects: Vec<ProjectRef>,
    options: Options,
    cache: cache::Cache,
    deciders: requests::Deciders,
    /// Has the scheduler look for work before its next tick.
    wake_jobs: Notify,
    running_changes: TaskTracker,
    own_changes: journal::OwnChanges,
}

impl Portal {
    pub fn new(
        google: Google,
        store: Store,
        clock: Clock,
        owner_projects: Vec<ProjectRef>,
        options: Options,
    ) -> Arc<Self> {
        Arc::new(Self {
            google: google.counting(&owner_projects),
            store,
            cache: cache::Cache::new(clock.clone()),
            clock,
            owner_projects,
            options,
            deciders: requests::Deciders::default(),
            wake_jobs: Notify::new(),
            running_changes: TaskTracker::new(),
            own_changes: journal::OwnChanges::default(),
        })
    }

    pub fn caller(self: &Arc<Self>, person: Person, tokens: Arc<dyn TokenSource>) -> Caller {
        let reader = Reader::new(self, person, self.google.acting_as(Arc::clone(&tokens)));
        let writer = self.google.writing_as(tokens);
        Caller { reader, writer }
    }

    pub fn store(&self) -> &Store {
        &self.store
    }

    pub fn now(&self) -> jiff::Timestamp {
        self.clock.now()
    }

    /// Waits until no change that this process started is still running.
    pub async fn finish_changes(&self) {
        self.running_changes.close();
        self.running_changes.wait().await;
    }

    fn notifies(&self) -> bool {
        self.options.notifications.is_some()
    }
}

/// The portal as one person sees it.
#[derive(Clone)]
pub struct Caller {
    reader: Reader,
    writer: Writer,
}

/// Gives [`Caller`] a method for each handle, which gets only the parts that are named.
macro_rules! handles {
    ($($feature:ident::$handle:ident { $($part:ident),+ },)+) => {
        impl Caller {$(
            pub fn $feature(&self) -> $feature::$handle<'_> {
                $feature::$handle { $($part: &self.$part),+ }
            }
        )+}
    };
}

handles! {
    access::ProjectAccess { reader, writer },
    borrowed::Borrowed { reader },
    calendar::Calendars { reader },
    catalog::Catalog { reader },
    changes::Changes { reader, writer },
    damaged::Damaged { reader },
    diagnose::Diagnoses { reader },
    fit::Fits { reader },
    fleet::Fleet { reader },
    history::Histories { reader },
    loans::Loans { reader },
    maintenance::Maintenances { reader },
    requests::Requests { reader, writer },
    search::Searches { reader },
    sharing::Shares { reader },
    snapshots::Snapshots { reader },
    timeline::Timelines { reader },
    topology::Topologies { reader },
    usage::Usages { reader },
}

impl Caller {
    pub fn person(&self) -> &Person {
        &self.reader.person
    }

    /// Whether the person could read no reservation when their fleet was last listed.
    pub fn only_borrows(&self) -> bool {
        self.reader.only_borrows()
    }

    /// The same person, for a page that they begin to wait for now. It may want Google asked
    /// `afresh` for reservations, health and use.
    #[must_use]
    pub fn for_page(&self, afresh: bool) -> Self {
        let reader = self.reader.for_page();
        Self {
            reader: if afresh { reader.refreshing() } else { reader },
            writer: self.writer.clone(),
        }
    }
}
