//! Refuses a request that is too large, before anything is done for it.

use std::time::Duration;

use axum::{
    body::{HttpBody, to_bytes},
    extract::Request,
    middleware::Next,
    response::Response,
};
use domain::{
    links,
    problem::{Problem, ProblemKind},
    text,
};

use crate::error_response::ErrorResponse;

/// Room for the longest list of projects with every byte escaped.
pub(super) const MAX_URL_BYTES: usize = 50_000;

/// Room for the longest list of projects with every byte escaped twice.
const MAX_BODY_BYTES: usize = 128 << 10;

const BODY_DEADLINE: Duration = Duration::from_secs(30);

pub async fn limit(request: Request, next: Next) -> Result<Response, ErrorResponse> {
    let (head, body) = request.into_parts();
    let url_bytes = (head.uri.path_and_query()).map_or(0, |url| url.as_str().len());
    if url_bytes > MAX_URL_BYTES {
        return Err(ErrorResponse {
            problem: url_too_long(),
            // The page's own links must not repeat the address.
            retry: Some(links::HOME.to_owned()),
        });
    }
    if body.size_hint().lower() > MAX_BODY_BYTES as u64 {
        return Err(body_too_large().into());
    }
    let body = tokio::time::timeout(BODY_DEADLINE, to_bytes(body, MAX_BODY_BYTES))
        .await
        .map_err(|_| Problem::invalid("The form did not arrive in full. Send it again."))?
        // The only other cause is a broken connection, which leaves nobody to tell.
        .map_err(|_| body_too_large())?;
    Ok(next.run(Request::from_parts(head, body.into())).await)
}

fn url_too_long() -> Problem {
    let limit = text::number(MAX_URL_BYTES as u64);
    Problem::new(
        ProblemKind::UrlTooLong,
        "This address is too long",
        format!("The limit is {limit} characters. Go back, and send a shorter list."),
    )
}

fn body_too_large() -> Problem {
    let limit = MAX_BODY_BYTES >> 10;
    Problem::new(
        ProblemKind::BodyTooLarge,
        "This form is too large",
        format!("The limit is {limit} KiB, so nothing was changed. Go back, and send less text."),
    )
}
