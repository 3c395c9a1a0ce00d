//! The owner projects that a person has added to their own list.

use std::collections::BTreeSet;

use domain::{
    names::ProjectRef,
    problem::{Problem, ProblemKind},
    projects::ProjectList,
};

use crate::{
    Caller, fan_out,
    rows::{select, write},
    store::in_time,
};

pub const MAX_ADDED_PROJECTS: usize = 100;

impl Caller {
    /// The projects in `typed`, if every one can be added. Otherwise, a sentence for each mistake.
    pub(super) async fn check_projects_to_add(
        &self,
        typed: &str,
    ) -> Result<Result<Vec<ProjectRef>, Vec<String>>, Problem> {
        let projects = match ProjectList::parse(typed) {
            Ok(list) if list.projects.is_empty() => {
                return Ok(Err(vec!["Enter a project ID or number.".to_owned()]));
            }
            Ok(list) => list.projects,
            Err(mistakes) => return Ok(Err(mistakes)),
        };
        let mut all = self.added_projects().await?;
        all.extend(projects.iter().cloned());
        if all.len() > MAX_ADDED_PROJECTS {
            return Ok(Err(vec![format!(
                "You can add up to {MAX_ADDED_PROJECTS} projects. Remove some first."
            )]));
        }

        // Listing it catches a typing slip now, where otherwise it would stay as a gap.
        let refusal = |project: ProjectRef| async move {
            let problem = self.reservations(&project).await.err()?;
            let is_settled = problem.is_refusal() || problem.kind == ProblemKind::SignedOut;
            is_settled.then(|| problem.to_string())
        };
        let refusals: Vec<_> = fan_out(projects.clone(), refusal)
            .await
            .into_iter()
            .flatten()
            .collect();
        Ok(if refusals.is_empty() {
            Ok(projects)
        } else {
            Err(refusals)
        })
    }

    /// Adds the projects in `typed`, and says whether it could. It adds all of them or none.
    pub async fn add_projects(&self, typed: &str) -> Result<bool, Problem> {
        let Ok(projects) = self.check_projects_to_add(typed).await? else {
            return Ok(false);
        };
        let directory = self.directory().await;
        let names = self
            .names(&directory, projects.iter().cloned().collect())
            .await;
        let mut transaction = in_time(self.pool().begin()).await?;
        for project in &projects {
            let statement = sqlx::query("INSERT INTO added_projects (person_sub, project) VALUES ($1, $2) ON CONFLICT DO NOTHING")
                .bind(&self.person.sub)
                .bind(names.get(project).label().to_string());
            write(&mut *transaction, statement).await?;
        }
        in_time(transaction.commit()).await?;
        Ok(true)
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
