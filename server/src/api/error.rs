//! The one shape of every error, wherever it arises.

use axum::{
    Json,
    extract::Request,
    http::{HeaderValue, StatusCode, header},
    middleware::Next,
    response::{IntoResponse, Response},
};
use domain::{
    Keyword,
    problem::{Problem, ProblemKind},
};
use serde::Serialize;
use utoipa::ToSchema;

use crate::error_response::ErrorResponse;

pub type Reply<T> = Result<Json<T>, Failure>;

#[derive(Serialize, ToSchema)]
pub struct ErrorBody {
    error: Error,
}

#[derive(Serialize, ToSchema)]
pub struct Error {
    /// The cause, which never changes: `invalid-request`, `signed-out`, `invalid-token`, `missing-scope`,
    /// `permission-denied`, `not-found`, `conflict`, `busy`, `check-failed`, `too-many-requests`,
    /// `upstream-error`, `unavailable` and others.
    code: &'static str,
    /// What went wrong. The words may change.
    title: String,
    /// What to do about it.
    advice: String,
    /// Google's own words.
    detail: Option<String>,
    /// Seconds to wait before trying again.
    retry_after: Option<u64>,
    /// What is wrong with each parameter.
    fields: Vec<FieldError>,
}

#[derive(Serialize, ToSchema)]
pub struct FieldError {
    field: String,
    message: String,
}

impl From<Problem> for Error {
    fn from(problem: Problem) -> Self {
        let fields = problem.fields.into_iter().map(|each| FieldError {
            field: each.field,
            message: each.message,
        });
        Self {
            code: problem.code.keyword(),
            title: problem.title,
            advice: problem.advice,
            detail: problem.detail,
            retry_after: problem.retry_after,
            fields: fields.collect(),
        }
    }
}

/// An error with its status.
pub struct Failure(StatusCode, Box<Error>);

impl Failure {
    /// For what only the API can meet.
    pub fn new(status: StatusCode, code: &'static str, title: &str, advice: &str) -> Self {
        let error = Error::from(Problem::new(ProblemKind::Invalid, title, advice));
        Self(status, Box::new(Error { code, ..error }))
    }
}

impl<P: Into<Problem>> From<P> for Failure {
    fn from(problem: P) -> Self {
        let problem = problem.into();
        let status = StatusCode::from_u16(problem.kind.http_status());
        let status = status.unwrap_or(StatusCode::INTERNAL_SERVER_ERROR);
        Self(status, Box::new(problem.into()))
    }
}

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        let Self(status, error) = self;
        let retry_after = error.retry_after;
        let mut response = (status, Json(ErrorBody { error: *error })).into_response();
        let headers = response.headers_mut();
        if let Some(seconds) = retry_after {
            headers.insert(header::RETRY_AFTER, seconds.into());
        }
        if status == StatusCode::UNAUTHORIZED {
            headers.insert(header::WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
        }
        response
    }
}

/// Gives the API's shape to refusals from outside its handlers: the gate's, the limits' and the router's.
pub async fn shape_errors(request: Request, next: Next) -> Response {
    if !super::is_api(request.uri()) {
        return next.run(request).await;
    }
    let mut response = next.run(request).await;
    let (status, refusal) = (response.status(), response.extensions_mut().remove());
    let advice = "/api/v1/openapi.json lists every operation.";
    let mut failure = match (status, refusal) {
        (StatusCode::METHOD_NOT_ALLOWED, _) => Failure::new(
            status,
            "method-not-allowed",
            "This path takes another method",
            advice,
        ),
        (StatusCode::NOT_FOUND, Some(_)) => {
            Failure::new(status, "not-found", "The API has no such path", advice)
        }
        (_, Some(ErrorResponse { problem, .. })) => problem.into(),
        (_, None) => return response,
    };
    let seconds = response.headers().get(header::RETRY_AFTER);
    failure.1.retry_after = seconds.and_then(|seconds| seconds.to_str().ok()?.parse().ok());
    let mut shaped = failure.into_response();
    if let Some(methods) = response.headers_mut().remove(header::ALLOW) {
        shaped.headers_mut().insert(header::ALLOW, methods);
    }
    shaped
}
