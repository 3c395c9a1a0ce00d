//! One reservation's totals over a period, from both sources.

use jiff::civil::Date;

use super::{
    Cost, Interval, Part, Period, Rates, Source, Span, Step, Totals,
    money::Money,
    tally::{Tally, hours},
    time::day_at,
};
use crate::{
    Keyword,
    reservation::{Reservation, Unit},
    reservation_key::ReservationKey,
};

/// A reservation whose use is known. It may have been deleted since.
#[derive(Clone, Debug, PartialEq)]
pub struct Subject {
    pub key: ReservationKey,
    /// Such as `TPU7x`. Only reservations of the same hardware are added together.
    pub hardware: String,
    pub unit: Unit,
    /// As far as it is known.
    pub lifetime: Interval,
    pub is_deleted: bool,
}

impl Subject {
    pub fn of(reservation: &Reservation) -> Self {
        Self {
            key: ReservationKey::of(reservation),
            hardware: reservation.hardware.label(),
            unit: reservation
                .accelerators()
                .map_or(Unit::Vm, |capacity| capacity.unit),
            lifetime: Interval {
                start: reservation.created_at.map_or(0, |at| at.as_second()),
                end: i64::MAX,
            },
            is_deleted: false,
        }
    }
}

pub struct Ledger {
    pub subject: Subject,
    pub rates: Rates,
    step: Step,
    /// The period, and the one before, if they are compared.
    whole: Interval,
    previous: Option<Interval>,
    /// For each column, its totals by [`Source`].
    pub(super) columns: Vec<(Interval, [Totals; 2])>,
    pub(super) tally: Tally,
    pub(super) before: Tally,
}

/// One part of one day, or the hours of that day which were not observed.
#[derive(Clone, Debug, serde::Serialize)]
pub struct Line {
    pub day: Date,
    pub part: Option<(Part, Source)>,
    pub hours: f64,
    pub cost: Option<Cost>,
}

impl Ledger {
    pub fn new(
        subject: Subject,
        rates: Rates,
        period: &Period,
        step: Step,
        is_compared: bool,
    ) -> Self {
        Self {
            subject,
            rates,
            step,
            whole: period.whole(),
            previous: is_compared.then(|| period.previous()),
            columns: period
                .columns(step)
                .into_iter()
                .map(|time| (time, Default::default()))
                .collect(),
            tally: Tally {
                possible: period.elapsed.seconds(),
                ..Tally::default()
            },
            before: Tally::default(),
        }
    }

    /// The stored totals that it takes. None reaches across two columns or two prices.
    pub fn runs(&self) -> Vec<(Span, Interval)> {
        let mut runs = self.step.span().cover(self.whole, &self.rates.changes());
        runs.extend(
            self.previous
                .iter()
                .flat_map(|previous| Span::Month.cover(*previous, &[])),
        );
        runs
    }

    /// Takes in `totals` that begin at the second `start`.
    pub fn add(&mut self, source: Source, start: i64, totals: &Totals) {
        let index = self.columns.partition_point(|(time, _)| time.end <= start);
        match self.columns.get_mut(index) {
            Some((time, column)) if time.contains(start) => {
                column[source as usize].add(totals);
                self.tally
                    .add(source, totals, self.rates.at(start).map(|rate| rate.price));
            }
            _ if self
                .previous
                .is_some_and(|previous| previous.contains(start)) =>
            {
                self.before.add(source, totals, None)
            }
            _ => {}
        }
    }

    /// Its lines, if its step is a day.
    pub fn lines(&self) -> Vec<Line> {
        let mut lines = Vec::new();
        for (time, column) in &self.columns {
            let (day, rate) = (day_at(time.start), self.rates.at(time.start));
            for (source, totals) in Source::ALL.iter().zip(column) {
                let mut parts = totals.parts.clone();
                parts.sort();
                lines.extend(parts.into_iter().map(|(part, seconds)| {
                    let mut cost = Money::default();
                    rate.inspect(|rate| cost.add(rate.price, seconds));
                    Line {
                        day,
                        part: Some((part, *source)),
                        hours: hours(seconds),
                        cost: cost.rounded().pop(),
                    }
                }));
            }
            let unobserved = time.within(self.subject.lifetime).seconds()
                - column[0].observed
                - column[1].observed;
            if unobserved > 0 {
                lines.push(Line {
                    day,
                    part: None,
                    hours: hours(unobserved),
                    cost: None,
                });
            }
        }
        lines
    }
}
