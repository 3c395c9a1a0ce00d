//! Reads a query to its end, keeping what is usable and naming each parameter that is not.

use std::str::FromStr;

use crate::{Keyword, forms::Mistake, problem::Problem, query::Query, text};

/// Parameters that belong to the request, not to what it asks.
pub(super) const OF_ANY_PAGE: [&str; 2] = ["format", "refresh"];

pub(super) struct Parameters<'a> {
    query: &'a Query,
    known: Vec<&'static str>,
    mistakes: Vec<Mistake>,
}

impl<'a> Parameters<'a> {
    pub fn of(query: &'a Query) -> Self {
        Self {
            query,
            known: Vec::new(),
            mistakes: Vec::new(),
        }
    }

    pub fn keyword<K: Keyword>(&mut self, name: &'static str) -> Option<K> {
        self.keep(name, self.query.keyword(name))
    }

    pub fn parsed<T: FromStr>(&mut self, name: &'static str, expected: &str) -> Option<T> {
        self.keep(name, self.query.parsed(name, expected))
    }

    pub fn reject(&mut self, name: &str, message: String) {
        self.mistakes.push(Mistake::new(name.to_owned(), message));
    }

    /// The mistakes, among them any parameter that nothing has read.
    pub fn finish(mut self) -> Vec<Mistake> {
        let mut unknown: Vec<_> = (self.query.pairs().map(|(name, _)| name))
            .filter(|name| !self.known.contains(name) && !OF_ANY_PAGE.contains(name))
            .collect();
        unknown.sort_unstable();
        unknown.dedup();
        if let Some(first) = unknown.first() {
            let message = format!(
                "{} {}. Use {}.",
                text::and_list(
                    unknown
                        .iter()
                        .map(|name| format!("“{}”", text::excerpt(name, 60)))
                ),
                text::agree(
                    unknown.len(),
                    "is not a parameter here",
                    "are not parameters here"
                ),
                text::or_list(&self.known),
            );
            self.reject(first, message);
        }
        self.mistakes
    }

    fn keep<T>(&mut self, name: &'static str, read: Result<Option<T>, Problem>) -> Option<T> {
        self.known.push(name);
        read.unwrap_or_else(|problem| {
            self.reject(name, problem.advice);
            None
        })
    }
}
