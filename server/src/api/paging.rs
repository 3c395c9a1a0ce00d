//! Cursors. One names the last row that was sent, so new and deleted rows shift nothing.

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use domain::{
    problem::{Problem, Result},
    query::Query,
};
use portal::batches::{Position, Window};

const USUAL_LIMIT: usize = 100;
const LARGEST_LIMIT: usize = 500;

pub struct Pager {
    /// Keeps the cursor of one list out of another.
    list: &'static str,
    after: Option<String>,
    limit: usize,
}

impl Pager {
    pub fn of(list: &'static str, query: &Query) -> Result<Self> {
        let expected = format!("a whole number from 1 to {LARGEST_LIMIT}");
        let limit = query.parsed("limit", &expected)?.unwrap_or(USUAL_LIMIT);
        if !(1..=LARGEST_LIMIT).contains(&limit) {
            return Err(Problem::invalid(format!("“limit” must be {expected}.")));
        }
        let decode = |cursor: &str| {
            let text = String::from_utf8(BASE64_URL_SAFE_NO_PAD.decode(cursor).ok()?).ok()?;
            let key = text.strip_prefix(list)?.strip_prefix(' ')?;
            (!key.contains(char::is_control)).then(|| key.to_owned())
        };
        let cursor = query.single("cursor")?;
        let after = cursor.map(|cursor| decode(cursor).ok_or_else(bad_cursor));
        Ok(Self {
            list,
            after: after.transpose()?,
            limit,
        })
    }

    /// A page of rows that are all in memory, in the order of their unique `key`, and the next cursor.
    pub fn page<T>(&self, rows: Vec<T>, key: impl Fn(&T) -> String) -> (Vec<T>, Option<String>) {
        let mut keyed: Vec<_> = rows.into_iter().map(|row| (key(&row), row)).collect();
        keyed.retain(|(key, _)| Some(key) > self.after.as_ref());
        keyed.sort_by(|(a, _), (b, _)| a.cmp(b));
        let next = (keyed.len() > self.limit).then(|| self.cursor(&keyed[self.limit - 1].0));
        let page = keyed.into_iter().take(self.limit).map(|(_, row)| row);
        (page.collect(), next)
    }

    /// For a list that the database pages.
    pub fn window(&self) -> Result<Window> {
        let position = |key: &String| {
            let (millisecond, id) = key.split_once(' ').ok_or_else(bad_cursor)?;
            Ok(Position {
                millisecond: millisecond.parse().map_err(|_| bad_cursor())?,
                id: id.to_owned(),
            })
        };
        let after: Option<Result<_>> = self.after.as_ref().map(position);
        Ok(Window {
            after: after.transpose()?,
            limit: self.limit,
        })
    }

    pub fn cursor_at(&self, next: Option<Position>) -> Option<String> {
        next.map(|Position { millisecond, id }| self.cursor(&format!("{millisecond} {id}")))
    }

    fn cursor(&self, key: &str) -> String {
        BASE64_URL_SAFE_NO_PAD.encode(format!("{} {key}", self.list))
    }
}

fn bad_cursor() -> Problem {
    Problem::invalid("“cursor” must be the “next_cursor” of an earlier reply from this list.")
}
