use axum::{
    Extension, Json,
    http::StatusCode,
    response::{IntoResponse, Response},
};
use domain::problem::Problem;

/// A problem as a response. It is JSON, which `middleware::screens` makes a page for browsers.
#[derive(Clone, Debug)]
pub struct ErrorResponse {
    pub problem: Problem,
    /// The page to offer again, if not the one that was asked for.
    pub retry: Option<String>,
}

impl<P: Into<Problem>> From<P> for ErrorResponse {
    fn from(problem: P) -> Self {
        Self {
            problem: problem.into(),
            retry: None,
        }
    }
}

impl IntoResponse for ErrorResponse {
    fn into_response(self) -> Response {
        let status = StatusCode::from_u16(self.problem.kind.http_status())
            .unwrap_or(StatusCode::INTERNAL_SERVER_ERROR);
        let body = Json(self.problem.to_body());
        (status, Extension(self), body).into_response()
    }
}
