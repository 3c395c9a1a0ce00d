//! Steering over HTTP, under `/_sim/`, for browser tests and scripts.

use std::sync::Arc;

use axum::{
    Json, Router,
    body::Bytes,
    extract::{Path, Request, State},
    http::{StatusCode, header::ORIGIN},
    middleware::{self, Next},
    response::Response,
    routing::{get, post},
};
use jiff::Timestamp;
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::Value;

use crate::{
    Call, Settings,
    state::Shared,
    wire::{ApiError, ApiResult},
};

pub fn router(shared: Arc<Shared>) -> Router<Arc<Shared>> {
    Router::new()
        .route("/reset", post(reset))
        .route("/calls", get(calls).delete(clear_calls))
        .route("/faults", post(inject).delete(clear_faults))
        .route("/settings", post(configure))
        .route(
            "/projects/{project}/zones/{zone}/reservations/{name}",
            post(edit_reservation),
        )
        .layer(middleware::from_fn_with_state(
            shared,
            refuse_foreign_origin,
        ))
}

/// Any web page can send a request to a loopback port, but its browser says where it came from.
async fn refuse_foreign_origin(
    State(shared): State<Arc<Shared>>,
    request: Request,
    next: Next,
) -> ApiResult<Response> {
    if request
        .headers()
        .get(ORIGIN)
        .is_some_and(|origin| *origin != shared.origin)
    {
        return Err(ApiError::new(
            403,
            "forbidden",
            "Other origins cannot control the simulator.",
        ));
    }
    Ok(next.run(request).await)
}

async fn reset(State(shared): State<Arc<Shared>>) -> StatusCode {
    shared.reset();
    StatusCode::NO_CONTENT
}

async fn calls(State(shared): State<Arc<Shared>>) -> Json<Vec<Call>> {
    Json(shared.lock().calls.all())
}

async fn clear_calls(State(shared): State<Arc<Shared>>) -> StatusCode {
    shared.lock().calls.clear();
    StatusCode::NO_CONTENT
}

async fn inject(State(shared): State<Arc<Shared>>, body: Bytes) -> ApiResult<StatusCode> {
    shared.lock().faults.add(parse(&body)?);
    Ok(StatusCode::NO_CONTENT)
}

async fn clear_faults(State(shared): State<Arc<Shared>>) -> StatusCode {
    shared.lock().faults.clear();
    shared.gate.release();
    StatusCode::NO_CONTENT
}

async fn configure(State(shared): State<Arc<Shared>>, body: Bytes) -> ApiResult<Json<Settings>> {
    let mut state = shared.lock();
    state.settings = state.settings.with_fields(parse(&body)?).map_err(invalid)?;
    Ok(Json(state.settings.clone()))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ReservationEdit {
    specifically_targeted: Option<bool>,
    starts: Option<Timestamp>,
    ends: Option<Timestamp>,
    overrides: Option<Value>,
    /// The names of VMs outside any block, as `instances.insert` creates them.
    #[serde(default)]
    delete_vms: Vec<String>,
}

async fn edit_reservation(
    State(shared): State<Arc<Shared>>,
    Path((project, zone, name)): Path<(String, String, String)>,
    body: Bytes,
) -> ApiResult<StatusCode> {
    let edit: ReservationEdit = parse(&body)?;
    let mut state = shared.lock();
    let found = state.world.reservation_mut(&project, &zone, &name);
    let reservation = found.ok_or_else(|| ApiError::not_found(&name))?;
    if let Some(is_targeted) = edit.specifically_targeted {
        reservation.specifically_targeted = is_targeted;
    }
    reservation.starts = edit.starts.or(reservation.starts);
    reservation.ends = edit.ends.or(reservation.ends);
    reservation.instances.retain(|vm| {
        vm.name
            .as_ref()
            .is_none_or(|name| !edit.delete_vms.contains(name))
    });
    if let Some(overrides) = edit.overrides {
        reservation.overrides = overrides;
    }
    Ok(StatusCode::NO_CONTENT)
}

/// Unlike axum's extractor this ignores `Content-Type`, so that a plain `curl -d` works.
fn parse<T: DeserializeOwned>(body: &[u8]) -> ApiResult<T> {
    serde_json::from_slice(body).map_err(invalid)
}

fn invalid(error: serde_json::Error) -> ApiError {
    ApiError::invalid(error.to_string())
}
