//! The owner projects that a person has added to their own list.

use std::collections::BTreeSet;

use domain::{
    names::ProjectRef,
    problem::{Problem, ProblemKind},
    projects::ProjectList,
    text,
};

use crate::{
    Caller, fan_out,
    rows::{select, write},
    store::in_time,
};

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

impl Caller {
    pub(super) async fn check_projects_to_add(&self, typed: &str) -> Result<Additions, Problem> {
        let projects = match ProjectList::parse(typed) {
            Ok(list) if list.projects.is_empty() => {
                let mistake = "Enter a project ID or number.".to_owned();
                return Ok(Additions::none(vec![mistake]));
            }
            Ok(list) => list.projects,
            Err(mistakes) => return Ok(Additions::none(mistakes)),
        };
        let mut all = self.added_projects().await?;
        all.extend(projects.iter().cloned());
        if all.len() > MAX_ADDED_PROJECTS {
            return Ok(Additions::none(vec![format!(
                "You can add up to {MAX_ADDED_PROJECTS} projects. Remove some first."
            )]));
        }

        // Listing it catches a typing slip now, where otherwise it would stay as a gap.
        let list =
            |project: ProjectRef| async move { (self.reservations(&project).await.err(), project) };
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
    pub async fn add_projects(&self, typed: &str) -> Result<Option<String>, Problem> {
        let Additions {
            readable, refused, ..
        } = self.check_projects_to_add(typed).await?;
        if readable.is_empty() {
            return Ok(Some(typed.to_owned()));
        }
        let directory = self.directory().await;
        let names = self
            .names(&directory, readable.iter().cloned().collect())
            .await;
        let mut transaction = in_time(self.pool().begin()).await?;
        for project in &readable {
            let statement = sqlx::query("INSERT INTO added_projects (person_sub, project) VALUES ($1, $2) ON CONFLICT DO NOTHING")
                .bind(&self.person.sub)
                .bind(names.get(project).label().to_string());
            write(&mut *transaction, statement).await?;
        }
        in_time(transaction.commit()).await?;
        Ok((!refused.is_empty()).then(|| text::comma_separated(refused)))
    }

    pub async fn remove_added_project(&self, project: &ProjectRef) -> Result<(), Problem> {
        let statement =
            sqlx::query("DELETE FROM added_projects WHERE person_sub = $1 AND project = $2")
                .bind(&self.person.sub)
                .bind(project.to_string());
        write(self.pool(), statement).await.map(drop)
    }

    pub(super) async fn added_projects(&self) -> Result<BTreeSet<ProjectRef>, Problem> {
        let statement = sqlx::query("SELECT project FROM added_projects WHERE person_sub = $1")
            .bind(&self.person.sub);
        let projects = select(self.pool(), statement, |row| row.parsed("project")).await?;
        Ok(projects.into_iter().collect())
    }
}
