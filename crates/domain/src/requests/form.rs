//! The forms that ask for access, and that decline it.

use jiff::Timestamp;

use super::{day_in_words, day_of};
use crate::{
    Keyword,
    catalog::Figures,
    forms::{Field, Mistake},
    loans::{AMOUNT, Terms, TermsForm, unit_of},
    names::{NameError, ProjectRef},
    pasted,
    query::Query,
    text,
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
    if_blank: Some("Describe what you will run."),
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
    if_blank: Some("Enter a reason, so that the requester knows what to try next."),
};

/// The form as it was typed.
#[derive(Clone, Debug, Default)]
pub struct AskForm {
    pub project: String,
    pub reason: String,
    pub terms: TermsForm,
}

impl AskForm {
    pub fn from_query(form: &Query) -> Self {
        Self {
            project: PROJECT.typed_in(form),
            reason: REASON.typed_in(form),
            terms: TermsForm::from_query(form),
        }
    }
}

/// What the form asks for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ask {
    pub project: ProjectRef,
    pub reason: String,
    pub terms: Terms,
}

impl Ask {
    /// Checks `form`, for a reservation that is listed with these `figures`.
    pub fn read(form: &AskForm, now: Timestamp, figures: &Figures) -> Result<Self, Vec<Mistake>> {
        let project = PROJECT.check(&form.project).and_then(|typed| {
            let mistake = |error: NameError| PROJECT.mistake(format!("{error}."));
            typed
                .parse()
                .or_else(|error| pasted::name(&typed).parse().or(Err(error)))
                .map_err(mistake)
        });
        let terms = form
            .terms
            .read(unit_of(figures.kind), figures.machine.as_ref(), now, None);
        match (
            project,
            REASON.check(&form.reason),
            terms.and_then(|terms| within(terms, figures)),
        ) {
            (Ok(project), Ok(reason), Ok(terms)) => Ok(Self {
                project,
                reason,
                terms,
            }),
            (project, reason, terms) => {
                let mistakes = [project.err(), reason.err()].into_iter().flatten();
                Err(mistakes.chain(terms.err().unwrap_or_default()).collect())
            }
        }
    }
}

/// Refuses terms that the reservation could never meet.
fn within(terms: Terms, figures: &Figures) -> Result<Terms, Vec<Mistake>> {
    let reserved = figures.capacity.map(|all| all.reserved);
    let too_much = reserved
        .filter(|all| *all > 0 && terms.amount > Some(*all))
        .map(|all| {
            AMOUNT.mistake(format!(
                "The whole reservation has {}.",
                text::count(all, terms.unit.label())
            ))
        });
    let too_late = figures
        .ends_at
        .map(day_of)
        .filter(|end| terms.until > Some(*end))
        .map(|end| {
            UNTIL.mistake(format!(
                "The reservation itself ends on {}.",
                day_in_words(end)
            ))
        });
    let mistakes: Vec<_> = too_much.into_iter().chain(too_late).collect();
    if mistakes.is_empty() {
        Ok(terms)
    } else {
        Err(mistakes)
    }
}
