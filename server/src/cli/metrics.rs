//! Prometheus metrics, on a listener of their own so that they are not public.

use std::{net::SocketAddr, time::Duration};

use axum::{Router, http::header, routing::get};
use domain::{Keyword, changes::ChangeState};
use metrics_exporter_prometheus::{PrometheusBuilder, PrometheusHandle};
use tokio::net::TcpListener;

use super::cannot_listen;
use crate::StartError;

const FLAG: &str = "metrics-listen";
const BUCKET_SECONDS: [f64; 11] = [0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1., 2.5, 10., 30.];
const UPKEEP_PAUSE: Duration = Duration::from_secs(5);

/// Starts recording, and serves `/metrics` for as long as the process lasts.
pub async fn serve(address: SocketAddr) -> Result<(), StartError> {
    let listener = TcpListener::bind(address)
        .await
        .map_err(|error| cannot_listen(FLAG, address, &error))?;
    let recorder = PrometheusBuilder::new()
        .set_buckets(&BUCKET_SECONDS)
        .and_then(PrometheusBuilder::install_recorder)
        .map_err(|error| StartError::flag(FLAG, error))?;
    start_rare_counters_at_zero();
    tokio::spawn(keep_up(recorder.clone()));

    tracing::info!("Metrics are at http://{}/metrics", listener.local_addr()?);
    let format = [(header::CONTENT_TYPE, "text/plain; version=0.0.4")];
    let router = Router::new().route("/metrics", get(async move || (format, recorder.render())));
    tokio::spawn(axum::serve(listener, router).into_future());
    Ok(())
}

/// Prometheus sees no increase in a series that begins at one, so an alert would miss the first.
fn start_rare_counters_at_zero() {
    metrics::counter!("berth_database_errors_total").increment(0);
    metrics::counter!("berth_notifications_total", "outcome" => "dropped").increment(0);
    metrics::counter!("berth_watcher_rounds_total").increment(0);
    let endings = ChangeState::ALL.iter();
    for state in endings.filter(|state| **state != ChangeState::Running) {
        metrics::counter!("berth_changes_total", "state" => state.keyword()).increment(0);
    }
}

/// Durations pile up in memory until they are put in buckets, even if nobody scrapes.
async fn keep_up(recorder: PrometheusHandle) {
    loop {
        tokio::time::sleep(UPKEEP_PAUSE).await;
        recorder.run_upkeep();
    }
}
