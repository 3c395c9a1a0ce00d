//! The events that pages show: filtered, counted and paged in SQL.

use std::collections::BTreeSet;

use domain::{
    events::EventKind,
    names::{ProjectRef, ReservationRef},
    problem::Result,
};
use jiff::Timestamp;

use super::{
    Store,
    events::{self, Found},
    lists::{Conditions, narrow_to},
    rows::row,
};
use crate::batches::{Position, Window};

/// Which confirmed events to read.
#[derive(Clone, Default)]
pub struct Which {
    pub owners: BTreeSet<ProjectRef>,
    /// Those of `owners` whose events from blocks are left out.
    pub without_blocks: BTreeSet<ProjectRef>,
    /// One reservation, with Google's ID unless it is deleted, and the gaps of its whole project.
    pub reservation: Option<(ReservationRef, Option<String>)>,
    pub kind: Option<EventKind>,
    /// Every name of one project, which owns the reservation or was affected.
    pub project: BTreeSet<ProjectRef>,
    /// Some of the event lies from the first of these and before the second.
    pub period: (Option<Timestamp>, Option<Timestamp>),
    /// It began or ended from this time on. The latest change then comes first.
    pub changed_since: Option<Timestamp>,
}

impl Which {
    fn conditions(&self) -> Conditions {
        let mut all = Conditions::default();
        let owners = all.slots(self.owners.iter().cloned());
        all.and(format!("is_confirmed = 1 AND owner_project IN {owners}"));
        if !self.without_blocks.is_empty() {
            let refused = all.slots(self.without_blocks.iter().cloned());
            all.and(format!("from_blocks = 0 OR owner_project NOT IN {refused}"));
        }
        if let Some((reservation, id)) = self.reservation.clone() {
            let path = all.slot(reservation);
            let clause = match id {
                Some(id) => format!(
                    "reservation IS NULL OR (reservation = {path} AND reservation_id = {})",
                    all.slot(id)
                ),
                None => format!("reservation = {path}"),
            };
            all.and(clause);
        }
        if let Some(kind) = self.kind {
            all.compare("kind =", kind);
        }
        if !self.project.is_empty() {
            let names = self.project.iter().map(|name| {
                let slot = all.slot(name.clone());
                format!("owner_project = {slot} OR projects LIKE '% ' || {slot} || ' %'")
            });
            let any = Vec::from_iter(names).join(" OR ");
            all.and(any);
        }
        if let Some(from) = self.period.0 {
            all.compare("ended_at IS NULL OR ended_at >=", from);
        }
        if let Some(before) = self.period.1 {
            all.compare("started_at <", before);
        }
        if let Some(then) = self.changed_since {
            let then = all.slot(then);
            all.and(format!("ended_at >= {then} OR (ended_at IS NULL AND started_at >= {then} AND onset <> 'before-watching')"));
        }
        all
    }
}

row! {
    /// How many events an owner project has, apart from blocks or from them.
    pub struct Tally { owner_project: ProjectRef, from_blocks: i64, total: i64, ongoing: i64, }
}

pub async fn tally(store: &Store, which: &Which) -> Result<Vec<Tally>> {
    let conditions = which.conditions();
    let sql = format!(
        "SELECT owner_project, from_blocks, COUNT(*) AS total, COUNT(*) - COUNT(ended_at) AS ongoing
        FROM events WHERE {} GROUP BY owner_project, from_blocks",
        conditions.sql(false)
    );
    store.db().select(&sql, &conditions.params()).await
}

/// At most `limit` events, newest first, after the first `offset`.
pub async fn page(store: &Store, which: &Which, offset: usize, limit: usize) -> Result<Found> {
    let conditions = which.conditions();
    let time = if which.changed_since.is_some() {
        "COALESCE(ended_at, started_at)"
    } else {
        "started_at"
    };
    let rest = format!(
        "{} ORDER BY {time} DESC, owner_project, COALESCE(reservation, ''), kind, subject LIMIT {limit} OFFSET {offset}",
        conditions.sql(false)
    );
    events::select(store, &rest, &conditions.params()).await
}

/// The events in `window`, and where the next window begins.
pub async fn window(
    store: &Store,
    which: &Which,
    window: &Window,
) -> Result<(Found, Option<Position>)> {
    let mut conditions = which.conditions();
    let next = narrow_to(store, ("events", "started_at"), &mut conditions, window).await?;
    let rest = format!("{} ORDER BY started_at DESC, id", conditions.sql(false));
    Ok((
        events::select(store, &rest, &conditions.params()).await?,
        next,
    ))
}
