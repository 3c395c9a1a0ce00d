//! A sub-block's recent health: since when it has been degraded, and how each day went.

use jiff::{SignedDuration, Timestamp, civil::Date};
use serde::{Deserialize, Serialize};

use super::{DAY, Event, EventKind, Onset, duration, start_of};
use crate::{Keyword, keywords, requests::day_of, text};

pub const HEALTH_DAYS: i32 = 30;

/// How long a sub-block has been degraded.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FaultAge {
    pub since: Timestamp,
    pub onset: Onset,
    /// Its faults in the last 30 days, with this one.
    pub times: usize,
}

impl FaultAge {
    /// `faults` are one sub-block's in the last 30 days. `None` unless one of them goes on.
    pub fn of(faults: &[&Event]) -> Option<Self> {
        let open = faults.iter().find(|fault| fault.ended_at.is_none())?;
        Some(Self {
            since: open.started_at,
            onset: open.onset,
            times: faults.len(),
        })
    }

    /// Such as `Degraded since 02:14 UTC (47 min); third time in 30 days`.
    pub fn in_words(&self, now: Timestamp) -> String {
        let since = if day_of(self.since) == day_of(now) {
            self.since.strftime("%H:%M UTC").to_string()
        } else {
            text::date_time(self.since)
        };
        let lasted = duration(now.duration_since(self.since));
        let age = match self.onset {
            Onset::Seen => format!("Degraded since {since} ({lasted})"),
            unseen => format!(
                "Degraded since at least {since} ({lasted}; {})",
                unseen.label().to_lowercase()
            ),
        };
        const ORDINALS: [&str; 4] = ["second", "third", "fourth", "fifth"];
        match self.times.checked_sub(2).map(|index| ORDINALS.get(index)) {
            None => age,
            Some(Some(ordinal)) => format!("{age}; {ordinal} time in {HEALTH_DAYS} days"),
            Some(None) => format!("{age}; {} times in {HEALTH_DAYS} days", self.times),
        }
    }
}

keywords! {
    pub enum DayState {
        Healthy = ("healthy", "Healthy"),
        Degraded = ("degraded", "Degraded"),
        PartlyObserved = ("partly-observed", "Partly observed"),
        Unobserved = ("unobserved", "Unobserved"),
    }
}

/// One day in UTC. Time without a reading is neither healthy nor degraded.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct DayHealth {
    pub day: Date,
    pub state: DayState,
    pub degraded_seconds: i64,
    pub unobserved_seconds: i64,
}

impl DayHealth {
    /// Such as `Degraded for 47 min, unobserved for 2 h`.
    pub fn in_words(&self) -> String {
        let [degraded, unobserved] = [self.degraded_seconds, self.unobserved_seconds]
            .map(|seconds| duration(SignedDuration::from_secs(seconds)));
        match self.state {
            DayState::Degraded if self.unobserved_seconds > 0 => {
                format!("Degraded for {degraded}, unobserved for {unobserved}")
            }
            DayState::Degraded => format!("Degraded for {degraded}"),
            DayState::PartlyObserved => format!("No fault seen, unobserved for {unobserved}"),
            whole_day => whole_day.label().to_owned(),
        }
    }
}

/// The last 30 days of one sub-block, which was `watched` from one time to another.
///
/// `events` are its faults, and the times in which it could not be read.
pub fn health_by_day(
    events: &[Event],
    watched: (Timestamp, Timestamp),
    now: Timestamp,
) -> Vec<DayHealth> {
    let spans = |kind| -> Vec<_> {
        let of_kind = events.iter().filter(|event| event.kind() == kind);
        of_kind
            .map(|event| (event.started_at, event.ended_at.unwrap_or(Timestamp::MAX)))
            .collect()
    };
    let (faults, mut gaps) = (spans(EventKind::Degraded), spans(EventKind::Unreadable));
    gaps.extend([(Timestamp::MIN, watched.0), (watched.1, Timestamp::MAX)]);
    let either = [faults.as_slice(), &gaps].concat();

    let day = |days_ago: i32| {
        let day = day_of(now - DAY * days_ago);
        let (start, end) = (start_of(day), now.min(start_of(day) + DAY));
        let unobserved = covered(&gaps, start, end);
        let state = if faults
            .iter()
            .any(|(from, _)| (start..=end).contains(from) && day_of(*from) == day)
            || covered(&either, start, end) > unobserved
        {
            DayState::Degraded
        } else if unobserved.is_zero() {
            DayState::Healthy
        } else if unobserved < end.duration_since(start) {
            DayState::PartlyObserved
        } else {
            DayState::Unobserved
        };
        DayHealth {
            day,
            state,
            degraded_seconds: (covered(&either, start, end) - unobserved).as_secs(),
            unobserved_seconds: unobserved.as_secs(),
        }
    };
    (0..HEALTH_DAYS).rev().map(day).collect()
}

/// How much of the time from `start` to `end` lies in any of `spans`, which may overlap.
fn covered(spans: &[(Timestamp, Timestamp)], start: Timestamp, end: Timestamp) -> SignedDuration {
    let mut spans = spans.to_vec();
    spans.sort();
    let (mut total, mut reached) = (SignedDuration::ZERO, start);
    for (from, to) in spans {
        let (from, to) = (from.max(reached), to.min(end));
        if from < to {
            total += to.duration_since(from);
            reached = to;
        }
    }
    total
}
