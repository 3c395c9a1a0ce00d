//! Runs each request to its end, whatever the connection does.

use axum::{
    body::{Body, to_bytes},
    extract::Request,
    middleware::Next,
    response::{IntoResponse, Response},
};
use domain::problem::{Problem, ProblemKind};
use tracing::Instrument;

use crate::{error_response::ErrorResponse, pages::Streamed};

/// Leptos 0.8 frees a page's state only when its body is read to the end, so a dropped
/// connection would leak it. A task of its own also contains a panic.
pub async fn run_to_the_end(request: Request, next: Next) -> Response {
    completed(next.run(request)).await
}

pub(super) async fn completed(
    response: impl Future<Output = Response> + Send + 'static,
) -> Response {
    let whole = async {
        let (head, body) = response.await.into_parts();
        if head.extensions.get::<Streamed>().is_some() {
            return Some(Response::from_parts(head, body));
        }
        Some(Response::from_parts(
            head,
            Body::from(to_bytes(body, usize::MAX).await.ok()?),
        ))
    };
    let whole = tokio::spawn(whole.in_current_span());
    whole.await.ok().flatten().unwrap_or_else(|| {
        tracing::error!("A request ended without a response");
        let advice = "This is a bug in Berth. Tell your Berth administrator what you were doing.";
        ErrorResponse::from(Problem::new(
            ProblemKind::Unavailable,
            "Berth could not finish this page",
            advice,
        ))
        .into_response()
    })
}
