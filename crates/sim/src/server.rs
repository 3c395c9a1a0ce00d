//! The way of a call: logged, delayed, perhaps failed on purpose, and then answered.

use std::sync::Arc;

use axum::{
    Router,
    body::Bytes,
    http::request::Parts,
    response::{IntoResponse, Response},
    routing::get,
};
use tokio::sync::watch;

use crate::{
    Effect, compute,
    context::Context,
    control, faults, metadata, monitoring, openid, resource_manager,
    state::Shared,
    wire::{ApiError, ApiResult, Body, Reply, Request, select_fields},
};

/// Every route. Google's paths hold `:verb` suffixes and encoded slashes, which axum's patterns
/// cannot express, so the APIs share the fallback and match on path segments themselves.
pub fn router(shared: Arc<Shared>, stopped: watch::Receiver<()>) -> Router {
    let google = {
        let shared = shared.clone();
        move |parts: Parts, body: Bytes| {
            let (shared, mut stopped) = (shared.clone(), stopped.clone());
            async move {
                tokio::select! {
                    response = serve(&shared, Request::new(parts, &body)) => response,
                    // A call that hangs on purpose must not keep the server alive.
                    _ = stopped.changed() => faults::dropped_connection(),
                }
            }
        }
    };
    Router::new()
        .route(openid::AUTHORIZE_PATH, get(openid::authorize))
        .nest("/_sim", control::router(shared.clone()))
        .fallback(google)
        .with_state(shared)
}

/// Closes a call's log entry, even when the client hangs up and the handler is dropped.
struct LogEntry<'a> {
    shared: &'a Shared,
    ticket: Option<u64>,
    status: u16,
}

impl LogEntry<'_> {
    fn answered(mut self, response: Response) -> Response {
        self.status = response.status().as_u16();
        response
    }
}

impl Drop for LogEntry<'_> {
    fn drop(&mut self) {
        if let Some(ticket) = self.ticket {
            self.shared.lock().calls.end(ticket, self.status);
        }
    }
}

async fn serve(shared: &Shared, mut request: Request) -> Response {
    let (ticket, effect, latency, release) = {
        let mut state = shared.lock();
        let account = openid::authenticate(&state, &request).map(|grant| grant.email);
        let effect = state.faults.take(&request, account.as_deref());
        let logged = request.path != openid::DISCOVERY_PATH;
        let ticket = logged.then(|| state.calls.begin(&request, account));
        // Joined under the lock, so that no release can fall between matching and waiting.
        let release = (effect == Some(Effect::Hold)).then(|| shared.gate.join());
        (ticket, effect, state.settings.latency, release)
    };
    let entry = LogEntry {
        shared,
        ticket,
        status: 0,
    };
    if !latency.is_zero() {
        tokio::time::sleep(latency).await;
    }
    if let Some(release) = release {
        release.await;
    }
    if let Some(response) = effect
        .as_ref()
        .and_then(|effect| effect.instead_of_reply(&request))
    {
        return entry.answered(response);
    }
    match effect {
        Some(Effect::Hang) => return std::future::pending().await,
        // The made-up token that this effect hands out would be refused.
        Some(Effect::RepeatPageToken) => request.query.retain(|(name, _)| name != "pageToken"),
        _ => {}
    }

    let from_metadata = metadata::route(&mut shared.lock(), &request);
    if let Some(response) = from_metadata {
        return entry.answered(response);
    }
    let mut reply = answer(shared, &request, effect.as_ref());
    if let Some(name) = compute::awaited_operation(&request, &reply) {
        let pause = shared.lock().operations.time_to_wait(name);
        tokio::time::sleep(pause).await;
        reply = answer(shared, &request, None);
    }
    match effect {
        Some(Effect::DropConnection) => faults::dropped_connection(),
        Some(effect) => entry.answered(effect.spoil(reply)),
        None => entry.answered(reply.into_response()),
    }
}

fn answer(shared: &Shared, request: &Request, effect: Option<&Effect>) -> Reply {
    let mut state = shared.lock();
    if let Some(reply) = openid::route(&mut state, &shared.origin, request) {
        return reply;
    }
    let result = match request.segments().as_slice() {
        ["compute", "v1", rest @ ..] => Context::new(&mut state, request, effect)
            .and_then(|mut context| compute::route(&mut context, rest)),
        ["v3", "projects", project, "timeSeries"] if request.method == "GET" => {
            Context::new(&mut state, request, effect)
                .and_then(|context| monitoring::list(&context, project))
        }
        path @ ["v1" | "v3", ..] => Context::new(&mut state, request, effect)
            .and_then(|mut context| resource_manager::route(&mut context, path))
            .map(Body::from),
        _ => Err(ApiError::new(
            404,
            "notFound",
            format!("No API is served at {}.", request.path),
        )),
    };
    result
        .and_then(|body| trimmed(body, request))
        .map_or_else(Reply::from, Reply::ok)
}

fn trimmed(body: Body, request: &Request) -> ApiResult<Body> {
    match request.parameter("fields") {
        Some(mask) => select_fields(body.into_tree(), mask).map(Body::Tree),
        None => Ok(body),
    }
}
