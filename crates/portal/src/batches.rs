//! A long list is read a batch at a time, so that no page or export holds all of it.

use std::{fmt, sync::Arc};

use domain::{damaged::DamagedRow, problem::Result};
use futures::{FutureExt, future::BoxFuture};

/// Some rows of a list.
#[derive(Clone, Debug)]
pub struct Batch<R> {
    pub rows: Vec<R>,
    /// The rows among them that could not be read.
    pub damaged: Vec<DamagedRow>,
    pub rest: Rest<R>,
}

/// A row's place in a list that is newest first, and by ID within one millisecond.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Position {
    pub millisecond: i64,
    pub id: String,
}

/// The rows that follow a position. Unlike a numbered page, it is not shifted by new rows.
#[derive(Clone, Debug)]
pub struct Window {
    pub after: Option<Position>,
    pub limit: usize,
}

type ReadBatch<R> = dyn Fn() -> BoxFuture<'static, Result<Batch<R>>> + Send + Sync;

/// The rows that an export has yet to read. A page has none.
#[derive(Clone)]
pub struct Rest<R>(Option<Arc<ReadBatch<R>>>);

impl<R> Default for Rest<R> {
    fn default() -> Self {
        Self(None)
    }
}

impl<R> fmt::Debug for Rest<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.is_empty() { "None" } else { "More" })
    }
}

impl<R> Rest<R> {
    pub(crate) fn new(
        read: impl Fn() -> BoxFuture<'static, Result<Batch<R>>> + Send + Sync + 'static,
    ) -> Self {
        Self(Some(Arc::new(read)))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    /// Reads the next batch, if there is one.
    pub fn read(&self) -> Option<BoxFuture<'static, Result<Batch<R>>>> {
        self.0.as_ref().map(|read| read())
    }
}

impl<R> From<Vec<R>> for Batch<R> {
    fn from(rows: Vec<R>) -> Self {
        Self {
            rows,
            damaged: Vec::new(),
            rest: Rest::default(),
        }
    }
}

impl<R: Send + 'static> Batch<R> {
    /// Puts these rows through `step` now, and the rest as they are read.
    pub(crate) fn then<T, F>(
        self,
        step: impl Fn(Vec<R>) -> F + Clone + Send + Sync + 'static,
    ) -> BoxFuture<'static, Result<Batch<T>>>
    where
        T: Send + 'static,
        F: Future<Output = Result<Batch<T>>> + Send + 'static,
    {
        Box::pin(async move {
            let mut done = step(self.rows).await?;
            done.damaged.extend(self.damaged);
            if let Some(read) = self.rest.0 {
                done.rest = Rest::new(move || {
                    let (next, step) = (read(), step.clone());
                    async move { next.await?.then(step).await }.boxed()
                });
            }
            Ok(done)
        })
    }
}
