//! Gives a browser a page, where a program gets JSON.

use app::Site;
use axum::{
    body::Body,
    extract::{Request, State},
    http::{Method, header, request::Parts},
    middleware::Next,
    response::Response,
};
use domain::signin::ReturnPath;
use url::{Position, Url};

use super::completion::completed;
use crate::{exports, pages, refusal::Refusal};

/// Whether the request is a browser's, or is for something that is only ever a page.
pub fn wants_page(request: &Request) -> bool {
    let accepts = request
        .headers()
        .get(header::ACCEPT)
        .and_then(|accept| accept.to_str().ok());
    let is_for_programs =
        request.uri().path().starts_with("/api/") || exports::is_asked_for(request.uri());
    accepts.is_some_and(|accepts| accepts.contains("text/html")) || !is_for_programs
}

pub async fn show_refusals(State(site): State<Site>, request: Request, next: Next) -> Response {
    if !wants_page(&request) {
        return next.run(request).await;
    }
    let (head, body) = request.into_parts();
    let mut response = next.run(Request::from_parts(head.clone(), body)).await;
    let Some(Refusal { problem, retry }) = response.extensions_mut().remove() else {
        return response;
    };
    let retry = retry.or_else(|| page_of_form(&head));
    completed(pages::problem_page(
        site,
        Request::from_parts(head, Body::empty()),
        problem,
        retry,
    ))
    .await
}

/// A form's own address cannot be opened again, so the page that it was on is offered instead.
fn page_of_form(head: &Parts) -> Option<String> {
    let referer = || Url::parse(head.headers.get(header::REFERER)?.to_str().ok()?).ok();
    let path = referer()
        .map(|url| url[Position::BeforePath..].to_owned())
        .unwrap_or_default();
    (head.method != Method::GET).then(|| ReturnPath::new(&path).as_str().to_owned())
}
