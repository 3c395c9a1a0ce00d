//! The owner projects that a person has added to their own list.

use domain::{
    names::ProjectRef,
    problem::{ProblemKind, Result},
    projects::ProjectList,
    text,
};

use super::Fleet;
use crate::{store::added_projects, tasks::fan_out};

pub const MAX_ADDED_PROJECTS: usize = 100;

/// What becomes of a list of projects to add.
#[derive(Default)]
pub(super) struct Additions {
    readable: Vec<ProjectRef>,
    refused: Vec<ProjectRef>,
    /// A sentence for each project that is refused, or for each mistake in the list.
    pub mistakes: Vec<String>,
}

impl Additions {
    fn none(mistakes: Vec<String>) -> Self {
        Self {
            mistakes,
            ..Self::default()
        }
    }
}

impl Fleet<'_> {
    pub(super) async fn check_projects_to_add(&self, typed: &str) -> Result<Additions> {
        let projects = match ProjectList::parse(typed) {
            Ok(list) if list.projects.is_empty() => {
                let mistake = "Enter a project ID or number.".to_owned();
                return Ok(Additions::none(vec![mistake]));
            }
            Ok(list) => list.projects,
            Err(mistakes) => return Ok(Additions::none(mistakes)),
        };
        let mut all = added_projects::of(self.reader.store(), &self.reader.person).await?;
        all.extend(projects.iter().cloned());
        if all.len() > MAX_ADDED_PROJECTS {
            return Ok(Additions::none(vec![format!(
                "You can add up to {MAX_ADDED_PROJECTS} projects. Remove some first."
            )]));
        }

        // Listing it catches a typing slip now, where otherwise it would stay as a gap.
        let list = |project: ProjectRef| async move {
            (self.reader.reservations(&project).await.err(), project)
        };
        let mut additions = Additions::default();
        for (problem, project) in fan_out(projects, list).await {
            match problem {
                Some(problem) if problem.is_refusal() || problem.kind == ProblemKind::SignedOut => {
                    additions
                        .mistakes
                        .push(format!("{project} was not added. {problem}"));
                    additions.refused.push(project);
                }
                _ => additions.readable.push(project),
            }
        }
        Ok(additions)
    }

    /// Adds those of the projects in `typed` that can be read, and gives back the text of any
    /// that were not added.
    pub async fn add_projects(&self, typed: &str) -> Result<Option<String>> {
        let Additions {
            readable, refused, ..
        } = self.check_projects_to_add(typed).await?;
        if readable.is_empty() {
            return Ok(Some(typed.to_owned()));
        }
        let directory = self.reader.directory().await;
        let names = self
            .reader
            .names(&directory, readable.iter().cloned().collect())
            .await;
        let by_id = readable
            .iter()
            .map(|each| names.get(each).label())
            .collect();
        added_projects::insert(self.reader.store(), &self.reader.person, by_id).await?;
        Ok((!refused.is_empty()).then(|| text::comma_separated(refused)))
    }

    pub async fn remove_project(&self, project: &ProjectRef) -> Result<()> {
        added_projects::delete(self.reader.store(), &self.reader.person, project).await
    }
}
