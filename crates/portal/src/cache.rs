//! What Google told each person, so that it is asked less and can be done without for a while.

use std::{
    any::{Any, TypeId},
    sync::Arc,
    time::Duration,
};

use domain::problem::Problem;
use futures::future::BoxFuture;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::Clock;

/// In the units of [`Weigh`], each of which stands for roughly a kilobyte.
const CAPACITY: u64 = 100_000;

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
}

#[derive(Clone)]
pub(crate) struct Cache {
    clock: Clock,
    kept: moka::future::Cache<Key, Entry>,
    /// Holds a key only while it is being read, so that simultaneous readers make one call.
    reading: moka::future::Cache<(Key, i64), Entry>,
}

impl Cache {
    pub fn new(clock: Clock) -> Self {
        Self {
            clock,
            kept: moka::future::Cache::builder()
                .max_capacity(CAPACITY)
                .weigher(|_, entry: &Entry| entry.weight)
                .time_to_live(KEPT_FOR)
                .build(),
            // The time limit clears up after a reader that went away before removing its key.
            reading: moka::future::Cache::builder()
                .time_to_live(Duration::from_secs(1))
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
        let last = self.kept.get(&key).await;
        if let Some(valid) = last.as_ref().filter(|entry| self.is_valid(entry, validity)) {
            return Ok(self.dated(valid, None));
        }

        let flight = (key.clone(), validity.revision);
        let read_and_keep = async {
            let read_at = self.clock.now();
            let value = read.await?;
            let weight = value.weight().try_into().unwrap_or(u32::MAX);
            let entry = Entry {
                value: Arc::new(value),
                weight,
                read_at,
                revision: validity.revision,
            };
            self.kept.insert(key.clone(), entry.clone()).await;
            Ok::<_, Problem>(entry)
        };
        let outcome = self
            .reading
            .try_get_with_by_ref(&flight, read_and_keep)
            .await;
        self.reading.invalidate(&flight).await;

        match (outcome.map_err(Arc::unwrap_or_clone), last) {
            (Ok(entry), _) => Ok(self.dated(&entry, None)),
            (Err(problem), Some(last)) if problem.is_passing() => {
                Ok(self.dated(&last, Some(problem)))
            }
            (Err(problem), _) => {
                self.kept.invalidate(&key).await;
                Err(problem)
            }
        }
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
