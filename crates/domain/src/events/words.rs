//! Events as pages and alerts word them.

use std::collections::BTreeSet;

use jiff::{SignedDuration, Timestamp};

use super::{Detail, Event, PARTIAL_LIST};
use crate::{
    Keyword,
    history::Drift,
    loans::Overrun,
    names::{ProjectRef, ReservationRef},
    projects::Project,
    requests::day_in_words,
    text,
};

/// Gives a project's number the name that the reader knows it by.
pub type Namer<'a> = &'a dyn Fn(&ProjectRef) -> Project;

impl Event {
    /// Such as `block 0001, sub-block 0007`; `None` when it is about more than one block.
    pub fn place(&self) -> Option<String> {
        let block = self.block.as_ref()?.short();
        Some(match &self.sub_block {
            Some(sub_block) => format!("block {block}, sub-block {}", sub_block.short()),
            None => format!("block {block}"),
        })
    }

    /// Whether `projects` is everyone whom it affected.
    pub fn shows_everyone(&self) -> bool {
        match self.detail {
            Detail::Fault { shows_everyone, .. } | Detail::Maintenance { shows_everyone, .. } => {
                shows_everyone
            }
            _ => true,
        }
    }

    /// What happened, as a sentence without a stop. It stays true once the event has ended.
    pub fn describe(&self, name: Namer) -> String {
        let named = |projects: &BTreeSet<ProjectRef>| Vec::from_iter(projects.iter().map(name));
        match &self.detail {
            Detail::Fault {
                what: Some(what), ..
            } => text::capitalized(what),
            Detail::Fault { .. } => "Google does not say what is degraded".to_owned(),
            Detail::Maintenance {
                starts_at,
                sub_blocks,
                ..
            } => {
                let extent =
                    sub_blocks.map(|count| format!(" of {}", text::count(count, "sub-block")));
                let when = starts_at.map_or("with no date given".to_owned(), |start| {
                    format!("from {}", text::date_time(start))
                });
                format!("Maintenance{} {when}", extent.unwrap_or_default())
            }
            Detail::Ending { ends_at } => format!("Due to end on {}", text::date(*ends_at)),
            Detail::Deleted => "The reservation was deleted, or reached its end".to_owned(),
            Detail::Idle { amount, unit } => {
                format!("At least {} idle", text::count(*amount, unit.label()))
            }
            Detail::Sharing {
                gained,
                lost,
                share_type,
                vertex_ai,
                by,
                ..
            } => {
                let drift = Drift {
                    gained: named(gained),
                    lost: named(lost),
                    share_type: *share_type,
                    vertex_ai: *vertex_ai,
                };
                let by = (!by.is_empty()).then(|| format!(" by {}", text::short_list(by)));
                format!(
                    "Changed outside Berth{}: {}",
                    by.unwrap_or_default(),
                    drift.in_words()
                )
            }
            Detail::Loan { last_day } => {
                format!(
                    "Lent to {} until {}",
                    self.borrower(name),
                    day_in_words(*last_day)
                )
            }
            &Detail::Overrun {
                used,
                promised,
                unit,
            } => {
                let borrower = self.borrower(name);
                let verb = if self.ended_at.is_some() {
                    "used"
                } else {
                    "uses"
                };
                format!(
                    "{borrower} {verb} {}",
                    Overrun {
                        used,
                        promised,
                        unit
                    }
                )
            }
            Detail::Unreadable { cause } => {
                format!(
                    "The watcher could not read {}: {cause}",
                    self.unread_part(name)
                )
            }
            Detail::Stopped => "The watcher was not running".to_owned(),
            Detail::Unreported => "Google did not report it".to_owned(),
        }
    }

    /// The project of a loan's event.
    pub(crate) fn borrower(&self, name: Namer) -> String {
        text::and_list(
            self.projects
                .iter()
                .map(|each| name(each).label().in_words()),
        )
    }

    /// What an unreadable event is about, such as `block 0002` or `all of ml-infra`.
    pub(crate) fn unread_part(&self, name: Namer) -> String {
        let owner = name(&self.owner).label().in_words();
        match (&self.key, self.place()) {
            (_, Some(place)) => place,
            (Some(_), None) => "its blocks".to_owned(),
            (None, None) if self.subject == PARTIAL_LIST => format!("all of {owner}"),
            (None, None) => owner,
        }
    }
}

/// `20 s`, `47 min`, `5 h 12 min` or `3 days`.
pub fn duration(length: SignedDuration) -> String {
    match length.as_mins().unsigned_abs() {
        0 => format!("{} s", length.as_secs().unsigned_abs()),
        minutes @ 1..60 => format!("{minutes} min"),
        minutes @ 60..2_880 if minutes % 60 == 0 => format!("{} h", minutes / 60),
        minutes @ 60..2_880 => format!("{} h {} min", minutes / 60, minutes % 60),
        minutes => text::count(minutes / 1_440, "day"),
    }
}

/// The Logs Explorer, showing who updated `reservation` between two readings.
pub fn audit_log(reservation: &ReservationRef, after: Timestamp, before: Timestamp) -> String {
    let ReservationRef {
        project,
        zone,
        name,
    } = reservation;
    let filter = format!(
        "protoPayload.methodName:\"compute.reservations.update\"\n\
         protoPayload.resourceName:\"zones/{zone}/reservations/{name}\"\n\
         timestamp>=\"{after}\" timestamp<=\"{before}\""
    );
    let encoded: String = form_urlencoded::byte_serialize(filter.as_bytes()).collect();
    // The query is in the path, where a plus is not a space.
    format!(
        "https://console.cloud.google.com/logs/query;query={}?project={project}",
        encoded.replace('+', "%20")
    )
}
