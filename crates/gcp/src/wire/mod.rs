//! Google's JSON. Every field is optional and every enum is open.

pub(crate) mod future;
pub(crate) mod maintenance;
pub(crate) mod reservation;
pub(crate) mod topology;

use domain::reservation::Health;
use jiff::Timestamp;
use serde::{Deserialize, Deserializer};
use serde_json::Value;

/// A count that may come as a number or, when 64 bits wide, as a string.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Count(pub Option<u64>);

impl<'de> Deserialize<'de> for Count {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self(match Value::deserialize(deserializer)? {
            Value::String(digits) => digits.parse().ok(),
            other => other.as_u64(),
        }))
    }
}

/// Text, which is `None` when it is empty or a constant that means "unspecified".
#[derive(Clone, Debug, Default)]
pub(crate) struct Text(pub Option<String>);

impl Text {
    pub fn get(&self) -> Option<&str> {
        self.0.as_deref()
    }

    pub fn parse<T: std::str::FromStr>(&self) -> Option<T> {
        self.get()?.parse().ok()
    }

    pub fn time(&self) -> Option<Timestamp> {
        self.parse()
    }

    pub fn health(&self) -> Health {
        match self.get() {
            Some("HEALTHY") => Health::Healthy,
            Some("DEGRADED") => Health::Degraded,
            _ => Health::Unknown,
        }
    }
}

impl<'de> Deserialize<'de> for Text {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self(match Value::deserialize(deserializer)? {
            Value::String(text) if !text.is_empty() && !is_unspecified(&text) => Some(text),
            Value::Number(number) => Some(number.to_string()),
            _ => None,
        }))
    }
}

pub(crate) fn is_unspecified(text: &str) -> bool {
    text.ends_with("UNSPECIFIED") && !text.contains(' ')
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Warning {
    code: String,
}

impl Warning {
    /// Whether the list that carries it may be missing items.
    pub fn means_incomplete(&self) -> bool {
        matches!(self.code.as_str(), "UNREACHABLE" | "PARTIAL_SUCCESS")
    }
}
