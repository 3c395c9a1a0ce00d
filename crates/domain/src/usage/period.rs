//! The time that a link asks about, and the time before it.

use jiff::{Timestamp, ToSpan, civil::Date};
use serde::{Deserialize, Serialize};

use super::time::{DAY, HOUR, Interval, Span, Step, day_at, midnight};
use crate::{
    Keyword, keywords,
    problem::Problem,
    query::Query,
    requests::{day_in_words, day_of},
};

/// How long use is kept, and so the longest range.
const KEPT_MONTHS: i32 = 25;

/// Compute Engine had no reservations before this.
const FIRST_DAY: Date = Date::constant(2015, 1, 1);

/// Up to this many reservations, a week is shown in steps shorter than a day.
const FEW_RESERVATIONS: usize = 50;

keywords! {
    #[derive(Default)]
    pub enum Preset {
        Day = ("24h", "24 hours"),
        Week = ("7d", "7 days"),
        #[default]
        Month = ("30d", "30 days"),
        Year = ("13m", "13 months"),
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Period {
    /// The first and last days, in UTC.
    pub from: Date,
    pub to: Date,
    pub preset: Option<Preset>,
    /// The part of it that has passed.
    #[serde(skip, default = "nothing")]
    pub elapsed: Interval,
}

/// The second from which use is kept. It is the start of a month.
pub fn kept_since(now: Timestamp) -> i64 {
    midnight(
        day_of(now)
            .first_of_month()
            .saturating_sub(KEPT_MONTHS.months()),
    )
}

fn nothing() -> Interval {
    Interval { start: 0, end: 0 }
}

impl Period {
    pub fn from_query(query: &Query, now: Timestamp) -> Result<Self, Problem> {
        let day = |name| query.parsed::<Date>(name, "a date such as 2026-11-06");
        let (from, to, today) = (day("from")?, day("to")?, day_of(now));
        match (query.keyword("last")?, from.or(to)) {
            (preset, None) => return Ok(Self::of_preset(preset.unwrap_or_default(), now)),
            (Some(_), Some(_)) => {
                return Err(Problem::invalid("Give either “last”, or “from” and “to”."));
            }
            (None, Some(_)) => {}
        }
        let to = to.unwrap_or(today);
        let from = from.unwrap_or(to.saturating_sub(29.days()));
        let mistake = if from.max(to) > today {
            format!(
                "{} is in the future. Today is {today}, in UTC.",
                from.max(to)
            )
        } else if from > to {
            format!("The range is backwards: “from” is {from}, which is after “to”, {to}.")
        } else if from.saturating_add(KEPT_MONTHS.months()) <= to {
            format!("The range from {from} to {to} is over the limit of {KEPT_MONTHS} months.")
        } else if from < FIRST_DAY {
            format!("“from” is {from}, and cannot be before {FIRST_DAY}.")
        } else {
            return Ok(Self::of_days(from, to, now));
        };
        Err(Problem::invalid(mistake))
    }

    /// The seven whole days before today.
    pub fn last_week(now: Timestamp) -> Self {
        let before = |days: i32| day_of(now).saturating_sub(days.days());
        Self::of_days(before(7), before(1), now)
    }

    /// The first and last day of each of the last 13 months, newest first.
    pub fn months(now: Timestamp) -> impl Iterator<Item = (Date, Date)> {
        let today = day_of(now);
        let first = move |back: i32| today.first_of_month().saturating_sub(back.months());
        (0..13)
            .map(first)
            .map(move |first| (first, first.last_of_month().min(today)))
    }

    fn of_preset(preset: Preset, now: Timestamp) -> Self {
        let (second, today) = (now.as_second(), day_of(now));
        let start = match preset {
            Preset::Day => Span::Hour.floor(second) - DAY,
            Preset::Week => midnight(today) - 6 * DAY,
            Preset::Month => midnight(today) - 29 * DAY,
            Preset::Year => midnight(today.first_of_month().saturating_sub(12.months())),
        };
        // Monitoring gives whole hours only, and part of one would weigh on so short a period.
        let end = if preset == Preset::Day {
            start + DAY
        } else {
            second
        };
        Self {
            from: day_at(start),
            to: day_at(end - 1).max(day_at(start)),
            preset: Some(preset),
            elapsed: Interval { start, end },
        }
    }

    fn of_days(from: Date, to: Date, now: Timestamp) -> Self {
        let elapsed = Interval {
            start: midnight(from),
            end: (midnight(to) + DAY).min(now.as_second()),
        };
        Self {
            from,
            to,
            preset: None,
            elapsed,
        }
    }

    /// All of it, with the rest of today if it reaches that far.
    pub fn whole(&self) -> Interval {
        match self.preset {
            Some(Preset::Day) => self.elapsed,
            _ => Interval {
                end: midnight(self.to) + DAY,
                ..self.elapsed
            },
        }
    }

    /// What it is compared with: as many whole months, or else as long a time, just before it.
    pub fn previous(&self) -> Interval {
        let end = self.elapsed.start;
        let start = match self.whole_months() {
            Some(months) => midnight(self.from.saturating_sub(months.months())),
            None => end - self.whole().seconds(),
        };
        Interval { start, end }
    }

    /// How many calendar months it is, where the last may not have ended yet.
    fn whole_months(&self) -> Option<i32> {
        let is_open = self.elapsed.end < self.whole().end;
        let is_of_days = matches!(
            self.preset,
            Some(Preset::Day | Preset::Week | Preset::Month)
        );
        let index = |day: Date| i32::from(day.year()) * 12 + i32::from(day.month());
        (!is_of_days && self.from.day() == 1 && (is_open || self.to == self.to.last_of_month()))
            .then(|| index(self.to) - index(self.from) + 1)
    }

    /// The step that gives a chart of so many `reservations` a readable number of columns.
    pub fn step(&self, reservations: usize) -> Step {
        match self.whole().seconds() / HOUR {
            ..=48 => Step::Hour,
            hours if hours <= 8 * 24 && reservations <= FEW_RESERVATIONS => Step::SixHours,
            hours if hours <= 62 * 24 => Step::Day,
            hours if hours <= 184 * 24 => Step::Week,
            _ => Step::Month,
        }
    }

    pub fn columns(&self, step: Step) -> Vec<Interval> {
        self.elapsed.split(|start| step.next(start)).collect()
    }

    /// Begins a sentence, as in `In November 2026`.
    pub fn in_words(&self) -> String {
        match (self.preset, self.whole_months()) {
            (Some(preset), _) => format!("In the last {}", preset.label()),
            (_, Some(1)) if self.elapsed == self.whole() => {
                self.from.strftime("In %B %Y").to_string()
            }
            (_, Some(1)) => self.from.strftime("So far in %B %Y").to_string(),
            _ if self.from == self.to => format!("On {}", day_in_words(self.from)),
            _ => format!(
                "From {} to {}",
                day_in_words(self.from),
                day_in_words(self.to)
            ),
        }
    }
}
