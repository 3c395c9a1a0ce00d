//! Accepts connections, and closes those that stay silent. `axum::serve` sets no timers.

use std::{pin::pin, time::Duration};

use axum::{Router, serve::Listener};
use hyper::server::conn::http1;
use hyper_util::{
    rt::{TokioIo, TokioTimer},
    service::TowerToHyperService,
};
use tokio::{net::TcpListener, sync::watch};

/// The connections that are still open once no more are accepted.
pub struct Open(watch::Sender<()>);

impl Open {
    /// Has each connection close after its current request, and waits for that.
    pub async fn drain(self) {
        self.0.send_replace(());
        self.0.closed().await;
    }
}

/// Serves until `stop`. A connection has `idle_limit` to send the whole head of each request.
pub async fn accept(
    mut listener: TcpListener,
    router: Router,
    idle_limit: Duration,
    stop: impl Future<Output = ()>,
) -> Open {
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new())
        .header_read_timeout(idle_limit);
    let (closing, mut stop) = (watch::Sender::new(()), pin!(stop));
    loop {
        // Axum's `accept` waits out a failure, such as having no file descriptor left.
        let (stream, _) = tokio::select! {
            accepted = Listener::accept(&mut listener) => accepted,
            () = &mut stop => return Open(closing),
        };
        // Without this option replies are merely slower, so a failure to set it is ignored.
        stream.set_nodelay(true).ok();
        let service = TowerToHyperService::new(router.clone());
        let (connection, mut closing) = (
            http.serve_connection(TokioIo::new(stream), service),
            closing.subscribe(),
        );
        tokio::spawn(async move {
            let mut connection = pin!(connection);
            tokio::select! {
                _ = &mut connection => return,
                _ = closing.changed() => connection.as_mut().graceful_shutdown(),
            }
            connection.await.ok();
        });
    }
}
