//! What the watcher remembers: things that began, and perhaps ended.

mod filter;
mod health;
mod words;

use std::collections::BTreeSet;

pub use filter::EventFilter;
pub(crate) use filter::start_of;
pub use health::{DayHealth, DayState, FaultAge, HEALTH_DAYS, health_by_day};
use jiff::{SignedDuration, Timestamp, civil::Date};
pub use words::{Namer, audit_log, duration};

use crate::{
    keywords,
    names::{ProjectRef, ResourceName},
    reservation::Unit,
    reservation_key::ReservationKey,
    sharing::ShareType,
};

pub const PAGE_SIZE: usize = 50;
/// The longest 25 months.
pub const KEPT_FOR: SignedDuration = SignedDuration::from_hours(24 * 762);
pub const DAY: SignedDuration = SignedDuration::from_hours(24);

keywords! {
    pub enum EventKind {
        Degraded = ("degraded", "Degraded"),
        Maintenance = ("maintenance", "Maintenance"),
        Ending = ("ending", "Ending"),
        Idle = ("idle", "Idle"),
        SharingChanged = ("sharing-changed", "Sharing changed"),
        LoanDue = ("loan-due", "Loan due"),
        LoanOverrun = ("loan-overrun", "Loan overrun"),
        Unreadable = ("unreadable", "Unreadable"),
    }
}

keywords! {
    /// How well an event's start is known. Unless it was seen, the event began before `started_at`.
    pub enum Onset {
        Seen = ("seen", "Seen to begin"),
        BeforeWatching = ("before-watching", "Already there when watching began"),
        InGap = ("unobserved", "Began while unobserved"),
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Event {
    pub owner: ProjectRef,
    /// `None` when it is about the whole owner project.
    pub key: Option<ReservationKey>,
    /// Tells it from the reservation's other events of its kind, as a sub-block's path does.
    pub subject: String,
    pub block: Option<ResourceName>,
    pub sub_block: Option<ResourceName>,
    /// Whether it shows what only those who can list blocks may see.
    pub from_blocks: bool,
    /// Those that it affected, by number wherever Google gave one.
    pub projects: BTreeSet<ProjectRef>,
    pub detail: Detail,
    pub onset: Onset,
    pub started_at: Timestamp,
    pub ended_at: Option<Timestamp>,
    /// False until it has lasted long enough to be shown and alerted on.
    pub is_confirmed: bool,
    pub tracking: Tracking,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Detail {
    Fault {
        /// Such as `2 degraded hosts`.
        what: Option<String>,
        /// Whether the event's projects are all that ran there.
        shows_everyone: bool,
    },
    Maintenance {
        starts_at: Option<Timestamp>,
        sub_blocks: Option<u64>,
        has_begun: bool,
        shows_everyone: bool,
    },
    Ending {
        ends_at: Timestamp,
    },
    Deleted,
    Idle {
        /// The least that was idle at any reading.
        amount: u64,
        unit: Unit,
    },
    Sharing {
        /// The last reading before the change.
        after: Timestamp,
        gained: BTreeSet<ProjectRef>,
        lost: BTreeSet<ProjectRef>,
        share_type: Option<ShareType>,
        vertex_ai: Option<bool>,
        /// Who updated the reservation meanwhile, where Google still says.
        by: BTreeSet<String>,
    },
    Loan {
        last_day: Date,
    },
    /// As the last reading that showed it had it.
    Overrun {
        used: u64,
        promised: u64,
        unit: Unit,
    },
    Unreadable {
        cause: String,
    },
    /// No watcher ran.
    Stopped,
    /// Google's reply left it out. This only marks time as unobserved, and is never confirmed.
    Unreported,
}

/// What the watcher carries from one round to the next.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tracking {
    /// The rounds in a row that have failed, counted until the event is confirmed.
    pub failures: u64,
    /// The first of the readings in a row that have not shown it, and how many those are.
    pub clear_since: Option<Timestamp>,
    pub clear_readings: u64,
    /// How often it cleared and came back.
    pub flaps: u64,
    /// It ended because its sub-block or reservation is no longer listed.
    pub is_gone: bool,
    /// Which alerts have gone to whom.
    pub told: BTreeSet<String>,
}

impl Detail {
    pub fn kind(&self) -> EventKind {
        match self {
            Self::Fault { .. } => EventKind::Degraded,
            Self::Maintenance { .. } => EventKind::Maintenance,
            Self::Ending { .. } | Self::Deleted => EventKind::Ending,
            Self::Idle { .. } => EventKind::Idle,
            Self::Sharing { .. } => EventKind::SharingChanged,
            Self::Loan { .. } => EventKind::LoanDue,
            Self::Overrun { .. } => EventKind::LoanOverrun,
            Self::Unreadable { .. } | Self::Stopped | Self::Unreported => EventKind::Unreadable,
        }
    }

    /// Whether it is over by the time that the watcher learns of it.
    pub fn is_one_off(&self) -> bool {
        matches!(self, Self::Deleted | Self::Sharing { .. } | Self::Stopped)
    }
}

impl Event {
    /// An event of a whole owner project, first seen `at`.
    pub fn in_project(owner: &ProjectRef, detail: Detail, at: Timestamp) -> Self {
        Self {
            owner: owner.clone(),
            key: None,
            subject: String::new(),
            block: None,
            sub_block: None,
            from_blocks: false,
            projects: BTreeSet::new(),
            onset: Onset::Seen,
            started_at: at,
            ended_at: detail.is_one_off().then_some(at),
            is_confirmed: !matches!(
                detail,
                Detail::Idle { .. } | Detail::Unreadable { .. } | Detail::Unreported
            ),
            detail,
            tracking: Tracking::default(),
        }
    }

    /// An event of a reservation, first seen `at`.
    pub fn on(key: &ReservationKey, detail: Detail, at: Timestamp) -> Self {
        Self {
            key: Some(key.clone()),
            ..Self::in_project(&key.reservation.project, detail, at)
        }
    }

    /// The same, about one block or one of its sub-blocks.
    #[must_use]
    pub fn within(self, block: &ResourceName, sub_block: Option<&ResourceName>) -> Self {
        Self {
            subject: sub_block.map_or_else(|| block.to_string(), |name| subject_of(block, name)),
            block: Some(block.clone()),
            sub_block: sub_block.cloned(),
            from_blocks: true,
            ..self
        }
    }

    pub fn kind(&self) -> EventKind {
        self.detail.kind()
    }

    /// Whether it marks time in which nothing was learned of what `other` is about.
    pub fn hides(&self, other: &Self) -> bool {
        self.kind() == EventKind::Unreadable
            && self.owner == other.owner
            && self.subject != PARTIAL_LIST
            && (self.key.is_none() || self.key == other.key)
            && (!self.from_blocks || other.from_blocks)
            && (self.block.is_none() || self.block == other.block)
            && (self.sub_block.is_none() || self.sub_block == other.sub_block)
    }
}

/// The subject of a list that Google cut short. Each reservation that it lacks has its own event.
pub(crate) const PARTIAL_LIST: &str = "(partial list)";

/// The [`Event::subject`] of a sub-block.
pub fn subject_of(block: &ResourceName, sub_block: &ResourceName) -> String {
    format!("{block}/{sub_block}")
}
