//! The prices that an owner types for a reservation, and the days from which they apply.

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use super::{Currency, Price, money::millionths, time::midnight};
use crate::{
    forms::{Field, Mistake},
    pasted,
    query::Query,
};

pub const PRICE: Field = Field {
    name: "rate",
    label: "Rate",
    limit: 60,
    if_blank: Some("Enter a price, such as 1.89."),
};
pub const CURRENCY: Field = Field {
    name: "currency",
    label: "Currency",
    limit: 10,
    if_blank: None,
};
pub const FIRST_DAY: Field = Field {
    name: "applies_from",
    label: "Applies from (optional)",
    limit: 30,
    if_blank: None,
};
pub const NOTE: Field = Field {
    name: "note",
    label: "Source (optional)",
    limit: 100,
    if_blank: None,
};

const MAX_RATES: usize = 50;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rate {
    /// `None` if it applies to all time before the next.
    pub applies_from: Option<Date>,
    #[serde(flatten)]
    pub price: Price,
    /// Where the figure comes from.
    pub note: String,
    /// The email of whoever saved it.
    pub saved_by: String,
}

/// The rates of one reservation, oldest first.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rates(Vec<Rate>);

impl Rates {
    pub fn new(mut rates: Vec<Rate>) -> Self {
        rates.sort_by_key(|rate| rate.applies_from);
        Self(rates)
    }

    pub fn all(&self) -> &[Rate] {
        &self.0
    }

    pub(super) fn at(&self, second: i64) -> Option<&Rate> {
        self.0
            .iter()
            .rfind(|rate| rate.applies_from.is_none_or(|day| midnight(day) <= second))
    }

    /// The seconds at which the price changes.
    pub fn changes(&self) -> Vec<i64> {
        self.0
            .iter()
            .filter_map(|rate| rate.applies_from)
            .map(midnight)
            .collect()
    }

    /// The currency of a rate that names none.
    pub fn usual_currency(&self) -> Currency {
        self.0
            .last()
            .map_or(Currency::USD, |rate| rate.price.currency)
    }
}

/// The form, as it was typed.
#[derive(Clone, Debug, Default)]
pub struct RateForm(pub Query);

impl RateForm {
    /// The rate to add to `rates`, in place of any from the same day.
    ///
    /// Without a day, the first rate applies to all earlier time. A later one applies from `today`,
    /// unless it is the price in force, which a second click would send.
    pub fn read(&self, rates: &Rates, today: Date, saved_by: &str) -> Result<Rate, Vec<Mistake>> {
        let typed = |field: Field| field.check(&pasted::plain(&field.typed_in(&self.0)));
        let price = typed(PRICE)
            .and_then(|price| price_in(&price, &typed(CURRENCY)?, rates.usual_currency()));
        let (price, day, note) = match (
            price,
            typed(FIRST_DAY).and_then(|day| day_in(&day)),
            typed(NOTE),
        ) {
            (Ok(price), Ok(day), Ok(note)) => (price, day, note),
            (price, day, note) => {
                return Err([price.err(), day.err(), note.err()]
                    .into_iter()
                    .flatten()
                    .collect());
            }
        };
        let applies_from = match rates.at(midnight(today)) {
            _ if day.is_some() || rates.0.is_empty() => day,
            Some(current) if current.price == price => current.applies_from,
            _ => Some(today),
        };
        if rates.0.len() >= MAX_RATES
            && rates.0.iter().all(|rate| rate.applies_from != applies_from)
        {
            return Err(vec![PRICE.mistake(format!(
                "A reservation can have {MAX_RATES} rates. Remove one first."
            ))]);
        }
        Ok(Rate {
            applies_from,
            price,
            note,
            saved_by: saved_by.to_owned(),
        })
    }
}

fn day_in(typed: &str) -> Result<Option<Date>, Mistake> {
    let day = typed
        .parse()
        .ok()
        .filter(|day: &Date| (2000..2100).contains(&day.year()));
    if day.is_none() && !typed.is_empty() {
        return Err(FIRST_DAY.mistake(format!("“{typed}” is not a date such as 2026-11-06.")));
    }
    Ok(day)
}

/// Reads `$1.89`, `1,89 EUR` or `1.89 per chip-hour`, beside the currency that was `chosen`, if any.
fn price_in(typed: &str, chosen: &str, usual: Currency) -> Result<Price, Mistake> {
    let lower = pasted::unwrapped(typed).to_lowercase();
    let (price, per) = lower
        .split_once('/')
        .or_else(|| lower.split_once(" per "))
        .unwrap_or((&lower, "h"));
    let time = per.rsplit([' ', '-', '/']).next().unwrap_or_default();
    if !["h", "hr", "hour"].contains(&time) {
        return Err(PRICE.mistake(format!(
            "Enter the price for one hour, and not per {}.",
            per.trim()
        )));
    }
    if price.contains(['-', '−']) {
        return Err(PRICE.mistake("Enter one price, of zero or more."));
    }
    let is_mark = |letter: char| !letter.is_numeric() && !".,".contains(letter);
    let number = price.trim_matches(is_mark);
    let (before, after) = price
        .split_once(number)
        .filter(|_| !number.is_empty())
        .unwrap_or_default();
    let millionths = millionths(if number.is_empty() { typed } else { number })
        .map_err(|why| PRICE.mistake(why))?;

    let mut currency: Option<Vec<Currency>> = None;
    for (mark, field) in [
        (before.trim(), PRICE),
        (after.trim(), PRICE),
        (chosen, CURRENCY),
    ] {
        if mark.is_empty() {
            continue;
        }
        let mut meant = Currency::meant_by(mark);
        if meant.is_empty() {
            return Err(field.mistake(format!(
                "“{mark}” is not a currency. Use a code such as USD or EUR."
            )));
        }
        meant.retain(|each| currency.as_ref().is_none_or(|so_far| so_far.contains(each)));
        if meant.is_empty() {
            return Err(field.mistake(format!(
                "“{typed}” and “{}” name two currencies. Keep one.",
                mark.to_uppercase()
            )));
        }
        currency = Some(meant);
    }
    let currency = currency
        .filter(|meant| !meant.contains(&usual))
        .map_or(usual, |meant| meant[0]);
    Ok(Price {
        millionths,
        currency,
    })
}
