//! Keeps one person's script from using up the portal, or everyone's quota at Google.

use std::{num::NonZeroU32, sync::Arc};

use axum::{
    extract::{Request, State},
    http::header,
    middleware::Next,
    response::{IntoResponse, Response},
};
use domain::{
    problem::{Problem, ProblemKind},
    text,
};
use governor::{DefaultKeyedRateLimiter, Quota, RateLimiter, clock::Clock};
use portal::Caller;

use crate::error_response::ErrorResponse;

/// Each person's allowance on this replica. A whole minute's worth may come at once.
#[derive(Clone)]
pub struct RateLimit {
    per_minute: NonZeroU32,
    by_person: Arc<DefaultKeyedRateLimiter<String>>,
}

impl RateLimit {
    pub fn per_minute(per_minute: NonZeroU32) -> Self {
        Self {
            per_minute,
            by_person: Arc::new(RateLimiter::keyed(Quota::per_minute(per_minute))),
        }
    }

    /// Counts a request. The error is the number of seconds until one will be let through.
    fn take(&self, caller: &Caller) -> Result<(), u64> {
        let taken = self.by_person.check_key(&caller.person().sub);
        taken.map_err(|until| until.wait_time_from(self.by_person.clock().now()).as_secs() + 1)
    }
}

/// Stands inside the gate, which says who is asking.
pub async fn limit_rate(State(limit): State<RateLimit>, request: Request, next: Next) -> Response {
    let caller = request.extensions().get();
    let Some(Err(seconds)) = caller.map(|caller| limit.take(caller)) else {
        return next.run(request).await;
    };
    let advice = format!(
        "Each person may make {} a minute, and this one was not processed. Try again in {}.",
        text::count(limit.per_minute.get().into(), "request"),
        text::count(seconds, "second"),
    );
    let problem = Problem::new(ProblemKind::TooFast, "Too many requests", advice);
    (
        [(header::RETRY_AFTER, seconds)],
        ErrorResponse::from(problem),
    )
        .into_response()
}
