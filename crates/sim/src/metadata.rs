//! The metadata server of a machine to which the demo's watcher account is attached.

use axum::{
    http::StatusCode,
    response::{IntoResponse, Response},
};
use jiff::SignedDuration;
use serde_json::json;

use crate::{
    clock::shifted,
    demo::WATCHER,
    state::State,
    tokens::{Grant, SCOPE_PREFIX},
    wire::Request,
};

const ACCOUNT_PATH: &str = "/computeMetadata/v1/instance/service-accounts/default/";

/// `None` for a call that is not the metadata server's.
pub fn route(state: &mut State, request: &Request) -> Option<Response> {
    let name = request.path.strip_prefix(ACCOUNT_PATH)?;
    let response = match (request.method.as_str(), name) {
        _ if request.header("metadata-flavor") != Some("Google") => (
            StatusCode::FORBIDDEN,
            "Missing Metadata-Flavor:Google header.",
        )
            .into_response(),
        _ if state.world.account(WATCHER).is_none() => StatusCode::NOT_FOUND.into_response(),
        ("GET", "email") => WATCHER.into_response(),
        ("GET", "token") => token(state, request),
        _ => StatusCode::NOT_FOUND.into_response(),
    };
    Some(([("metadata-flavor", "Google")], response).into_response())
}

/// As on Cloud Run, `scopes` narrows the token.
fn token(state: &mut State, request: &Request) -> Response {
    let widest = format!("{SCOPE_PREFIX}cloud-platform");
    let scopes = request.parameter("scopes").unwrap_or(&widest).split(',');
    let grant = Grant {
        email: WATCHER.into(),
        scopes: scopes.map(Into::into).collect(),
        client: String::new(),
    };
    let (now, lifetime) = (state.now(), state.settings.access_token_lifetime);
    let expires = shifted(now, lifetime.try_into().unwrap_or(SignedDuration::MAX));
    axum::Json(json!({
        "access_token": state.tokens.issue_access_token(grant, expires, now),
        "expires_in": lifetime.as_secs(),
        "token_type": "Bearer",
    }))
    .into_response()
}
