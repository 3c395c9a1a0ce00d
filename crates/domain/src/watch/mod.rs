//! Turns the watcher's readings into events.
//!
//! Each function takes the events that were open, and gives them back as they now are, with any new
//! ones. Only a reading that shows an event to be over ends it: what was not read has not recovered.

mod reading;
mod sharing;

use std::time::Duration;

use jiff::{SignedDuration, Timestamp};
pub use reading::{DueLoan, LoanUse, Reading};
pub use sharing::changed_elsewhere;

use crate::{
    events::{DAY, Detail, Event, PARTIAL_LIST},
    names::ProjectRef,
    problem::{Problem, ProblemCode, ProblemKind},
    reservation_key::ReservationKey,
    sharing::Sharing,
};

pub const DEFAULT_PAUSE: Duration = Duration::from_secs(300);

/// The rounds in a row that must fail before that is an event.
const BLIND_ROUNDS: u32 = 3;
/// The readings in a row that end a fault, an overrun or idleness, so that flapping is one event.
const CLEAR_READINGS: u64 = 3;
/// How long idleness must last to be an event.
const LASTING: SignedDuration = DAY;
/// A restart, or a change of replica, takes less than this.
const HANDOVER: Duration = Duration::from_secs(120);

/// The longest time between two rounds that is not a gap.
pub fn longest_pause(pause: Duration) -> Duration {
    pause.saturating_mul(BLIND_ROUNDS).max(HANDOVER)
}

/// Why the watcher could not read something. A problem's own title may speak to a person.
pub fn cause_of(problem: &Problem) -> String {
    match problem.code {
        ProblemCode::PermissionDenied => {
            "it lacks a permission, which “berth doctor” names".to_owned()
        }
        _ if matches!(
            problem.kind,
            ProblemKind::SignedOut | ProblemKind::Unavailable
        ) =>
        {
            "its credentials gave no token that Google accepts".to_owned()
        }
        _ => problem.title.clone(),
    }
}

/// What a reading says of an open event that it does not show.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Absence {
    Unknown,
    Over,
    /// Its sub-block or reservation is no longer listed.
    Gone,
}

/// How the listing of an owner project went.
pub enum Listing {
    Whole,
    /// Each holds the cause.
    Partial(String),
    Failed(String),
}

/// The events of an owner project that was listed `at`.
///
/// `stopped` is the time before this round in which no watcher ran, if there was any.
pub fn follow_project(
    owner: &ProjectRef,
    open: &[Event],
    listing: &Listing,
    stopped: Option<(Timestamp, Timestamp)>,
    at: Timestamp,
) -> Vec<Event> {
    let unreadable = |cause: &String| {
        Event::in_project(
            owner,
            Detail::Unreadable {
                cause: cause.clone(),
            },
            at,
        )
    };
    let seen = match listing {
        Listing::Whole => None,
        Listing::Partial(cause) => Some(Event {
            subject: PARTIAL_LIST.to_owned(),
            ..unreadable(cause)
        }),
        Listing::Failed(cause) => Some(unreadable(cause)),
    };
    let absence = |_: &Event| match listing {
        Listing::Failed(_) => Absence::Unknown,
        Listing::Whole | Listing::Partial(_) => Absence::Over,
    };
    let mut events = track(open, Vec::from_iter(seen), absence, at);
    // Time in which the project was unreadable is a gap already.
    if let Some((from, to)) =
        stopped.filter(|_| open.iter().all(|event| event.subject == PARTIAL_LIST))
    {
        events.push(Event {
            ended_at: Some(to),
            ..Event::in_project(owner, Detail::Stopped, from)
        });
    }
    events
}

/// The events of a reservation that a partial list left out.
pub fn follow_unlisted(key: &ReservationKey, open: &[Event], at: Timestamp) -> Vec<Event> {
    let unlisted = Event {
        subject: "(unlisted)".to_owned(),
        ..Event::on(key, Detail::Unreported, at)
    };
    track(open, vec![unlisted], |_| Absence::Unknown, at)
}

/// The events of a reservation that a whole list no longer has, and that had this `sharing`.
pub fn follow_deleted(
    key: &ReservationKey,
    sharing: &Sharing,
    open: &[Event],
    at: Timestamp,
) -> Vec<Event> {
    let mut events = track(open, Vec::new(), |_| Absence::Gone, at);
    events.push(Event {
        subject: "(deleted)".to_owned(),
        projects: sharing.consumers.clone(),
        ..Event::on(key, Detail::Deleted, at)
    });
    events
}

/// Joins what is `seen` now to what was `open`.
fn track(
    open: &[Event],
    mut seen: Vec<Event>,
    absence: impl Fn(&Event) -> Absence,
    at: Timestamp,
) -> Vec<Event> {
    let mut events = open.to_vec();
    for event in &mut events {
        let is_same =
            |other: &Event| other.kind() == event.kind() && other.subject == event.subject;
        match seen.iter().position(is_same) {
            Some(index) => see_again(event, seen.remove(index)),
            None => miss(event, absence(event), at),
        }
    }
    for mut event in seen {
        event.tracking.failures = matches!(event.detail, Detail::Unreadable { .. }).into();
        events.push(event);
    }
    // Idleness that did not last leaves nothing behind.
    events.retain(|event| {
        event.is_confirmed
            || event.ended_at.is_none()
            || !matches!(event.detail, Detail::Idle { .. })
    });
    events
}

fn see_again(event: &mut Event, mut now: Event) {
    let tracking = &mut event.tracking;
    tracking.flaps += u64::from(tracking.clear_since.take().is_some());
    tracking.clear_readings = 0;
    match (&event.detail, &mut now.detail) {
        (
            Detail::Fault {
                shows_everyone: before,
                ..
            },
            Detail::Fault { shows_everyone, .. },
        ) => {
            *shows_everyone |= *before;
            now.projects.append(&mut event.projects);
        }
        // Until it begins, it affects whoever runs there now.
        (
            Detail::Maintenance {
                has_begun: had_begun,
                sub_blocks: before,
                ..
            },
            Detail::Maintenance {
                has_begun,
                sub_blocks,
                shows_everyone,
                ..
            },
        ) => {
            if *had_begun || !*shows_everyone {
                now.projects.append(&mut event.projects);
                *sub_blocks = (*sub_blocks).max(*before);
            }
            *has_begun |= *had_begun;
        }
        (Detail::Idle { amount: least, .. }, Detail::Idle { amount, .. }) => {
            *amount = (*amount).min(*least);
            event.is_confirmed |= now.started_at.duration_since(event.started_at) >= LASTING;
        }
        (_, Detail::Unreadable { .. }) if !event.is_confirmed => {
            tracking.failures += 1;
            event.is_confirmed = tracking.failures >= BLIND_ROUNDS.into();
        }
        _ => {}
    }
    event.from_blocks |= now.from_blocks;
    (event.detail, event.projects) = (now.detail, now.projects);
}

fn miss(event: &mut Event, absence: Absence, at: Timestamp) {
    if absence == Absence::Unknown {
        return;
    }
    let may_flap = event.is_confirmed
        && matches!(
            event.detail,
            Detail::Fault { .. } | Detail::Idle { .. } | Detail::Overrun { .. }
        );
    let tracking = &mut event.tracking;
    let clear_since = *tracking.clear_since.get_or_insert(at);
    tracking.clear_readings += 1;
    tracking.is_gone = absence == Absence::Gone;
    if !may_flap || tracking.is_gone || tracking.clear_readings >= CLEAR_READINGS {
        event.ended_at = Some(clear_since);
    }
}
