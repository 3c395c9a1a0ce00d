//! The conventions that Google's APIs have in common.

mod body;
mod error;
mod fields;
mod json;
mod request;

use axum::{
    http::StatusCode,
    response::{IntoResponse, Response},
};
pub use body::Body;
pub use error::{ApiError, ApiResult, oauth_error};
pub use fields::select_fields;
pub use json::{non_empty, patched, without_nulls};
pub use request::Request;

/// A JSON reply that has not been sent yet, so a fault can still spoil it.
pub struct Reply {
    pub status: u16,
    pub body: Body,
}

impl Reply {
    pub fn ok(body: impl Into<Body>) -> Self {
        Self {
            status: 200,
            body: body.into(),
        }
    }
}

impl IntoResponse for Reply {
    fn into_response(self) -> Response {
        (status_code(self.status), self.body).into_response()
    }
}

/// A status from a fault or setting, which may be any number.
pub fn status_code(status: u16) -> StatusCode {
    StatusCode::from_u16(status).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR)
}
