//! What pages and server functions may know of the request, and set on the response.

use std::{collections::HashMap, str::FromStr};

use domain::{
    links,
    names::{InstanceRef, NameError, ReservationRef},
    problem::Problem,
    query::Query,
};
use http::{HeaderName, HeaderValue, StatusCode, header, request::Parts};
use leptos::{
    prelude::*,
    server_fn::{Bytes, codec::JsonEncoding, error::FromServerFnError},
};
use leptos_axum::ResponseOptions;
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
    /// Where people reach Berth, such as `https://berth.example.com`.
    pub origin: String,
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

/// The decoded parts of the path that vary, by name.
#[derive(Clone, Debug)]
pub struct PathParameters(pub HashMap<String, String>);

/// The error of every server function.
#[derive(Clone, Debug, Serialize, Deserialize, thiserror::Error)]
#[error(transparent)]
pub struct ServerError(#[from] pub Problem);

impl FromServerFnError for ServerError {
    type Encoder = JsonEncoding;

    /// Leptos calls this for arguments that do not parse.
    fn from_server_fn_error(error: ServerFnErrorErr) -> Self {
        Self(Problem::invalid(error.to_string()))
    }

    /// Leptos calls this as it answers with the failure, to which it would give the status 500.
    fn ser(&self) -> Bytes {
        set_status(self.0.kind.http_status());
        self.0.to_body().to_string().into()
    }
}

/// The portal as the person who is signed in sees it.
///
/// Every server function is a public endpoint, so each one starts here.
pub fn signed_in() -> Result<Caller, Problem> {
    caller().ok_or_else(Problem::signed_out)
}

/// As [`signed_in`], for what also shows to someone who is not.
pub fn caller() -> Option<Caller> {
    with_context(|parts: &Parts| parts.extensions.get().cloned()).flatten()
}

pub fn id() -> Option<String> {
    with_context(|parts: &Parts| parts.extensions.get().map(|RequestId(id)| id.clone())).flatten()
}

/// What makes a link absolute, for an export that is read outside Berth.
pub fn origin() -> String {
    with_context(|parts: &Parts| parts.extensions.get().map(|site: &Site| site.origin.clone()))
        .flatten()
        .unwrap_or_default()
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

/// The part of the path that the route calls `name`.
pub fn parameter<T: FromStr<Err = NameError>>(name: &str) -> Result<T, Problem> {
    Ok(text_parameter(name).parse()?)
}

/// The ID that the path names. Text that is no ID names something that is `missing`.
pub fn id_parameter(missing: fn() -> Problem) -> Result<Uuid, Problem> {
    text_parameter("id").parse().map_err(|_| missing())
}

fn text_parameter(name: &str) -> String {
    let find = |parts: &Parts| parts.extensions.get::<PathParameters>()?.0.get(name).cloned();
    with_context(find).flatten().unwrap_or_default()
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

/// Has the browser go on to `link` after a second, with or without JavaScript.
pub fn continue_at(link: &str) {
    if let Ok(value) = format!("1; url={link}").try_into() {
        set_header(header::REFRESH, value);
    }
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
