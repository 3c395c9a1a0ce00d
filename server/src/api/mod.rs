//! `/api/v1`, for scripts. It calls the pages' use cases, and has types of its own, so that a page can
//! change without breaking a script. `docs/openapi.json` pins them: add to them, and rename nothing.

mod changes;
mod document;
mod error;
mod events;
mod extract;
mod fit;
mod paging;
mod parameters;
mod plan;
mod reservations;
mod sharing;
mod sub_blocks;
mod types;
mod usage;

use axum::{
    Json, Router,
    http::Uri,
    routing::{get, post},
};
pub use error::shape_errors;

const PREFIX: &str = "/api/v1";

/// Other paths under `/api` are the pages' server functions.
pub fn is_api(uri: &Uri) -> bool {
    let rest = uri.path().strip_prefix(PREFIX);
    rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// The document describes only Berth's code, so it needs no sign-in.
pub fn open_routes() -> Router {
    let document = get(async || Json(&*document::DOCUMENT));
    Router::new().route(&format!("{PREFIX}/openapi.json"), document)
}

pub fn routes() -> Router {
    let one = |tail| format!("{}{tail}", domain::links::OVERVIEW);
    let routes = [
        ("/reservations".to_owned(), get(reservations::list)),
        ("/fit".to_owned(), get(fit::anywhere)),
        ("/events".to_owned(), get(events::list)),
        ("/usage".to_owned(), get(usage::list)),
        ("/changes".to_owned(), get(changes::list)),
        ("/changes/{id}".to_owned(), get(changes::get)),
        (one(""), get(reservations::get)),
        (one("/sub-blocks"), get(sub_blocks::list)),
        (one("/fit"), get(fit::within)),
        (one("/events"), get(events::list_of_one)),
        (one("/usage"), get(usage::get)),
        (one("/sharing"), get(sharing::get)),
        (one("/sharing/plan"), post(plan::plan)),
        (one("/sharing/apply"), post(plan::apply)),
    ];
    let routes = routes.into_iter();
    routes.fold(Router::new(), |router, (path, handler)| {
        router.route(&format!("{PREFIX}{path}"), handler)
    })
}
