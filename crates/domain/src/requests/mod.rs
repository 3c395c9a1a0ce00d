//! Requests for access to a listed reservation.

mod form;
mod state;

pub use form::{Ask, AskForm, DECLINE_REASON, PROJECT, REASON, UNTIL};
use jiff::{SignedDuration, Timestamp, civil::Date, tz::TimeZone};
use serde::{Deserialize, Serialize};
pub use state::{RequestState, Transition};
use uuid::Uuid;

use crate::{
    changes::MAX_REASON_LENGTH,
    keywords,
    launch::{self, Choices, LaunchFacts, Settings},
    loans::{Loan, Term, Terms},
    projects::Project,
    query::Query,
    reservation::{Reservation, Unit},
    reservation_key::ReservationKey,
    sharing::Proposal,
    signin::Person,
    text,
};

pub const MAX_OPEN_PER_PERSON: usize = 10;
pub const MAX_PER_PERSON_PER_DAY: usize = 20;
/// How long a request is kept once nothing more can come of it.
pub const CLOSED_KEPT_DAYS: i64 = 90;

/// The review's parameter that names the request which its change would grant.
pub const GRANTS: &str = "grants";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct AccessRequest {
    pub id: Uuid,
    pub state: RequestState,
    #[serde(flatten)]
    pub key: ReservationKey,
    pub project: Project,
    pub requester: Person,
    pub reason: String,
    /// How much is wanted, in `unit`.
    pub amount: Option<u64>,
    pub unit: Option<Unit>,
    /// The last day on which access is wanted.
    pub until: Option<Date>,
    pub created_at: Timestamp,
    pub updated_at: Timestamp,
    pub decision: Option<Decision>,
    /// The latest change that set out to grant it.
    pub change: Option<Uuid>,
    /// Saved at approval, and shown only while it is granted.
    pub launch_facts: Option<LaunchFacts>,
    /// While it is granted, how long the project keeps its access, counting its other requests.
    pub term: Option<Term>,
    /// While it is granted, the loan that it is part of.
    pub loan: Option<GrantedLoan>,
    /// When the reservation ends, as last read.
    pub reservation_ends_at: Option<Timestamp>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Decision {
    pub by: Person,
    pub at: Timestamp,
    /// Why it was declined.
    pub reason: Option<String>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct GrantedLoan {
    pub id: Uuid,
    #[serde(flatten)]
    pub terms: Terms,
}

keywords! {
    /// The lists on the page of requests.
    pub enum RequestGroup {
        ToDecide = ("to-decide", "For you to decide"),
        Mine = ("mine", "Your requests"),
        Decided = ("decided", "Decided"),
    }
}

impl AccessRequest {
    /// What is asked for.
    pub fn terms(&self) -> Terms {
        Terms {
            amount: self.amount,
            unit: self.unit.unwrap_or(Unit::Vm),
            until: self.until,
        }
    }

    /// What the project has once it is granted, and until then what is asked for.
    pub fn terms_now(&self) -> Terms {
        self.loan.map_or(self.terms(), |loan| loan.terms)
    }

    /// The request as it is shown: with its `loan` and launch facts while it is granted, and only then.
    #[must_use]
    pub fn shown_with(mut self, loan: Option<&Loan>) -> Self {
        let is_granted = self.state == RequestState::Granted;
        self.loan = loan.filter(|_| is_granted).map(|loan| GrantedLoan {
            id: loan.id,
            terms: loan.terms,
        });
        self.term = is_granted.then(|| self.terms_now().term());
        self.launch_facts.take_if(|_| !is_granted);
        self
    }

    /// The terms on which to grant it when the project has access already, perhaps by a `loan`.
    /// `None` if that is standing access, which a request never limits.
    pub fn terms_beside(&self, loan: Option<&Loan>) -> Option<Terms> {
        match loan {
            Some(loan) if !loan.terms.is_standing() => Some(loan.terms.extended_by(self.terms())),
            // Its own approval gave the access, and then was interrupted.
            _ => self.change.map(|_| self.terms()),
        }
    }

    pub fn launch_settings(&self) -> Option<Settings> {
        let choices = Choices::for_project(self.project.label());
        Some(launch::settings(self.launch_facts.as_ref()?, &choices))
    }

    /// The query of the review that approves it.
    pub fn approval(&self) -> Query {
        // By number, which works even for an approver who cannot read the project.
        Query::default()
            .with("add", self.project.key())
            .with(GRANTS, self.id)
    }

    /// What the approving change offers as its reason.
    pub fn as_reason(&self) -> String {
        let reason = format!("Requested by {}: {}", self.requester.email, self.reason);
        text::excerpt(&reason, MAX_REASON_LENGTH - 1)
    }

    /// Whether `proposal`, a change to `reservation`, gives the project its access.
    pub fn is_met_by(&self, reservation: &Reservation, proposal: &Proposal) -> bool {
        let mut gaining = proposal.gaining.iter();
        self.key.is(reservation) && gaining.any(|each| each.key() == self.project.key())
    }

    /// Whether `other` is a second click on the form that made this one.
    pub fn is_repeated_by(&self, other: &Self) -> bool {
        self.state.is_open()
            && (&self.key, self.project.key()) == (&other.key, other.project.key())
            && (&self.reason, self.terms()) == (&other.reason, other.terms())
    }

    /// Why it can no longer be granted, if its last day has passed.
    pub fn why_too_late(&self, now: Timestamp) -> Option<String> {
        let day = day_in_words(Term::Until(self.until?).overdue_since(now)?);
        Some(format!(
            "The request's last day, {day}, has passed. Decline it, so that the requester can ask again with a new day."
        ))
    }
}

/// Why a person whose requests are `own` cannot make another.
pub fn over_limit(own: &[AccessRequest], now: Timestamp) -> Option<String> {
    let open = own.iter().filter(|each| each.state.is_open()).count();
    if open >= MAX_OPEN_PER_PERSON {
        let waiting = text::count_of(open, "request");
        return Some(format!(
            "You have {waiting} waiting, which is the limit. Withdraw one first."
        ));
    }
    let yesterday = now - SignedDuration::from_hours(24);
    let today = own.iter().filter(|each| each.created_at > yesterday);
    (today.count() >= MAX_PER_PERSON_PER_DAY).then(|| {
        format!("You can make {MAX_PER_PERSON_PER_DAY} requests in 24 hours. Try again tomorrow.")
    })
}

pub fn day_of(time: Timestamp) -> Date {
    TimeZone::UTC.to_datetime(time).date()
}

/// `6 Nov 2026`.
pub fn day_in_words(day: Date) -> String {
    day.strftime("%-d %b %Y").to_string()
}
