//! The forms that ask for access, and that decline it.

use jiff::{Timestamp, civil::Date};

use super::{day_in_words, day_of};
use crate::{
    forms::{Field, Mistake},
    names::{NameError, ProjectRef},
    pasted,
    query::Query,
};

pub const PROJECT: Field = Field {
    name: "project",
    label: "Your project",
    limit: 320,
    if_blank: Some("Enter the ID or number of the project that will run the VMs."),
};

pub const REASON: Field = Field {
    name: "reason",
    label: "Reason",
    limit: 500,
    if_blank: Some("Say what you will run, and how much you need."),
};

pub const UNTIL: Field = Field {
    name: "until",
    label: "Last day (optional)",
    limit: 40,
    if_blank: None,
};

pub const DECLINE_REASON: Field = Field {
    name: "reason",
    label: "Reason for declining",
    limit: 500,
    if_blank: Some("Say why, so that the requester knows what to try next."),
};

/// The form as it was typed.
#[derive(Clone, Debug, Default)]
pub struct AskForm {
    pub project: String,
    pub reason: String,
    pub until: String,
}

impl AskForm {
    pub fn from_query(form: &Query) -> Self {
        let [project, reason, until] = [PROJECT, REASON, UNTIL].map(|field| field.typed_in(form));
        Self {
            project,
            reason,
            until,
        }
    }
}

/// What the form asks for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ask {
    pub project: ProjectRef,
    pub reason: String,
    pub until: Option<Date>,
}

impl Ask {
    /// Checks `form`, for a reservation that `ends_at` that time.
    pub fn read(
        form: &AskForm,
        now: Timestamp,
        ends_at: Option<Timestamp>,
    ) -> Result<Self, Vec<Mistake>> {
        let project = PROJECT.check(&form.project).and_then(|typed| {
            let mistake = |error: NameError| PROJECT.mistake(format!("{error}."));
            typed
                .parse()
                .or_else(|error| pasted::name(&typed).parse().or(Err(error)))
                .map_err(mistake)
        });
        match (
            project,
            REASON.check(&form.reason),
            last_day(&form.until, now, ends_at),
        ) {
            (Ok(project), Ok(reason), Ok(until)) => Ok(Self {
                project,
                reason,
                until,
            }),
            (project, reason, until) => {
                let mistakes = [project.err(), reason.err(), until.err()];
                Err(mistakes.into_iter().flatten().collect())
            }
        }
    }
}

fn last_day(
    typed: &str,
    now: Timestamp,
    ends_at: Option<Timestamp>,
) -> Result<Option<Date>, Mistake> {
    let typed = UNTIL.check(typed)?;
    if typed.is_empty() {
        return Ok(None);
    }
    let message = match (typed.parse::<Date>(), ends_at.map(day_of)) {
        (Err(_), _) => format!("“{typed}” is not a date. Write it as {}.", day_of(now)),
        (Ok(day), _) if day < day_of(now) => format!("{} has passed.", day_in_words(day)),
        (Ok(day), Some(end)) if day > end => {
            format!("The reservation itself ends on {}.", day_in_words(end))
        }
        (Ok(day), _) => return Ok(Some(day)),
    };
    Err(UNTIL.mistake(message))
}
