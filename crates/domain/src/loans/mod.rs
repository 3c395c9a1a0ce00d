//! The terms on which a project uses a reservation. Google enforces none of them, and Berth
//! removes nobody by itself.

mod asking;
mod checks;
mod notice;
mod overrun;
mod terms;

pub use asking::{ASK_REASON, LoanRequest, NEW_LAST_DAY, Wanted};
pub use checks::{LoanCheck, LoanEvidence, checks};
use jiff::{SignedDuration, Timestamp, civil::Date};
pub use notice::removal_notice;
pub use overrun::Overrun;
use serde::{Deserialize, Serialize};
pub use terms::{AMOUNT, CONTACT, Term, Terms, TermsForm, unit_of};
use uuid::Uuid;

use crate::{
    fit::FitMistake,
    keywords,
    launch::{self, Choices, LaunchFacts, LaunchRequest, Settings},
    projects::Project,
    requests::day_of,
    reservation::{Health, Maintenance, MaintenanceWindow, Reservation, Unit},
    reservation_key::ReservationKey,
};

/// Whoever has this on a consumer project is a borrower.
pub const BORROWER_PERMISSION: &str = "compute.instances.list";
/// What was last seen gets a new date no more often than this, unless it has changed.
const DATE_RESOLUTION: SignedDuration = SignedDuration::from_mins(5);

keywords! {
    pub enum LoanState {
        /// The change that gives the project its access is running.
        Starting = ("starting", "Starting"),
        Active = ("active", "Active"),
        Ended = ("ended", "Ended"),
    }
}

keywords! {
    /// The part of the list of loans that a link asks for.
    pub enum LoanFilter {
        Overdue = ("overdue", "Overdue"),
        Waiting = ("waiting", "Waiting for you"),
        Ended = ("ended", "Ended"),
    }
}

/// One project's use of one reservation. Without an amount or a last day, it is standing access.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Loan {
    pub id: Uuid,
    pub state: LoanState,
    #[serde(flatten)]
    pub key: ReservationKey,
    pub project: Project,
    #[serde(flatten)]
    pub terms: Terms,
    /// Whom the owners can ask about it. Borrowers are not shown this.
    pub contact: Option<String>,
    /// The request and the change that began it, if any did.
    pub request: Option<Uuid>,
    pub change: Option<Uuid>,
    pub created_at: Timestamp,
    pub updated_at: Timestamp,
    /// What the borrower last asked for, unless that was granted.
    pub asked: Option<LoanRequest>,
    /// `None` once `asked` is declined.
    pub waiting_since: Option<Timestamp>,
    pub reservation_ends_at: Option<Timestamp>,
    #[serde(skip)]
    pub launch_facts: Option<LaunchFacts>,
    #[serde(skip)]
    pub last_seen: Option<LastSeen>,
}

/// What a borrower may know of how the reservation is.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LastSeen {
    pub health: Health,
    /// `None` when none is announced.
    pub maintenance: Option<MaintenanceWindow>,
    pub read_at: Timestamp,
}

impl LastSeen {
    pub fn of(reservation: &Reservation, read_at: Timestamp) -> Self {
        Self {
            health: reservation.health,
            maintenance: announced(&reservation.maintenance),
            read_at,
        }
    }
}

/// When maintenance is and how far it has come, without Google's reasons.
pub(crate) fn announced(all: &Maintenance) -> Option<MaintenanceWindow> {
    let window = all.window.as_ref();
    Some(MaintenanceWindow {
        progress: Some(all.progress()?),
        starts_at: window.and_then(|window| window.starts_at),
        ends_at: window.and_then(|window| window.ends_at),
        ..MaintenanceWindow::default()
    })
}

impl Loan {
    pub fn new(reservation: &Reservation, project: Project, terms: Terms, now: Timestamp) -> Self {
        Self {
            id: Uuid::new_v4(),
            state: LoanState::Active,
            key: ReservationKey::of(reservation),
            project,
            terms,
            contact: None,
            request: None,
            change: None,
            created_at: now,
            updated_at: now,
            asked: None,
            waiting_since: None,
            reservation_ends_at: reservation.ends_at,
            launch_facts: Some(LaunchFacts::of(reservation)),
            last_seen: Some(LastSeen::of(reservation, now)),
        }
    }

    /// Whether the borrower is told of it. A contact alone is the owners' own note.
    pub fn is_shown_to_borrower(&self) -> bool {
        let is_lent = !self.terms.is_standing() || self.request.or(self.change).is_some();
        is_lent && self.state != LoanState::Starting
    }

    /// Its last day, if it is active and that has passed.
    pub fn overdue_since(&self, now: Timestamp) -> Option<Date> {
        self.terms
            .until
            .filter(|day| self.state == LoanState::Active && *day < day_of(now))
    }

    /// What the borrower has asked for, while no owner has answered.
    pub fn waiting(&self) -> Option<&LoanRequest> {
        self.waiting_since.and(self.asked.as_ref())
    }

    /// The loan on new `terms`. A new last day answers a request to extend it.
    #[must_use]
    pub fn on_terms(&self, terms: Terms) -> Self {
        let mut loan = Self {
            terms,
            ..self.clone()
        };
        let is_answered = |asked: &mut LoanRequest| {
            asked.wanted == Wanted::Extension && terms.until != self.terms.until
        };
        if loan.asked.take_if(is_answered).is_some() {
            loan.waiting_since = None;
        }
        loan
    }

    /// Whether a read of `reservation` at `read_at` has anything to add.
    pub fn is_outdated_by(&self, reservation: &Reservation, read_at: Timestamp) -> bool {
        self.last_seen.as_ref().is_none_or(|last| {
            let age = read_at.duration_since(last.read_at);
            let has_changed = *last != LastSeen::of(reservation, last.read_at)
                || self.reservation_ends_at != reservation.ends_at;
            age >= DATE_RESOLUTION || (has_changed && !age.is_negative())
        })
    }
}

/// A loan as its borrower is shown it. Google may refuse them the reservation, so each field is
/// listed here.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Borrowed {
    pub id: Uuid,
    pub state: LoanState,
    #[serde(flatten)]
    pub key: ReservationKey,
    pub project: Project,
    pub hardware: Option<String>,
    pub amount: Option<u64>,
    pub unit: Unit,
    pub until: Option<Date>,
    pub asked: Option<LoanRequest>,
    pub is_waiting: bool,
    pub reservation_ends_at: Option<Timestamp>,
    /// Only while it is active.
    pub last_seen: Option<LastSeen>,
}

impl From<&Loan> for Borrowed {
    fn from(loan: &Loan) -> Self {
        Self {
            id: loan.id,
            state: loan.state,
            key: loan.key.clone(),
            project: loan.project.clone(),
            hardware: loan
                .launch_facts
                .as_ref()
                .map(|facts| facts.hardware.label()),
            amount: loan.terms.amount,
            unit: loan.terms.unit,
            until: loan.terms.until,
            asked: loan.asked.clone(),
            is_waiting: loan.waiting_since.is_some(),
            reservation_ends_at: loan.reservation_ends_at,
            last_seen: loan
                .last_seen
                .clone()
                .filter(|_| loan.state == LoanState::Active),
        }
    }
}

impl Borrowed {
    /// As [`Loan::waiting`].
    pub fn waiting(&self) -> Option<&LoanRequest> {
        self.asked.as_ref().filter(|_| self.is_waiting)
    }

    pub fn terms(&self) -> Terms {
        Terms {
            amount: self.amount,
            unit: self.unit,
            until: self.until,
        }
    }
}

/// The settings with which a borrower launches the size that is `asked` for, or else the amount in
/// its `terms`. With a mistake in `asked`, there are none.
pub fn launch_settings(
    facts: &LaunchFacts,
    project: &Project,
    terms: Option<Terms>,
    asked: &LaunchRequest,
) -> (Option<Settings>, Option<FitMistake>) {
    let choices = match (Choices::read(asked, project.label(), facts, None), terms) {
        (Ok(choices), Some(terms)) => choices.or_size_of(terms, &facts.hardware),
        (Ok(choices), None) => choices,
        (Err(mistake), _) => return (None, Some(mistake)),
    };
    (Some(launch::settings(facts, &choices)), None)
}
