//! What Google told each person, so that it is asked less and can be done without for a while.

mod freshness;
mod values;

use std::{
    any::TypeId,
    collections::HashMap,
    hash::Hash,
    panic::AssertUnwindSafe,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use domain::{
    names::ProjectRef,
    problem::{Problem, Result},
};
pub(crate) use freshness::Dated;
pub use freshness::Freshness;
use futures::{
    FutureExt,
    future::{BoxFuture, Shared},
};
use gcp::Priority;
use jiff::Timestamp;
use moka::{future::CacheBuilder, policy::EvictionPolicy};
use uuid::Uuid;
pub(crate) use values::{Cacheable, Value};
use values::{ValueId, Values};

use crate::{Clock, own_fault, tasks::spawn};

/// For each table of small rows. The values that they point to are bounded by size.
const MAX_ENTRIES: u64 = 50_000;

/// A refusal holds its words, and so is larger than an entry.
const MAX_REFUSALS: u64 = 10_000;

/// How long an entry can stand in for Google when Google fails.
const KEPT_FOR: Duration = Duration::from_secs(12 * 3_600);

/// Every key names a person, so nobody is given what another's token read.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Key {
    sub: String,
    kind: TypeId,
    subject: String,
}

impl Key {
    pub fn new<T: Cacheable>(sub: &str, subject: String) -> Self {
        Self {
            sub: sub.to_owned(),
            kind: TypeId::of::<T>(),
            subject,
        }
    }

    /// The project that the subject is in, if it is a resource path.
    pub fn project(&self) -> Option<&str> {
        self.subject.strip_prefix("projects/")?.split('/').next()
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Entry {
    value: ValueId,
    pub read_at: Timestamp,
    /// The revision of the project's sharing that it was read under.
    pub revision: i64,
    admission: Option<Uuid>,
}

/// An entry with its value, whose type the entry's key names.
pub(crate) type Found = (Entry, values::Shared);

/// A read that is under way. It goes on when nobody waits for it, and serves the next page.
type Flight = Shared<BoxFuture<'static, Result<Found>>>;

/// Simultaneous readers make one call, unless that would put one behind a lower priority.
type Flights = HashMap<(Key, i64, Priority), Flight>;

#[derive(Clone)]
pub(crate) struct Cache {
    clock: Clock,
    entries: moka::future::Cache<Key, Entry>,
    values: Values,
    /// Google's last answer and its time, where that was a settled no.
    refusals: moka::future::Cache<Key, (Problem, Timestamp)>,
    flights: Arc<Mutex<Flights>>,
    /// By person and project. An entry counts only under the admission that it was read with, so
    /// removing one drops all of them without a search.
    admissions: moka::future::Cache<(String, String), Uuid>,
    /// Each project's ID by its number and the reverse, where known. It is never shown to anyone.
    other_names: moka::future::Cache<ProjectRef, ProjectRef>,
    /// The people, by `sub`, whose last list of the fleet was empty. It only chooses their navigation.
    pub borrowers: moka::future::Cache<String, ()>,
}

impl Cache {
    pub fn new(clock: Clock) -> Self {
        Self {
            clock,
            entries: bounded().time_to_live(KEPT_FOR).build(),
            values: Values::default(),
            refusals: bounded()
                .max_capacity(MAX_REFUSALS)
                .time_to_live(KEPT_FOR)
                .build(),
            flights: Arc::default(),
            admissions: bounded().build(),
            other_names: bounded().build(),
            borrowers: bounded().time_to_live(KEPT_FOR).build(),
        }
    }

    /// What was last read, however old.
    pub async fn find(&self, key: &Key) -> Option<Found> {
        let admission = self.admission(key).await;
        let entry = self.entries.get(key).await;
        let entry = entry.filter(|entry| entry.admission == admission)?;
        Some((entry, self.values.get(entry.value).await?))
    }

    pub async fn refusal(&self, key: &Key) -> Option<(Problem, Timestamp)> {
        self.refusals.get(key).await
    }

    /// Starts `read` once `ready` has nothing to give in its place, unless the same is under way.
    pub fn fill(
        &self,
        key: &Key,
        revision: i64,
        priority: Priority,
        ready: BoxFuture<'static, Option<Found>>,
        read: BoxFuture<'static, Result<Value>>,
    ) -> Flight {
        let (cache, id) = (self.clone(), (key.clone(), revision, priority));
        let mut flights = self.flights();
        let flight = flights.entry(id.clone()).or_insert_with(|| {
            let task = spawn(async move {
                let work = async {
                    match ready.await {
                        Some(found) => Ok(found),
                        None => cache.read_and_keep(&id.0, revision, read).await,
                    }
                };
                let outcome = AssertUnwindSafe(work).catch_unwind().await;
                cache.flights().remove(&id);
                outcome.unwrap_or_else(|_| Err(own_fault("a read panicked")))
            });
            task.map(|ended| ended.map_err(own_fault)?).boxed().shared()
        });
        flight.clone()
    }

    /// When Google refuses, the last value is dropped: the person is no longer meant to see it.
    async fn read_and_keep(
        &self,
        key: &Key,
        revision: i64,
        read: BoxFuture<'_, Result<Value>>,
    ) -> Result<Found> {
        let (admission, read_at) = (self.admission(key).await, self.clock.now());
        match read.await {
            Ok(value) => {
                let (id, value) = self.values.keep(key.kind, &key.subject, value).await;
                let entry = Entry {
                    value: id,
                    read_at,
                    revision,
                    admission,
                };
                self.entries.insert(key.clone(), entry).await;
                self.refusals.invalidate(key).await;
                Ok((entry, value))
            }
            Err(problem) if problem.is_transient() => Err(problem),
            Err(problem) => {
                self.entries.invalidate(key).await;
                self.refusals
                    .insert(key.clone(), (problem.clone(), read_at))
                    .await;
                Err(problem)
            }
        }
    }

    /// Drops all that one person has read in `project`, under either of its names.
    pub async fn forget(&self, sub: &str, project: &ProjectRef) {
        let other_name = self.other_names.get(project).await;
        for name in [project].into_iter().chain(&other_name) {
            let scope = (sub.to_owned(), name.to_string());
            self.admissions.invalidate(&scope).await;
        }
    }

    /// Notes that these name the same project.
    pub async fn link_names(&self, one: &ProjectRef, other: &ProjectRef) {
        if one != other {
            self.other_names.insert(one.clone(), other.clone()).await;
            self.other_names.insert(other.clone(), one.clone()).await;
        }
    }

    async fn admission(&self, key: &Key) -> Option<Uuid> {
        let scope = (key.sub.clone(), key.project()?.to_owned());
        let admit = async { Uuid::new_v4() };
        Some(self.admissions.get_with(scope, admit).await)
    }

    fn flights(&self) -> MutexGuard<'_, Flights> {
        self.flights.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn bounded<K: Eq + Hash + Send + Sync + 'static, V: Clone + Send + Sync + 'static>()
-> CacheBuilder<K, V, moka::future::Cache<K, V>> {
    CacheBuilder::new(MAX_ENTRIES).eviction_policy(EvictionPolicy::lru())
}
