//! Reads rows that nobody owns, of which one that is damaged must stop no page and no job.

use domain::problem::Result;
use sqlx::{Row as _, any::AnyRow};

use super::{
    damaged,
    rows::Row,
    statements::{Param, Statement},
};

/// A row, or else what its first column holds.
pub(super) struct Sound<R>(Result<R, String>);

impl<R: Row> Row for Sound<R> {
    const COLUMNS: &[&str] = R::COLUMNS;

    fn read(row: &AnyRow) -> Result<Self> {
        Ok(Self(
            R::read(row).map_err(|_| row.try_get(0).unwrap_or_default()),
        ))
    }
}

impl<R: Row> Param for Sound<R> {
    fn bind_to(&self, statement: Statement) -> Statement {
        match &self.0 {
            Ok(row) => row.bind_to(statement),
            Err(_) => statement,
        }
    }
}

impl<R> Sound<R> {
    /// Those of `rows` that could be read. The rest are logged.
    pub fn rows_of(table: &'static str, rows: Vec<Self>) -> impl Iterator<Item = R> {
        let log = move |id: &String| {
            damaged::log(table, id, "a column holds a value that cannot be read")
        };
        rows.into_iter()
            .filter_map(move |row| row.0.inspect_err(log).ok())
    }
}
