//! A request, read whole and decoded once.

use axum::http::{HeaderMap, request::Parts};
use percent_encoding::percent_decode_str;
use serde_json::Value;

use super::{ApiError, ApiResult};

pub struct Request {
    pub method: String,
    /// Still percent-encoded.
    pub path: String,
    pub raw_query: String,
    pub query: Vec<(String, String)>,
    pub headers: HeaderMap,
    /// JSON, a form's fields as an object, or null.
    pub body: Value,
    /// Whether there is a body that is not JSON.
    pub malformed_body: bool,
    decoded_path: String,
}

impl Request {
    pub fn new(parts: Parts, body: &[u8]) -> Self {
        let raw_query = parts.uri.query().unwrap_or_default().to_owned();
        let is_form = parts
            .headers
            .get("content-type")
            .is_some_and(|content_type| {
                content_type
                    .as_bytes()
                    .starts_with(b"application/x-www-form-urlencoded")
            });
        let json = (!is_form)
            .then(|| serde_json::from_slice(body).ok())
            .flatten();
        Self {
            method: parts.method.to_string(),
            path: parts.uri.path().to_owned(),
            decoded_path: percent_decode_str(parts.uri.path())
                .decode_utf8_lossy()
                .into(),
            query: form_urlencoded::parse(raw_query.as_bytes())
                .into_owned()
                .collect(),
            raw_query,
            headers: parts.headers,
            malformed_body: json.is_none() && !body.is_empty(),
            body: match json {
                Some(json) => json,
                None if is_form => form_urlencoded::parse(body).into_owned().collect(),
                None => Value::Null,
            },
        }
    }

    /// The path's segments. It is decoded first, so the hosts API's parent may have either kind of
    /// slash.
    pub fn segments(&self) -> Vec<&str> {
        self.decoded_path.split('/').skip(1).collect()
    }

    /// A query parameter, unless it is absent or empty.
    pub fn parameter(&self, name: &str) -> Option<&str> {
        let (_, value) = self.query.iter().find(|(key, _)| key == name)?;
        (!value.is_empty()).then_some(value)
    }

    /// A query parameter that is a count, with 0 for an absent one.
    pub fn count_parameter(&self, name: &str) -> ApiResult<usize> {
        let text = self.parameter(name).unwrap_or("0");
        text.parse()
            .map_err(|_| ApiError::invalid_field(name, text, "Must be a whole number."))
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }

    /// A string in the body, by JSON pointer.
    pub fn text(&self, pointer: &str) -> Option<&str> {
        self.body.pointer(pointer)?.as_str()
    }
}
