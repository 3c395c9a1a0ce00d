//! Google's error body.

use axum::response::{IntoResponse, Response};
use serde_json::{Value, json};

use super::{Reply, Request};

pub type ApiResult<T = Value> = Result<T, ApiError>;

/// A refused call.
#[derive(Clone, Debug)]
pub struct ApiError {
    pub status: u16,
    pub reason: String,
    pub message: String,
}

impl ApiError {
    pub fn new(status: u16, reason: &str, message: impl Into<String>) -> Self {
        Self {
            status,
            reason: reason.into(),
            message: message.into(),
        }
    }

    pub fn invalid(message: impl Into<String>) -> Self {
        Self::new(400, "invalid", message)
    }

    pub fn invalid_field(field: &str, value: &str, why: &str) -> Self {
        Self::invalid(format!(
            "Invalid value for field '{field}': '{value}'. {why}"
        ))
    }

    pub fn forbidden(permission: &str, resource: &str) -> Self {
        Self::new(
            403,
            "forbidden",
            format!("Required '{permission}' permission for '{resource}'"),
        )
    }

    pub fn not_found(resource: &str) -> Self {
        Self::new(
            404,
            "notFound",
            format!("The resource '{resource}' was not found"),
        )
    }

    /// For what Google may well serve, but the simulator does not.
    pub fn unimplemented(what: &str) -> Self {
        Self::new(
            501,
            "notImplemented",
            format!("The simulator does not implement {what}."),
        )
    }

    pub fn unknown_method(request: &Request) -> Self {
        Self::unimplemented(&format!("{} {}", request.method, request.path))
    }

    fn canonical_status(&self) -> Option<&'static str> {
        Some(match self.status {
            400 => "INVALID_ARGUMENT",
            401 => "UNAUTHENTICATED",
            403 => "PERMISSION_DENIED",
            404 => "NOT_FOUND",
            409 => "ABORTED",
            412 => "FAILED_PRECONDITION",
            429 => "RESOURCE_EXHAUSTED",
            500 => "INTERNAL",
            501 => "UNIMPLEMENTED",
            503 => "UNAVAILABLE",
            _ => return None,
        })
    }
}

impl From<ApiError> for Reply {
    fn from(error: ApiError) -> Self {
        let (domain, detail) = match error.reason.as_str() {
            "rateLimitExceeded" => ("usageLimits", Some("RATE_LIMIT_EXCEEDED")),
            "accessNotConfigured" => ("usageLimits", Some("SERVICE_DISABLED")),
            "insufficientPermissions" => ("global", Some("ACCESS_TOKEN_SCOPE_INSUFFICIENT")),
            _ => ("global", None),
        };
        let details = detail.map(|reason| {
            json!([{
                "@type": "type.googleapis.com/google.rpc.ErrorInfo",
                "reason": reason,
                "domain": "googleapis.com",
            }])
        });
        let body = json!({"error": {
            "code": error.status,
            "message": error.message,
            "errors": [{"message": error.message, "domain": domain, "reason": error.reason}],
            "status": error.canonical_status(),
            "details": details,
        }});
        Self {
            status: error.status,
            body: body.into(),
        }
    }
}

impl IntoResponse for ApiError {
    fn into_response(self) -> Response {
        Reply::from(self).into_response()
    }
}

/// An error in the shape of RFC 6749, section 5.2.
pub fn oauth_error(status: u16, code: &str, description: &str) -> Reply {
    Reply {
        status,
        body: json!({"error": code, "error_description": description}).into(),
    }
}
