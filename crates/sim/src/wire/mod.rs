//! The conventions that Google's APIs have in common.

mod error;
mod fields;
mod json;
mod paging;
mod request;

use axum::{
    Json,
    http::StatusCode,
    response::{IntoResponse, Response},
};
use serde_json::Value;

pub use error::{ApiError, ApiResult};
pub use fields::select_fields;
pub use json::{non_empty, object, patched, without_nulls};
pub use paging::Page;
pub use request::Request;

/// A JSON reply that has not been sent yet, so a fault can still spoil it.
pub struct Reply {
    pub status: u16,
    pub body: Value,
}

impl Reply {
    /// A success. Google leaves out unset fields, so the nulls that `None` becomes are dropped.
    pub fn ok(body: Value) -> Self {
        Self {
            status: 200,
            body: without_nulls(body),
        }
    }
}

impl IntoResponse for Reply {
    fn into_response(self) -> Response {
        (status_code(self.status), Json(self.body)).into_response()
    }
}

/// A status from a fault or setting, which may be any number.
pub fn status_code(status: u16) -> StatusCode {
    StatusCode::from_u16(status).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR)
}
