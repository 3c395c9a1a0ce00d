//! What Google told each person, so that it is asked less and can be done without for a while.

use std::{
    any::{Any, TypeId},
    sync::Arc,
    time::Duration,
};

use domain::{names::ProjectRef, problem::Problem};
use futures::future::BoxFuture;
use jiff::Timestamp;
use moka::policy::EvictionPolicy;
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use crate::Clock;

/// In the units of [`Weigh`], each of which stands for roughly a kilobyte.
const CAPACITY: u64 = 60_000;

const MAX_ADMISSIONS: u64 = 50_000;

/// How long an entry can stand in for Google when Google fails.
const KEPT_FOR: Duration = Duration::from_secs(12 * 3_600);

/// How old the data on a page is.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Freshness {
    /// When the oldest part was read from Google.
    pub read_at: Timestamp,
    pub shown_at: Timestamp,
    /// Why it is older than it should be.
    pub stale: Option<Problem>,
}

impl Freshness {
    pub(crate) fn at(now: Timestamp) -> Self {
        Self {
            read_at: now,
            shown_at: now,
            stale: None,
        }
    }

    /// The freshness of a page made of both.
    pub(crate) fn and(self, other: &Self) -> Self {
        Self {
            read_at: self.read_at.min(other.read_at),
            shown_at: self.shown_at.max(other.shown_at),
            stale: self.stale.or_else(|| other.stale.clone()),
        }
    }

    /// Takes in a read that a page can do without: its age if it succeeded, and else a `gap`.
    pub(crate) fn absorb<T>(
        &mut self,
        read: Result<Dated<T>, Problem>,
        gap: &mut Option<Problem>,
    ) -> Option<Arc<T>> {
        let read = read.map_err(|problem| *gap = Some(problem)).ok()?;
        *self = self.clone().and(&read.freshness);
        Some(read.value)
    }
}

pub(crate) struct Dated<T> {
    pub value: Arc<T>,
    pub freshness: Freshness,
}

/// Roughly how many kilobytes a value takes.
pub(crate) trait Weigh: Send + Sync + 'static {
    /// For small values that are kept in lists.
    const PER_KILOBYTE: usize = 1;

    fn weight(&self) -> usize {
        1
    }
}

impl<T: Weigh> Weigh for Vec<T> {
    fn weight(&self) -> usize {
        1 + self.iter().map(T::weight).sum::<usize>() / T::PER_KILOBYTE
    }
}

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

#[derive(Clone)]
struct Entry {
    value: Arc<dyn Any + Send + Sync>,
    weight: u32,
    read_at: Timestamp,
    revision: i64,
    admission: Option<Uuid>,
}

#[derive(Clone)]
pub(crate) struct Cache {
    clock: Clock,
    kept: moka::future::Cache<Key, Entry>,
    /// Holds a key only while it is being read, so that simultaneous readers make one call.
    reading: moka::future::Cache<(Key, i64), Entry>,
    /// By person and project. An entry counts only under the admission that it was read with, so
    /// removing one drops all of them without a search.
    admissions: moka::future::Cache<(String, String), Uuid>,
}

impl Cache {
    pub fn new(clock: Clock) -> Self {
        Self {
            clock,
            kept: moka::future::Cache::builder()
                .max_capacity(CAPACITY)
                // The default favours what was popular, and would turn a newcomer's first page away.
                .eviction_policy(EvictionPolicy::lru())
                .weigher(|_, entry: &Entry| entry.weight)
                .time_to_live(KEPT_FOR)
                .build(),
            // The time limit clears up after a reader that went away before removing its key.
            reading: moka::future::Cache::builder()
                .time_to_live(Duration::from_secs(1))
                .build(),
            admissions: moka::future::Cache::builder()
                .max_capacity(MAX_ADMISSIONS)
                .eviction_policy(EvictionPolicy::lru())
                .build(),
        }
    }

    /// The cached value if it is valid, and otherwise what `read` gives.
    ///
    /// When Google fails, the last value stands in, marked as stale. When Google refuses, that
    /// value is dropped: the person is no longer meant to see it.
    pub async fn get<T: Weigh>(
        &self,
        sub: &str,
        subject: String,
        validity: Validity,
        read: BoxFuture<'_, Result<T, Problem>>,
    ) -> Result<Dated<T>, Problem> {
        let key = Key {
            sub: sub.to_owned(),
            kind: TypeId::of::<T>(),
            subject,
        };
        let admission = self.admission(&key).await;
        let kept = || async {
            let entry = self.kept.get(&key).await;
            entry.filter(|entry| entry.admission == admission)
        };
        let valid = || async { kept().await.filter(|entry| self.is_valid(entry, validity)) };
        if let Some(entry) = valid().await {
            count("hit");
            return Ok(self.dated(&entry, None));
        }

        let flight = (key.clone(), validity.revision);
        let read_and_keep = async {
            // Another reader's call may have ended since the look above.
            if let Some(entry) = valid().await {
                return Ok(entry);
            }
            let read_at = self.clock.now();
            let value = read.await?;
            let entry = Entry {
                weight: value.weight().try_into().unwrap_or(u32::MAX),
                value: Arc::new(value),
                read_at,
                revision: validity.revision,
                admission,
            };
            self.kept.insert(key.clone(), entry.clone()).await;
            Ok::<_, Problem>(entry)
        };
        let outcome = self
            .reading
            .try_get_with_by_ref(&flight, read_and_keep)
            .await;
        self.reading.invalidate(&flight).await;

        let (entry, stale) = match outcome.map_err(Arc::unwrap_or_clone) {
            Ok(entry) => (entry, None),
            Err(problem) => match kept().await.filter(|_| problem.is_passing()) {
                Some(last) => (last, Some(problem)),
                None => {
                    count("miss");
                    self.kept.invalidate(&key).await;
                    return Err(problem);
                }
            },
        };
        count(if stale.is_some() { "stale" } else { "miss" });
        Ok(self.dated(&entry, stale))
    }

    /// Drops all that one person has read in `project`.
    pub async fn forget(&self, sub: &str, project: &ProjectRef) {
        let scope = (sub.to_owned(), project.to_string());
        self.admissions.invalidate(&scope).await;
    }

    async fn admission(&self, key: &Key) -> Option<Uuid> {
        let scope = (key.sub.clone(), key.project()?.to_owned());
        let admit = async { Uuid::new_v4() };
        Some(self.admissions.get_with(scope, admit).await)
    }

    fn is_valid(&self, entry: &Entry, validity: Validity) -> bool {
        let age = self
            .clock
            .now()
            .duration_since(entry.read_at)
            .unsigned_abs();
        age < validity.max_age && entry.revision == validity.revision
    }

    fn dated<T: Weigh>(&self, entry: &Entry, stale: Option<Problem>) -> Dated<T> {
        let value = Arc::clone(&entry.value)
            .downcast()
            .expect("a key holds the type of its value");
        Dated {
            value,
            freshness: Freshness {
                read_at: entry.read_at,
                shown_at: self.clock.now(),
                stale,
            },
        }
    }
}

fn count(result: &'static str) {
    metrics::counter!("berth_cache_reads_total", "result" => result).increment(1);
}
