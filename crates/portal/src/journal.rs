//! The end of a change: reporting it, and noticing one that has lost its process.

use std::{
    collections::HashSet,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use domain::{
    Keyword,
    changes::{Change, ChangeState},
    problem::Result,
};
use uuid::Uuid;

use crate::{
    Portal,
    events::{self, Event},
    store,
};

/// How long a running change may go without a heartbeat.
const LEASE: Duration = Duration::from_secs(15);
pub(crate) const HEARTBEAT: Duration = Duration::from_secs(LEASE.as_secs() / 5);

/// The changes that this process is carrying out.
#[derive(Default)]
pub(crate) struct OwnChanges(Mutex<HashSet<Uuid>>);

impl OwnChanges {
    /// Makes the change this process's, until the guard is dropped.
    pub fn hold(&self, id: Uuid) -> Held<'_> {
        self.ids().insert(id);
        Held { own: self, id }
    }

    fn ids(&self) -> MutexGuard<'_, HashSet<Uuid>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub(crate) struct Held<'a> {
    own: &'a OwnChanges,
    id: Uuid,
}

impl Drop for Held<'_> {
    fn drop(&mut self) {
        self.own.ids().remove(&self.id);
    }
}

/// The job that marks changes as interrupted once their process has gone silent.
pub(crate) async fn mark_crashed(portal: Arc<Portal>) -> Result<()> {
    // Nobody could write a heartbeat then.
    if portal.store.was_unready_within(LEASE) {
        return Ok(());
    }
    for mut change in store::changes::silent_since(&portal.store, portal.now() - LEASE).await? {
        let is_own = portal.own_changes.ids().contains(&change.id);
        if !is_own && store::changes::interrupt(&portal.store, &change).await? {
            change.state = ChangeState::Interrupted;
            report_end(&portal, change).await;
        }
    }
    Ok(())
}

/// Logs, counts and announces a change. Only the replica that recorded its end calls this.
pub(crate) async fn report_end(portal: &Arc<Portal>, change: Change) {
    let state = change.state.keyword();
    tracing::info!(
        target: "audit",
        change = %change.id, reservation = %change.reservation, person = change.made_by.email,
        request = %change.request, reason = change.reason, state,
        "A change to sharing ended"
    );
    metrics::counter!("berth_changes_total", "state" => state).increment(1);
    events::raise(portal, Event::ChangeEnded(Box::new(change))).await;
    portal.wake_jobs.notify_one();
}
