//! What a project's granted requests add up to. Berth removes nobody by itself.

use std::collections::BTreeMap;

use jiff::{Timestamp, civil::Date};
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use crate::{
    fleet::OverdueLoan,
    names::ProjectRef,
    projects::Project,
    requests::{AccessRequest, RequestState, day_of},
    reservation_key::ReservationKey,
};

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

/// One consumer's loan.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Loan {
    /// The granted request that lasts longest.
    pub request: Uuid,
    pub project: Project,
    pub until: Option<Date>,
}

/// Every loan, by reservation and project number.
pub struct Loans(BTreeMap<(ReservationKey, ProjectRef), Loan>);

impl Loans {
    /// Adds up `granted`, which is every granted request, oldest first.
    pub fn of(granted: Vec<AccessRequest>) -> Self {
        let mut by_borrower = BTreeMap::<_, Vec<_>>::new();
        for request in granted {
            let borrower = (request.key.clone(), request.project.key());
            by_borrower.entry(borrower).or_default().push(request);
        }
        let loan = |(borrower, granted): (_, Vec<AccessRequest>)| {
            let term = Term::of(
                granted
                    .iter()
                    .map(|each| (each.until, each.change.is_some())),
            );
            let until = term.filter(|term| *term != Term::Standing)?.last_day();
            let AccessRequest { id, project, .. } =
                granted.into_iter().rfind(|each| each.until == until)?;
            Some((
                borrower,
                Loan {
                    request: id,
                    project,
                    until,
                },
            ))
        };
        Self(by_borrower.into_iter().filter_map(loan).collect())
    }

    pub fn get(&self, key: &ReservationKey, project: &Project) -> Option<&Loan> {
        self.0.get(&(key.clone(), project.key()))
    }

    pub fn on(&self, key: &ReservationKey) -> Vec<Loan> {
        let on_it = self.0.iter().filter(|((each, _), _)| each == key);
        on_it.map(|(_, loan)| loan.clone()).collect()
    }

    pub fn overdue(&self, now: Timestamp) -> Vec<OverdueLoan> {
        let overdue = |((key, _), loan): (&(ReservationKey, _), &Loan)| {
            Some(OverdueLoan {
                last_day: Term::Until(loan.until?).overdue_since(now)?,
                key: key.clone(),
                project: loan.project.clone(),
            })
        };
        self.0.iter().filter_map(overdue).collect()
    }

    /// `request` as it is shown: with a term and launch facts while it is granted, and only then.
    pub fn shown(&self, mut request: AccessRequest) -> AccessRequest {
        let is_granted = request.state == RequestState::Granted;
        let term = match self.get(&request.key, &request.project) {
            Some(loan) => loan.until.map_or(Term::Open, Term::Until),
            None => Term::Standing,
        };
        request.term = is_granted.then_some(term);
        request.launch_facts.take_if(|_| !is_granted);
        request
    }
}
