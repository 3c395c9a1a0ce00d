//! What a borrower can ask of a loan's owners.

use jiff::{Timestamp, civil::Date};
use serde::{Deserialize, Serialize};

use super::{Loan, terms::last_day};
use crate::{
    forms::{Field, Mistake},
    keywords,
    requests::{day_in_words, day_of},
};

pub const NEW_LAST_DAY: Field = Field {
    name: "until",
    label: "New last day",
    limit: 40,
    if_blank: Some("Enter the last day that you need."),
};
pub const ASK_REASON: Field = Field {
    name: "reason",
    label: "Reason (optional)",
    limit: 500,
    if_blank: None,
};

keywords! {
    pub enum Wanted {
        Extension = ("extension", "Extension asked"),
        Return = ("return", "Return requested"),
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LoanRequest {
    pub wanted: Wanted,
    /// The new last day of an extension.
    pub until: Option<Date>,
    pub reason: Option<String>,
    /// An email address.
    pub by: String,
}

impl LoanRequest {
    pub fn to_give_back(by: &str) -> Self {
        Self {
            wanted: Wanted::Return,
            until: None,
            reason: None,
            by: by.to_owned(),
        }
    }

    /// Checks the form that asks to extend `loan`.
    pub fn to_extend(
        loan: &Loan,
        until: &str,
        reason: &str,
        by: &str,
        now: Timestamp,
    ) -> Result<Self, Vec<Mistake>> {
        let until = last_day(NEW_LAST_DAY, until, now).and_then(|day| {
            let message = match (loan.terms.until, loan.reservation_ends_at.map(day_of)) {
                (None, _) => "This loan has no last day, so there is nothing to extend.".to_owned(),
                (Some(last), _) if day <= Some(last) => {
                    format!("The loan already lasts until {}.", day_in_words(last))
                }
                (_, Some(end)) if day > Some(end) => {
                    format!("The reservation itself ends on {}.", day_in_words(end))
                }
                _ => return Ok(day),
            };
            Err(NEW_LAST_DAY.mistake(message))
        });
        match (until, ASK_REASON.check(reason)) {
            (Ok(until), Ok(reason)) => Ok(Self {
                wanted: Wanted::Extension,
                until,
                reason: Some(reason).filter(|reason| !reason.is_empty()),
                by: by.to_owned(),
            }),
            (until, reason) => Err(until.err().into_iter().chain(reason.err()).collect()),
        }
    }

    /// What the borrower does, such as `asks to extend` or `gives back`, around `loan`.
    pub fn deed(&self, loan: &str) -> String {
        match self.until {
            Some(day) => format!("asks to extend {loan} until {}", day_in_words(day)),
            None => format!("gives back {loan}"),
        }
    }
}
