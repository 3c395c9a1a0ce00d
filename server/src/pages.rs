//! Joins the Leptos app to axum.

use std::sync::LazyLock;

use app::{App, ProblemPage, Site};
use axum::{Router, extract::Request, http::request::Parts, response::Response};
use domain::problem::Problem;
use leptos::{nonce::Nonce, prelude::*};
use leptos_axum::{AxumRouteListing, LeptosRoutes};

use crate::{exports, middleware::ScriptNonce};

/// Listing routes sets a flag for the whole process, which can hang a render, so it is done once.
static ROUTES: LazyLock<Vec<AxumRouteListing>> =
    LazyLock::new(|| leptos_axum::generate_route_list(App));

/// The path of every page, as axum writes it.
pub fn page_paths() -> impl Iterator<Item = &'static str> {
    ROUTES.iter().map(AxumRouteListing::path)
}

/// The pages and their server functions.
pub fn routes(site: Site) -> Router {
    let (options, for_missing_page) = (site.options.clone(), site.clone());
    Router::new()
        .leptos_routes_with_context(&options, ROUTES.clone(), move || provide(&site), App)
        .merge(exports::raw_routes())
        .fallback(move |request| {
            problem_page(for_missing_page, request, Problem::no_such_page(), None)
        })
        .with_state(options)
}

/// The screen for a problem that arose outside any page.
pub async fn problem_page(
    site: Site,
    request: Request,
    problem: Problem,
    retry: Option<String>,
) -> Response {
    let page = move || view! { <ProblemPage problem=problem.clone() retry=retry.clone() /> };
    leptos_axum::render_app_async_with_context(move || provide(&site), page)(request).await
}

fn provide(site: &Site) {
    provide_context(site.clone());
    // Leptos makes a nonce of its own, but scripts run only with the one that the policy names.
    let nonce = with_context(|parts: &Parts| parts.extensions.get::<ScriptNonce>().cloned());
    if let Some(ScriptNonce(nonce)) = nonce.flatten() {
        provide_context(Nonce::from_value(nonce));
    }
}
