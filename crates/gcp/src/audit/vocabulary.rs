//! Compares Google's replies with what Berth was written for.
//!
//! In `known.json`, a field is an object of fields, a list of constants, the name of a top-level
//! entry, or one of `text`, `count`, `flag`, `time` and `any`. A list has the form of its items.

use std::{collections::BTreeSet, fmt, sync::LazyLock};

use domain::text;
use serde_json::Value;

use crate::wire::is_unspecified;

const MAX_SHOWN_LENGTH: usize = 80;

static KNOWN: LazyLock<Value> =
    LazyLock::new(|| serde_json::from_str(include_str!("known.json")).expect("known.json is JSON"));

/// Something in a reply that Berth was not written for. Fields are dotted paths.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Novelty {
    Field(String),
    Value { field: String, json: String },
}

impl fmt::Display for Novelty {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Field(field) => write!(f, "unknown field {field}"),
            Self::Value { field, json } => write!(f, "unknown value {json} of {field}"),
        }
    }
}

/// `kind` is `reservation`, `block` or `subBlock`.
pub(super) fn compare(kind: &str, reply: &Value, found: &mut BTreeSet<Novelty>) {
    compare_at(kind, &KNOWN[kind], reply, found);
}

fn compare_at(field: &str, known: &Value, value: &Value, found: &mut BTreeSet<Novelty>) {
    let known = known
        .as_str()
        .and_then(|name| KNOWN.get(name))
        .unwrap_or(known);
    match (known, value) {
        _ if known == "any" => {}
        (_, Value::Array(items)) => {
            for item in items {
                compare_at(field, known, item, found);
            }
        }
        (Value::Object(known), Value::Object(fields)) => {
            for (name, value) in fields {
                let field = format!("{field}.{}", name.escape_debug());
                match known.get(name) {
                    Some(known) => compare_at(&field, known, value, found),
                    None => drop(found.insert(Novelty::Field(field))),
                }
            }
        }
        _ if admits(known, value) => {}
        _ => {
            found.insert(Novelty::Value {
                field: field.to_owned(),
                json: text::excerpt(&value.to_string(), MAX_SHOWN_LENGTH),
            });
        }
    }
}

fn admits(known: &Value, value: &Value) -> bool {
    if let Some(constants) = known.as_array() {
        return constants.contains(value) || value.as_str().is_some_and(is_unspecified);
    }
    match (known.as_str(), value) {
        (Some("text"), Value::String(_)) | (Some("flag"), Value::Bool(_)) => true,
        (Some("count"), Value::Number(number)) => number.is_u64(),
        (Some("count"), Value::String(digits)) => digits.parse::<u64>().is_ok(),
        (Some("time"), Value::String(time)) => time.parse::<jiff::Timestamp>().is_ok(),
        _ => false,
    }
}
