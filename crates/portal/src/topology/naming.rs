//! Project names that are looked up beside a page's own reads, and never hold it up for long.

use std::{sync::Arc, time::Duration};

use domain::{names::ProjectRef, projects::Project, reservation::Reservation};
use gcp::ProjectSearch;
use tokio::sync::watch;

use crate::{Caller, projects::Names};

/// The look-ups go on when the page stops waiting, and are cached for its next load.
pub(super) struct Naming {
    so_far: watch::Receiver<Namer>,
    grace: Duration,
}

#[derive(Clone, Default)]
pub(crate) struct Namer {
    names: Arc<Names>,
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
        let (namer, so_far) = watch::channel(Namer::default());
        tokio::spawn(async move {
            let directory = caller.directory().await;
            namer.send_modify(|namer| namer.directory = Arc::clone(&directory));
            let names = Arc::new(caller.names(&directory, wanted).await);
            namer.send_modify(|namer| namer.names = names);
        });
        Naming {
            so_far,
            grace: self.portal.google.limits().names_grace,
        }
    }
}

impl Naming {
    pub async fn finish(mut self) -> Namer {
        let to_the_end = async { while self.so_far.changed().await.is_ok() {} };
        tokio::time::timeout(self.grace, to_the_end).await.ok();
        self.so_far.borrow().clone()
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
