use jiff::civil::{Date, date};
use serde::{Deserialize, Serialize};

use crate::{
    changes::{Change, ChangeState},
    names::ProjectRef,
    pasted,
    problem::Problem,
    query::Query,
    text,
};

const PARAMETERS: [&str; 5] = ["q", "project", "state", "from", "to"];

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Filter {
    /// Words to find in the reservation, the person, the reason or an operation.
    pub text: Option<String>,
    /// A project that was to gain or lose access, or part of its ID, number or name, in lower case.
    pub project: Option<String>,
    pub state: Option<ChangeState>,
    /// The first and last days, in UTC.
    pub from: Option<Date>,
    pub to: Option<Date>,
}

impl Filter {
    pub fn from_query(query: &Query) -> Result<Self, Problem> {
        let day = |name| query.parsed::<Date>(name, "a date such as 2026-11-06");
        Ok(Self {
            text: query.words("q")?.map(str::to_owned),
            project: query.single("project")?.map(pasted::name),
            state: query.keyword("state")?,
            from: day("from")?,
            to: day("to")?,
        })
    }

    /// `query` without the filters that cannot be read, and what is wrong with those.
    pub fn set_aside_mistakes(query: &Query) -> (Query, Vec<Problem>) {
        query.without_mistakes(&PARAMETERS, Self::from_query)
    }

    /// Whether the first day is after the last, so that nothing can pass.
    pub fn is_backwards(&self) -> bool {
        self.from.zip(self.to).is_some_and(|(from, to)| from > to)
    }

    /// The project to look up, if the filter could be its whole ID or number.
    pub fn whole_project(&self) -> Option<ProjectRef> {
        self.project.as_ref()?.parse().ok()
    }

    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// The words to find, in lower case. One that is part of another is left out.
    pub fn words(&self) -> Vec<String> {
        let text = self.text.as_deref().unwrap_or_default().to_lowercase();
        let mut typed: Vec<_> = text.split_whitespace().collect();
        typed.sort_by_key(|word| std::cmp::Reverse(word.len()));
        let mut words: Vec<String> = Vec::new();
        for word in typed {
            if !words.iter().any(|longer| longer.contains(word)) {
                words.push(word.to_owned());
            }
        }
        words
    }

    /// The first millisecond of `from`, and the first after `to`, since 1970.
    pub fn milliseconds(&self) -> (Option<i64>, Option<i64>) {
        const DAY: i64 = 24 * 3_600_000;
        let start = |day: Date| day.duration_since(date(1970, 1, 1)).as_secs() * 1_000;
        (self.from.map(start), self.to.map(|day| start(day) + DAY))
    }
}

/// The text of a change in which a filter's words are looked for.
pub fn searched_words(change: &Change) -> String {
    let (place, reason) = (
        &change.reservation,
        change.reason.as_deref().unwrap_or_default(),
    );
    let operations = text::joined(change.steps.iter().flat_map(|step| &step.operation), " ");
    let said = format!(
        "{} {} {} {} {reason} {operations}",
        place.project, place.zone, place.name, change.made_by.email
    );
    said.to_lowercase()
}
