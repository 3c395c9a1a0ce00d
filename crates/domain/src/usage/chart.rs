//! What charts show: the mean of each part over the time observed in each column.

use std::collections::BTreeMap;

use jiff::{Timestamp, civil::Date};
use serde::{Deserialize, Serialize};

use super::{Idle, Interval, Ledger, Part, Step, tally::percent, time::day_at};
use crate::{Keyword, names::ProjectRef, text};

/// More colours than this cannot be told apart.
const MOST_PROJECTS: usize = 6;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Chart {
    pub step: Step,
    /// From the bottom up.
    pub bands: Vec<Band>,
    pub columns: Vec<Column>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Band {
    /// Such as `project-1` or `stranded`.
    pub kind: String,
    pub label: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Column {
    pub starts_at: Timestamp,
    /// `None` when there was no reservation to observe.
    pub observed_percent: Option<f64>,
    /// Chips, GPUs or VMs, for each band. It is empty when nothing was observed.
    pub amounts: Vec<f64>,
}

impl Column {
    pub fn reserved(&self) -> f64 {
        self.amounts.iter().fold(0.0, |sum, amount| sum + amount)
    }
}

impl Chart {
    /// Round amounts, evenly spaced from zero to the highest column or above.
    pub fn ticks(&self) -> Vec<u64> {
        let highest = self
            .columns
            .iter()
            .map(Column::reserved)
            .fold(1.0, f64::max)
            .round() as u64;
        let steps = (0..19).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_u64.pow(power)));
        let step = steps
            .into_iter()
            .find(|step| highest.div_ceil(*step) <= 5)
            .unwrap_or(highest);
        (0..=highest.div_ceil(step))
            .map(|index| index * step)
            .collect()
    }

    /// A column's time: short for the axis, and in full.
    pub fn labels(&self, column: &Column) -> [String; 2] {
        let formats = match self.step {
            Step::Hour => ["%H:%M", "%-d %b, hour from %H:%M UTC"],
            Step::SixHours => ["%-d %b", "%-d %b, 6 hours from %H:%M UTC"],
            Step::Day => ["%-d %b", "%-d %b %Y"],
            Step::Week => ["%-d %b", "Week from %-d %b %Y"],
            Step::Month => ["%b %Y", "%B %Y"],
        };
        formats.map(|format| column.starts_at.strftime(format).to_string())
    }

    /// How many columns lie between two labels of the axis.
    pub fn label_spacing(&self) -> usize {
        let per_day = if self.step == Step::SixHours { 4 } else { 1 };
        self.columns
            .len()
            .div_ceil(8)
            .max(1)
            .next_multiple_of(per_day)
    }
}

/// The columns of a chart, while reservations are added to them.
#[derive(Default)]
pub(super) struct Means(Vec<Mean>);

struct Mean {
    time: Interval,
    possible: i64,
    observed: i64,
    parts: BTreeMap<Part, f64>,
}

impl Means {
    pub fn add(&mut self, ledger: &Ledger) {
        for (index, (time, sources)) in ledger.columns.iter().enumerate() {
            if index == self.0.len() {
                self.0.push(Mean {
                    time: *time,
                    possible: 0,
                    observed: 0,
                    parts: BTreeMap::new(),
                });
            }
            let (mean, observed) = (
                &mut self.0[index],
                sources[0].observed + sources[1].observed,
            );
            mean.possible += time.within(ledger.subject.lifetime).seconds().max(observed);
            mean.observed += observed;
            for (part, seconds) in sources.iter().flat_map(|totals| &totals.parts) {
                *mean.parts.entry(part.clone()).or_default() +=
                    *seconds as f64 / observed.max(1) as f64;
            }
        }
    }

    /// The first of `projects` get a band each, and the rest share one.
    pub fn chart(&self, step: Step, projects: &[(Part, ProjectRef)]) -> Chart {
        let band = |kind: &str, label: &str| Band {
            kind: kind.to_owned(),
            label: label.to_owned(),
        };
        let named = if projects.len() == MOST_PROJECTS + 1 {
            MOST_PROJECTS - 1
        } else {
            MOST_PROJECTS
        };
        let (first, others) = projects.split_at(projects.len().min(named));
        let own_band = |(index, (part, name)): (usize, &(Part, ProjectRef))| {
            (
                band(&format!("project-{}", index + 1), &name.to_string()),
                vec![part.clone()],
            )
        };
        let mut bands: Vec<_> = first.iter().enumerate().map(own_band).collect();
        bands.push((
            band("others", &text::count_of(others.len(), "other project")),
            others.iter().map(|(part, _)| part.clone()).collect(),
        ));
        bands.push((
            band("unattributed", "Used, project unknown"),
            vec![Part::Unattributed],
        ));
        bands.extend(Idle::ALL.iter().map(|cause| {
            (
                band(cause.keyword(), cause.label()),
                vec![Part::Idle(*cause)],
            )
        }));
        bands.retain(|(_, parts)| {
            self.0
                .iter()
                .any(|mean| parts.iter().any(|part| mean.parts.contains_key(part)))
        });

        let column = |mean: &Mean| {
            let amount = |(_, parts): &(Band, Vec<Part>)| {
                parts
                    .iter()
                    .filter_map(|part| mean.parts.get(part))
                    .fold(0.0, |sum, next| sum + next)
            };
            Column {
                starts_at: mean.time.starts_at(),
                observed_percent: percent(mean.observed, mean.possible),
                amounts: bands
                    .iter()
                    .filter(|_| mean.observed > 0)
                    .map(amount)
                    .collect(),
            }
        };
        Chart {
            step,
            columns: self.0.iter().map(column).collect(),
            bands: bands.into_iter().map(|(band, _)| band).collect(),
        }
    }
}

/// A reservation's last seven days, for a small chart.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Trend {
    pub days: Vec<TrendDay>,
    pub used_percent: Option<f64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TrendDay {
    pub day: Date,
    /// `None` when no capacity was observed.
    pub used_percent: Option<f64>,
    /// The part of that which one project is known to have used.
    pub own_percent: f64,
}

impl Trend {
    pub fn of(ledger: &Ledger, project: Option<&ProjectRef>) -> Self {
        let day = |(time, sources): &(Interval, [super::Totals; 2])| {
            let sum = |is_wanted: &dyn Fn(&Part) -> bool| {
                let parts = sources.iter().flat_map(|totals| &totals.parts);
                parts
                    .filter(|(part, _)| is_wanted(part))
                    .map(|(_, seconds)| seconds)
                    .sum()
            };
            let share = |is_wanted: &dyn Fn(&Part) -> bool| percent(sum(is_wanted), sum(&|_| true));
            TrendDay {
                day: day_at(time.start),
                used_percent: share(&|part| !part.is_idle()),
                own_percent: share(
                    &|part| matches!(part, Part::Project(each) if Some(each) == project),
                )
                .unwrap_or_default(),
            }
        };
        Self {
            days: ledger.columns.iter().map(day).collect(),
            used_percent: ledger.tally.figures(&ledger.before).used_percent,
        }
    }
}
