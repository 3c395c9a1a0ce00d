//! What pages and server functions may know of the request, and set on the response.

use std::str::FromStr;

use domain::{
    links,
    names::{InstanceRef, NameError, ReservationRef},
    problem::Problem,
    query::Query,
};
use http::{HeaderName, HeaderValue, StatusCode, header, request::Parts};
use leptos::{
    prelude::*,
    server_fn::{codec::JsonEncoding, error::FromServerFnError},
};
use leptos_axum::ResponseOptions;
use leptos_router::hooks::use_params_map;
use portal::Caller;
use serde::{Deserialize, Serialize};
use uuid::Uuid;

/// What is the same for every page of one running Berth.
#[derive(Clone, Debug)]
pub struct Site {
    /// Its `site_pkg_dir` is the versioned folder that all assets are served from.
    pub options: LeptosOptions,
    /// False when Berth was built without a wasm target.
    pub has_islands: bool,
    pub has_sign_in: bool,
    pub is_demo: bool,
}

impl Site {
    pub(crate) fn asset(&self, file: &str) -> String {
        format!("/{}/{file}", self.options.site_pkg_dir)
    }
}

/// What the log calls a request.
#[derive(Clone, Debug)]
pub struct RequestId(pub String);

/// The error of every server function.
#[derive(Clone, Debug, Serialize, Deserialize, thiserror::Error)]
#[error(transparent)]
pub struct Failure(#[from] pub Problem);

impl FromServerFnError for Failure {
    type Encoder = JsonEncoding;

    /// Leptos calls this for arguments that do not parse, which it would answer with a 500.
    fn from_server_fn_error(error: ServerFnErrorErr) -> Self {
        set_status(400);
        Self(Problem::invalid(error.to_string()))
    }
}

/// Runs a use case as the person who is signed in, and gives a failure its true status.
///
/// Every server function is a public endpoint, so each one goes through here.
pub async fn as_caller<T, F>(use_case: impl FnOnce(Caller) -> F) -> Result<T, Failure>
where
    F: Future<Output = Result<T, Problem>>,
{
    let outcome = match caller() {
        Some(caller) => use_case(caller).await,
        None => Err(Problem::signed_out()),
    };
    outcome.inspect_err(|problem| set_status(problem.kind.http_status())).map_err(Failure)
}

pub fn caller() -> Option<Caller> {
    with_context(|parts: &Parts| parts.extensions.get().cloned()).flatten()
}

pub fn id() -> Option<String> {
    with_context(|parts: &Parts| parts.extensions.get().map(|RequestId(id)| id.clone())).flatten()
}

pub fn path() -> String {
    with_context(|parts: &Parts| parts.uri.path().to_owned()).unwrap_or_default()
}

/// The query without `refresh`, which is about one request and must not spread to its links.
pub fn query() -> Query {
    let query = with_context(|parts: &Parts| Query::parse(parts.uri.query().unwrap_or_default()));
    query.unwrap_or_default().without("refresh")
}

/// This page's address.
pub fn here() -> String {
    query().on(&path())
}

/// This page's address with one parameter set.
pub fn here_with(name: &str, value: impl ToString) -> String {
    query().with(name, value).on(&path())
}

pub fn parameter<T: FromStr<Err = NameError>>(name: &str) -> Result<T, Problem> {
    Ok(text_parameter(name).parse()?)
}

/// The ID that the path names. Text that is no ID names something that is `missing`.
pub fn id_parameter(missing: fn() -> Problem) -> Result<Uuid, Problem> {
    text_parameter("id").parse().map_err(|_| missing())
}

fn text_parameter(name: &str) -> String {
    use_params_map().with_untracked(|parameters| parameters.get(name)).unwrap_or_default()
}

/// The reservation that the path names.
pub fn reservation() -> Result<ReservationRef, Problem> {
    Ok(ReservationRef { project: parameter("project")?, zone: parameter("zone")?, name: parameter("name")? })
}

/// The VM that the path names.
pub fn instance() -> Result<InstanceRef, Problem> {
    Ok(InstanceRef { project: parameter("project")?, zone: parameter("zone")?, name: parameter("instance")? })
}

pub fn set_status(status: u16) {
    if let (Some(response), Ok(status)) = (use_context::<ResponseOptions>(), StatusCode::from_u16(status)) {
        response.set_status(status);
    }
}

/// Has the browser load the page again, with or without JavaScript.
pub fn reload_after(seconds: u16) {
    set_header(header::REFRESH, seconds.into());
}

fn set_header(name: HeaderName, value: HeaderValue) {
    if let Some(response) = use_context::<ResponseOptions>() {
        response.insert_header(name, value);
    }
}

/// Answers with a redirect to `link`, which comes from [`links`].
pub fn redirect(link: &str) {
    set_status(303);
    set_header(header::LOCATION, link.try_into().unwrap_or(HeaderValue::from_static(links::HOME)));
}
