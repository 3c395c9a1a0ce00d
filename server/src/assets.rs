//! Styles, icons and wasm, which `build.rs` puts inside the binary.

use axum::{
    Router,
    body::Bytes,
    extract::Path,
    http::{StatusCode, header},
    response::{IntoResponse, Response},
    routing::get,
};
use leptos::config::LeptosOptions;
use tower_http::compression::CompressionLayer;

use crate::cargo_leptos;

include!(concat!(env!("OUT_DIR"), "/assets.rs"));

pub fn has_islands() -> bool {
    cargo_leptos::BUILT_THIS || find("berth_bg.wasm").is_some()
}

/// The folder has a hash of the contents in its name, so browsers can keep assets for good.
pub fn leptos_options() -> LeptosOptions {
    LeptosOptions::builder()
        .output_name("berth")
        .site_pkg_dir(format!("assets/{VERSION}"))
        .reload_port(cargo_leptos::reload_port().unwrap_or_default())
        .build()
}

pub fn routes() -> Router {
    Router::new()
        .route(&format!("/assets/{VERSION}/{{name}}"), get(asset))
        // Fetched once and kept, so worth more effort than pages get.
        .layer(CompressionLayer::new())
}

async fn asset(Path(name): Path<String>) -> Response {
    let (contents, caching) = match (find(&name), cargo_leptos::islands_file(&name)) {
        (Some(embedded), _) => (Bytes::from(embedded), "public, max-age=31536000, immutable"),
        (None, Some(on_disk)) => (Bytes::from(on_disk), "no-cache"),
        (None, None) => return StatusCode::NOT_FOUND.into_response(),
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
        (header::CACHE_CONTROL, caching),
    ];
    (headers, contents).into_response()
}

fn find(name: &str) -> Option<&'static [u8]> {
    FILES
        .iter()
        .find(|(file, _)| *file == name)
        .map(|(_, contents)| *contents)
}
