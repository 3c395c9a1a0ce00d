//! Counts and times each attempt at a call. No label names a person or a project.

use std::time::Instant;

use super::{CallError, Cause};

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
            outcome: "abandoned",
            started: Instant::now(),
        }
    }

    pub fn end(mut self, failure: Option<&CallError>) {
        self.outcome = match failure {
            None => "ok",
            Some(failure) if failure.cause == Cause::RateLimit => "rate_limited",
            Some(failure) if failure.is_googles_fault() => "failed",
            Some(_) => "refused",
        };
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
