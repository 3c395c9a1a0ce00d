//! When a cached value will do, and how long a page waits for a newer one.

use std::time::Duration;

use domain::problem::{Problem, ProblemCode, Result};
use futures::{FutureExt, TryFutureExt, future::BoxFuture};
use jiff::Timestamp;
use tokio::time::timeout_at;

use super::{Read, Reader};
use crate::{
    Freshness,
    cache::{Cacheable, Dated, Found, Key, Value},
};

/// When an entry will do without asking Google.
#[derive(Clone, Copy)]
struct Validity {
    max_age: Duration,
    /// An entry read under another revision is out of date, however young.
    revision: i64,
}

impl Reader {
    /// Caches what no change of Berth's affects.
    pub(super) async fn cached_short<
        T: Cacheable,
        F: Future<Output = Result<T>> + Send + 'static,
    >(
        &self,
        subject: String,
        read: impl FnOnce(Reader) -> F,
    ) -> Read<T> {
        self.cached(subject, self.max_age, 0, read).await
    }

    /// The cached value if it is valid, and otherwise what `read` gives. When Google fails or is
    /// slow, the last value stands in, marked as stale.
    ///
    /// With the sharing `revision`, no replica shows sharing as it was before a change.
    pub(super) async fn cached<T: Cacheable, F: Future<Output = Result<T>> + Send + 'static>(
        &self,
        subject: String,
        max_age: Duration,
        revision: i64,
        read: impl FnOnce(Reader) -> F,
    ) -> Read<T> {
        let key = Key::new::<T>(&self.person.sub, subject);
        let read = read(self.patient()).map_ok(Value::of).boxed();
        let found = self.find_or_read(key, Validity { max_age, revision }, read);
        let ((entry, value), stale) = found.await?;
        Ok(Dated {
            value: value.downcast().expect("a key holds the type of its value"),
            freshness: Freshness {
                read_at: entry.read_at,
                stale,
                ..Freshness::at(self.now())
            },
        })
    }

    /// The part of [`Self::cached`] that is compiled once, and not for each type.
    fn find_or_read(
        &self,
        key: Key,
        validity: Validity,
        read: BoxFuture<'static, Result<Value>>,
    ) -> BoxFuture<'_, Result<(Found, Option<Problem>)>> {
        Box::pin(async move {
            let cache = &self.portal.cache;
            let last = match cache.find(&key).await {
                Some(found) if self.is_valid(&found, validity) => {
                    count("hit");
                    return Ok((found, None));
                }
                last => last.map(|(entry, _)| entry),
            };
            let was_refused = match cache.refusal(&key).await {
                // The person may have signed in again since, or sent another token.
                Some((problem, _))
                    if matches!(
                        problem.code,
                        ProblemCode::MissingScope | ProblemCode::InvalidToken
                    ) =>
                {
                    true
                }
                Some((problem, at))
                    if self.keeps_refusals && self.is_younger(at, validity.max_age) =>
                {
                    return Err(problem);
                }
                refusal => refusal.is_some(),
            };

            let is_refresh = last.is_some_and(|entry| entry.revision == validity.revision);
            let ready = self
                .patient()
                .get_ready(key.clone(), validity, is_refresh)
                .boxed();
            let flight = cache.fill(&key, validity.revision, self.google.priority(), ready, read);
            // The page has been shown before, with this value or without it.
            let can_do_without = last.is_some() || was_refused;
            let deadline = self
                .deadlines
                .map(|by| if can_do_without { by.old_data } else { by.page });
            let outcome = match deadline {
                Some(deadline) => timeout_at(deadline, flight).await.ok(),
                None => Some(flight.await),
            };
            let problem = match outcome {
                Some(Ok(found)) => {
                    count("miss");
                    return Ok((found, None));
                }
                Some(Err(problem)) => problem,
                None => {
                    self.google
                        .why_delayed(key.project().and_then(|it| it.parse().ok()))
                        .await
                }
            };

            let last = cache.find(&key).await.filter(|_| problem.is_transient());
            count(if last.is_some() { "stale" } else { "miss" });
            match last {
                Some(found) => Ok((found, Some(problem))),
                None => Err(problem),
            }
        })
    }

    /// Waits for a refresh's turn. Gives the value if another reader's call has brought it since.
    async fn get_ready(self, key: Key, validity: Validity, is_refresh: bool) -> Option<Found> {
        if is_refresh && let Some(project) = key.project().and_then(|it| it.parse().ok()) {
            self.google.turn_to_refresh(project).await;
        }
        let found = self.portal.cache.find(&key).await;
        found.filter(|found| self.is_valid(found, validity))
    }

    fn is_valid(&self, (entry, _): &Found, validity: Validity) -> bool {
        self.is_younger(entry.read_at, validity.max_age) && entry.revision == validity.revision
    }

    fn is_younger(&self, read_at: Timestamp, max_age: Duration) -> bool {
        self.now().duration_since(read_at).unsigned_abs() < max_age
    }
}

fn count(result: &'static str) {
    metrics::counter!("berth_cache_reads_total", "result" => result).increment(1);
}
