//! What goes on the calendar, from each kind of source.

use jiff::{Timestamp, tz::TimeZone};
use serde::{Deserialize, Serialize};

use super::FutureReservation;
use crate::{
    Keyword, keywords, links,
    loans::Borrowed,
    names::ReservationRef,
    requests::day_of,
    reservation::{Commitment, Maintenance, MaintenanceWindow, Progress, Reservation},
    text,
    topology::Block,
};

const MAX_DESCRIPTION_LENGTH: usize = 500;

keywords! {
    pub enum EntryKind {
        Maintenance = ("maintenance", "Maintenance"),
        Start = ("start", "Reservation starts"),
        End = ("end", "Reservation ends"),
        Lock = ("lock", "Lock time"),
        Commitment = ("commitment", "Commitment ends"),
        Loan = ("loan", "Loan ends"),
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entry {
    /// Stays the same when the date moves.
    pub uid: String,
    pub kind: EntryKind,
    pub starts_at: Timestamp,
    pub ends_at: Option<Timestamp>,
    /// Whether it is the whole UTC day of `starts_at`.
    pub is_all_day: bool,
    pub title: String,
    pub detail: String,
    pub reservation: ReservationRef,
    /// The reservation's own description.
    pub description: Option<String>,
    /// The path of its page.
    pub link: String,
}

impl Entry {
    fn new(kind: EntryKind, reservation: &ReservationRef, at: Timestamp, title: String) -> Self {
        let ReservationRef {
            project,
            zone,
            name,
        } = reservation;
        Self {
            uid: format!("{}.{project}.{zone}.{name}", kind.keyword()),
            kind,
            starts_at: at,
            ends_at: None,
            is_all_day: false,
            title,
            detail: String::new(),
            reservation: reservation.clone(),
            description: None,
            link: links::overview(reservation),
        }
    }

    fn end(reservation: &ReservationRef, at: Timestamp) -> Self {
        Self::new(
            EntryKind::End,
            reservation,
            at,
            format!("{} ends", reservation.name),
        )
    }

    fn window(reservation: &ReservationRef, window: &MaintenanceWindow) -> Option<Self> {
        let (start, title) = (
            window.starts_at?,
            format!("Maintenance on {}", reservation.name),
        );
        Some(Self {
            ends_at: window.ends_at.filter(|end| *end > start),
            link: links::maintenance(reservation),
            ..Self::new(EntryKind::Maintenance, reservation, start, title)
        })
    }

    fn maintenance(reservation: &ReservationRef, of: &Maintenance) -> Option<Self> {
        let hosts = [
            (of.pending_hosts, "scheduled"),
            (of.ongoing_hosts, "in progress"),
        ];
        let part = |(hosts, stage): (Option<u64>, &str)| {
            Some(format!(
                "{} {stage}",
                text::count(hosts.filter(|it| *it > 0)?, "host")
            ))
        };
        let detail = match text::joined(hosts.into_iter().filter_map(part), ", ") {
            counts if !counts.is_empty() => format!("{counts}."),
            _ if of.progress() == Some(Progress::Ongoing) => "In progress.".to_owned(),
            _ => "Scheduled.".to_owned(),
        };
        Some(Self {
            detail,
            ..Self::window(reservation, of.window.as_ref()?)?
        })
    }

    /// Its end, its commitments and its maintenance. Any of `blocks` may have a window of its own.
    pub fn of_reservation(reservation: &Reservation, blocks: &[Block]) -> Vec<Self> {
        let reference = &reservation.reference;
        let mut entries = Vec::from_iter(Self::maintenance(reference, &reservation.maintenance));
        for block in blocks {
            if let Some(own) = Self::maintenance(reference, &block.maintenance)
                && entries.iter().all(|each| each.starts_at != own.starts_at)
            {
                entries.push(Self {
                    uid: format!("{}.{}", own.uid, block.name),
                    title: format!("{}, block {}", own.title, block.name.short()),
                    ..own
                });
            }
        }
        let cause = reservation.ending_commitment();
        let cause = cause.map(|it| format!("Google deletes it with the commitment {}. ", it.name));
        entries.extend(reservation.ends_at.map(|at| Self {
            detail: cause.unwrap_or_default() + &reservation.use_sentence(),
            ..Self::end(reference, at)
        }));
        let commitments = reservation.commitment_details.iter();
        entries.extend(commitments.filter_map(|each| Self::commitment(each, reservation)));
        let description = reservation.description.as_deref();
        for entry in &mut entries {
            entry.description = description.map(|it| text::excerpt(it, MAX_DESCRIPTION_LENGTH));
        }
        entries
    }

    fn commitment(commitment: &Commitment, reservation: &Reservation) -> Option<Self> {
        let (Commitment { name, region, .. }, reference) = (commitment, &reservation.reference);
        let (verb, outcome) = match (commitment.auto_renew, commitment.deletes(reservation)) {
            (true, _) => ("renews", "It renews automatically."),
            (false, Some(_)) => (
                "ends",
                "It does not renew, so Google deletes its reservations.",
            ),
            (false, None) => ("ends", "It does not renew."),
        };
        let title = format!("Commitment {name} {verb}");
        Some(Self {
            uid: format!("commitment.{}.{region}.{name}", reference.project),
            detail: format!("Plan: {}. {outcome}", commitment.plan_in_words()),
            ..Self::new(
                EntryKind::Commitment,
                reference,
                commitment.upcoming_end()?,
                title,
            )
        })
    }

    /// Its lock time, start and end. Until its reservation `exists`, its page is the list.
    pub fn of_future(future: &FutureReservation, exists: bool, now: Timestamp) -> Vec<Self> {
        if !future.has_not_started(now) || future.has_failed() {
            return Vec::new();
        }
        let target = future.target();
        let (size, hardware) = (future.size_in_words(), future.hardware.label());
        let detail = format!("{hardware}, {size}. Status: {}.", future.status_in_words());
        let link = if exists {
            links::overview(&target)
        } else {
            format!("{}#future", links::reservations_of(&target.project))
        };
        // The reservation's name may come later, so these two go by the request's.
        let own = |kind, at, title| Self::new(kind, &future.reference, at, title);
        let lock = future.locks_at.filter(|at| *at > now).map(|at| Self {
            detail: "After this, the request cannot be changed or cancelled. ".to_owned(),
            ..own(
                EntryKind::Lock,
                at,
                format!("Last time to cancel {}", target.name),
            )
        });
        let start = future
            .starts_at
            .map(|at| own(EntryKind::Start, at, format!("{} starts", target.name)));
        let end = future.ends_at.map(|at| Self::end(&target, at));
        let finish = |entry: Self| Self {
            detail: format!("{}{detail}", entry.detail),
            reservation: target.clone(),
            link: link.clone(),
            ..entry
        };
        [lock, start, end]
            .into_iter()
            .flatten()
            .map(finish)
            .collect()
    }

    /// A loan's last day. It uses only what the borrower may see.
    pub fn of_loan(loan: &Borrowed, now: Timestamp) -> Option<Self> {
        let (day, reservation) = (loan.until?, &loan.key.reservation);
        let start = day.to_zoned(TimeZone::UTC).ok()?.timestamp();
        let title = format!(
            "Last day of {} on {}",
            loan.project.label(),
            reservation.name
        );
        let amount = loan
            .amount
            .map(|amount| format!("{} lent. ", text::count(amount, loan.unit.label())));
        let state = if day < day_of(now) {
            "The loan is overdue."
        } else {
            "Access stays until an owner removes it."
        };
        Some(Self {
            uid: format!("loan.{}", loan.id),
            is_all_day: true,
            detail: amount.unwrap_or_default() + state,
            link: links::loan(loan.id),
            ..Self::new(EntryKind::Loan, reservation, start, title)
        })
    }

    /// What a loan last saw of a reservation that the borrower cannot read.
    pub fn of_borrowed(loan: &Borrowed) -> Vec<Self> {
        let (reservation, Some(seen)) = (&loan.key.reservation, &loan.last_seen) else {
            return Vec::new();
        };
        let window = seen
            .maintenance
            .as_ref()
            .and_then(|window| Self::window(reservation, window));
        let end = loan
            .reservation_ends_at
            .map(|at| Self::end(reservation, at));
        let finish = |entry| Self {
            detail: format!("As last read on {}.", text::date_time(seen.read_at)),
            link: links::loan(loan.id),
            ..entry
        };
        window.into_iter().chain(end).map(finish).collect()
    }

    /// Whether its day or its time has passed, though Google or the loan still reports it.
    pub fn is_overdue(&self, now: Timestamp) -> bool {
        if self.is_all_day {
            return day_of(self.starts_at) < day_of(now);
        }
        self.ends_at.unwrap_or(self.starts_at) < now
    }
}
