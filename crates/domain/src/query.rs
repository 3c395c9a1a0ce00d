//! A URL's query, which is where every view keeps its state.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

use crate::{Keyword, pasted, problem::Problem, text};

const MAX_FILTER_LENGTH: usize = 500;

/// Decoded parameters in their order. A name may repeat, as ticked boxes make it do.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub struct Query(Vec<(String, String)>);

impl Query {
    pub fn parse(encoded: &str) -> Self {
        form_urlencoded::parse(encoded.as_bytes()).collect()
    }

    pub fn pairs(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0
            .iter()
            .map(|(name, value)| (name.as_str(), value.as_str()))
    }

    pub fn all(&self, name: &str) -> impl Iterator<Item = &str> {
        self.pairs()
            .filter(move |(key, _)| *key == name)
            .map(|(_, value)| value)
    }

    /// The first value that is not blank. Forms send their empty fields too.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.all(name)
            .map(str::trim)
            .find(|value| !value.is_empty())
    }

    /// Every value of `name` as typed, a line each; `None` when the parameter is absent.
    pub fn lines(&self, name: &str) -> Option<String> {
        let values: Vec<_> = self.all(name).collect();
        (!values.is_empty()).then(|| values.join("\n"))
    }

    /// The one value of `name`, refusing two that differ.
    pub fn single(&self, name: &str) -> Result<Option<&str>, Problem> {
        let first = self.get(name);
        let mut values = self
            .all(name)
            .map(str::trim)
            .filter(|value| !value.is_empty());
        match (first, values.find(|value| Some(*value) != first)) {
            (Some(first), Some(other)) => Err(Problem::invalid(format!(
                "“{name}” is given twice, as “{first}” and as “{other}”. Keep one."
            ))),
            _ => Ok(first),
        }
    }

    /// The words of a filter, refusing more than anyone would type. Each is looked for in every row.
    pub fn words(&self, name: &str) -> Result<Option<&str>, Problem> {
        match self.get(name) {
            Some(words) if words.chars().count() > MAX_FILTER_LENGTH => Err(Problem::invalid(
                format!("“{name}” is over the limit of {MAX_FILTER_LENGTH} characters."),
            )),
            words => Ok(words),
        }
    }

    pub fn keyword<K: Keyword>(&self, name: &str) -> Result<Option<K>, Problem> {
        let Some(word) = self.single(name)? else {
            return Ok(None);
        };
        K::from_keyword(word).map(Some).ok_or_else(|| {
            let choices = text::or_list(K::ALL.iter().map(|value| value.keyword()));
            Problem::invalid(format!("“{name}” cannot be “{word}”. Use {choices}."))
        })
    }

    /// The value of `name` as a `T`, which the message calls `expected`. A name may be
    /// [as it was pasted](pasted::name).
    pub fn parsed<T: FromStr>(&self, name: &str, expected: &str) -> Result<Option<T>, Problem> {
        let Some(value) = self.single(name)? else {
            return Ok(None);
        };
        let read = value.parse().or_else(|_| pasted::name(value).parse());
        read.map(Some).map_err(|_| {
            Problem::invalid(format!(
                "“{name}” must be {expected}, and “{value}” is not."
            ))
        })
    }

    /// This query with `name` set to `value` alone.
    #[must_use]
    pub fn with(&self, name: &str, value: impl ToString) -> Self {
        let mut query = self.without(name);
        query.0.push((name.to_owned(), value.to_string()));
        query
    }

    /// As [`Self::with`], if there is a value.
    #[must_use]
    pub fn with_some(self, name: &str, value: Option<impl ToString>) -> Self {
        match value {
            Some(value) => self.with(name, value),
            None => self,
        }
    }

    #[must_use]
    pub fn without(&self, name: &str) -> Self {
        self.pairs().filter(|(key, _)| *key != name).collect()
    }

    /// The query without those of `names` that `read` refuses, tried in order, and what it said of each.
    pub fn without_mistakes<T>(
        &self,
        names: &[&str],
        read: fn(&Self) -> Result<T, Problem>,
    ) -> (Self, Vec<Problem>) {
        let (mut usable, mut mistakes) = (self.clone(), Vec::new());
        for (index, name) in names.iter().enumerate() {
            let later = names[index + 1..].iter();
            let so_far = later.fold(usable.clone(), |query, later| query.without(later));
            if let Err(mistake) = read(&so_far) {
                usable = usable.without(name);
                mistakes.push(mistake);
            }
        }
        (usable, mistakes)
    }

    /// Whether this asks for an export, and not for a page.
    pub fn is_export(&self) -> bool {
        self.get("format").is_some()
    }

    /// This query, asking for the first page unless it names another. An export gets every row.
    #[must_use]
    pub fn paged(&self) -> Self {
        match self.get("page") {
            None if !self.is_export() => self.with("page", 1),
            _ => self.clone(),
        }
    }

    /// `path` followed by this query.
    pub fn on(&self, path: &str) -> String {
        if self.0.is_empty() {
            path.to_owned()
        } else {
            format!("{path}?{self}")
        }
    }
}

impl fmt::Display for Query {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let encoded = form_urlencoded::Serializer::new(String::new())
            .extend_pairs(&self.0)
            .finish();
        // Commas are legal in a query, and keep a list of projects readable in chat.
        f.write_str(&encoded.replace("%2C", ","))
    }
}

impl<N: Into<String>, V: Into<String>> FromIterator<(N, V)> for Query {
    fn from_iter<I: IntoIterator<Item = (N, V)>>(pairs: I) -> Self {
        let owned = |(name, value): (N, V)| (name.into(), value.into());
        Self(pairs.into_iter().map(owned).collect())
    }
}

impl From<String> for Query {
    fn from(encoded: String) -> Self {
        Self::parse(&encoded)
    }
}

impl From<Query> for String {
    fn from(query: Query) -> Self {
        query.to_string()
    }
}
