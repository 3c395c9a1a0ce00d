//! Styles, icons and wasm, which `build.rs` puts inside the binary.

use axum::{
    Router,
    extract::Path,
    http::{StatusCode, header},
    response::{IntoResponse, Response},
    routing::get,
};
use leptos::config::LeptosOptions;

include!(concat!(env!("OUT_DIR"), "/assets.rs"));

const WASM: &str = "berth_bg.wasm";

pub fn has_islands() -> bool {
    find(WASM).is_some()
}

/// The folder has a hash of the contents in its name, so browsers can keep assets for good.
pub fn leptos_options() -> LeptosOptions {
    LeptosOptions::builder()
        .output_name("berth")
        .site_pkg_dir(format!("assets/{VERSION}"))
        .build()
}

pub fn routes() -> Router {
    Router::new().route(&format!("/assets/{VERSION}/{{name}}"), get(asset))
}

async fn asset(Path(name): Path<String>) -> Response {
    // Leptos asks for the wasm by one name under cargo-leptos, and by another under cargo.
    let Some(contents) = find(if name == "berth.wasm" { WASM } else { &name }) else {
        return StatusCode::NOT_FOUND.into_response();
    };
    let content_type = match name.rsplit('.').next() {
        Some("css") => "text/css; charset=utf-8",
        Some("js") => "text/javascript; charset=utf-8",
        Some("svg") => "image/svg+xml",
        Some("wasm") => "application/wasm",
        _ => "application/octet-stream",
    };
    let headers = [
        (header::CONTENT_TYPE, content_type),
        (header::CACHE_CONTROL, "public, max-age=31536000, immutable"),
    ];
    (headers, contents).into_response()
}

fn find(name: &str) -> Option<&'static [u8]> {
    FILES
        .iter()
        .find(|(file, _)| *file == name)
        .map(|(_, contents)| *contents)
}
