//! Counts and times each attempt at a call. No label names a person or a project.

use std::time::Instant;

use super::{CallError, Cause, Service};

pub(super) const ABANDONED: &str = "abandoned";

pub(super) fn outcome(failure: Option<&CallError>) -> &'static str {
    match failure {
        None => "ok",
        Some(failure) if failure.cause == Cause::RateLimit => "rate_limited",
        Some(failure) if failure.is_googles_fault() => "failed",
        Some(_) => "refused",
    }
}

/// Records when dropped, so that an attempt which its deadline cuts short is counted too.
pub(crate) struct Measurement {
    service: &'static str,
    method: http::Method,
    outcome: &'static str,
    started: Instant,
}

impl Measurement {
    pub fn start(service: &'static str, method: &http::Method) -> Self {
        Self {
            service,
            method: method.clone(),
            outcome: ABANDONED,
            started: Instant::now(),
        }
    }

    pub fn end(mut self, failure: Option<&CallError>) {
        self.outcome = outcome(failure);
    }
}

impl Drop for Measurement {
    fn drop(&mut self) {
        let (service, method) = (self.service, self.method.to_string());
        metrics::histogram!("berth_google_call_duration_seconds", "service" => service, "method" => method.clone())
            .record(self.started.elapsed());
        metrics::counter!("berth_google_calls_total", "service" => service, "method" => method, "outcome" => self.outcome)
            .increment(1);
    }
}

/// Counts one claim on a project's budget when dropped, whether or not a call came of it.
pub(super) struct Tally {
    service: Service,
    /// The project's index among the operator's.
    index: Option<usize>,
    pub outcome: &'static str,
}

impl Tally {
    pub fn start(service: Service, index: Option<usize>) -> Self {
        Self {
            service,
            index,
            outcome: "over_budget",
        }
    }
}

impl Drop for Tally {
    fn drop(&mut self) {
        let project = self
            .index
            .map_or_else(|| "other".to_owned(), |index| (index + 1).to_string());
        metrics::counter!("berth_google_budget_calls_total", "service" => self.service.label(), "project" => project, "outcome" => self.outcome)
            .increment(1);
    }
}
