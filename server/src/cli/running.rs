//! Serving until a signal says to stop.

use std::time::Duration;

use tokio::net::TcpListener;

use super::{ServiceFlags, metrics};
use crate::{Berth, Config, StartError};

pub(super) async fn run_portal(
    config: Config,
    listener: TcpListener,
    flags: ServiceFlags,
) -> Result<(), StartError> {
    if let Some(address) = flags.metrics_listen {
        metrics::serve(address).await?;
    }
    let address = config.public_url.to_string();
    let idle_limit = Duration::from_secs(flags.idle_connection_seconds.get().into());
    let berth = Berth::new(config).await?;
    let (stop, first_signal) = (stop_signal()?, stop_signal()?);
    let second_signal = async {
        first_signal.await;
        stop_signal()?.await;
        Err(std::io::Error::other(
            "stopped without waiting for running changes",
        ))
    };
    tracing::info!("Listening on {}", listener.local_addr()?);
    println!("Berth is ready at {address}");
    Ok(tokio::select! {
        // First, so that it listens for the second signal before the log offers it.
        biased;
        hurried = second_signal => hurried,
        () = berth.serve(listener, idle_limit, stop) => Ok(()),
    }?)
}

/// Ends at Ctrl-C or SIGTERM.
#[cfg(unix)]
pub(super) fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut interrupt, mut terminate) = (
        signal(SignalKind::interrupt())?,
        signal(SignalKind::terminate())?,
    );
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}

/// Ends at Ctrl-C.
#[cfg(windows)]
pub(super) fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    Ok(async move {
        interrupt.recv().await;
    })
}
