//! Loans. Whoever can read a reservation sees its loans, and a borrower sees their own.

mod borrowing;
mod editing;
mod overruns;
mod review;
mod upkeep;

pub use borrowing::LoanView;
use domain::{
    damaged::{DamagedRow, Table},
    fleet::{Breach, BreachedLoan},
    loans::{Loan, LoanFilter, LoanState},
    notifications,
    paging::{LIST_PAGE_SIZE, PageNumber},
    problem::{Problem, ProblemKind, Result},
    requests::CLOSED_KEPT_DAYS,
};
pub use editing::LoanDraft;
use jiff::Timestamp;
pub(crate) use overruns::overruns;
pub use review::LoanReview;
pub(crate) use review::{read_terms, review_terms};
use serde::{Deserialize, Serialize};
pub(crate) use upkeep::{on_event, on_watched, settle_starting};
use uuid::Uuid;

use crate::{
    authz,
    batches::{Batch, Rest},
    reader::Reader,
    store::{
        damaged,
        loans::{self, WhichLoans},
    },
};

/// The home page lists no more. The list of loans has them all.
pub const MOST_OVERDUE: usize = 100;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LoansView {
    /// Newest first.
    pub loans: Vec<Loan>,
    pub filter: Option<LoanFilter>,
    pub page: usize,
    /// How many pass the filter, on all pages.
    pub matching: usize,
    pub damaged: Vec<DamagedRow>,
    #[serde(skip)]
    pub rest: Rest<Loan>,
    /// Whether Google failed to say which of some owner projects the person manages.
    pub is_partial: bool,
    pub shown_at: Timestamp,
}

/// Loans.
#[derive(Clone, Copy)]
pub struct Loans<'a> {
    pub(crate) reader: &'a Reader,
}

impl Loans<'_> {
    /// The loans on the reservations that the person may update.
    pub async fn list(
        &self,
        filter: Option<LoanFilter>,
        page: PageNumber<LIST_PAGE_SIZE>,
    ) -> Result<LoansView> {
        let (reader, shown_at) = (self.reader, self.reader.now());
        let managed = authz::managed_in(reader, Table::Loans).await?;
        let found = loans::lent_by(reader.store(), managed.owners(), filter, shown_at)
            .page(page)
            .await?;
        let Batch {
            rows,
            damaged,
            rest,
        } = found.batch;
        Ok(LoansView {
            loans: rows,
            filter,
            page: found.page,
            matching: found.matching,
            damaged,
            rest,
            is_partial: managed.is_partial,
            shown_at,
        })
    }

    async fn stored(&self, id: Uuid) -> Result<Loan> {
        let store = self.reader.store();
        let found = loans::list(store, WhichLoans::Id(id)).await?.pop();
        let found = damaged::require(store, Table::Loans, id, found, no_such_loan).await?;
        Some(found)
            .filter(|loan| loan.state != LoanState::Starting)
            .ok_or_else(no_such_loan)
    }

    /// Stores `after`, and tells the webhook of the person's `deed`. A second click changes nothing.
    async fn save(&self, before: Option<&Loan>, after: Loan, deed: Option<String>) -> Result<()> {
        if before == Some(&after) {
            return Ok(());
        }
        let (reader, portal) = (self.reader, &self.reader.portal);
        let reason = after
            .waiting()
            .filter(|asked| before.and_then(Loan::waiting) != Some(asked));
        let reason = reason.and_then(|asked| asked.reason.as_deref());
        let message = deed
            .filter(|_| portal.notifies())
            .map(|deed| notifications::message(&reader.person, &deed, reason));
        let after = Loan {
            updated_at: reader.now(),
            ..after
        };
        if !loans::save(reader.store(), before, &after, message).await? {
            return Err(Problem::conflict(
                "The loan has changed or ended meanwhile.",
            ));
        }
        portal.wake_jobs.notify_one();
        Ok(())
    }
}

/// Such as `the loan of pool (ml-infra, us-east5-b) to team-a`.
fn naming(loan: &Loan) -> String {
    let place = &loan.key.reservation;
    format!(
        "the loan of {} ({}, {}) to {}",
        place.name,
        place.project,
        place.zone,
        loan.project.label()
    )
}

/// The latest `limit` overdue loans on reservations that the person may update.
pub(crate) async fn overdue(reader: &Reader, limit: usize) -> Result<Vec<BreachedLoan>> {
    let (managed, now) = (authz::managed_in(reader, Table::Loans).await?, reader.now());
    let overdue = loans::lent_by(
        reader.store(),
        managed.owners(),
        Some(LoanFilter::Overdue),
        now,
    );
    let summary = |loan: Loan| {
        Some(BreachedLoan {
            breach: Breach::Overdue(loan.terms.until?),
            key: loan.key,
            project: loan.project,
        })
    };
    Ok(overdue
        .first(limit)
        .await?
        .into_iter()
        .filter_map(summary)
        .collect())
}

pub fn no_such_loan() -> Problem {
    Problem::new(
        ProblemKind::NotFound,
        "There is no such loan",
        format!(
            "Check that the whole link was copied. A loan is kept for {CLOSED_KEPT_DAYS} days after it ends."
        ),
    )
}
