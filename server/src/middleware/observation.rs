//! Gives each request an ID, and tells the log and the metrics how it went.

use std::{
    sync::{Arc, OnceLock},
    time::Instant,
};

use app::RequestId;
use axum::{
    extract::{MatchedPath, Request},
    http::HeaderValue,
    middleware::Next,
    response::Response,
};
use domain::text;
use tracing::Instrument;
use uuid::Uuid;

const LONGEST_PATH_LOGGED: usize = 300;

/// The pattern of the route that took a request, which is known only deep inside the router.
#[derive(Clone, Default)]
struct Route(Arc<OnceLock<MatchedPath>>);

pub async fn observe(mut request: Request, next: Next) -> Response {
    // Always Berth's own: an ID from a header would let anyone write in another request's name.
    let id = Uuid::new_v4().simple().to_string();
    let route = Route::default();
    request.extensions_mut().insert(RequestId(id.clone()));
    request.extensions_mut().insert(route.clone());
    // The query is left out, because the sign-in callback's holds a code.
    let path = text::excerpt(request.uri().path(), LONGEST_PATH_LOGGED);
    let (method, started) = (request.method().clone(), Instant::now());

    // At the highest level, so that whatever else is logged has the ID.
    let span = tracing::error_span!("request", request_id = id);
    let mut response = next.run(request).instrument(span.clone()).await;

    let (status, took) = (response.status().as_u16(), started.elapsed());
    macro_rules! log {
        ($level:ident) => {
            tracing::$level!(parent: &span, %method, path, status, ms = took.as_millis() as u64, "Answered a request")
        };
    }
    // A page that shows its ID can be found at the default level.
    match status {
        500.. => log!(warn),
        400.. => log!(info),
        _ => log!(debug),
    }

    // Patterns and not paths, which would name projects and have no bound.
    let route = route.0.get().map_or("none", MatchedPath::as_str).to_owned();
    metrics::histogram!("berth_request_duration_seconds", "route" => route.clone()).record(took);
    metrics::counter!("berth_requests_total", "route" => route, "status" => status.to_string())
        .increment(1);

    if let Ok(id) = HeaderValue::try_from(id) {
        response.headers_mut().insert("x-request-id", id);
    }
    response
}

/// A layer for each router, which tells [`observe`] what matched.
pub async fn note_route(request: Request) -> Request {
    let extensions = request.extensions();
    if let (Some(Route(route)), Some(matched)) = (extensions.get(), extensions.get::<MatchedPath>())
    {
        route.get_or_init(|| matched.clone());
    }
    request
}
