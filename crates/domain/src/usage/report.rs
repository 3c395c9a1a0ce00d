//! Ledgers added up: by hardware, by project and by reservation.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{
    Chart, Cost, Figures, Idle, Ledger, Part, Period, Step,
    chart::Means,
    money::Money,
    tally::{Tally, hours, percent},
};
use crate::{
    names::{ProjectRef, ReservationRef},
    projects::Project,
    reservation::Unit,
};

/// Takes in ledgers one at a time, so that none has to be kept.
pub struct Report {
    period: Period,
    step: Step,
    groups: BTreeMap<(String, Unit), Sums>,
    reservations: Vec<ReservationUse>,
}

#[derive(Default)]
struct Sums {
    tally: Tally,
    before: Tally,
    means: Means,
    count: usize,
}

/// The reservations of one kind of hardware.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Group {
    pub hardware: String,
    pub unit: Unit,
    pub reservations: usize,
    /// What is observed is a share of the time for which its reservations existed.
    #[serde(flatten)]
    pub figures: Figures,
    /// The heaviest first.
    pub projects: Vec<ProjectShare>,
    pub chart: Chart,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ProjectShare {
    /// `None` for the use that no project is known for.
    pub project: Option<Project>,
    pub hours: f64,
    pub costs: Vec<Cost>,
    /// Of what was reserved while the watcher observed, and its change from the period before.
    pub percent: Option<f64>,
    pub change_points: Option<f64>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ReservationUse {
    #[serde(flatten)]
    pub reference: ReservationRef,
    pub id: String,
    pub hardware: String,
    pub unit: Unit,
    pub is_deleted: bool,
    #[serde(flatten)]
    pub figures: Figures,
}

impl Report {
    pub fn new(period: &Period, step: Step) -> Self {
        Self {
            period: period.clone(),
            step,
            groups: BTreeMap::new(),
            reservations: Vec::new(),
        }
    }

    pub fn add(&mut self, mut ledger: Ledger) {
        let figures = ledger.tally.figures(&ledger.before);
        let subject = ledger.subject.clone();
        ledger.tally.possible = self.period.elapsed.within(subject.lifetime).seconds();
        let sums = self
            .groups
            .entry((subject.hardware.clone(), subject.unit))
            .or_default();
        sums.tally.add_all(&ledger.tally);
        sums.before.add_all(&ledger.before);
        sums.means.add(&ledger);
        sums.count += 1;
        self.reservations.push(ReservationUse {
            reference: subject.key.reservation,
            id: subject.key.reservation_id,
            hardware: subject.hardware,
            unit: subject.unit,
            is_deleted: subject.is_deleted,
            figures,
        });
    }

    /// The projects that it names.
    pub fn projects(&self) -> impl Iterator<Item = &ProjectRef> {
        let parts = self
            .groups
            .values()
            .flat_map(|sums| sums.tally.parts.keys());
        parts.filter_map(Part::project)
    }

    /// How much of the time for which its reservations existed was observed. It has no amounts.
    pub fn observed(&self) -> Figures {
        let mut time = Tally::default();
        for Sums { tally, .. } in self.groups.values() {
            time.add_all(&Tally {
                possible: tally.possible,
                observed: tally.observed,
                ..Tally::default()
            });
        }
        time.figures(&Tally::default())
    }

    /// What all idle capacity cost, and how much of that was stranded.
    pub fn idle_costs(&self) -> [Vec<Cost>; 2] {
        [Part::is_idle, |part: &Part| {
            *part == Part::Idle(Idle::Stranded)
        }]
        .map(|is_wanted| {
            let mut sum = Money::default();
            self.groups
                .values()
                .for_each(|sums| sum.add_all(&sums.tally.sum(is_wanted).cost));
            sum.rounded()
        })
    }

    /// The groups, largest first, and their reservations, with the most idle first.
    pub fn finish(
        mut self,
        look_up: impl Fn(&ProjectRef) -> Project,
    ) -> (Vec<Group>, Vec<ReservationUse>) {
        let group = |((hardware, unit), sums): ((String, Unit), Sums)| {
            let (parts, projects): (Vec<_>, Vec<_>) = sums.projects(&look_up).into_iter().unzip();
            let named: Vec<_> = parts
                .into_iter()
                .zip(&projects)
                .filter_map(|(part, each)| Some((part, each.project.as_ref()?.label())))
                .collect();
            Group {
                hardware,
                unit,
                reservations: sums.count,
                figures: sums.tally.figures(&sums.before),
                chart: sums.means.chart(self.step, &named),
                projects,
            }
        };
        let mut groups: Vec<_> = self.groups.into_iter().map(group).collect();
        groups.sort_by(|a, b| {
            (a.unit == Unit::Vm).cmp(&(b.unit == Unit::Vm)).then(
                b.figures
                    .reserved_hours
                    .total_cmp(&a.figures.reserved_hours),
            )
        });
        let rank = |each: &ReservationUse| {
            groups
                .iter()
                .position(|group| group.hardware == each.hardware)
        };
        self.reservations.sort_by(|a, b| {
            rank(a)
                .cmp(&rank(b))
                .then(b.figures.idle_hours.total_cmp(&a.figures.idle_hours))
                .then(a.reference.cmp(&b.reference))
        });
        (groups, self.reservations)
    }
}

impl Sums {
    fn projects(&self, look_up: impl Fn(&ProjectRef) -> Project) -> Vec<(Part, ProjectShare)> {
        let share = |tally: &Tally, part: &Part| {
            percent(
                tally.parts.get(part).map_or(0, |amount| amount.seconds),
                tally.watched,
            )
        };
        let mut shares = Vec::new();
        for (part, amount) in self.tally.parts.iter().filter(|(part, _)| !part.is_idle()) {
            let project = part.project().map(&look_up);
            let percent = share(&self.tally, part).filter(|_| project.is_some());
            shares.push((
                part.clone(),
                ProjectShare {
                    project,
                    hours: hours(amount.seconds),
                    costs: amount.cost.rounded(),
                    percent,
                    change_points: percent
                        .zip(share(&self.before, part))
                        .map(|(now, before)| now - before),
                },
            ));
        }
        shares.sort_by(|(_, a), (_, b)| {
            a.project
                .is_none()
                .cmp(&b.project.is_none())
                .then(b.hours.total_cmp(&a.hours))
        });
        shares
    }
}
