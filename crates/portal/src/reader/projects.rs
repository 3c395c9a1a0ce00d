//! Project names and ancestry. They are kept for hours, because Resource Manager's quota is small.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
    time::Duration,
};

use domain::{
    names::ProjectRef,
    problem::{ProblemCode, Result},
    projects::{Ancestry, Project},
};
use gcp::{ProjectRecord, ProjectSearch};

use super::{Names, Reader};
use crate::{cache::Cacheable, tasks::fan_out};

const FRESH_FOR: Duration = Duration::from_secs(4 * 3_600);
const MAX_SUGGESTIONS: usize = 8;

/// The result of looking a project up. A refusal is kept too, or each page would ask again.
#[derive(PartialEq)]
struct LookUp(Option<ProjectRecord>);

impl Cacheable for LookUp {}
impl Cacheable for Ancestry {}

impl Cacheable for ProjectSearch {
    fn kilobytes(&self) -> usize {
        1 + self.records.len() / 4
    }
}

impl Reader {
    /// Projects whose ID, number or name holds what has been typed so far.
    pub async fn suggest_projects(&self, typed: &str) -> Vec<Project> {
        let fragment = typed.trim().to_lowercase();
        let directory = self.directory().await;
        let mut records = directory.records.clone();
        if !directory.is_complete && (3..=30).contains(&fragment.len()) {
            records.extend(
                self.search_projects(Some(&fragment))
                    .await
                    .records
                    .iter()
                    .cloned(),
            );
        }
        let projects = records.into_iter().map(|record| record.project);
        let mut matches: Vec<_> = projects
            .filter(|project| project.mentions(&fragment))
            .collect();
        matches.sort_by_cached_key(|project| {
            (
                !project.label().to_string().starts_with(&fragment),
                project.label(),
            )
        });
        matches.dedup();
        matches.truncate(MAX_SUGGESTIONS);
        matches
    }

    /// The projects that the person can read, as far as one call lists them.
    ///
    /// It needs no input, so pages fetch it alongside their first read and names cost no round trip.
    pub async fn directory(&self) -> Arc<ProjectSearch> {
        self.search_projects(None).await
    }

    /// Looks up every one of `wanted`, asking one by one for those that the directory lacks.
    pub async fn names(
        &self,
        directory: &Arc<ProjectSearch>,
        wanted: BTreeSet<ProjectRef>,
    ) -> Names {
        let is_wanted = |record: &&ProjectRecord| {
            wanted.contains(&record.project.key()) || wanted.contains(&record.project.label())
        };
        let names = Names::within(directory).with(directory.records.iter().filter(is_wanted));
        let missing: Vec<_> = wanted
            .into_iter()
            .filter(|reference| names.record(reference).is_none())
            .collect();
        // These causes stop every call to Resource Manager, so asking for each project is no use.
        let outage = directory.failure.as_ref().filter(|problem| {
            matches!(
                problem.code,
                ProblemCode::ApiDisabled | ProblemCode::QuotaProject
            )
        });
        let look_up = |reference: ProjectRef| async move {
            let outcome = match outage {
                Some(problem) => Err(problem.clone()),
                None => self.look_up(&reference).await,
            };
            (reference, outcome)
        };
        let outcomes = fan_out(missing, look_up).await;
        outcomes
            .into_iter()
            .fold(names, |names, (reference, outcome)| match outcome {
                Ok(record) => names.with(record.iter()),
                Err(problem) => names.with_failure(reference, problem),
            })
    }

    /// The ancestry of each of `projects` that can be read, by [`Project::key`].
    pub async fn ancestries(
        &self,
        names: &Names,
        projects: Vec<ProjectRef>,
    ) -> BTreeMap<ProjectRef, Ancestry> {
        let records: Vec<_> = projects
            .iter()
            .filter_map(|project| names.record(project))
            .cloned()
            .collect();
        fan_out(records, |record| self.ancestry(record))
            .await
            .into_iter()
            .flatten()
            .collect()
    }

    async fn ancestry(&self, record: ProjectRecord) -> Option<(ProjectRef, Ancestry)> {
        // Siblings share one answer, so a hundred projects cost a call for each folder.
        let subject = record
            .parent
            .unwrap_or_else(|| record.project.key().to_string());
        let id = record.project.label();
        let ancestry = self
            .cached_long(subject, |me| async move { me.google.ancestry(&id).await })
            .await
            .ok()?;
        Some((record.project.key(), Ancestry::clone(&ancestry)))
    }

    /// `None` if the person may not read the project, or it does not exist.
    async fn look_up(&self, reference: &ProjectRef) -> Result<Option<ProjectRecord>> {
        let project = reference.clone();
        let read = |me: Reader| async move {
            unless_refused(me.google.project(&project).await).map(LookUp)
        };
        let found = self.cached_long(reference.to_string(), read).await?;
        Ok(found.0.clone())
    }

    async fn search_projects(&self, prefix: Option<&str>) -> Arc<ProjectSearch> {
        let owned = prefix.map(str::to_owned);
        let read = |me: Reader| async move {
            unless_refused(me.google.search_projects(owned.as_deref()).await)
                .map(Option::unwrap_or_default)
        };
        self.cached_long(prefix.unwrap_or_default().to_owned(), read)
            .await
            .unwrap_or_else(|problem| {
                Arc::new(ProjectSearch {
                    failure: Some(problem),
                    ..ProjectSearch::default()
                })
            })
    }

    async fn cached_long<T: Cacheable, F: Future<Output = Result<T>> + Send + 'static>(
        &self,
        subject: String,
        read: impl FnOnce(Reader) -> F,
    ) -> Result<Arc<T>> {
        Ok(self.cached(subject, FRESH_FOR, 0, read).await?.value)
    }
}

/// Turns a refusal into an answer that can be cached. Any other failure stays an error.
fn unless_refused<T>(outcome: Result<T>) -> Result<Option<T>> {
    match outcome {
        Err(problem) if problem.is_refusal() => Ok(None),
        outcome => outcome.map(Some),
    }
}
