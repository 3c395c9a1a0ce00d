//! The security headers, which go on every response.

use axum::{
    extract::{Request, State},
    http::{HeaderValue, header},
    middleware::Next,
    response::Response,
};
use uuid::Uuid;

use crate::{cargo_leptos, pages::ScriptNonce};

pub async fn secure(
    State(issuer_origin): State<Option<String>>,
    mut request: Request,
    next: Next,
) -> Response {
    let nonce = Uuid::new_v4().simple().to_string();
    request
        .extensions_mut()
        .insert(ScriptNonce(nonce.as_str().into()));
    let mut response = next.run(request).await;

    // Browsers hold a form's redirects to `form-action` too, and a form sent after the session
    // ends goes on to the issuer, and from there perhaps to a company's own sign-in.
    let sign_in = issuer_origin
        .map(|origin| format!(" https: {origin}"))
        .unwrap_or_default();
    let reload = cargo_leptos::reload_port()
        .map(|port| format!(" ws://127.0.0.1:{port} ws://localhost:{port}"))
        .unwrap_or_default();
    let policy = format!(
        "default-src 'none'; script-src 'self' 'nonce-{nonce}' 'wasm-unsafe-eval'; style-src 'self'; \
         img-src 'self'; connect-src 'self'{reload}; form-action 'self'{sign_in}; base-uri 'none'; frame-ancestors 'none'"
    );
    let headers = response.headers_mut();
    let policy = policy
        .try_into()
        .unwrap_or(HeaderValue::from_static("default-src 'none'"));
    headers.insert(header::CONTENT_SECURITY_POLICY, policy);
    for (name, value) in [
        (header::X_FRAME_OPTIONS, "DENY"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        // Not `no-referrer`, under which browsers send `Origin: null` with Berth's own forms.
        (header::REFERRER_POLICY, "same-origin"),
        // Browsers ignore this over plain HTTP.
        (header::STRICT_TRANSPORT_SECURITY, "max-age=31536000"),
    ] {
        headers.insert(name, HeaderValue::from_static(value));
    }
    headers
        .entry(header::CACHE_CONTROL)
        .or_insert(HeaderValue::from_static("no-store"));
    response
}
