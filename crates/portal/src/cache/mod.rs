//! What Google told each person, so that it is asked less and can be done without for a while.

mod freshness;
mod values;

use std::{any::TypeId, hash::Hash, sync::Arc, time::Duration};

use domain::{
    names::ProjectRef,
    problem::{Problem, Result},
};
pub(crate) use freshness::Dated;
pub use freshness::Freshness;
use futures::{FutureExt, TryFutureExt, future::BoxFuture};
use jiff::Timestamp;
use moka::{future::CacheBuilder, policy::EvictionPolicy};
use uuid::Uuid;
pub(crate) use values::Cacheable;
use values::{Value, ValueId, Values};

use crate::Clock;

/// For each table of small rows. The values that they point to are bounded by size.
const MAX_ENTRIES: u64 = 50_000;

/// How long an entry can stand in for Google when Google fails.
const KEPT_FOR: Duration = Duration::from_secs(12 * 3_600);

/// Every key names a person, so nobody is given what another's token read.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Key {
    sub: String,
    kind: TypeId,
    subject: String,
}

impl Key {
    /// The project that the subject is in, if it is a resource path.
    fn project(&self) -> Option<&str> {
        self.subject.strip_prefix("projects/")?.split('/').next()
    }
}

/// When an entry will do without asking Google.
#[derive(Clone, Copy)]
pub(crate) struct Validity {
    pub max_age: Duration,
    /// An entry read under another revision is out of date, however young.
    pub revision: i64,
}

#[derive(Clone, Copy)]
struct Entry {
    value: ValueId,
    read_at: Timestamp,
    revision: i64,
    admission: Option<Uuid>,
}

/// An entry with its value, whose type the entry's key names.
type Found = (Entry, values::Shared);

#[derive(Clone)]
pub(crate) struct Cache {
    clock: Clock,
    entries: moka::future::Cache<Key, Entry>,
    values: Values,
    /// Holds a key only while it is being read, so that simultaneous readers make one call.
    reading: moka::future::Cache<(Key, i64), Found>,
    /// By person and project. An entry counts only under the admission that it was read with, so
    /// removing one drops all of them without a search.
    admissions: moka::future::Cache<(String, String), Uuid>,
    /// Each project's ID by its number and the reverse, where known. It is never shown to anyone.
    other_names: moka::future::Cache<ProjectRef, ProjectRef>,
}

impl Cache {
    pub fn new(clock: Clock) -> Self {
        Self {
            clock,
            entries: bounded().time_to_live(KEPT_FOR).build(),
            values: Values::default(),
            // The time limit clears up after a reader that went away before removing its key.
            reading: moka::future::Cache::builder()
                .time_to_live(Duration::from_secs(1))
                .build(),
            admissions: bounded().build(),
            other_names: bounded().build(),
        }
    }

    /// The cached value if it is valid, and otherwise what `read` gives.
    ///
    /// When Google fails, the last value stands in, marked as stale. When Google refuses, that
    /// value is dropped: the person is no longer meant to see it.
    pub async fn get<T: Cacheable>(
        &self,
        sub: &str,
        subject: String,
        validity: Validity,
        read: impl Future<Output = Result<T>> + Send,
    ) -> Result<Dated<T>> {
        let key = Key {
            sub: sub.to_owned(),
            kind: TypeId::of::<T>(),
            subject,
        };
        let read = read.map_ok(Value::of).boxed();
        let ((entry, value), stale) = self.get_erased(key, validity, read).boxed().await?;
        Ok(Dated {
            value: value.downcast().expect("a key holds the type of its value"),
            freshness: Freshness {
                read_at: entry.read_at,
                stale,
                ..Freshness::at(self.clock.now())
            },
        })
    }

    /// The part of [`Self::get`] that is compiled once, and not for each type.
    async fn get_erased(
        &self,
        key: Key,
        validity: Validity,
        read: BoxFuture<'_, Result<Value>>,
    ) -> Result<(Found, Option<Problem>)> {
        let admission = self.admission(&key).await;
        let kept = || self.find(&key, admission);
        let valid = || async {
            kept()
                .await
                .filter(|(entry, _)| self.is_valid(entry, validity))
        };
        if let Some(found) = valid().await {
            count("hit");
            return Ok((found, None));
        }

        let flight = (key.clone(), validity.revision);
        let read_and_keep = async {
            // Another reader's call may have ended since the look above.
            if let Some(found) = valid().await {
                return Ok(found);
            }
            let read_at = self.clock.now();
            let (id, value) = self.values.keep(key.kind, &key.subject, read.await?).await;
            let entry = Entry {
                value: id,
                read_at,
                revision: validity.revision,
                admission,
            };
            self.entries.insert(key.clone(), entry).await;
            Ok::<Found, Problem>((entry, value))
        };
        let outcome = self
            .reading
            .try_get_with_by_ref(&flight, read_and_keep)
            .await;
        self.reading.invalidate(&flight).await;

        let (found, stale) = match outcome.map_err(Arc::unwrap_or_clone) {
            Ok(found) => (found, None),
            Err(problem) => match kept().await.filter(|_| problem.is_transient()) {
                Some(last) => (last, Some(problem)),
                None => {
                    count("miss");
                    self.entries.invalidate(&key).await;
                    return Err(problem);
                }
            },
        };
        count(if stale.is_some() { "stale" } else { "miss" });
        Ok((found, stale))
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

    async fn find(&self, key: &Key, admission: Option<Uuid>) -> Option<Found> {
        let entry = self.entries.get(key).await;
        let entry = entry.filter(|entry| entry.admission == admission)?;
        Some((entry, self.values.get(entry.value).await?))
    }

    async fn admission(&self, key: &Key) -> Option<Uuid> {
        let scope = (key.sub.clone(), key.project()?.to_owned());
        let admit = async { Uuid::new_v4() };
        Some(self.admissions.get_with(scope, admit).await)
    }

    fn is_valid(&self, entry: &Entry, validity: Validity) -> bool {
        let age = self.clock.now().duration_since(entry.read_at);
        age.unsigned_abs() < validity.max_age && entry.revision == validity.revision
    }
}

fn bounded<K: Eq + Hash + Send + Sync + 'static, V: Clone + Send + Sync + 'static>()
-> CacheBuilder<K, V, moka::future::Cache<K, V>> {
    CacheBuilder::new(MAX_ENTRIES).eviction_policy(EvictionPolicy::lru())
}

fn count(result: &'static str) {
    metrics::counter!("berth_cache_reads_total", "result" => result).increment(1);
}
