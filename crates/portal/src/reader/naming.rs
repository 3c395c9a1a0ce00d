//! Project names that are looked up beside a page's own reads, and never hold it up for long.

use std::{collections::BTreeSet, sync::Arc, time::Duration};

use domain::{names::ProjectRef, reservation::Reservation};
use gcp::ProjectSearch;
use tokio::sync::watch;

use super::{Names, Reader};
use crate::tasks::spawn;

/// The look-ups go on when the page stops waiting, and are cached for its next load.
pub(crate) struct Naming {
    so_far: watch::Receiver<Names>,
    grace: Duration,
}

impl Reader {
    /// Starts reading the directory, which need not wait for the page's first read.
    pub fn prefetch_names(&self) {
        let reader = self.clone();
        spawn(async move { reader.directory().await });
    }

    /// The directory, unless Resource Manager is slow.
    pub async fn directory_in_time(&self) -> Option<Arc<ProjectSearch>> {
        let reader = self.clone();
        let reading = spawn(async move { reader.directory().await });
        tokio::time::timeout(self.patience(), reading)
            .await
            .ok()?
            .ok()
    }

    /// Starts looking up the owner and consumers of `reservation`, for a page that is whole with
    /// their numbers.
    pub fn start_naming(&self, reservation: &Reservation) -> Naming {
        let mut wanted = reservation.sharing.consumers.clone();
        wanted.insert(reservation.reference.project.clone());
        self.naming(wanted, self.portal.google.limits().names_grace)
    }

    /// Looks up `wanted`, with the longer wait of a page whose answer rests on matching IDs to numbers.
    pub async fn names_in_time(&self, wanted: BTreeSet<ProjectRef>) -> Names {
        let grace = self.patience();
        self.naming(wanted, grace).finish().await
    }

    fn naming(&self, wanted: BTreeSet<ProjectRef>, grace: Duration) -> Naming {
        let reader = self.clone();
        let (learned, so_far) = watch::channel(Names::default());
        spawn(async move {
            let directory = reader.directory().await;
            learned.send_replace(Names::within(&directory));
            learned.send_replace(reader.names(&directory, wanted).await);
        });
        Naming { so_far, grace }
    }
}

impl Naming {
    pub async fn finish(mut self) -> Names {
        let to_the_end = async { while self.so_far.changed().await.is_ok() {} };
        tokio::time::timeout(self.grace, to_the_end).await.ok();
        self.so_far.borrow().clone()
    }
}
