//! Text that people type, and what can be wrong with it.

use serde::{Deserialize, Serialize};

use crate::{problem::Problem, query::Query, text};

/// Something wrong with one field, in a sentence that names the cause.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mistake<F = String> {
    pub field: F,
    pub message: String,
}

impl<F> Mistake<F> {
    pub(crate) fn new(field: F, message: impl Into<String>) -> Self {
        Self {
            field,
            message: message.into(),
        }
    }
}

impl Mistake {
    /// Fails with every one of `mistakes`, if there are any.
    pub fn refuse(mistakes: &[Self]) -> Result<(), Problem> {
        if mistakes.is_empty() {
            return Ok(());
        }
        Err(Problem::in_fields(mistakes.to_vec()))
    }
}

/// A field that takes one line of text.
#[derive(Clone, Copy, Debug)]
pub struct Field {
    pub name: &'static str,
    pub label: &'static str,
    /// In characters.
    pub limit: usize,
    /// What to say when it is left blank; `None` if it may be.
    pub if_blank: Option<&'static str>,
}

impl Field {
    pub fn typed_in(self, form: &Query) -> String {
        form.get(self.name).unwrap_or_default().to_owned()
    }

    /// `typed` as it is stored, or what is wrong with it.
    pub fn check(self, typed: &str) -> Result<String, Mistake> {
        let line = one_line(typed);
        match (line.chars().count(), self.if_blank) {
            (0, Some(message)) => Err(self.mistake(message)),
            (length, _) if length > self.limit => Err(self.mistake(format!(
                "This has {}, and the limit is {}.",
                text::count_of(length, "character"),
                self.limit
            ))),
            _ => Ok(line),
        }
    }

    pub fn mistake(self, message: impl Into<String>) -> Mistake {
        Mistake::new(self.name.to_owned(), message)
    }
}

/// PostgreSQL cannot store NUL, and no control character belongs in one line of text.
pub(crate) fn one_line(typed: &str) -> String {
    typed.replace(char::is_control, " ").trim().to_owned()
}
