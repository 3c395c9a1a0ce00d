//! What a borrower sees of their loans, and can ask for.

use std::collections::BTreeSet;

use domain::{
    fit::FitMistake,
    forms::Mistake,
    launch::{LaunchRequest, Settings},
    loans::{BORROWER_PERMISSION, Borrowed, Loan, LoanRequest, LoanState, launch_settings},
    names::ProjectRef,
    problem::{Problem, ProblemKind, Result},
    requests::RequestState,
    reservation::{Hardware, Reservation, Unit},
};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use super::{Loans, naming};
use crate::{
    authz::{self, Member},
    store::{self, requests::Which},
};

/// Each costs a call to Resource Manager, and some people can see every project.
const MOST_PROJECTS_CHECKED: usize = 25;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LoanView {
    #[serde(flatten)]
    pub loan: Borrowed,
    pub is_borrower: bool,
    pub may_read: bool,
    pub may_edit: bool,
    /// Whether a commitment that this person was not shown may end the reservation sooner.
    #[serde(skip)]
    pub may_end_sooner: bool,
    #[serde(skip)]
    pub machine: Option<Hardware>,
    /// For the size that the query asks for, unless there is a `launch_mistake` in that.
    pub launch: Option<Settings>,
    pub launch_mistake: Option<FitMistake>,
    /// What is wrong with the request to extend it, if the query holds one.
    pub mistakes: Vec<Mistake>,
    pub shown_at: Timestamp,
}

impl Loans<'_> {
    /// Those of the project `numbers` that the person works in, and whether there may be more.
    pub(crate) async fn member_among(
        &self,
        mut numbers: BTreeSet<ProjectRef>,
    ) -> Result<(Member, bool)> {
        let mut is_partial = false;
        if !numbers.is_empty() {
            let directory = self.reader.directory_in_time().await;
            let known = directory
                .iter()
                .flat_map(|all| &all.records)
                .map(|record| record.project.key());
            let known: Vec<_> = known.filter(|number| numbers.contains(number)).collect();
            is_partial =
                known.len() > MOST_PROJECTS_CHECKED || directory.is_none_or(|all| !all.is_complete);
            numbers = known.into_iter().take(MOST_PROJECTS_CHECKED).collect();
        }
        let member = authz::member_among(self.reader, numbers).await?;
        is_partial |= member.is_partial;
        Ok((member, is_partial))
    }

    /// One loan, with settings to `launch`, and the mistakes in a typed last day and reason.
    pub async fn get(
        &self,
        id: Uuid,
        launch: &LaunchRequest,
        extension: Option<[String; 2]>,
    ) -> Result<LoanView> {
        let (reader, loan) = (self.reader, self.stored(id).await?);
        let (is_borrower, read) = tokio::join!(
            self.is_borrower(&loan, false),
            reader.reservation_of(&loan.key)
        );
        let reservation = read
            .iter()
            .flatten()
            .next()
            .map(|read| Reservation::clone(&read.value));
        let (is_borrower, may_read) = match (is_borrower, read.map(|read| read.is_some())) {
            (Ok(false), Ok(false)) => return Err(not_a_party()),
            (Err(problem), Ok(false) | Err(_)) | (Ok(false), Err(problem)) => return Err(problem),
            (is_borrower, may_read) => (is_borrower == Ok(true), may_read == Ok(true)),
        };
        let may_edit = may_read && reader.may_update(&loan.key.reservation).await == Some(true);

        // Looking at the reservation may have refreshed it, or ended it.
        let (mut loan, now) = (self.stored(id).await?, reader.now());
        let mut may_end_sooner = loan.terms.unit == Unit::Gpu;
        if let Some(mut reservation) = reservation.filter(|_| may_end_sooner) {
            reader.add_commitments(&mut reservation).await;
            if !reservation.may_end_sooner() {
                (loan.reservation_ends_at, may_end_sooner) = (reservation.ends_at, false);
            }
        }
        let facts = loan
            .launch_facts
            .as_ref()
            .filter(|_| loan.state == LoanState::Active);
        let settings = |facts| launch_settings(facts, &loan.project, Some(loan.terms), launch);
        let (launch, launch_mistake) = facts.map(settings).unwrap_or_default();
        let check = |[until, reason]: [String; 2]| {
            LoanRequest::to_extend(&loan, &until, &reason, "", now).err()
        };
        Ok(LoanView {
            loan: Borrowed::from(&loan),
            is_borrower,
            may_read,
            may_edit,
            may_end_sooner,
            machine: facts.map(|facts| facts.hardware.clone()),
            launch,
            launch_mistake,
            mistakes: extension.and_then(check).unwrap_or_default(),
            shown_at: now,
        })
    }

    pub async fn ask_to_extend(&self, id: Uuid, until: &str, reason: &str) -> Result<()> {
        let (loan, by) = (self.own(id).await?, &self.reader.person.email);
        let asked = LoanRequest::to_extend(&loan, until, reason, by, self.reader.now());
        self.ask(&loan, asked.map_err(Problem::in_fields)?).await
    }

    /// Tells the owners that the project is done. It keeps its access until one removes it.
    pub async fn give_back(&self, id: Uuid) -> Result<()> {
        let asked = LoanRequest::to_give_back(&self.reader.person.email);
        self.ask(&self.own(id).await?, asked).await
    }

    /// Takes back what was asked for, before an owner has answered.
    pub async fn withdraw(&self, id: Uuid) -> Result<()> {
        let loan = self.own(id).await?;
        let deed = format!("withdrew the request about {}", naming(&loan));
        let after = Loan {
            asked: None,
            waiting_since: None,
            ..loan.clone()
        };
        self.save(Some(&loan), after, loan.waiting().and(Some(deed)))
            .await
    }

    async fn ask(&self, loan: &Loan, asked: LoanRequest) -> Result<()> {
        let deed = asked.deed(&naming(loan));
        let waiting_since = loan.waiting_since.or(Some(self.reader.now()));
        self.save(
            Some(loan),
            Loan {
                asked: Some(asked),
                waiting_since,
                ..loan.clone()
            },
            Some(deed),
        )
        .await
    }

    async fn own(&self, id: Uuid) -> Result<Loan> {
        let loan = self.stored(id).await?;
        if !self.is_borrower(&loan, true).await? {
            let advice = format!(
                "Only the person who asked for it can do this, and those with {BORROWER_PERMISSION} on its project."
            );
            return Err(Problem::new(
                ProblemKind::Forbidden,
                "This is not your loan",
                advice,
            ));
        }
        if loan.state != LoanState::Active {
            return Err(Problem::conflict("The loan has ended."));
        }
        Ok(loan)
    }

    /// Whether the person asked for `loan`, or works in its project. A write asks Google `afresh`.
    async fn is_borrower(&self, loan: &Loan, afresh: bool) -> Result<bool> {
        let (reader, project) = (self.reader, loan.project.key());
        if !loan.is_shown_to_borrower() {
            return Ok(false);
        }
        let requests =
            store::requests::list(reader.store(), Which::For(&loan.key, &loan.project)).await?;
        let mut own = requests
            .iter()
            .filter(|each| each.requester.sub == reader.person.sub);
        if own.any(|each| each.state == RequestState::Granted || Some(each.id) == loan.request) {
            return Ok(true);
        }
        if afresh {
            reader.holds_now(&project, BORROWER_PERMISSION).await
        } else {
            reader.holds(&project, BORROWER_PERMISSION).await
        }
    }
}

fn not_a_party() -> Problem {
    Problem::new(
        ProblemKind::Forbidden,
        "You do not have access to this loan",
        format!(
            "Only those who can read its reservation can see it, and those with {BORROWER_PERMISSION} on the project that borrows it."
        ),
    )
}
