//! What a reservation's capacity is divided into, at one moment and over time.

use serde::{Deserialize, Serialize};

use crate::{
    fit::idle_by_cause,
    keywords,
    names::ProjectRef,
    reservation::Reservation,
    topology::{Topology, Usage},
};

keywords! {
    /// Why capacity was idle.
    pub enum Idle {
        Free = ("free", "Free in whole sub-blocks"),
        Stranded = ("stranded", "Stranded"),
        Degraded = ("degraded", "Degraded"),
        Maintenance = ("maintenance", "In maintenance"),
        /// Monitoring gives no cause, and nor does a reservation without blocks.
        Unknown = ("unknown", "Idle, cause unknown"),
    }
}

keywords! {
    pub enum Source {
        Watcher = ("watcher", "Berth's watcher"),
        Monitoring = ("monitoring", "Cloud Monitoring"),
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Part {
    Project(ProjectRef),
    /// In use, by no project that could be seen.
    Unattributed,
    Idle(Idle),
}

impl Part {
    pub fn project(&self) -> Option<&ProjectRef> {
        match self {
            Self::Project(project) => Some(project),
            _ => None,
        }
    }

    pub fn is_idle(&self) -> bool {
        matches!(self, Self::Idle(_))
    }
}

/// Chips, GPUs or VMs at one moment. The parts add up to what is reserved.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sample(pub Vec<(Part, u64)>);

impl Sample {
    /// `None` if Google does not say how much is in use.
    ///
    /// Google's counts are not of one moment. The reservation's own decide, and the rest is cut to fit.
    pub fn of(reservation: &Reservation, topology: &Topology, usage: &Usage) -> Option<Self> {
        let capacity = reservation.accelerators()?;
        let used = capacity.in_use?.min(capacity.reserved);
        let projects = usage
            .projects
            .iter()
            .filter_map(|each| Some((Part::Project(each.project.key()), each.amount?)));
        let causes = idle_by_cause(&reservation.hardware, topology)
            .map(|(cause, amount)| (Part::Idle(cause), amount));
        let mut parts = share_out(used, projects, Part::Unattributed);
        parts.extend(share_out(
            capacity.reserved - used,
            causes,
            Part::Idle(Idle::Unknown),
        ));
        Some(Self(parts))
    }

    /// What it comes to over so many `seconds`.
    pub fn lasting(&self, seconds: i64) -> Totals {
        let over_time = |(part, amount): &(Part, u64)| {
            (part.clone(), (*amount).min(MOST_UNITS) as i64 * seconds)
        };
        Totals {
            observed: seconds,
            parts: self.0.iter().map(over_time).collect(),
        }
    }
}

/// Far more than any reservation holds, so that an absurd count cannot overflow a sum.
pub(super) const MOST_UNITS: u64 = 10_000_000;

/// Gives each claim its amount while `whole` lasts, and what is left to `rest`.
fn share_out(
    mut whole: u64,
    claims: impl IntoIterator<Item = (Part, u64)>,
    rest: Part,
) -> Vec<(Part, u64)> {
    let take = |(part, claim): (Part, u64)| {
        let amount = claim.min(whole);
        whole -= amount;
        (amount > 0).then_some((part, amount))
    };
    claims
        .into_iter()
        .chain([(rest, u64::MAX)])
        .filter_map(take)
        .collect()
}

/// Unit-seconds of each part, over the time that was observed.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Totals {
    /// In seconds.
    pub observed: i64,
    pub parts: Vec<(Part, i64)>,
}

impl Totals {
    pub fn add(&mut self, other: &Self) {
        self.observed += other.observed;
        for (part, seconds) in &other.parts {
            self.add_part(part, *seconds);
        }
    }

    fn add_part(&mut self, part: &Part, seconds: i64) {
        match self.parts.iter_mut().find(|(each, _)| each == part) {
            Some((_, sum)) => *sum = sum.saturating_add(seconds),
            None => self.parts.push((part.clone(), seconds)),
        }
    }

    /// For someone who may not list blocks, which is where projects and causes were read.
    #[must_use]
    pub fn without_detail(&self) -> Self {
        let mut plain = Self {
            observed: self.observed,
            parts: Vec::new(),
        };
        for (part, seconds) in &self.parts {
            plain.add_part(
                &if part.is_idle() {
                    Part::Idle(Idle::Unknown)
                } else {
                    Part::Unattributed
                },
                *seconds,
            );
        }
        plain
    }
}
