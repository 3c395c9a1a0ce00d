//! What a link to a fit page asks, before any hardware is known.

use super::{FitField, FitMistake, Job, Question};
use crate::{
    names::ProjectRef,
    query::Query,
    reservation::{Hardware, Kind},
};

/// Each part keeps its mistake, for the form to show beside the field.
#[derive(Clone, Debug)]
pub struct FitRequest {
    /// Whether it is about TPUs, or about GPUs and other VMs.
    pub kind: Kind,
    pub question: Result<Option<Question>, FitMistake>,
    pub project: Result<Option<ProjectRef>, FitMistake>,
}

impl FitRequest {
    pub fn from_query(query: &Query) -> Self {
        Self {
            kind: Question::kind_in(query),
            question: Question::from_query(query),
            project: FitField::project_in(query),
        }
    }

    /// The job that it comes to on `hardware`.
    pub fn job_on(&self, hardware: &Hardware) -> Result<Option<Job>, FitMistake> {
        let question = self.question.clone()?;
        question.map(|question| question.on(hardware)).transpose()
    }

    /// The question and the project, unless no hardware could answer.
    pub fn for_any_hardware(&self) -> Result<(Option<Question>, Option<ProjectRef>), FitMistake> {
        let question = self.question.clone()?;
        if let Some(question) = &question {
            question.check_against_any_hardware()?;
        }
        Ok((question, self.project.clone()?))
    }
}
