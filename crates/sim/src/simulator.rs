//! The handle through which a program runs and steers the simulator.

use std::{io, net::SocketAddr, sync::Arc};

use axum::serve::ListenerExt;
use jiff::Timestamp;
use tokio::{net::TcpListener, sync::watch};

use crate::{
    Call, Fault, Settings, World,
    clock::{hours, shifted},
    server,
    state::Shared,
    tokens::Grant,
};

/// A running simulator. It serves in the background until the last clone is dropped.
#[derive(Clone)]
pub struct Simulator {
    shared: Arc<Shared>,
    /// Nothing is ever sent: the server stops when the channel closes.
    _running: watch::Sender<()>,
}

impl Simulator {
    /// Starts serving `world` on `address`. Port 0 picks a free port.
    pub async fn start(world: World, address: SocketAddr) -> io::Result<Self> {
        let listener = TcpListener::bind(address).await?;
        let shared = Arc::new(Shared::new(
            world,
            format!("http://{}", listener.local_addr()?),
        ));
        let (running, mut stopped) = watch::channel(());
        let router = server::router(shared.clone(), stopped.clone());
        // Without this option replies are merely slower, so a failure to set it is ignored.
        let listener = listener.tap_io(|stream| _ = stream.set_nodelay(true));
        let serving = axum::serve(listener, router)
            .with_graceful_shutdown(async move { _ = stopped.changed().await });
        tokio::spawn(serving.into_future());
        Ok(Self {
            shared,
            _running: running,
        })
    }

    /// The OpenID issuer and the endpoint of every API, such as `http://127.0.0.1:8089`.
    pub fn origin(&self) -> String {
        self.shared.origin.clone()
    }

    /// Reads or changes the world. `edit` must not call the simulator, which is locked meanwhile.
    pub fn edit<R>(&self, edit: impl FnOnce(&mut World) -> R) -> R {
        edit(&mut self.shared.lock().world)
    }

    /// Changes the settings.
    pub fn configure(&self, configure: impl FnOnce(&mut Settings)) {
        let mut state = self.shared.lock();
        configure(&mut state.settings);
        state.configured = state.settings.clone();
    }

    /// Pins the clock that token expiry and start times are judged by.
    pub fn set_now(&self, now: Timestamp) {
        self.shared.lock().pinned_now = Some(now);
    }

    /// Moves the demo's health and use on by one small step.
    pub fn drift(&self) {
        self.edit(World::drift);
    }

    /// The most recent calls, in order of arrival.
    pub fn calls(&self) -> Vec<Call> {
        self.shared.lock().calls.all()
    }

    /// Empties the log, and starts measuring concurrency afresh.
    pub fn clear_calls(&self) {
        self.shared.lock().calls.clear();
    }

    /// The most calls that have been in flight at once.
    pub fn peak_concurrency(&self) -> usize {
        self.shared.lock().calls.peak_concurrency()
    }

    /// Keeps operations from finishing until [`Self::release_operations`].
    pub fn hold_operations(&self) {
        self.shared.lock().operations.held = true;
    }

    /// Lets operations finish again.
    pub fn release_operations(&self) {
        self.shared.lock().operations.held = false;
    }

    /// Makes matching calls fail. Where several faults match, the earliest wins.
    pub fn inject(&self, fault: Fault) {
        self.shared.lock().faults.add(fault);
    }

    /// Removes every fault, and releases the calls being held.
    pub fn clear_faults(&self) {
        self.shared.lock().faults.clear();
        self.release_calls();
    }

    /// Waits until [`crate::Effect::Hold`] is holding a call.
    pub async fn call_held(&self) {
        self.calls_held(1).await;
    }

    /// Waits until [`crate::Effect::Hold`] has caught `count` calls since the last release.
    pub async fn calls_held(&self, count: usize) {
        self.shared.gate.holding(count).await;
    }

    /// Lets the held calls go on, and removes the holds that have no limit on their `times`.
    pub fn release_calls(&self) {
        let mut state = self.shared.lock();
        state.faults.remove_endless_holds();
        self.shared.gate.release();
    }

    /// Withdraws an account's consent: its issued access tokens stop working, and refreshing gives
    /// `invalid_grant`. It can sign in again.
    pub fn revoke_grants(&self, email: &str) {
        self.shared.lock().tokens.revoke_account(email, None);
    }

    /// As [`Self::revoke_grants`], with an `error_subtype` such as `invalid_rapt`.
    pub fn revoke_grants_with_subtype(&self, email: &str, subtype: &str) {
        self.shared
            .lock()
            .tokens
            .revoke_account(email, Some(subtype));
    }

    /// An access token for an hour, as if `email` had given these `scopes` to the OAuth `client`.
    pub fn issue_access_token(&self, email: &str, client: &str, scopes: &[&str]) -> String {
        let grant = Grant {
            email: email.into(),
            scopes: scopes.iter().map(|scope| (*scope).into()).collect(),
            client: client.into(),
        };
        let mut state = self.shared.lock();
        let now = state.now();
        let expires = shifted(now, hours(1));
        state.tokens.issue_access_token(grant, expires, now)
    }

    /// Ends every issued access token early. Refresh tokens still work.
    pub fn expire_access_tokens(&self) {
        self.shared.lock().tokens.expire_access_tokens();
    }
}
