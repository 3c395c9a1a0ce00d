//! The order and the page of a table, as a URL asks for them.

use std::{cmp::Ordering, num::NonZeroUsize};

use serde::{Deserialize, Serialize};

use crate::{keywords, problem::Problem, query::Query};

keywords! {
    #[derive(Default)]
    pub enum Order {
        #[default]
        Ascending = ("asc", "ascending"),
        Descending = ("desc", "descending"),
    }
}

impl Order {
    /// Compares in this order, with missing values last either way.
    pub fn compare<T: Ord>(self, a: Option<T>, b: Option<T>) -> Ordering {
        match (a, b, self) {
            (Some(a), Some(b), Self::Ascending) => a.cmp(&b),
            (Some(a), Some(b), Self::Descending) => b.cmp(&a),
            (a, b, _) => a.is_none().cmp(&b.is_none()),
        }
    }
}

/// The rows on a page of requests, loans or snapshots.
pub const LIST_PAGE_SIZE: usize = 50;

/// One page of `SIZE` rows, counted from 1, or every row, as an export without `page` asks for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct PageNumber<const SIZE: usize>(Option<NonZeroUsize>);

impl<const SIZE: usize> PageNumber<SIZE> {
    pub fn from_query(query: &Query) -> Result<Self, Problem> {
        query.parsed("page", "a whole number from 1 up").map(Self)
    }

    /// The first page.
    pub const FIRST: Self = Self(Some(NonZeroUsize::MIN));

    /// Whether it asks for every row.
    pub fn is_all(self) -> bool {
        self.0.is_none()
    }

    /// The page to show of `rows` rows: the last one, if the link points past it.
    pub fn number_within(self, rows: usize) -> usize {
        let last = rows.div_ceil(SIZE).max(1);
        self.0.map_or(1, NonZeroUsize::get).min(last)
    }

    /// Keeps the rows that were asked for.
    pub fn of<T>(self, mut rows: Vec<T>) -> Vec<T> {
        if self.0.is_some() {
            rows.drain(..(self.number_within(rows.len()) - 1) * SIZE);
            rows.truncate(SIZE);
        }
        rows
    }
}
