//! Stretches of time, in seconds since the epoch, and the UTC hours, days and months that divide them.

use jiff::{Timestamp, civil::Date};
use serde::{Deserialize, Serialize};

use crate::{events::start_of, keywords, requests::day_of};

pub(super) const HOUR: i64 = 3_600;
pub(super) const DAY: i64 = 24 * HOUR;

/// From `start` up to, and without, `end`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Interval {
    pub start: i64,
    pub end: i64,
}

impl Interval {
    pub fn starts_at(self) -> Timestamp {
        moment(self.start)
    }

    pub fn ends_at(self) -> Timestamp {
        moment(self.end)
    }

    pub fn seconds(self) -> i64 {
        (self.end - self.start).max(0)
    }

    pub fn contains(self, second: i64) -> bool {
        (self.start..self.end).contains(&second)
    }

    /// What both cover, which may be nothing.
    #[must_use]
    pub fn within(self, other: Self) -> Self {
        Self {
            start: self.start.max(other.start),
            end: self.end.min(other.end),
        }
    }

    /// What is left of it without `covered`, which are in order.
    pub fn without(self, covered: &[Self]) -> Vec<Self> {
        let (mut gaps, mut start) = (Vec::new(), self.start);
        for each in covered {
            gaps.push(Self {
                start,
                end: each.start.min(self.end),
            });
            start = start.max(each.end);
        }
        gaps.push(Self { start, ..self });
        gaps.retain(|gap| gap.seconds() > 0);
        gaps
    }

    /// Cuts it up. `next` gives the first boundary after a second.
    pub fn split(self, next: impl Fn(i64) -> i64) -> impl Iterator<Item = Self> {
        let from = move |start: i64| {
            (start < self.end).then(|| Self {
                start,
                end: next(start).min(self.end),
            })
        };
        std::iter::successors(from(self.start), move |last| from(last.end))
    }
}

keywords! {
    /// The time that one stored total covers. Ordered shortest first.
    pub enum Span {
        Hour = ("hour", "hour"),
        Day = ("day", "day"),
        Month = ("month", "month"),
    }
}

impl Span {
    /// The start of the one that `second` is in.
    pub fn floor(self, second: i64) -> i64 {
        match self {
            Self::Hour => second - second.rem_euclid(HOUR),
            Self::Day => second - second.rem_euclid(DAY),
            Self::Month => midnight(day_at(second).first_of_month()),
        }
    }

    /// The start of the one after that.
    pub fn next(self, second: i64) -> i64 {
        match self {
            Self::Hour => self.floor(second) + HOUR,
            Self::Day => self.floor(second) + DAY,
            Self::Month => midnight(day_at(second).last_of_month()) + DAY,
        }
    }

    /// The fewest runs of totals, none longer than this span, that make up `interval`. None reaches
    /// across one of `cuts`, which are midnights.
    pub fn cover(self, interval: Interval, cuts: &[i64]) -> Vec<(Self, Interval)> {
        let (mut runs, mut start) = (Vec::<(Self, Interval)>::new(), interval.start);
        while start < interval.end {
            let fits = |span: &Self| {
                let end = span.next(start);
                *span <= self
                    && span.floor(start) == start
                    && end <= interval.end
                    && cuts.iter().all(|cut| *cut <= start || end <= *cut)
            };
            let span = [Self::Month, Self::Day]
                .into_iter()
                .find(fits)
                .unwrap_or(Self::Hour);
            let end = span.next(start);
            match runs.last_mut() {
                Some((last, run)) if *last == span => run.end = end,
                _ => runs.push((span, Interval { start, end })),
            }
            start = end;
        }
        runs
    }
}

keywords! {
    /// The time that one column of a chart covers. Ordered shortest first.
    pub enum Step {
        Hour = ("hour", "hour"),
        SixHours = ("six-hours", "6 hours"),
        Day = ("day", "day"),
        Week = ("week", "week"),
        Month = ("month", "month"),
    }
}

impl Step {
    /// The longest totals that never reach across two columns.
    pub fn span(self) -> Span {
        match self {
            Self::Hour | Self::SixHours => Span::Hour,
            Self::Day | Self::Week => Span::Day,
            Self::Month => Span::Month,
        }
    }

    pub(super) fn next(self, start: i64) -> i64 {
        match self {
            Self::SixHours => start + 6 * HOUR,
            Self::Week => start + 7 * DAY,
            Self::Hour | Self::Day | Self::Month => self.span().next(start),
        }
    }
}

pub(super) fn moment(second: i64) -> Timestamp {
    Timestamp::from_second(second).unwrap_or_default()
}

pub(super) fn day_at(second: i64) -> Date {
    day_of(moment(second))
}

pub(super) fn midnight(day: Date) -> i64 {
    start_of(day).as_second()
}
