//! Prometheus metrics, on a listener of their own so that they are not public.

use std::{net::SocketAddr, sync::Arc, time::Duration};

use axum::{Router, http::header, routing::get};
use domain::{Keyword, changes::ChangeState};
use metrics::{describe_counter, describe_gauge, describe_histogram};
use metrics_exporter_prometheus::{PrometheusBuilder, PrometheusHandle};
use portal::{Portal, figures};
use tokio::net::TcpListener;

use super::{cannot_listen, capacity_metrics};
use crate::StartError;

const FLAG: &str = "metrics-listen";
const BUCKET_SECONDS: [f64; 11] = [0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1., 2.5, 10., 30.];
const UPKEEP_PAUSE: Duration = Duration::from_secs(5);
/// A slow database must not cost a scrape the metrics that would tell of it.
const FIGURES_DEADLINE: Duration = Duration::from_secs(5);

pub struct Metrics {
    listener: TcpListener,
    recorder: PrometheusHandle,
}

impl Metrics {
    /// Starts recording.
    pub async fn start(address: SocketAddr) -> Result<Self, StartError> {
        let listener = TcpListener::bind(address)
            .await
            .map_err(|error| cannot_listen(FLAG, address, &error))?;
        let recorder = PrometheusBuilder::new()
            .set_buckets(&BUCKET_SECONDS)
            .and_then(PrometheusBuilder::install_recorder)
            .map_err(|error| StartError::flag(FLAG, error))?;
        describe();
        start_rare_counters_at_zero();
        tokio::spawn(keep_up(recorder.clone()));
        Ok(Self { listener, recorder })
    }

    /// Serves `/metrics` for as long as the process lasts, with the figures of `capacity` if given.
    pub fn serve(self, capacity: Option<Arc<Portal>>) -> Result<(), StartError> {
        let Self { listener, recorder } = self;
        tracing::info!("Metrics are at http://{}/metrics", listener.local_addr()?);
        let format = [(header::CONTENT_TYPE, "text/plain; version=0.0.4")];
        let scrape = async move || {
            let figures = figures_of(capacity).await.unwrap_or_default();
            (format, recorder.render() + &figures)
        };
        let router = Router::new().route("/metrics", get(scrape));
        tokio::spawn(axum::serve(listener, router).into_future());
        Ok(())
    }
}

async fn figures_of(portal: Option<Arc<Portal>>) -> Option<String> {
    let portal = portal?;
    let read = tokio::time::timeout(FIGURES_DEADLINE, figures::current(&portal));
    let figures = read.await.ok()?.ok()?;
    let text = tokio::task::spawn_blocking(move || capacity_metrics::render(&figures));
    text.await.ok()
}

fn describe() {
    describe_counter!(
        "berth_cache_reads_total",
        "Reads of the cache of Google's replies, by result."
    );
    describe_gauge!(
        "berth_changes_running",
        "Changes to sharing that this replica is applying."
    );
    describe_counter!(
        "berth_changes_total",
        "Changes to sharing that ended, by state."
    );
    describe_counter!(
        "berth_damaged_rows_total",
        "Stored rows that could not be read, by table."
    );
    describe_counter!(
        "berth_database_errors_total",
        "Calls to the database that failed."
    );
    describe_counter!(
        "berth_google_budget_calls_total",
        "Claims on each project's budget of calls to Google, by outcome."
    );
    describe_histogram!(
        "berth_google_call_duration_seconds",
        "The time that each attempt at a call to Google took."
    );
    describe_counter!(
        "berth_google_calls_total",
        "Attempts at calls to Google, by outcome."
    );
    describe_gauge!(
        "berth_job_last_success_timestamp_seconds",
        "When each job last succeeded, on any replica."
    );
    describe_counter!(
        "berth_job_runs_total",
        "Runs of each job on this replica, by outcome."
    );
    describe_counter!(
        "berth_notifications_total",
        "Attempts to send a notification, by outcome."
    );
    describe_gauge!(
        "berth_notifications_waiting",
        "Notifications that have not been sent yet."
    );
    describe_histogram!(
        "berth_request_duration_seconds",
        "The time that each request took, by route."
    );
    describe_counter!(
        "berth_requests_total",
        "Requests that were answered, by route and status."
    );
    describe_gauge!(
        "berth_watcher_reservations",
        "Reservations that the watcher's last round listed."
    );
    describe_gauge!(
        "berth_watcher_round_seconds",
        "The time that the watcher's last round took."
    );
    describe_counter!(
        "berth_watcher_rounds_total",
        "Rounds of the watcher that this replica ran."
    );
    describe_gauge!(
        "berth_watcher_unreadable_projects",
        "Owner projects that the watcher's last round could not list in full."
    );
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
