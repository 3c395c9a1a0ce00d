//! Serving until a signal says to stop.

use std::{sync::Arc, time::Duration};

use tokio::net::TcpListener;

use super::{ServiceFlags, metrics::Metrics};
use crate::{Berth, Config, StartError};

pub(super) async fn run_portal(
    config: Config,
    listener: TcpListener,
    flags: ServiceFlags,
) -> Result<(), StartError> {
    let with_capacity = config.options.capacity_metrics;
    if with_capacity && (flags.metrics_listen.is_none() || config.options.watcher.is_none()) {
        let cause = "it needs --metrics-listen, and a flag that turns the watcher on";
        return Err(StartError::flag("metrics-capacity", cause));
    }
    let metrics = match flags.metrics_listen {
        Some(address) => Some(Metrics::start(address).await?),
        None => None,
    };
    let address = config.public_url.to_string();
    let idle_limit = Duration::from_secs(flags.idle_connection_seconds.get().into());
    let berth = Berth::new(config).await?;
    if let Some(metrics) = metrics {
        metrics.serve(with_capacity.then(|| Arc::clone(&berth.portal)))?;
    }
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
