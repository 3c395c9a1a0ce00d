//! `format=json` and `format=csv`. Each calls the use case that its page calls.
//!
//! Fields and columns are public interface: add to the end, and rename nothing.

mod access;
mod catalog;
mod chooser;
mod csv_table;
mod fit;
mod fleet;
mod history;
mod requests;
mod search;
mod sharing;
mod snapshots;
mod topology;

use axum::{
    Extension, Router,
    extract::{FromRequestParts, Path},
    http::{Uri, header, request::Parts},
    response::{IntoResponse, Response},
    routing::get,
};
use csv_table::CsvTable;
use domain::{keywords, names::ReservationRef, problem::Problem, query::Query};
use portal::{Caller, own_fault};
use serde::Serialize;

use crate::refusal::Refusal;

const RESERVATION: &str = "/projects/{project}/zones/{zone}/reservations/{name}";

keywords! {
    pub enum Format {
        Json = ("json", "JSON"),
        Csv = ("csv", "CSV"),
    }
}

type Export = Result<Response, Refusal>;

pub fn is_asked_for(uri: &Uri) -> bool {
    query_of(uri).get("format").is_some()
}

pub fn routes() -> Router {
    Router::new()
        .merge(fleet::routes())
        .merge(search::routes())
        .merge(sharing::routes())
        .merge(fit::routes())
        .merge(topology::routes())
        .merge(history::routes())
        .merge(access::routes())
        .merge(snapshots::routes())
        .merge(requests::routes())
        .merge(catalog::routes())
        .merge(chooser::routes())
        .merge(raw_routes())
        .fallback(async || Refusal::from(Problem::no_such_page()))
}

/// Google's own JSON, which needs no `format`.
pub fn raw_routes<S: Clone + Send + Sync + 'static>() -> Router<S> {
    Router::new().route(&format!("{RESERVATION}/raw"), get(raw))
}

async fn raw(asked: Asked) -> Export {
    asked.json(&asked.caller.raw_reservation(&asked.reservation()?).await?)
}

/// A request for an export.
struct Asked {
    caller: Caller,
    format: Format,
    query: Query,
    parameters: Vec<(String, String)>,
}

impl<S: Send + Sync> FromRequestParts<S> for Asked {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, Refusal> {
        let query = query_of(&parts.uri);
        let Extension(caller) = Extension::from_request_parts(parts, state)
            .await
            .map_err(|_| Problem::signed_out())?;
        let path = Path::from_request_parts(parts, state).await;
        let Path(parameters) = path.map_err(|error| Problem::invalid(error.body_text()))?;
        Ok(Self {
            caller,
            format: query.keyword("format")?.unwrap_or(Format::Json),
            query,
            parameters,
        })
    }
}

impl Asked {
    fn parameter(&self, name: &str) -> &str {
        self.parameters
            .iter()
            .find(|(key, _)| key == name)
            .map_or("", |(_, value)| value)
    }

    fn reservation(&self) -> Result<ReservationRef, Problem> {
        Ok(ReservationRef::parse(
            self.parameter("project"),
            self.parameter("zone"),
            self.parameter("name"),
        )?)
    }

    fn json(&self, view: &impl Serialize) -> Export {
        if self.format == Format::Csv {
            return Err(
                Problem::invalid("This page has no table, so “format” must be json.").into(),
            );
        }
        json(view)
    }

    fn json_or_csv<T: Serialize>(&self, view: &T, table: fn(&T) -> CsvTable) -> Export {
        match self.format {
            Format::Json => self.json(view),
            Format::Csv => Ok(table(view).into_response()),
        }
    }
}

fn query_of(uri: &Uri) -> Query {
    Query::parse(uri.query().unwrap_or_default())
}

fn json(view: &impl Serialize) -> Export {
    let json = serde_json::to_string_pretty(view).map_err(own_fault)?;
    Ok(([(header::CONTENT_TYPE, "application/json")], json + "\n").into_response())
}
