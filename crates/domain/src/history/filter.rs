use jiff::{civil::Date, tz::TimeZone};
use serde::{Deserialize, Serialize};

use super::Entry;
use crate::{
    changes::ChangeState, names::ProjectRef, problem::Problem, projects::Project, query::Query,
};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Filter {
    /// Words to find in the reservation, the person, the reason or an operation.
    pub text: Option<String>,
    /// A project that was to gain or lose access.
    pub project: Option<ProjectRef>,
    pub state: Option<ChangeState>,
    /// The first and last days, in UTC.
    pub from: Option<Date>,
    pub to: Option<Date>,
}

impl Filter {
    pub fn from_query(query: &Query) -> Result<Self, Problem> {
        let day = |name| query.parsed::<Date>(name, "a date such as 2026-11-06");
        Ok(Self {
            text: query.get("q").map(str::to_owned),
            project: query.parsed("project", "a project ID or number")?,
            state: query.keyword("state")?,
            from: day("from")?,
            to: day("to")?,
        })
    }

    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// `look_up` lets an ID find a change whose maker knew the project only by number.
    pub fn admits(&self, entry: &Entry, look_up: impl Fn(&ProjectRef) -> Project) -> bool {
        let day = TimeZone::UTC.to_datetime(entry.created_at).date();
        self.state.is_none_or(|state| state == entry.state)
            && self.from.is_none_or(|from| from <= day)
            && self.to.is_none_or(|to| day <= to)
            && (self.project.as_ref()).is_none_or(|project| concerns(entry, &look_up(project)))
            && (self.text.as_ref()).is_none_or(|words| mentions_every_word(entry, words))
    }
}

fn concerns(entry: &Entry, project: &Project) -> bool {
    let mut changing = entry.proposal.gaining.iter().chain(&entry.proposal.losing);
    changing.any(|each| each.answers_to(&project.key()) || each.answers_to(&project.label()))
}

fn mentions_every_word(entry: &Entry, words: &str) -> bool {
    let place = &entry.reservation;
    let said = format!(
        "{} {} {} {} {} {}",
        place.project,
        place.zone,
        place.name,
        entry.made_by,
        entry.reason.as_deref().unwrap_or_default(),
        entry.operations.join(" ")
    );
    let (said, words) = (said.to_lowercase(), words.to_lowercase());
    words.split_whitespace().all(|word| said.contains(word))
}
