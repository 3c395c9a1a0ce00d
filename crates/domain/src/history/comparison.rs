//! The journal, held against what Google shows now.

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{Drift, Entry, mark_drift};
use crate::{
    names::ReservationRef, query::Query, reservation::Reservation, reservation_key::ReservationKey,
    sharing::Sharing,
};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PastChange {
    #[serde(flatten)]
    pub entry: Entry,
    pub before: Sharing,
    /// `None` when it is not known.
    pub after: Option<Sharing>,
    /// Whether Google still shows the reservation.
    pub reservation_found: bool,
    /// The query of the review that undoes it.
    pub revert: Option<Query>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ChangedElsewhere {
    pub reservation: ReservationRef,
    #[serde(flatten)]
    pub drift: Drift,
}

/// Follows each reservation through `entries`, which are newest first, and so is the result.
///
/// What changed elsewhere before an entry is right only if the one before it is there too.
pub fn follow(
    entries: Vec<Entry>,
    is_present: impl Fn(&ReservationKey) -> bool,
) -> Vec<PastChange> {
    let mut by_reservation = BTreeMap::<_, Vec<_>>::new();
    for entry in entries {
        by_reservation.entry(entry.key()).or_default().push(entry);
    }
    let mut changes = Vec::new();
    for (key, mut entries) in by_reservation {
        mark_drift(&mut entries);
        let found = is_present(&key);
        changes.extend(entries.into_iter().map(|entry| {
            PastChange {
                before: entry.before().clone(),
                after: entry.after(),
                reservation_found: found,
                revert: entry
                    .opposite()
                    .filter(|_| found)
                    .map(|undo| undo.to_query()),
                entry,
            }
        }));
    }
    changes.sort_by_key(|change| std::cmp::Reverse(change.entry.created_at));
    changes
}

/// How the reservations that are `present` differ from what the `latest` change to each left.
pub fn changed_elsewhere(
    latest: Vec<Entry>,
    present: &[&Reservation],
    read_at: Timestamp,
) -> Vec<ChangedElsewhere> {
    let latest: BTreeMap<_, _> = latest
        .into_iter()
        .map(|entry| (entry.key(), entry))
        .collect();
    let compare = |now: &&Reservation| {
        let last = latest.get(&ReservationKey::of(now))?;
        let drift = Drift::since(std::slice::from_ref(last), &now.sharing, read_at)?;
        Some(ChangedElsewhere {
            reservation: now.reference.clone(),
            drift,
        })
    };
    present.iter().filter_map(compare).collect()
}
