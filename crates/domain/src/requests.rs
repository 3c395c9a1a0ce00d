//! Asking for access to a listed reservation, and the loans that come of it.

use jiff::{Timestamp, civil::Date, tz::TimeZone};
use serde::{Deserialize, Serialize};

use crate::{
    forms::{Field, Mistake},
    keywords,
    names::{NameError, ProjectRef},
    pasted,
    projects::Project,
    query::Query,
    reservation::Reservation,
    text,
};

pub const MAX_OPEN_PER_PERSON: usize = 10;
pub const MAX_PER_PERSON_PER_DAY: usize = 20;
/// How long a request is kept once nothing more can come of it.
pub const CLOSED_KEPT_DAYS: i64 = 90;

/// The review's parameter that names the request which its change would grant.
pub const GRANTS: &str = "grants";

pub const PROJECT: Field = Field {
    name: "project",
    label: "Your project",
    limit: 320,
    if_blank: Some("Enter the ID or number of the project that will run the VMs."),
};

pub const REASON: Field = Field {
    name: "reason",
    label: "Reason",
    limit: 500,
    if_blank: Some("Say what you will run, and how much you need."),
};

pub const UNTIL: Field = Field {
    name: "until",
    label: "Last day (optional)",
    limit: 40,
    if_blank: None,
};

pub const DECLINE_REASON: Field = Field {
    name: "reason",
    label: "Reason for declining",
    limit: 500,
    if_blank: Some("Say why, so that the requester knows what to try next."),
};

keywords! {
    pub enum RequestState {
        Pending = ("pending", "Waiting"),
        /// Its change is running. If that fails, it is pending again.
        Approving = ("approving", "Being applied"),
        Granted = ("granted", "Granted"),
        Declined = ("declined", "Declined"),
        Withdrawn = ("withdrawn", "Withdrawn"),
        /// It was granted, and the project no longer has access.
        Ended = ("ended", "Access ended"),
        /// The reservation ended or was deleted before anyone decided.
        Lapsed = ("lapsed", "Lapsed"),
    }
}

impl RequestState {
    pub fn is_open(self) -> bool {
        matches!(self, Self::Pending | Self::Approving)
    }
}

/// What the form asks for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ask {
    pub project: ProjectRef,
    pub reason: String,
    pub until: Option<Date>,
}

impl Ask {
    /// `ends_at` is the end of the reservation.
    pub fn read(
        form: &Query,
        now: Timestamp,
        ends_at: Option<Timestamp>,
    ) -> Result<Self, Vec<Mistake>> {
        let project = PROJECT.read(form).and_then(|typed| {
            let mistake = |error: NameError| PROJECT.mistake(format!("{error}."));
            typed
                .parse()
                .or_else(|error| pasted::name(&typed).parse().or(Err(error)))
                .map_err(mistake)
        });
        match (project, REASON.read(form), last_day(form, now, ends_at)) {
            (Ok(project), Ok(reason), Ok(until)) => Ok(Self {
                project,
                reason,
                until,
            }),
            (project, reason, until) => {
                let mistakes = [project.err(), reason.err(), until.err()];
                Err(mistakes.into_iter().flatten().collect())
            }
        }
    }
}

fn last_day(
    form: &Query,
    now: Timestamp,
    ends_at: Option<Timestamp>,
) -> Result<Option<Date>, Mistake> {
    let typed = UNTIL.read(form)?;
    if typed.is_empty() {
        return Ok(None);
    }
    let message = match (typed.parse::<Date>(), ends_at.map(day_of)) {
        (Err(_), _) => format!("“{typed}” is not a date. Write it as {}.", day_of(now)),
        (Ok(day), _) if day < day_of(now) => format!("{} has passed.", day_in_words(day)),
        (Ok(day), Some(end)) if day > end => {
            format!("The reservation itself ends on {}.", day_in_words(end))
        }
        (Ok(day), _) => return Ok(Some(day)),
    };
    Err(UNTIL.mistake(message))
}

/// Why a person who has `open` requests, and made `today` in the last day, cannot make another.
pub fn over_limit(open: usize, today: usize) -> Option<String> {
    if open >= MAX_OPEN_PER_PERSON {
        return Some(format!(
            "You have {} waiting, which is the limit. Withdraw one first.",
            text::count_of(open, "request")
        ));
    }
    (today >= MAX_PER_PERSON_PER_DAY).then(|| {
        format!("You can make {MAX_PER_PERSON_PER_DAY} requests in 24 hours. Try again tomorrow.")
    })
}

/// Whether `project`, whose number is known, may use `reservation`. `None` when Berth cannot tell.
pub fn is_shared_with(reservation: &Reservation, project: &Project) -> Option<bool> {
    reservation.sharing.admits(project)
}

/// How long a project keeps the access that its granted requests are about. Shortest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(tag = "kind", content = "last_day", rename_all = "kebab-case")]
pub enum Term {
    /// A loan, which lasts through this day in UTC.
    Until(Date),
    /// A loan without a last day.
    Open,
    /// The project had access before it asked, so no request's last day applies.
    Standing,
}

impl Term {
    /// The term that one project's granted requests for one reservation add up to: the longest.
    ///
    /// Each is its last day, and whether it was approved by a change, which is what begins a loan.
    pub fn of(granted: impl IntoIterator<Item = (Option<Date>, bool)>) -> Option<Self> {
        let (last_days, approved): (Vec<_>, Vec<_>) = granted.into_iter().unzip();
        let longest = last_days
            .into_iter()
            .map(|day| day.map_or(Self::Open, Self::Until))
            .max()?;
        Some(if approved.contains(&true) {
            longest
        } else {
            Self::Standing
        })
    }

    pub fn last_day(self) -> Option<Date> {
        match self {
            Self::Until(day) => Some(day),
            Self::Open | Self::Standing => None,
        }
    }

    /// Its last day, if that has passed.
    pub fn overdue_since(self, now: Timestamp) -> Option<Date> {
        self.last_day().filter(|day| *day < day_of(now))
    }
}

/// Why a request for access `until` that day can no longer be granted.
pub fn why_too_late(until: Option<Date>, now: Timestamp) -> Option<String> {
    let day = day_in_words(Term::Until(until?).overdue_since(now)?);
    Some(format!(
        "The request's last day, {day}, has passed. Decline it, so that the requester can ask again with a new day."
    ))
}

pub fn day_of(time: Timestamp) -> Date {
    TimeZone::UTC.to_datetime(time).date()
}

/// `6 Nov 2026`.
pub fn day_in_words(day: Date) -> String {
    day.strftime("%-d %b %Y").to_string()
}
