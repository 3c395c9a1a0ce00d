//! The ways in which a call can go wrong.

use std::io;

use axum::{
    body::Bytes,
    http::{
        StatusCode,
        header::{CONTENT_TYPE, LOCATION},
    },
    response::{Html, IntoResponse, Response},
};
use futures::stream;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::{
    tokens::TOKEN_PATH,
    wire::{ApiError, Body, Reply, Request, oauth_error, patched, status_code},
};

const JSON: [(axum::http::HeaderName, &str); 1] = [(CONTENT_TYPE, "application/json")];
const PROXY_PAGE: &str = "<!DOCTYPE html><html lang=en><title>Error 502 (Server Error)</title>\
    <p>The server encountered a temporary error and could not complete your request.</html>";
const OVERSIZED_MEBIBYTES: usize = 256;

/// What a [`crate::Fault`] does. In JSON, `type` holds the variant's name in snake case.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
pub enum Effect {
    /// An error in Google's shape or, at the token endpoint, in OAuth's with `reason` as its code.
    Error {
        status: u16,
        reason: String,
        message: String,
    },
    /// Compute's rate limit, which is a 403.
    RateLimit,
    /// The 403 of a project in which the API is not enabled.
    ApiNotEnabled,
    /// A proxy's HTML error page, with status 502.
    Html,
    /// The call is carried out, but only the first half of its JSON is sent.
    TruncatedJson,
    /// A 200 with 256 MiB of valid JSON, streamed.
    OversizedJson,
    /// The first page, always with the same `nextPageToken`.
    RepeatPageToken,
    /// No reply, ever.
    Hang,
    /// A 307, which asks the client to send the same request elsewhere.
    Redirect { url: String },
    /// Exactly this status and body, labelled as JSON.
    Raw { status: u16, body: String },
    /// The call is carried out, and then the connection breaks.
    DropConnection,
    /// A `PATCH` is accepted, and its operation fails with a code such as `QUOTA_EXCEEDED`.
    FailOperation { code: String, message: String },
    /// A `PATCH` is accepted and its operation succeeds, but nothing changes.
    ApplyNothing,
    /// The call waits for [`crate::Simulator::release_calls`], and is then carried out.
    Hold,
}

impl Effect {
    /// Shorthand for [`Self::Error`].
    pub fn error(status: u16, reason: &str, message: &str) -> Self {
        Self::Error {
            status,
            reason: reason.into(),
            message: message.into(),
        }
    }

    /// Shorthand for [`Self::Raw`].
    pub fn raw(status: u16, body: &str) -> Self {
        Self::Raw {
            status,
            body: body.into(),
        }
    }

    /// Shorthand for [`Self::FailOperation`].
    pub fn fail_operation(code: &str, message: &str) -> Self {
        Self::FailOperation {
            code: code.into(),
            message: message.into(),
        }
    }

    /// The response of an effect that keeps the call from being carried out.
    pub(crate) fn instead_of_reply(&self, request: &Request) -> Option<Response> {
        Some(match self {
            Self::Error {
                status,
                reason,
                message,
            } => match request.path.as_str() {
                TOKEN_PATH => oauth_error(*status, reason, message).into_response(),
                _ => ApiError::new(*status, reason, message).into_response(),
            },
            Self::RateLimit => {
                ApiError::new(403, "rateLimitExceeded", "Rate Limit Exceeded").into_response()
            }
            Self::ApiNotEnabled => api_not_enabled(request).into_response(),
            Self::Html => (StatusCode::BAD_GATEWAY, Html(PROXY_PAGE)).into_response(),
            Self::OversizedJson => (JSON, oversized_json()).into_response(),
            Self::Redirect { url } => {
                (StatusCode::TEMPORARY_REDIRECT, [(LOCATION, url.as_str())]).into_response()
            }
            Self::Raw { status, body } => {
                (status_code(*status), JSON, body.clone()).into_response()
            }
            _ => return None,
        })
    }

    /// The response to a call that was carried out.
    pub(crate) fn spoil(&self, Reply { status, body }: Reply) -> Response {
        let body = match self {
            Self::TruncatedJson => {
                let mut bytes = body.into_text().into_bytes();
                bytes.truncate(bytes.len() / 2);
                return (status_code(status), JSON, bytes).into_response();
            }
            Self::RepeatPageToken => Body::Tree(patched(
                body.into_tree(),
                &json!({"nextPageToken": "again"}),
            )),
            _ => body,
        };
        Reply { status, body }.into_response()
    }
}

/// A response whose body fails at once, which makes the server close the connection.
pub fn dropped_connection() -> Response {
    let failure = Err::<Bytes, _>(io::Error::from(io::ErrorKind::ConnectionReset));
    axum::body::Body::from_stream(stream::iter([failure])).into_response()
}

fn api_not_enabled(request: &Request) -> ApiError {
    let (api, project) = match request.segments().as_slice() {
        ["compute", _, "projects", project, ..] => ("Compute Engine", format!("project {project}")),
        _ => ("Cloud Resource Manager", "the calling project".into()),
    };
    let message = format!("{api} API has not been used in {project} before or it is disabled.");
    ApiError::new(403, "accessNotConfigured", message)
}

fn oversized_json() -> axum::body::Body {
    let padding = std::iter::repeat_n(Bytes::from(vec![b'x'; 1 << 20]), OVERSIZED_MEBIBYTES);
    let chunks = [Bytes::from(r#"{"id":""#)]
        .into_iter()
        .chain(padding)
        .chain([r#""}"#.into()]);
    axum::body::Body::from_stream(stream::iter(chunks.map(Ok::<_, io::Error>)))
}
