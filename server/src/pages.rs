//! Joins the app's pages, exports and server functions to axum.

use std::sync::Arc;

use app::{Export, PathParameters, ProblemPage, Route, Site};
use axum::{
    RequestExt, Router,
    body::Body,
    extract::{Path, Request},
    http::{Uri, request::Parts},
    response::Response,
    routing::get,
};
use domain::{problem::Problem, query::Query};
use futures::{StreamExt, stream};
use leptos::{nonce::Nonce, prelude::*};
use leptos_axum::LeptosRoutes;

use crate::error_response::ErrorResponse;

/// What a script must carry to run in this response.
#[derive(Clone)]
pub struct ScriptNonce(pub Arc<str>);

/// Marks a response that is too long to hold in memory.
#[derive(Clone)]
pub struct Streamed;

/// The path of every page, as axum writes it.
pub fn page_paths() -> impl Iterator<Item = &'static str> {
    app::routes().map(|route| route.path)
}

/// Whether `uri` asks for an export. A page and its exports share a path, and differ by `format`.
pub fn is_export(uri: &Uri) -> bool {
    Query::parse(uri.query().unwrap_or_default()).is_export()
}

pub fn routes(site: Site) -> Router {
    // Given no pages, Leptos adds only the server functions, and starts its executor.
    let mut router = Router::new().leptos_routes(&site.options, Vec::new(), || ());
    for route in app::routes() {
        let (path, route, site) = (route.path, Arc::new(route), site.clone());
        router = router.route(path, get(move |request| answer(route, site, request)));
    }
    router
        .fallback(async || ErrorResponse::from(Problem::no_such_page()))
        .with_state(site.options)
}

async fn answer(
    route: Arc<Route>,
    site: Site,
    mut request: Request,
) -> Result<Response, ErrorResponse> {
    let path = request.extract_parts::<Path<_>>().await;
    let Path(parameters) = path.map_err(|error| Problem::invalid(error.body_text()))?;
    request.extensions_mut().insert(PathParameters(parameters));
    match route.view.clone().filter(|_| !is_export(request.uri())) {
        Some(view) => Ok(render(site, request, view).await),
        None => {
            request.extensions_mut().insert(site);
            Ok(send(route.export(request.into_parts().0).await?))
        }
    }
}

fn send(Export { mut response, rest }: Export) -> Response {
    let Some(rest) = rest else {
        return response.map(Into::into);
    };
    response.extensions_mut().insert(Streamed);
    response.map(|head| Body::from_stream(stream::iter([Ok(head)]).chain(rest)))
}

/// The screen for a problem that arose outside any page.
pub async fn problem_page(
    site: Site,
    request: Request,
    problem: Problem,
    retry: Option<String>,
) -> Response {
    let page =
        move || view! { <ProblemPage problem=problem.clone() retry=retry.clone() /> }.into_any();
    render(site, request, Arc::new(page)).await
}

/// Renders all of `view` before the first byte, so that its status is true and it needs no script.
async fn render(site: Site, request: Request, view: app::View) -> Response {
    leptos_axum::render_app_async_with_context(move || provide(&site), move || view())(request)
        .await
}

fn provide(site: &Site) {
    provide_context(site.clone());
    // Leptos makes a nonce of its own, but scripts run only with the one that the policy names.
    let nonce = with_context(|parts: &Parts| parts.extensions.get::<ScriptNonce>().cloned());
    if let Some(ScriptNonce(nonce)) = nonce.flatten() {
        provide_context(Nonce::from_value(nonce));
    }
}
