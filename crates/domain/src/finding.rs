//! What the rules find on a reservation, as values that can be compared and counted.

use std::fmt;

use jiff::{SignedDuration, Timestamp, civil::Date};

use crate::{
    Keyword, keywords,
    projects::Project,
    requests::day_in_words,
    reservation::{BlockCounts, Capacity, Health, Reservation},
    text,
};

const ENDING_WITHIN: SignedDuration = SignedDuration::from_hours(30 * 24);
const IDLE_BELOW_PERCENT: u64 = 25;

keywords! {
    /// The kind of a [`Finding`], ordered most urgent first.
    pub enum Concern {
        Degraded = ("degraded", "Degraded"),
        Overdue = ("overdue", "Loan overdue"),
        Ending = ("ending", "Ending soon"),
        Idle = ("idle", "Mostly idle"),
    }
}

/// Something about one reservation that needs attention. It displays as a sentence without a stop.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Finding {
    Degraded {
        blocks: BlockCounts,
    },
    /// A project still has access after the last day of its loan.
    Overdue {
        borrower: Project,
        last_day: Date,
    },
    /// It ends within 30 days of `as_of`, or should have ended by then.
    Ending {
        ends_at: Timestamp,
        as_of: Timestamp,
    },
    /// Less than a quarter of it is in use. A GPU reservation is counted in `gpus` too.
    Idle {
        capacity: Capacity,
        gpus: Option<Capacity>,
    },
}

impl Finding {
    pub fn degraded(reservation: &Reservation) -> Option<Self> {
        let blocks = reservation.blocks;
        (reservation.health == Health::Degraded).then_some(Self::Degraded { blocks })
    }

    pub fn ending(reservation: &Reservation, as_of: Timestamp) -> Option<Self> {
        let ends_at = reservation.ends_at?;
        (ends_at.duration_since(as_of) <= ENDING_WITHIN).then_some(Self::Ending { ends_at, as_of })
    }

    pub fn idle(reservation: &Reservation) -> Option<Self> {
        let (capacity, gpus) = (reservation.capacity?, reservation.gpus());
        (capacity.percent_used()? < IDLE_BELOW_PERCENT).then_some(Self::Idle { capacity, gpus })
    }

    pub fn concern(&self) -> Concern {
        match self {
            Self::Degraded { .. } => Concern::Degraded,
            Self::Overdue { .. } => Concern::Overdue,
            Self::Ending { .. } => Concern::Ending,
            Self::Idle { .. } => Concern::Idle,
        }
    }

    /// Names the finding among those of its reservation, and stays the same as its numbers change.
    pub fn key(&self) -> String {
        let kind = self.concern().keyword();
        match self {
            Self::Overdue { borrower, .. } => format!("{kind}/{}", borrower.key()),
            _ => kind.to_owned(),
        }
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Degraded { blocks } => match (blocks.degraded, blocks.total) {
                (Some(1), Some(1)) => f.write_str("A fault in its only block"),
                (Some(degraded), Some(total)) if (1..=total).contains(&degraded) => {
                    let faults = if degraded == 1 { "A fault" } else { "Faults" };
                    write!(f, "{faults} in {}", text::part_of(degraded, total, "block"))
                }
                _ => f.write_str("Google reports it as degraded"),
            },
            Self::Overdue { borrower, last_day } => {
                let day = day_in_words(*last_day);
                write!(f, "Lent to {} until {day}", borrower.label())
            }
            &Self::Ending {
                ends_at: end,
                as_of,
            } => {
                let verb = if end > as_of {
                    "Ends"
                } else {
                    "Was due to end"
                };
                let when = text::relative(end, as_of);
                write!(f, "{verb} {when}, on {}", text::date(end))
            }
            Self::Idle { capacity, gpus } => match gpus {
                Some(gpus) => write!(f, "{capacity} ({gpus}) in use"),
                None => write!(f, "{capacity} in use"),
            },
        }
    }
}
