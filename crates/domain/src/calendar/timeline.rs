//! The calendar as a picture: a row for each reservation, from today on.

use jiff::{SignedDuration, Timestamp, ToSpan, civil::Date, tz::TimeZone};
use serde::{Deserialize, Serialize};

use super::{Entry, EntryKind};
use crate::{keywords, names::ReservationRef, requests::day_of};

const MOST_ROWS: usize = 20;

keywords! {
    #[derive(Default)]
    pub enum Horizon {
        Month = ("30", "30 days"),
        #[default]
        Quarter = ("90", "90 days"),
        Year = ("365", "12 months"),
    }
}

impl Horizon {
    pub fn length(self) -> SignedDuration {
        SignedDuration::from_hours(match self {
            Self::Month => 30 * 24,
            Self::Quarter => 90 * 24,
            Self::Year => 365 * 24,
        })
    }

    /// Whether `entry` begins within it, or has begun.
    pub fn holds(self, entry: &Entry, now: Timestamp) -> bool {
        entry.starts_at.duration_since(now) <= self.length()
    }
}

/// Positions are percentages of its width.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Timeline {
    /// Those with the soonest entries.
    pub rows: Vec<TimelineRow>,
    pub rows_left_out: usize,
    pub ticks: Vec<(f64, String)>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TimelineRow {
    pub reservation: ReservationRef,
    pub link: String,
    /// From its start to its end, as far as either is in view.
    pub span: (f64, f64),
    pub marks: Vec<(f64, Entry)>,
}

impl Timeline {
    /// Marks those of `entries`, which are in order, that are of `kind` and within `horizon`.
    pub fn of(
        entries: &[Entry],
        kind: Option<EntryKind>,
        horizon: Horizon,
        now: Timestamp,
    ) -> Self {
        let position = |at: Timestamp| {
            let share = at.duration_since(now).as_secs_f64() / horizon.length().as_secs_f64();
            100.0 * share.clamp(0.0, 1.0)
        };
        let is_marked =
            |each: &&Entry| horizon.holds(each, now) && kind.is_none_or(|kind| kind == each.kind);
        let mut seen = std::collections::BTreeSet::new();
        let marked = entries.iter().filter(is_marked);
        let firsts: Vec<_> = marked
            .filter(|each| seen.insert(&each.reservation))
            .collect();
        let row = |first: &&Entry| {
            let own = || {
                entries
                    .iter()
                    .filter(|each| each.reservation == first.reservation)
            };
            let edge = |kind| {
                own()
                    .find(|each| each.kind == kind)
                    .map(|each| position(each.starts_at))
            };
            TimelineRow {
                reservation: first.reservation.clone(),
                link: first.link.clone(),
                span: (
                    edge(EntryKind::Start).unwrap_or(0.0),
                    edge(EntryKind::End).unwrap_or(100.0),
                ),
                marks: own()
                    .filter(is_marked)
                    .map(|each| (position(each.starts_at), each.clone()))
                    .collect(),
            }
        };
        let tick = |(day, label)| {
            Some((
                position(Date::to_zoned(day, TimeZone::UTC).ok()?.timestamp()),
                label,
            ))
        };
        let ticks = ticks(day_of(now), horizon).filter_map(tick);
        Self {
            rows: firsts.iter().take(MOST_ROWS).map(row).collect(),
            rows_left_out: firsts.len().saturating_sub(MOST_ROWS),
            // The edges are left to "Today", and to labels that would be cut off.
            ticks: ticks.filter(|(at, _)| (14.0..94.0).contains(at)).collect(),
        }
    }
}

fn ticks(today: Date, horizon: Horizon) -> impl Iterator<Item = (Date, String)> {
    let (first, step, form) = match horizon {
        Horizon::Month => (today, 1.week(), "%-d %b"),
        Horizon::Quarter => (today, 3.weeks(), "%-d %b"),
        Horizon::Year => (today.first_of_month(), 3.months(), "%b %Y"),
    };
    let days = first.series(step).skip(1).take(4);
    days.map(move |day| (day, day.strftime(form).to_string()))
}
