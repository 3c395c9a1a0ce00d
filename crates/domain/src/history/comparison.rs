//! The journal, held against what Google shows now.

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{Drift, Entry, mark_drift};
use crate::{names::ReservationRef, query::Query, reservation::Reservation, sharing::Sharing};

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

/// Follows each reservation through its changes, and on to what Google shows now.
pub fn compare(
    entries: Vec<Entry>,
    present: &[&Reservation],
    read_at: Timestamp,
) -> (Vec<PastChange>, Vec<ChangedElsewhere>) {
    let mut by_reservation = BTreeMap::<_, Vec<_>>::new();
    for entry in entries {
        let key = (entry.reservation.clone(), entry.reservation_id.clone());
        by_reservation.entry(key).or_default().push(entry);
    }
    let (mut changes, mut changed_elsewhere) = (Vec::new(), Vec::new());
    for ((reservation, _), mut entries) in by_reservation {
        mark_drift(&mut entries);
        let found = present.iter().find(|each| entries[0].is_about(each));
        let drift = found.and_then(|now| Drift::since(&entries, &now.sharing, read_at));
        changed_elsewhere.extend(drift.map(|drift| ChangedElsewhere { reservation, drift }));
        changes.extend(entries.into_iter().map(|entry| PastChange {
            before: entry.before().clone(),
            after: entry.after(),
            reservation_found: found.is_some(),
            revert: found.and(entry.opposite()).map(|undo| undo.to_query()),
            entry,
        }));
    }
    changes.sort_by_key(|change| std::cmp::Reverse(change.entry.created_at));
    (changes, changed_elsewhere)
}
