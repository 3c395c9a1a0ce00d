//! Exact prices and costs. Currencies are never added together.

use std::{collections::BTreeMap, fmt, str::FromStr};

use serde::{Deserialize, Serialize};

use super::time::HOUR;
use crate::{pasted, text};

const DECIMALS: usize = 6;
const MILLIONTHS: i64 = 1_000_000;
const GROUP_MARKS: [char; 5] = ['.', ',', ' ', '\'', '’'];
const MOST_WHOLE_DIGITS: usize = 7;

/// Each symbol, with the currencies that use it. The first is meant unless another is named.
const SYMBOLS: &[(&str, &[&str])] = &[
    (
        "$",
        &[
            "USD", "AUD", "CAD", "CLP", "HKD", "MXN", "NZD", "SGD", "TWD",
        ],
    ),
    ("€", &["EUR"]),
    ("£", &["GBP"]),
    ("¥", &["JPY", "CNY"]),
    ("₹", &["INR"]),
    ("₩", &["KRW"]),
];

/// A three-letter code, such as `USD`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Currency([u8; 3]);

impl Currency {
    pub const USD: Self = Self(*b"USD");

    /// The currencies that `mark`, a code or a symbol, can stand for, likeliest first.
    pub(super) fn meant_by(mark: &str) -> Vec<Self> {
        let mark = if mark.eq_ignore_ascii_case("US$") {
            "USD"
        } else {
            mark
        };
        let codes = SYMBOLS
            .iter()
            .find(|(symbol, _)| *symbol == mark)
            .map(|(_, codes)| *codes);
        codes
            .unwrap_or(&[mark])
            .iter()
            .filter_map(|code| code.parse().ok())
            .collect()
    }

    fn before(self, amount: &str) -> String {
        let code = self.to_string();
        match SYMBOLS.iter().find(|(_, codes)| codes[0] == code) {
            Some((symbol, _)) => format!("{symbol}{amount}"),
            None => format!("{code} {amount}"),
        }
    }
}

impl FromStr for Currency {
    type Err = &'static str;

    fn from_str(code: &str) -> Result<Self, Self::Err> {
        let letters = code.to_ascii_uppercase().as_bytes().try_into().ok();
        letters
            .filter(|it: &[u8; 3]| it.iter().all(u8::is_ascii_uppercase))
            .map(Self)
            .ok_or("not three letters")
    }
}

impl fmt::Display for Currency {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&String::from_utf8_lossy(&self.0))
    }
}

impl TryFrom<String> for Currency {
    type Error = &'static str;

    fn try_from(code: String) -> Result<Self, Self::Error> {
        code.parse()
    }
}

impl From<Currency> for String {
    fn from(currency: Currency) -> Self {
        currency.to_string()
    }
}

/// What one chip, GPU or VM costs for an hour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Price {
    pub millionths: i64,
    pub currency: Currency,
}

impl fmt::Display for Price {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (whole, fraction) = (
            self.millionths / MILLIONTHS,
            format!("{:06}", self.millionths % MILLIONTHS),
        );
        let fraction = fraction.trim_end_matches('0');
        f.write_str(&self.currency.before(&format!(
            "{}.{fraction:0<2}",
            text::number(whole.unsigned_abs())
        )))
    }
}

/// Reads a number with either decimal mark, in millionths. The error is a sentence.
pub(super) fn millionths(number: &str) -> Result<i64, String> {
    let not_a_price = || format!("“{number}” is not a price. Write it as 1.89.");
    let (whole, fraction) = match number
        .rfind(['.', ','])
        .map(|at| (&number[..at], &number[at..=at], &number[at + 1..]))
    {
        // A mark that repeats can only group thousands.
        Some((before, mark, _)) if before.contains(mark) => (number, ""),
        Some((before, ",", after))
            if after.len() == 3
                && before.len() <= 3
                && pasted::is_digits(before)
                && !before.is_empty()
                && !before.starts_with('0') =>
        {
            let small = format!("{before}.{after}");
            let small = small.trim_end_matches('0').trim_end_matches('.');
            return Err(format!(
                "Does {number} mean {small} or {before}{after}? Write it as one of those."
            ));
        }
        Some((before, _, after)) => (before, after),
        None => (number, ""),
    };
    let mut groups = whole.split(GROUP_MARKS);
    let first = groups.next().unwrap_or_default();
    let is_grouped_well = groups.all(|group| group.len() == 3 && (1..=3).contains(&first.len()));
    let whole = whole.replace(GROUP_MARKS, "");
    let digits = format!("{whole}{fraction}");
    if !is_grouped_well || digits.is_empty() || !digits.bytes().all(|digit| digit.is_ascii_digit())
    {
        return Err(not_a_price());
    }
    let fraction = fraction.trim_end_matches('0');
    if whole.trim_start_matches('0').len() > MOST_WHOLE_DIGITS || fraction.len() > DECIMALS {
        return Err(format!(
            "A price has at most {MOST_WHOLE_DIGITS} digits before the point, and {DECIMALS} after it."
        ));
    }
    format!("{whole}{fraction:0<DECIMALS$}")
        .parse()
        .map_err(|_| not_a_price())
}

/// A sum that has not been rounded: millionths times seconds, in each currency.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Money(BTreeMap<Currency, i128>);

impl Money {
    pub fn add(&mut self, price: Price, unit_seconds: i64) {
        *self.0.entry(price.currency).or_default() +=
            i128::from(price.millionths) * i128::from(unit_seconds);
    }

    pub fn add_all(&mut self, other: &Self) {
        for (currency, amount) in &other.0 {
            *self.0.entry(*currency).or_default() += amount;
        }
    }

    pub fn rounded(&self) -> Vec<Cost> {
        let cent = i128::from(HOUR * MILLIONTHS / 100);
        let cost = |(currency, exact): (&Currency, &i128)| Cost {
            currency: *currency,
            cents: ((exact + cent / 2) / cent).try_into().unwrap_or(u64::MAX),
        };
        self.0.iter().map(cost).collect()
    }
}

/// An estimate, rounded to hundredths of its currency.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cost {
    pub currency: Currency,
    pub cents: u64,
}

impl Cost {
    pub fn amount(self) -> f64 {
        self.cents as f64 / 100.0
    }
}

/// Without cents from 100 up, where they would only feign precision.
impl fmt::Display for Cost {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.currency.before(&match self.cents {
            cents @ ..10_000 => format!("{}.{:02}", cents / 100, cents % 100),
            cents => text::number(cents.saturating_add(50) / 100),
        }))
    }
}
