//! The OpenAPI document, generated from the handlers and their types.

use std::sync::LazyLock;

use serde_json::{Value, json};
use utoipa::OpenApi;

use super::{changes, error, events, fit, plan, reservations, sharing, sub_blocks, usage};

#[derive(OpenApi)]
#[openapi(
    info(
        title = "Berth",
        version = "1",
        description = "Google Cloud TPU and GPU reservations, with the caller's own permissions. \
            In a reply, null means unknown or none. Replies may gain fields, and a string that is not an enum may gain values."
    ),
    paths(
        reservations::list,
        reservations::get,
        sub_blocks::list,
        sharing::get,
        plan::plan,
        plan::apply,
        fit::anywhere,
        fit::within,
        events::list,
        events::list_of_one,
        usage::list,
        usage::get,
        changes::list,
        changes::get,
    ),
    components(schemas(error::ErrorBody))
)]
struct Api;

/// The failures that any request can meet: status, name and description.
const FAILURES: [(&str, &str, &str); 9] = [
    ("400", "Invalid", "The request has a mistake."),
    (
        "401",
        "Unauthenticated",
        "The token is missing or not valid.",
    ),
    (
        "403",
        "Forbidden",
        "The account or the token lacks a permission.",
    ),
    ("404", "NotFound", "There is no such thing."),
    ("413", "BodyTooLarge", "The body is over 128 KiB."),
    (
        "414",
        "UrlTooLong",
        "The path and query are over 50,000 bytes.",
    ),
    (
        "429",
        "TooManyRequests",
        "Wait for as long as `Retry-After` says.",
    ),
    (
        "502",
        "GoogleFailed",
        "Google failed, or could not be reached.",
    ),
    (
        "503",
        "Unavailable",
        "Berth failed, or Google has not answered yet.",
    ),
];

pub static DOCUMENT: LazyLock<Value> = LazyLock::new(|| {
    let mut document = json!(Api::openapi());
    document["security"] = json!([{"accessToken": []}]);
    document["components"]["securitySchemes"]["accessToken"] = json!({
        "type": "http",
        "scheme": "bearer",
        "description": "A Google access token, as from `gcloud auth print-access-token`.",
    });
    for (_, name, description) in FAILURES {
        document["components"]["responses"][name] = json!({
            "description": description,
            "content": {"application/json": {"schema": {"$ref": "#/components/schemas/ErrorBody"}}},
        });
    }
    let paths = document["paths"].as_object_mut().into_iter();
    let items = paths.flat_map(|paths| paths.values_mut().filter_map(Value::as_object_mut));
    for operation in items.flat_map(|item| item.values_mut()) {
        for (status, name, _) in FAILURES {
            operation["responses"][status] =
                json!({"$ref": format!("#/components/responses/{name}")});
        }
    }
    document
});

/// The query parameters of the one operation at `path`, which is a pattern.
pub fn query_parameters(path: &str) -> Vec<&'static str> {
    let operations = DOCUMENT["paths"][path].as_object().into_iter();
    let operations = operations.flat_map(|item| item.values());
    let parameters = operations.filter_map(|operation| operation["parameters"].as_array());
    let in_query = parameters.flatten().filter(|each| each["in"] == "query");
    in_query.filter_map(|each| each["name"].as_str()).collect()
}
