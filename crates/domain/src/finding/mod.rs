//! What the rules find on a reservation, as values that can be compared and counted.

mod words;

use std::cmp::Reverse;

use jiff::{SignedDuration, Timestamp, civil::Date};

use crate::{
    Keyword, keywords,
    loans::Overrun,
    projects::Project,
    reservation::{BlockCounts, Capacity, Commitment, Health, Reservation, Unit},
    topology::{Extent, Topology, Wave},
};

const ENDING_WITHIN: SignedDuration = SignedDuration::from_hours(30 * 24);
const MAINTENANCE_WITHIN: SignedDuration = SignedDuration::from_hours(14 * 24);
const IDLE_BELOW_PERCENT: u64 = 25;
/// So many idle chips or GPUs need attention, whatever share of the reservation they are.
const LARGE_IDLE_AMOUNT: u64 = 1_000;

keywords! {
    /// The kind of a [`Finding`].
    pub enum Concern {
        Degraded = ("degraded", "Degraded"),
        Maintenance = ("maintenance", "Maintenance"),
        Overdue = ("overdue", "Loan overdue"),
        Overrun = ("overrun", "Loan overrun"),
        Ending = ("ending", "Ending soon"),
        Commitment = ("commitment", "Commitment"),
        Idle = ("idle", "Mostly idle"),
        IdleCapacity = ("idle-capacity", "Idle capacity"),
    }
}

keywords! {
    pub enum Urgency {
        /// It affects running VMs, or may.
        Now = ("now", "Now"),
        Soon = ("soon", "Soon"),
        Low = ("low", "Low"),
    }
}

/// How much a finding matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Impact {
    pub urgency: Urgency,
    /// The chips, GPUs or VMs that are affected, or idle. Either count is `None` when it is unknown.
    pub amount: Option<u64>,
    pub teams: Option<usize>,
}

impl Impact {
    /// Sorts what matters most first.
    pub fn rank(self) -> impl Ord {
        (self.urgency, Reverse((self.amount, self.teams)))
    }
}

/// Something about one reservation that needs attention. It displays as a sentence without a stop.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Finding {
    Degraded {
        blocks: BlockCounts,
        /// The degraded sub-blocks and the count of all, where the blocks were read.
        extent: Option<(Extent, u64)>,
    },
    /// Maintenance is in progress, starts within 14 days of `as_of`, or has no date.
    Maintenance {
        /// Each is `None` when there is none. Its extent is empty where the blocks were not read.
        ongoing: Option<Extent>,
        scheduled: Option<Extent>,
        both: Extent,
        starts_at: Option<Timestamp>,
        as_of: Timestamp,
    },
    /// A project still has access after the last day of its loan.
    Overdue { borrower: Project, last_day: Date },
    /// A project uses more than the amount of its loan.
    Overrun { borrower: Project, overrun: Overrun },
    /// It ends within 30 days of `as_of`, or should have ended by then.
    Ending {
        ends_at: Timestamp,
        as_of: Timestamp,
    },
    /// A commitment ends or renews within 90 days of `as_of`.
    Commitment {
        commitment: Commitment,
        ends_at: Timestamp,
        deletes_reservation: bool,
        as_of: Timestamp,
    },
    /// Less than a quarter of it is in use. A GPU reservation is counted in `gpus` too.
    Idle {
        capacity: Capacity,
        gpus: Option<Capacity>,
    },
    /// More is in use than that, and the rest is still a large amount.
    IdleCapacity { capacity: Capacity },
}

impl Finding {
    /// `topology` may be empty, here and below, if it was not read.
    pub fn degraded(reservation: &Reservation, topology: &Topology) -> Option<Self> {
        let (blocks, extent) = (reservation.blocks, Extent::of_faults(topology));
        (reservation.health == Health::Degraded).then_some(Self::Degraded { blocks, extent })
    }

    pub fn maintenance(
        reservation: &Reservation,
        topology: &Topology,
        as_of: Timestamp,
    ) -> Option<Self> {
        let is_near = |start: Timestamp| start.duration_since(as_of) <= MAINTENANCE_WITHIN;
        let mut waves = Wave::all(reservation, topology);
        waves.retain(|wave| wave.is_ongoing || wave.starts_at.is_none_or(is_near));
        let extent = |is_wanted: fn(&&Wave) -> bool| {
            let mut extent = Extent::of(
                waves
                    .iter()
                    .filter(is_wanted)
                    .flat_map(|wave| wave.sub_blocks.iter().copied()),
            );
            extent.shows_everyone &= extent.sub_blocks > 0 && topology.is_whole();
            waves.iter().find(is_wanted).map(|_| extent)
        };
        Some(Self::Maintenance {
            both: extent(|_| true)?,
            ongoing: extent(|wave| wave.is_ongoing),
            scheduled: extent(|wave| !wave.is_ongoing),
            starts_at: waves
                .iter()
                .filter(|wave| !wave.is_ongoing)
                .find_map(|wave| wave.starts_at),
            as_of,
        })
    }

    pub fn ending(reservation: &Reservation, as_of: Timestamp) -> Option<Self> {
        let ends_at = reservation.ends_at?;
        (ends_at.duration_since(as_of) <= ENDING_WITHIN).then_some(Self::Ending { ends_at, as_of })
    }

    pub fn commitments(reservation: &Reservation, as_of: Timestamp) -> impl Iterator<Item = Self> {
        let all = reservation.commitment_details.iter();
        all.filter(move |each| each.ends_soon(as_of))
            .filter_map(move |each| {
                Some(Self::Commitment {
                    commitment: each.clone(),
                    ends_at: each.ends_at?,
                    deletes_reservation: each.deletes(reservation).is_some(),
                    as_of,
                })
            })
    }

    pub fn idle(reservation: &Reservation) -> Option<Self> {
        let (capacity, gpus) = (reservation.capacity?, reservation.gpus());
        if capacity.percent_used()? < IDLE_BELOW_PERCENT {
            return Some(Self::Idle { capacity, gpus });
        }
        let capacity = gpus.unwrap_or(capacity);
        (capacity.unit != Unit::Vm && capacity.free()? >= LARGE_IDLE_AMOUNT)
            .then_some(Self::IdleCapacity { capacity })
    }

    pub fn concern(&self) -> Concern {
        match self {
            Self::Degraded { .. } => Concern::Degraded,
            Self::Maintenance { .. } => Concern::Maintenance,
            Self::IdleCapacity { .. } => Concern::IdleCapacity,
            Self::Overdue { .. } => Concern::Overdue,
            Self::Overrun { .. } => Concern::Overrun,
            Self::Ending { .. } => Concern::Ending,
            Self::Commitment { .. } => Concern::Commitment,
            Self::Idle { .. } => Concern::Idle,
        }
    }

    /// What the project of an overrun uses.
    pub fn overrun_use(&self) -> Option<u64> {
        match self {
            Self::Overrun { overrun, .. } => Some(overrun.used),
            _ => None,
        }
    }

    /// Names the finding among those of its reservation, and stays the same as its numbers change.
    pub fn key(&self) -> String {
        let kind = self.concern().keyword();
        match self {
            Self::Overdue { borrower, .. } | Self::Overrun { borrower, .. } => {
                format!("{kind}/{}", borrower.key())
            }
            Self::Commitment { commitment, .. } => format!("{kind}/{}", commitment.name),
            Self::IdleCapacity { .. } => Concern::Idle.keyword().to_owned(),
            _ => kind.to_owned(),
        }
    }

    pub fn impact(&self, reservation: &Reservation) -> Impact {
        let per_vm = reservation.hardware.accelerators_per_vm().unwrap_or(1);
        let on = |extent: &Extent, urgency| Impact {
            urgency: if extent.is_harmless() {
                Urgency::Low
            } else {
                urgency
            },
            amount: Some(extent.vms.saturating_mul(per_vm))
                .filter(|amount| *amount > 0 || extent.shows_everyone),
            teams: Some(extent.projects.len()).filter(|teams| *teams > 0 || extent.shows_everyone),
        };
        let (all, teams) = (
            reservation.accelerators(),
            Some(reservation.sharing.consumers.len()),
        );
        match self {
            Self::Degraded {
                extent: Some((extent, _)),
                ..
            } => on(extent, Urgency::Now),
            Self::Degraded { .. } => Impact {
                urgency: Urgency::Now,
                amount: None,
                teams: None,
            },
            Self::Maintenance {
                ongoing: Some(ongoing),
                ..
            } if !ongoing.is_harmless() => on(ongoing, Urgency::Now),
            Self::Maintenance {
                both,
                starts_at: Some(_),
                ..
            } => on(both, Urgency::Soon),
            Self::Maintenance { both, .. } => on(both, Urgency::Low),
            Self::Commitment {
                deletes_reservation: false,
                ..
            } => Impact {
                urgency: Urgency::Low,
                amount: None,
                teams: None,
            },
            Self::Ending { .. } | Self::Commitment { .. } => Impact {
                urgency: Urgency::Soon,
                amount: all.and_then(|all| all.in_use),
                teams,
            },
            Self::Idle { .. } | Self::IdleCapacity { .. } => Impact {
                urgency: Urgency::Low,
                amount: all.and_then(Capacity::free),
                teams: None,
            },
            Self::Overrun { overrun, .. } => Impact {
                urgency: Urgency::Soon,
                amount: Some(overrun.used.saturating_sub(overrun.promised)),
                teams: Some(1),
            },
            Self::Overdue { .. } => Impact {
                urgency: Urgency::Soon,
                amount: None,
                teams: Some(1),
            },
        }
    }
}
