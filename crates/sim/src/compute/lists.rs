//! Compute's two kinds of list: plain, and aggregated over zones.

use std::collections::BTreeMap;

use serde_json::{Map, Value, json};

use super::{Location, link};
use crate::{
    context::Context,
    paging::Page,
    wire::{ApiError, ApiResult, non_empty},
};

const MAX_RESULTS: usize = 500;
/// Aggregated lists mention every zone, with a warning for those that have nothing.
const ZONES: [&str; 4] = [
    "asia-east1-a",
    "europe-west4-a",
    "us-central1-a",
    "us-east1-b",
];

/// How a collection is named in replies.
pub struct Collection {
    pub name: &'static str,
    pub list_kind: &'static str,
    pub aggregated_kind: &'static str,
}

/// For lists that cannot filter: ignoring the filter would pass off a wrong answer as right.
pub fn refuse_filter(context: &Context) -> ApiResult<()> {
    match context.request.parameter("filter") {
        Some(_) => Err(ApiError::unimplemented("filters on this list")),
        None => Ok(()),
    }
}

pub fn zone_unavailable(zone: &str) -> ApiError {
    ApiError::new(
        503,
        "backendError",
        format!("The zone '{zone}' is currently unavailable."),
    )
}

/// One page of a plain list. Only that page's items are rendered.
pub fn plain<T>(
    context: &Context,
    kind: &str,
    items: impl IntoIterator<Item = T>,
    render: impl Fn(T) -> Value,
) -> ApiResult {
    let page = page(context, items)?;
    let items = non_empty(page.items.into_iter().map(render));
    Ok(envelope(context, kind, items, page.next_token))
}

/// The zonal or the aggregated list, whichever `at` asks for, of a project's items. They are keyed,
/// and so ordered, by zone and name.
pub fn by_zone<T>(
    context: &Context,
    at: Location,
    collection: &Collection,
    items: BTreeMap<(&str, String), T>,
    render: impl Fn(T) -> Value,
) -> ApiResult {
    let items = items.into_iter().map(|((zone, _), item)| (zone, item));
    if at.zone.is_empty() {
        return aggregated(context, collection, items, render);
    }
    let here = items.filter(|(zone, _)| *zone == at.zone);
    plain(context, collection.list_kind, here, |(_, item)| {
        render(item)
    })
}

/// The aggregated list of regional `items`, each with its region.
pub fn by_region<'a>(
    context: &Context,
    name: &str,
    kind: &str,
    items: impl Iterator<Item = (&'a str, Value)>,
) -> ApiResult {
    let page = page(context, items)?;
    let mut found = BTreeMap::<_, Vec<_>>::new();
    for (region, item) in page.items {
        found
            .entry(format!("regions/{region}"))
            .or_default()
            .push(item);
    }
    let scopes = found
        .into_iter()
        .map(|(scope, items)| (scope, Value::from_iter([(name, items)])));
    Ok(envelope(context, kind, scopes.collect(), page.next_token))
}

fn aggregated<'a, T>(
    context: &Context,
    collection: &Collection,
    items: impl Iterator<Item = (&'a str, T)>,
    render: impl Fn(T) -> Value,
) -> ApiResult {
    let unreachable = &context.settings.unreachable_zones;
    if let Some(zone) = unreachable
        .first()
        .filter(|_| !accepts_partial_success(context))
    {
        return Err(zone_unavailable(zone));
    }
    let page = page(
        context,
        items.filter(|(zone, _)| !unreachable.contains(*zone)),
    )?;
    let mut found: BTreeMap<&str, Vec<Value>> = ZONES.map(|zone| (zone, Vec::new())).into();
    found.extend(unreachable.iter().map(|zone| (zone.as_str(), Vec::new())));
    for (zone, item) in page.items {
        found.entry(zone).or_default().push(render(item));
    }
    let scopes: Map<_, _> = (found.into_iter())
        .map(|(zone, items)| {
            let scope = format!("zones/{zone}");
            let warning = |code, message| {
                let data = json!([{"key": "scope", "value": scope}]);
                json!({"warning": {"code": code, "message": message, "data": data}})
            };
            let entry = if unreachable.contains(zone) {
                warning("UNREACHABLE", "The scope could not be reached.")
            } else if items.is_empty() {
                warning("NO_RESULTS_ON_PAGE", "There are no results on this page.")
            } else {
                Value::from_iter([(collection.name, items)])
            };
            (scope, entry)
        })
        .collect();
    let mut reply = envelope(
        context,
        collection.aggregated_kind,
        scopes.into(),
        page.next_token,
    );
    if !unreachable.is_empty() {
        reply["unreachables"] = unreachable
            .iter()
            .map(|zone| format!("zones/{zone}"))
            .collect();
        reply["warning"] =
            json!({"code": "PARTIAL_SUCCESS", "message": "Some scopes could not be reached."});
    }
    Ok(reply)
}

/// Date versions return partial results by default. Classic v1 has to be asked.
fn accepts_partial_success(context: &Context) -> bool {
    let request = context.request;
    request
        .header("x-goog-api-version")
        .or(request.parameter("$apiVersion"))
        .is_some()
        || request
            .parameter("returnPartialSuccess")
            .is_some_and(|on| on.eq_ignore_ascii_case("true"))
}

fn page<T>(context: &Context, items: impl IntoIterator<Item = T>) -> ApiResult<Page<T>> {
    if context
        .request
        .parameter("orderBy")
        .is_some_and(|order| order != "name")
    {
        return Err(ApiError::unimplemented("orders other than by name"));
    }
    let size = context.request.count_parameter("maxResults")?;
    if size > MAX_RESULTS {
        return Err(ApiError::invalid_field(
            "maxResults",
            &size.to_string(),
            "Must be 0 to 500.",
        ));
    }
    Page::cut(context, items, if size == 0 { MAX_RESULTS } else { size })
}

fn envelope(context: &Context, kind: &str, items: Value, next_token: Option<String>) -> Value {
    let path = context.request.path.trim_start_matches("/compute/v1/");
    let mut reply =
        json!({"kind": kind, "id": path, "selfLink": link(path), "nextPageToken": next_token});
    // `json!` would copy the items.
    reply["items"] = items;
    reply
}
