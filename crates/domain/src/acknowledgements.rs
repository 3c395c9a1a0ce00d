//! An owner's word that something is known. It holds until a day, or until the thing gets worse.

use std::collections::BTreeSet;

use jiff::{Timestamp, civil::Date};
use serde::{Deserialize, Serialize};

use crate::{
    Keyword,
    events::{DAY, Detail, Event, subject_of},
    finding::Concern,
    forms::{Field, Mistake},
    query::Query,
    requests::{day_in_words, day_of},
    reservation::Reservation,
    reservation_key::ReservationKey,
    signin::Person,
    topology::{Topology, Wave},
};

pub const MAX_DAYS: i32 = 90;
pub const NOTE: Field = Field {
    name: "note",
    label: "Note",
    limit: 200,
    if_blank: Some("Enter a note about the cause or the planned fix."),
};
pub const UNTIL: Field = Field {
    name: "until",
    label: "Until (UTC)",
    limit: 40,
    if_blank: Some("Choose the last day."),
};

/// More than a sub-block has, so that an absurd count stays cheap.
const MOST_HOSTS: u64 = 64;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Acknowledgement {
    pub key: ReservationKey,
    /// The key of the finding.
    pub item: String,
    pub note: String,
    pub until: Date,
    pub by: Person,
    pub at: Timestamp,
    /// How bad it was then.
    pub severity: Severity,
}

/// What readers are shown of an acknowledgement.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Acknowledged {
    pub note: String,
    pub until: Date,
    /// An email address.
    pub by: String,
    /// It has become worse since, so the acknowledgement does not apply.
    pub is_worse: bool,
}

/// How bad a finding is. It is worse with a larger amount, or with a part that it did not have.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Severity {
    pub amount: u64,
    pub parts: BTreeSet<String>,
}

/// What acknowledgements mean for the alerts of one event.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Silence {
    None,
    Acknowledged,
    Worse { acknowledged_at: Timestamp },
}

impl Severity {
    /// Of the finding `item` on a reservation, as far as `topology` was read.
    pub fn of(item: &str, reservation: &Reservation, topology: &Topology) -> Self {
        let mut severity = Self::default();
        match Concern::from_keyword(item) {
            Some(Concern::Degraded) => {
                severity.amount = reservation.blocks.degraded.unwrap_or(0);
                for (block, each) in topology.degraded() {
                    let subject = subject_of(&block.name, &each.name);
                    let hosts = (1..=each.degraded_hosts.unwrap_or(0).min(MOST_HOSTS))
                        .map(|host| format!("{subject} {host}"));
                    let fabric = each
                        .degraded_fabric(&reservation.hardware)
                        .map(|_| format!("{subject} fabric"));
                    let teams = each
                        .tenants
                        .seen
                        .iter()
                        .map(|tenant| tenant.project.key().to_string());
                    severity
                        .parts
                        .extend(hosts.chain(fabric).chain(teams).chain([subject.clone()]));
                }
            }
            Some(Concern::Maintenance) => {
                let waves = Wave::all(reservation, topology);
                let starts = waves.iter().filter_map(|wave| wave.starts_at);
                let own = reservation
                    .maintenance
                    .window
                    .as_ref()
                    .and_then(|window| window.starts_at);
                severity
                    .parts
                    .extend(starts.chain(own).map(|start| start.to_string()));
            }
            // The sooner the end, the larger the amount.
            Some(Concern::Ending) => {
                severity.amount = reservation.ends_at.map_or(0, |end| {
                    Timestamp::MAX.as_second().abs_diff(end.as_second())
                })
            }
            Some(Concern::Idle) => {
                severity.amount = reservation
                    .accelerators()
                    .and_then(|all| all.free())
                    .unwrap_or(0)
            }
            _ => {}
        }
        severity
    }
}

impl Acknowledgement {
    pub fn is_worse(&self, reservation: &Reservation, topology: &Topology) -> bool {
        let (then, now) = (
            &self.severity,
            Severity::of(&self.item, reservation, topology),
        );
        // Use goes up and down all day, so idle capacity must grow by a quarter.
        let slack = if self.item == Concern::Idle.keyword() {
            then.amount / 4
        } else {
            0
        };
        now.amount > then.amount.saturating_add(slack) || !now.parts.is_subset(&then.parts)
    }

    /// Whether an overrun's use has grown since. The topology cannot tell that.
    pub fn is_exceeded_by(&self, overrun_use: Option<u64>) -> bool {
        overrun_use.is_some_and(|used| used > self.severity.amount)
    }

    pub fn shown(&self, reservation: &Reservation, topology: &Topology) -> Acknowledged {
        Acknowledged {
            note: self.note.clone(),
            until: self.until,
            by: self.by.email.clone(),
            is_worse: self.is_worse(reservation, topology),
        }
    }
}

/// What the `live` acknowledgements mean for an `event` of this reservation.
pub fn silence(
    live: &[Acknowledgement],
    event: &Event,
    reservation: &Reservation,
    topology: &Topology,
) -> Silence {
    let item = match event.detail {
        Detail::Fault { .. } => Concern::Degraded.keyword().to_owned(),
        Detail::Maintenance { .. } => Concern::Maintenance.keyword().to_owned(),
        Detail::Ending { .. } => Concern::Ending.keyword().to_owned(),
        Detail::Loan { .. } => format!("{}/{}", Concern::Overdue.keyword(), event.subject),
        Detail::Overrun { .. } => format!("{}/{}", Concern::Overrun.keyword(), event.subject),
        _ => return Silence::None,
    };
    let overrun_use = match event.detail {
        Detail::Overrun { used, .. } => Some(used),
        _ => None,
    };
    match live
        .iter()
        .find(|each| each.item == item && each.key.is(reservation))
    {
        Some(each) if each.is_worse(reservation, topology) || each.is_exceeded_by(overrun_use) => {
            Silence::Worse {
                acknowledged_at: each.at,
            }
        }
        Some(_) => Silence::Acknowledged,
        None => Silence::None,
    }
}

/// The note and the last day that `form` holds, or what is wrong with them.
pub fn read_form(form: &Query, now: Timestamp) -> Result<(String, Date), Vec<Mistake>> {
    let (today, latest) = (day_of(now), day_of(now + DAY * MAX_DAYS));
    let until = UNTIL
        .check(&UNTIL.typed_in(form))
        .and_then(|typed| match typed.parse::<Date>() {
            Err(_) => Err(UNTIL.mistake(format!("“{typed}” is not a date such as {today}."))),
            Ok(day) if day < today => {
                Err(UNTIL.mistake(format!("{} has passed.", day_in_words(day))))
            }
            Ok(day) if day > latest => Err(UNTIL.mistake(format!(
                "The limit is {MAX_DAYS} days, which is {}.",
                day_in_words(latest)
            ))),
            Ok(day) => Ok(day),
        });
    match (NOTE.check(&NOTE.typed_in(form)), until) {
        (Ok(note), Ok(until)) => Ok((note, until)),
        (note, until) => Err(note.err().into_iter().chain(until.err()).collect()),
    }
}
