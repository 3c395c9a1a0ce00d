use jiff::{civil::Date, tz::TimeZone};
use serde::{Deserialize, Serialize};

use super::Entry;
use crate::{
    changes::ChangeState, names::ProjectRef, pasted, problem::Problem, projects::Project,
    query::Query,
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
        let (mut usable, mut mistakes) = (query.clone(), Vec::new());
        for name in PARAMETERS {
            let others = PARAMETERS.iter().filter(|other| **other != name);
            let alone = others.fold(query.clone(), |query, other| query.without(other));
            if let Err(mistake) = Self::from_query(&alone) {
                usable = usable.without(name);
                mistakes.push(mistake);
            }
        }
        (usable, mistakes)
    }

    /// The project to look up, if the filter could be its whole ID or number.
    pub fn whole_project(&self) -> Option<ProjectRef> {
        self.project.as_ref()?.parse().ok()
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
            && (self.project.as_ref()).is_none_or(|typed| concerns(entry, typed, &look_up))
            && (self.text.as_ref()).is_none_or(|words| mentions_every_word(entry, words))
    }
}

/// The whole ID of a known project finds that project alone, and not those whose IDs contain it.
fn concerns(entry: &Entry, typed: &str, look_up: impl Fn(&ProjectRef) -> Project) -> bool {
    let mut changing = entry.proposal.gaining.iter().chain(&entry.proposal.losing);
    match typed
        .parse::<ProjectRef>()
        .map(|reference| look_up(&reference))
    {
        Ok(project @ Project::Known { .. }) => changing
            .any(|each| each.answers_to(&project.key()) || each.answers_to(&project.label())),
        _ => changing.any(|each| each.mentions(typed) || look_up(&each.key()).mentions(typed)),
    }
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
