//! The rest of a long export, which is read and sent a batch at a time.
//!
//! If a batch cannot be read, the connection is broken off, so a part never passes for the whole.

use std::sync::{Arc, Mutex, PoisonError};

use domain::{damaged::DamagedRow, problem::Problem};
use futures::{
    Stream, StreamExt,
    stream::{self, BoxStream},
};
use portal::{
    batches::{Batch, Rest},
    own_fault,
};
use serde::Serialize;
use serde_json::{Map, Value};

use crate::export;

/// The field in which a page lists the rows that it could not read.
const DAMAGED: &str = "damaged";

pub type Chunks = BoxStream<'static, Result<Vec<u8>, Problem>>;
type Damaged = Arc<Mutex<Vec<DamagedRow>>>;
type Items<T> = dyn Fn(&T, bool, Damaged) -> Chunks + Send + Sync;

/// A list in a page's `T`, without the type of its rows.
pub struct LongList<T> {
    name: &'static str,
    has_more: Box<dyn Fn(&T) -> bool + Send + Sync>,
    csv: Box<dyn Fn(Arc<T>) -> Chunks + Send + Sync>,
    /// The further items of a JSON array, given whether it is empty so far.
    json: Box<Items<T>>,
}

impl<T: Send + Sync + 'static> LongList<T> {
    pub fn new<R: Serialize + 'static, C: Serialize + Default + 'static>(
        name: &'static str,
        rest: fn(&T) -> Rest<R>,
        rows: fn(&T, &Batch<R>) -> Vec<C>,
    ) -> Self {
        let csv = move |loaded: Arc<T>| {
            let write = move |batch: Batch<R>, loaded: &T| {
                let mut table = export::csv(&rows(loaded, &batch))?;
                let headings = table.iter().position(|byte| *byte == b'\n').map_or(0, |end| end + 1);
                Ok(table.split_off(headings))
            };
            batches(rest(&loaded)).map(move |batch| write(batch?, &loaded)).boxed()
        };
        let json = move |loaded: &T, mut is_empty: bool, damaged: Damaged| {
            let write = move |batch: Result<Batch<R>, Problem>| {
                let (batch, mut items) = (batch?, Vec::new());
                for row in &batch.rows {
                    items.extend(if std::mem::take(&mut is_empty) { "\n" } else { ",\n" }.bytes());
                    serde_json::to_writer(&mut items, row).map_err(own_fault)?;
                }
                damaged.lock().unwrap_or_else(PoisonError::into_inner).extend(batch.damaged);
                Ok(items)
            };
            batches(rest(loaded)).map(write).boxed()
        };
        Self {
            name,
            has_more: Box::new(move |loaded| !rest(loaded).is_empty()),
            csv: Box::new(csv),
            json: Box::new(json),
        }
    }

    pub fn has_more(&self, loaded: &T) -> bool {
        (self.has_more)(loaded)
    }
}

fn batches<R>(rest: Rest<R>) -> impl Stream<Item = Result<Batch<R>, Problem>> + Send {
    stream::try_unfold(rest, async |rest| {
        let Some(reading) = rest.read() else { return Ok(None) };
        let mut batch = reading.await?;
        let rest = std::mem::take(&mut batch.rest);
        Ok(Some((batch, rest)))
    })
}

/// The rows that follow those of `loaded`.
pub fn csv<T>(lists: &[LongList<T>], loaded: T) -> Chunks {
    let loaded = Arc::new(loaded);
    let parts: Vec<_> = lists.iter().map(|list| (list.csv)(Arc::clone(&loaded))).collect();
    stream::iter(parts).flatten().boxed()
}

/// All of `loaded` after its opening brace, with each of `lists` whole.
pub fn json<T: Serialize>(lists: &[LongList<T>], loaded: &T) -> Result<Chunks, Problem> {
    let mut fields: Map<String, Value> =
        serde_json::to_value(loaded).and_then(serde_json::from_value).map_err(own_fault)?;
    let damaged = fields.shift_remove(DAMAGED).map(serde_json::from_value).transpose().map_err(own_fault)?;
    let damaged: Damaged = Arc::new(Mutex::new(damaged.unwrap_or_default()));
    let text = |text: String| stream::iter([Ok(text.into_bytes())]).boxed();

    let mut parts = Vec::new();
    for (name, value) in fields {
        let field = format!("\n\"{name}\": {value}");
        match (lists.iter().find(|list| list.name == name), field.strip_suffix(']')) {
            (Some(list), Some(open)) => {
                let rest = (list.json)(loaded, open.ends_with('['), Arc::clone(&damaged));
                parts.extend([text(open.to_owned()), rest, text("],".to_owned())]);
            }
            _ => parts.push(text(field + ",")),
        }
    }
    // It comes last, since any batch can add to it.
    let end = stream::once(async move {
        let rows = serde_json::to_string(&*damaged.lock().unwrap_or_else(PoisonError::into_inner));
        Ok(format!("\n\"{DAMAGED}\": {}\n}}\n", rows.map_err(own_fault)?).into_bytes())
    });
    Ok(stream::iter(parts).flatten().chain(end).boxed())
}
