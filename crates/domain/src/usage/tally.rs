//! Totals with their cost, and the figures that are shown of them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Cost, Currency, Idle, Part, Price, Source, Totals, money::Money, time::HOUR};

#[derive(Clone, Debug, Default)]
pub(super) struct Amount {
    pub seconds: i64,
    pub cost: Money,
    /// The part of `seconds` that no rate covers.
    pub unpriced: i64,
}

impl Amount {
    fn add(&mut self, other: &Self) {
        self.seconds = self.seconds.saturating_add(other.seconds);
        self.unpriced = self.unpriced.saturating_add(other.unpriced);
        self.cost.add_all(&other.cost);
    }
}

/// What one or more reservations come to over a period.
#[derive(Clone, Debug, Default)]
pub(super) struct Tally {
    /// The seconds that could have been observed, and those that were, by [`Source`].
    pub possible: i64,
    pub observed: [i64; 2],
    /// The unit-seconds reserved while the watcher observed, which alone sees projects.
    pub watched: i64,
    pub parts: BTreeMap<Part, Amount>,
}

impl Tally {
    pub fn add(&mut self, source: Source, totals: &Totals, price: Option<Price>) {
        self.observed[source as usize] += totals.observed;
        for (part, seconds) in &totals.parts {
            let amount = self.parts.entry(part.clone()).or_default();
            amount.seconds += seconds;
            match price {
                Some(price) => amount.cost.add(price, *seconds),
                None => amount.unpriced += seconds,
            }
            self.watched += if source == Source::Watcher {
                *seconds
            } else {
                0
            };
        }
    }

    pub fn add_all(&mut self, other: &Self) {
        self.possible += other.possible;
        self.observed = [0, 1].map(|source| self.observed[source] + other.observed[source]);
        self.watched = self.watched.saturating_add(other.watched);
        for (part, amount) in &other.parts {
            self.parts.entry(part.clone()).or_default().add(amount);
        }
    }

    pub fn sum(&self, is_wanted: impl Fn(&Part) -> bool) -> Amount {
        let mut sum = Amount::default();
        for (_, amount) in self.parts.iter().filter(|(part, _)| is_wanted(part)) {
            sum.add(amount);
        }
        sum
    }

    fn used_percent(&self) -> Option<f64> {
        percent(
            self.sum(|part| !part.is_idle()).seconds,
            self.sum(|_| true).seconds,
        )
    }

    pub fn figures(&self, before: &Self) -> Figures {
        let (used, idle) = (self.sum(|part| !part.is_idle()), self.sum(Part::is_idle));
        let [watcher, monitoring] = self.observed;
        let share = |seconds| {
            percent(seconds, self.possible)
                .unwrap_or_default()
                .min(100.0)
        };
        // What was all in use has an idle cost too, of nothing.
        let mut idle_cost = idle.cost.clone();
        for Cost { currency, .. } in used.cost.rounded() {
            idle_cost.add(
                Price {
                    millionths: 0,
                    currency,
                },
                0,
            );
        }
        let idle_costs = idle_cost.rounded();
        let only = idle_costs.first().filter(|_| idle_costs.len() == 1);
        let cause = |(part, amount): (&Part, &Amount)| match part {
            Part::Idle(cause) => Some(IdleShare {
                cause: *cause,
                hours: hours(amount.seconds),
                costs: amount.cost.rounded(),
            }),
            _ => None,
        };
        Figures {
            reserved_hours: hours(used.seconds.saturating_add(idle.seconds)),
            used_hours: hours(used.seconds),
            idle_hours: hours(idle.seconds),
            unattributed_hours: hours(self.sum(|part| *part == Part::Unattributed).seconds),
            observed_percent: share(watcher + monitoring),
            watcher_percent: share(watcher),
            monitoring_percent: share(monitoring),
            used_percent: self.used_percent(),
            change_points: self
                .used_percent()
                .zip(before.used_percent())
                .map(|(now, before)| now - before),
            idle_cost: only.map(|cost| cost.amount()),
            currency: only.map(|cost| cost.currency),
            idle_hours_without_rate: hours(idle.unpriced),
            idle: self.parts.iter().filter_map(cause).collect(),
            idle_costs,
        }
    }
}

/// Hours are chip-hours, GPU-hours or VM-hours, over the time that was observed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Figures {
    pub reserved_hours: f64,
    pub used_hours: f64,
    pub idle_hours: f64,
    /// The part of `used_hours` that no project is known for.
    pub unattributed_hours: f64,
    pub observed_percent: f64,
    /// The parts of `observed_percent`.
    pub watcher_percent: f64,
    pub monitoring_percent: f64,
    /// `None` when no capacity was observed.
    pub used_percent: Option<f64>,
    /// Of `used_percent`, from the period before.
    pub change_points: Option<f64>,
    /// `None` without a rate, or with rates in two currencies.
    pub idle_cost: Option<f64>,
    pub currency: Option<Currency>,
    /// One for each currency.
    pub idle_costs: Vec<Cost>,
    pub idle_hours_without_rate: f64,
    pub idle: Vec<IdleShare>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct IdleShare {
    pub cause: Idle,
    pub hours: f64,
    pub costs: Vec<Cost>,
}

pub(super) fn hours(seconds: i64) -> f64 {
    seconds as f64 / HOUR as f64
}

pub(super) fn percent(part: i64, whole: i64) -> Option<f64> {
    (whole > 0).then(|| part as f64 * 100.0 / whole as f64)
}
