//! Gives a browser a page, where a program gets JSON.

use std::ops::ControlFlow;

use app::Site;
use axum::{
    body::{Body, to_bytes},
    extract::{Request, State},
    http::{Method, Uri, header, request::Parts},
    middleware::Next,
    response::Response,
};
use domain::{
    links,
    problem::{Problem, ProblemKind},
    query::Query,
    signin::{ReturnPath, refilled_form},
};
use portal::Caller;
use url::{Position, Url};

use super::{completion::completed, size::MAX_URL_BYTES};
use crate::{api, error_response::ErrorResponse, pages};

/// Whether the request is a browser's, or is for something that is only ever a page.
pub fn wants_page(request: &Request) -> bool {
    let accepts = request
        .headers()
        .get(header::ACCEPT)
        .and_then(|accept| accept.to_str().ok());
    let is_for_programs = is_server_function(request.uri()) || pages::is_export(request.uri());
    let is_browser = accepts.is_some_and(|accepts| accepts.contains("text/html"));
    (is_browser || !is_for_programs) && !api::is_api(request.uri())
}

/// The address of a form's page, filled in as the form was sent.
#[derive(Clone)]
struct RefilledForm(String);

/// Lets the screen of a refusal lead back to what was typed, through sign-in if need be.
pub async fn remember_form(request: Request, next: Next) -> Response {
    if request.method() != Method::POST || !wants_page(&request) {
        return next.run(request).await;
    }
    let (head, body) = request.into_parts();
    // The size limit has read the body into memory already.
    let body = to_bytes(body, usize::MAX).await.unwrap_or_default();
    let sent = Query::parse(&String::from_utf8_lossy(&body));
    let refilled = referring_page(&head)
        .and_then(|page| refilled_form(&page, &sent))
        .filter(|address| links::login(address).len() <= MAX_URL_BYTES);
    let mut response = next.run(Request::from_parts(head, body.into())).await;
    if let Some(address) = refilled {
        response.extensions_mut().insert(RefilledForm(address));
    }
    response
}

pub async fn show_refusals(State(site): State<Site>, request: Request, next: Next) -> Response {
    if !wants_page(&request) {
        return next.run(request).await;
    }
    let (mut head, body) = request.into_parts();
    let response = next.run(Request::from_parts(head.clone(), body)).await;
    let retry_after = response.headers().get(header::RETRY_AFTER).cloned();
    // The gate lies within this layer, and the page must not look as if they were signed out.
    if let Some(caller) = response.extensions().get::<Caller>() {
        head.extensions.insert(caller.clone());
    }
    let refilled = response
        .extensions()
        .get()
        .map(|RefilledForm(address)| address.clone());
    let ErrorResponse { mut problem, retry } = match refusal_in(response, &head).await {
        ControlFlow::Continue(refusal) => refusal,
        ControlFlow::Break(response) => return response,
    };
    if refilled.is_some() && problem.kind == ProblemKind::SignedOut {
        problem.advice =
            "The form was not sent. Sign in again, and it is shown with what you typed.".to_owned();
    }
    let retry = retry.or(refilled).or_else(|| page_of_form(&head));
    // Pages link to their own address, and that of the sign-in callback holds a code.
    if let Some(address) = retry.as_ref().and_then(|retry| retry.parse().ok()) {
        head.uri = address;
    }
    let request = Request::from_parts(head, Body::empty());
    let mut page = completed(pages::problem_page(site, request, problem, retry)).await;
    if let Some(seconds) = retry_after {
        page.headers_mut().insert(header::RETRY_AFTER, seconds);
    }
    page
}

/// The refusal that `response` is, or else the response.
async fn refusal_in(
    mut response: Response,
    request: &Parts,
) -> ControlFlow<Response, ErrorResponse> {
    if let Some(refusal) = response.extensions_mut().remove() {
        return ControlFlow::Continue(refusal);
    }
    if !is_server_function(&request.uri) || response.status().as_u16() < 400 {
        return ControlFlow::Break(response);
    }
    // A server function that fails answers with its problem as JSON, even to a form.
    let (head, body) = response.into_parts();
    let body = to_bytes(body, usize::MAX).await.unwrap_or_default();
    match serde_json::from_slice::<Problem>(&body) {
        Ok(problem) => ControlFlow::Continue(problem.into()),
        Err(_) => ControlFlow::Break(Response::from_parts(head, body.into())),
    }
}

fn is_server_function(uri: &Uri) -> bool {
    uri.path().starts_with("/api/")
}

/// A form's own address cannot be opened again, so the page that it was on is offered instead.
fn page_of_form(head: &Parts) -> Option<String> {
    let page =
        || referring_page(head).map_or(links::HOME.to_owned(), |page| page.as_str().to_owned());
    (head.method != Method::GET).then(page)
}

fn referring_page(head: &Parts) -> Option<ReturnPath> {
    let referer = Url::parse(head.headers.get(header::REFERER)?.to_str().ok()?).ok()?;
    Some(ReturnPath::new(&referer[Position::BeforePath..]))
}
