//! A loan's amount and last day, and the fields in which people type them.

use jiff::{Timestamp, civil::Date};
use serde::{Deserialize, Serialize};

use crate::{
    Keyword,
    fit::Question,
    forms::{Field, Mistake},
    query::Query,
    requests::{UNTIL, day_in_words, day_of},
    reservation::{Hardware, Kind, Unit},
    text,
};

pub const AMOUNT: Field = Field {
    name: "amount",
    label: "Amount (optional)",
    limit: 40,
    if_blank: None,
};
pub const CONTACT: Field = Field {
    name: "contact",
    label: "Contact (optional)",
    limit: 200,
    if_blank: None,
};
const LARGEST_AMOUNT: u64 = 10_000_000;

/// What loans of this `kind` of reservation are counted in.
pub fn unit_of(kind: Kind) -> Unit {
    match kind {
        Kind::Tpu => Unit::Chip,
        Kind::Gpu => Unit::Gpu,
        Kind::Other => Unit::Vm,
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Terms {
    pub amount: Option<u64>,
    pub unit: Unit,
    /// It lasts through this day, in UTC.
    pub until: Option<Date>,
}

impl Terms {
    pub fn is_standing(self) -> bool {
        self.amount.is_none() && self.until.is_none()
    }

    pub fn term(self) -> Term {
        match self.until {
            Some(day) => Term::Until(day),
            None if self.is_standing() => Term::Standing,
            None => Term::Open,
        }
    }

    /// The loan once another request is granted: it lasts as long as either, and takes a new amount.
    #[must_use]
    pub fn extended_by(self, asked: Self) -> Self {
        let until = self
            .until
            .zip(asked.until)
            .map(|(own, asked)| own.max(asked));
        Self {
            amount: asked.amount.or(self.amount),
            until,
            ..self
        }
    }

    /// Such as `512 chips`.
    pub fn amount_in_words(self) -> Option<String> {
        self.amount
            .map(|amount| text::count(amount, self.unit.label()))
    }

    /// Such as `512 chips until 20 Nov 2026`.
    pub fn in_words(self) -> String {
        match (self.amount_in_words(), self.until.map(day_in_words)) {
            (Some(amount), Some(day)) => format!("{amount} until {day}"),
            (Some(amount), None) => format!("{amount} with no last day"),
            (None, Some(day)) => format!("any amount until {day}"),
            (None, None) => "standing access".to_owned(),
        }
    }

    /// `query` with the parameters that give these terms.
    pub fn added_to(self, query: Query) -> Query {
        query
            .with_some(AMOUNT.name, self.amount)
            .with_some(UNTIL.name, self.until)
    }
}

/// How long a project keeps its access. Shortest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(tag = "kind", content = "last_day", rename_all = "kebab-case")]
pub enum Term {
    Until(Date),
    /// A loan with an amount and no last day.
    Open,
    Standing,
}

impl Term {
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

/// The fields as they were typed. One that was not sent is `None`, and one that was cleared is blank.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct TermsForm {
    pub amount: Option<String>,
    pub until: Option<String>,
}

impl TermsForm {
    pub fn from_query(query: &Query) -> Self {
        Self {
            amount: query.lines(AMOUNT.name),
            until: query.lines(UNTIL.name),
        }
    }

    /// `query` with what was typed, cut to what a link can hold.
    pub fn added_to(&self, query: Query) -> Query {
        let kept = |typed: &Option<String>| typed.as_ref().map(|typed| text::excerpt(typed, 200));
        query
            .with_some(AMOUNT.name, kept(&self.amount))
            .with_some(UNTIL.name, kept(&self.until))
    }

    pub fn is_blank(&self) -> bool {
        self.amount
            .iter()
            .chain(&self.until)
            .all(|typed| typed.trim().is_empty())
    }

    /// The form with `terms` in the fields that were not sent.
    #[must_use]
    pub fn or(self, terms: Terms) -> Self {
        Self {
            amount: self
                .amount
                .or(terms.amount.map(|amount| amount.to_string())),
            until: self.until.or(terms.until.map(|day| day.to_string())),
        }
    }

    /// The terms in `unit`. A last day cannot be before `now`, unless it is the `current` one.
    pub fn read(
        &self,
        unit: Unit,
        hardware: Option<&Hardware>,
        now: Timestamp,
        current: Option<Date>,
    ) -> Result<Terms, Vec<Mistake>> {
        let [amount, until] =
            [&self.amount, &self.until].map(|typed| typed.as_deref().unwrap_or_default());
        let until = match until.trim().parse().ok() {
            Some(day) if Some(day) == current => Ok(current),
            _ => last_day(UNTIL, until, now),
        };
        match (read_amount(amount, unit, hardware), until) {
            (Ok(amount), Ok(until)) => Ok(Terms {
                amount,
                unit,
                until,
            }),
            (amount, until) => Err(amount.err().into_iter().chain(until.err()).collect()),
        }
    }
}

fn read_amount(
    typed: &str,
    unit: Unit,
    hardware: Option<&Hardware>,
) -> Result<Option<u64>, Mistake> {
    let typed = AMOUNT.check(typed)?;
    if typed.is_empty() {
        return Ok(None);
    }
    match Question::amount_in(&typed, unit, hardware) {
        Ok(amount @ ..=LARGEST_AMOUNT) => Ok(Some(amount)),
        Ok(_) => Err(AMOUNT.mistake(format!("“{typed}” is far larger than any reservation."))),
        Err(why) => Err(AMOUNT.mistake(why)),
    }
}

pub(super) fn last_day(field: Field, typed: &str, now: Timestamp) -> Result<Option<Date>, Mistake> {
    let typed = field.check(typed)?;
    match typed.parse::<Date>() {
        _ if typed.is_empty() => Ok(None),
        Err(_) => Err(field.mistake(format!(
            "“{typed}” is not a date. Write it as {}.",
            day_of(now)
        ))),
        Ok(day) if day < day_of(now) => {
            Err(field.mistake(format!("{} has passed.", day_in_words(day))))
        }
        Ok(day) => Ok(Some(day)),
    }
}
