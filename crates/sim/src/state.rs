//! Everything that the simulator remembers, behind one lock.

use std::sync::{Mutex, MutexGuard, PoisonError};

use jiff::Timestamp;

use crate::{
    Settings, World,
    calls::CallLog,
    faults::{Faults, Gate},
    operations::Operations,
    tokens::Tokens,
};

/// What the server's tasks and the [`crate::Simulator`] handle have in common.
pub struct Shared {
    pub origin: String,
    pub gate: Gate,
    state: Mutex<State>,
}

#[derive(Default)]
pub struct State {
    pub world: World,
    pub settings: Settings,
    /// The settings as the embedding program last left them, which a reset goes back to.
    pub configured: Settings,
    pub operations: Operations,
    pub tokens: Tokens,
    pub faults: Faults,
    pub calls: CallLog,
    pub pinned_now: Option<Timestamp>,
    initial_world: World,
}

impl Shared {
    pub fn new(world: World, origin: String) -> Self {
        let state = State {
            initial_world: world.clone(),
            world,
            ..State::default()
        };
        Self {
            origin,
            gate: Gate::default(),
            state: Mutex::new(state),
        }
    }

    /// Locks the state, first finishing the operations that are due. Nothing can look without
    /// coming through here, so operations need no timers.
    pub fn lock(&self) -> MutexGuard<'_, State> {
        // An assertion that fails inside `Simulator::edit` should not take the server with it.
        let mut guard = self.state.lock().unwrap_or_else(PoisonError::into_inner);
        let state = &mut *guard;
        let now = state.now();
        state.operations.finish_due(&mut state.world, now);
        state.world.finish_maintenance(now);
        guard
    }

    /// Starts over, except that whoever is signed in stays signed in.
    pub fn reset(&self) {
        let mut state = self.lock();
        state.world = state.initial_world.clone();
        state.settings = state.configured.clone();
        state.operations = Operations::default();
        state.faults.clear();
        state.calls.clear();
        self.gate.release();
    }
}

impl State {
    pub fn now(&self) -> Timestamp {
        self.pinned_now.unwrap_or_else(Timestamp::now)
    }
}
