//! Stored rows that Berth can no longer read.

use serde::{Deserialize, Serialize};

use crate::{
    Keyword, keywords,
    problem::{Problem, ProblemKind},
};

keywords! {
    /// A table whose rows people own. Each label is what one row is called.
    pub enum Table {
        Changes = ("changes", "change"),
        Listings = ("listings", "listing"),
        Loans = ("loans", "loan"),
        Requests = ("requests", "request"),
        Snapshots = ("snapshots", "snapshot"),
    }
}

/// A row with JSON that does not parse, or a value that this version does not know.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct DamagedRow {
    pub table: Table,
    pub id: String,
}

impl DamagedRow {
    pub fn problem(&self) -> Problem {
        Problem::new(
            ProblemKind::Unavailable,
            format!(
                "The stored {} {} cannot be read",
                self.table.label(),
                self.id
            ),
            "It is damaged, or a newer version of Berth wrote it. Its creator or an owner of the reservation can remove it.",
        )
    }
}
