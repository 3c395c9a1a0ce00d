//! Tells a change that has lost its process from one that could not reach the database.

use std::{
    collections::HashSet,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use domain::changes::ChangeState;
use uuid::Uuid;

use super::Change;
use crate::Portal;

/// How long a running change may go without a heartbeat.
const LEASE: Duration = Duration::from_secs(15);
pub(super) const HEARTBEAT: Duration = Duration::from_secs(LEASE.as_secs() / 5);

/// The changes that this process is carrying out.
#[derive(Clone, Default)]
pub(crate) struct OwnChanges(Arc<Mutex<HashSet<Uuid>>>);

impl OwnChanges {
    /// The change is this process's until the guard is dropped.
    pub(super) fn hold(&self, id: Uuid) -> Held<'_> {
        self.ids().insert(id);
        Held { own: self, id }
    }

    fn ids(&self) -> MutexGuard<'_, HashSet<Uuid>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub(super) struct Held<'a> {
    own: &'a OwnChanges,
    id: Uuid,
}

impl Drop for Held<'_> {
    fn drop(&mut self) {
        self.own.ids().remove(&self.id);
    }
}

impl Portal {
    pub(super) fn has_lost_its_process(&self, change: &Change) -> bool {
        let silence = self.clock.now().duration_since(change.updated_at);
        change.state == ChangeState::Running
            && Duration::try_from(silence).is_ok_and(|silence| silence >= LEASE)
            && !self.own_changes.ids().contains(&change.id)
            // Nobody could write a heartbeat then.
            && !self.store.was_unready_within(LEASE)
    }
}
