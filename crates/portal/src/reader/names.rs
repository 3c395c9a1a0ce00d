//! What one page has learned of projects.

use std::{collections::BTreeMap, sync::Arc};

use domain::{
    names::ProjectRef,
    problem::Problem,
    projects::{Project, sort_by_id},
    reservation::Reservation,
    topology::Tenant,
};
use gcp::{ProjectRecord, ProjectSearch};

#[derive(Clone, Default)]
pub(crate) struct Names {
    /// The projects that were asked for and found, by ID and by number.
    asked_for: BTreeMap<ProjectRef, ProjectRecord>,
    /// Searched for any other, such as a project that turns up on a block.
    directory: Arc<ProjectSearch>,
    failures: BTreeMap<ProjectRef, Problem>,
}

impl Names {
    pub(super) fn within(directory: &Arc<ProjectSearch>) -> Self {
        Self {
            directory: Arc::clone(directory),
            ..Self::default()
        }
    }

    pub(super) fn with<'a>(mut self, records: impl Iterator<Item = &'a ProjectRecord>) -> Self {
        for record in records {
            for reference in [record.project.key(), record.project.label()] {
                self.asked_for.insert(reference, record.clone());
            }
        }
        self
    }

    pub(super) fn with_failure(mut self, reference: ProjectRef, problem: Problem) -> Self {
        self.failures.insert(reference, problem);
        self
    }

    /// Why `reference` could not be looked up, unless that was a missing permission or project.
    pub fn failure(&self, reference: &ProjectRef) -> Option<&Problem> {
        self.failures.get(reference)
    }

    pub(super) fn record(&self, reference: &ProjectRef) -> Option<&ProjectRecord> {
        self.asked_for.get(reference)
    }

    pub fn get(&self, reference: &ProjectRef) -> Project {
        let in_directory = || {
            let mut records = self.directory.records.iter();
            records.find(|record| record.project.answers_to(reference))
        };
        match self.record(reference).or_else(in_directory) {
            Some(record) => record.project.clone(),
            None => Project::Unreadable(reference.clone()),
        }
    }

    pub fn consumers(&self, reservation: &Reservation) -> Vec<Project> {
        let consumers = reservation.sharing.consumers.iter();
        let mut projects: Vec<_> = consumers.map(|each| self.get(each)).collect();
        sort_by_id(&mut projects);
        projects
    }

    pub fn tenant(&self, tenant: &Tenant) -> Tenant {
        Tenant {
            project: self.get(&tenant.project.key()),
            ..*tenant
        }
    }
}
