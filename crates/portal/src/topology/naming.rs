//! Project names that are looked up beside a page's own reads, and never hold it up for long.

use std::{sync::Arc, time::Duration};

use domain::{names::ProjectRef, projects::Project, reservation::Reservation};
use gcp::ProjectSearch;
use tokio::task::JoinHandle;

use crate::{Caller, projects::Names};

/// How long a page that is otherwise ready waits. Later names are cached for its next load.
const PATIENCE: Duration = Duration::from_secs(1);

pub(super) struct Naming(JoinHandle<Namer>);

#[derive(Default)]
pub(crate) struct Namer {
    names: Names,
    directory: Arc<ProjectSearch>,
}

impl Caller {
    /// Call it before the first read, which the directory need not wait for.
    pub(super) fn prefetch_names(&self) {
        let caller = self.clone();
        tokio::spawn(async move { caller.directory().await });
    }

    /// Starts looking up the owner and consumers of `reservation`.
    pub(super) fn start_naming(&self, reservation: &Reservation) -> Naming {
        let mut wanted = reservation.sharing.consumers.clone();
        wanted.insert(reservation.reference.project.clone());
        let caller = self.clone();
        Naming(tokio::spawn(async move {
            let directory = caller.directory().await;
            Namer {
                names: caller.names(&directory, wanted).await,
                directory,
            }
        }))
    }
}

impl Naming {
    pub async fn finish(self) -> Namer {
        let finished = tokio::time::timeout(PATIENCE, self.0).await;
        finished.ok().and_then(Result::ok).unwrap_or_default()
    }
}

impl Namer {
    pub fn get(&self, reference: &ProjectRef) -> Project {
        let in_directory = || {
            let mut projects = self.directory.records.iter().map(|record| &record.project);
            projects
                .find(|project| project.answers_to(reference))
                .cloned()
        };
        match self.names.get(reference) {
            unreadable @ Project::Unreadable(_) => in_directory().unwrap_or(unreadable),
            known => known,
        }
    }

    pub fn consumers(&self, reservation: &Reservation) -> Vec<Project> {
        self.names.sorted(&reservation.sharing.consumers)
    }
}
