//! `format=json` and `format=csv`. Each calls the use case that its page calls.

mod access;
mod catalog;
mod chooser;
mod csv_table;
mod fit;
mod history;
mod requests;
mod snapshots;
mod tables;
mod topology;

use axum::{
    Extension, Router,
    extract::{FromRequestParts, Path},
    http::{StatusCode, Uri, header, request::Parts},
    response::{IntoResponse, Response},
    routing::get,
};
use csv_table::CsvTable;
use domain::{fleet::Listing, keywords, names::ReservationRef, problem::Problem, query::Query};
use portal::{Caller, changes::no_such_change, sharing::ReviewOutcome};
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
        .route("/", get(fleet))
        .merge(fit::routes())
        .route("/search", get(search))
        .route("/changes/{id}", get(change))
        .route(RESERVATION, get(overview))
        .merge(topology::routes())
        .merge(history::routes())
        .merge(access::routes())
        .merge(snapshots::routes())
        .merge(requests::routes())
        .merge(catalog::routes())
        .route(&format!("{RESERVATION}/sharing"), get(sharing))
        .route(&format!("{RESERVATION}/sharing/review"), get(review))
        .merge(chooser::routes())
        .merge(raw_routes())
        .fallback(async || Refusal::from(Problem::no_such_page()))
}

/// Google's own JSON, which needs no `format`.
pub fn raw_routes<S: Clone + Send + Sync + 'static>() -> Router<S> {
    Router::new().route(&format!("{RESERVATION}/raw"), get(raw))
}

async fn fleet(asked: Asked) -> Export {
    let fleet = asked
        .caller
        .fleet(Listing::from_query(&asked.query)?, None)
        .await?;
    asked.json_or_csv(&fleet, tables::reservations)
}

async fn search(asked: Asked) -> Export {
    let found = asked
        .caller
        .search(asked.query.get("q").unwrap_or_default())
        .await?;
    asked.json_or_csv(&found, tables::hits)
}

async fn change(asked: Asked) -> Export {
    let id = asked
        .parameter("id")
        .parse()
        .map_err(|_| no_such_change())?;
    asked.json(&asked.caller.change(id).await?)
}

async fn overview(asked: Asked) -> Export {
    asked.json_or_csv(
        &asked.caller.overview(&asked.reservation()?).await?,
        topology::usage,
    )
}

async fn raw(asked: Asked) -> Export {
    asked.json(&asked.caller.raw_reservation(&asked.reservation()?).await?)
}

async fn sharing(asked: Asked) -> Export {
    asked.json_or_csv(
        &asked.caller.sharing(&asked.reservation()?).await?,
        tables::consumers,
    )
}

async fn review(asked: Asked) -> Export {
    let outcome = asked
        .caller
        .review(&asked.reservation()?, &asked.query)
        .await?;
    let status = match outcome {
        ReviewOutcome::Reviewed(_) => StatusCode::OK,
        ReviewOutcome::Mistaken { .. } => StatusCode::BAD_REQUEST,
    };
    Ok((status, asked.json(&outcome)?).into_response())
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
        let json = serde_json::to_string_pretty(view).map_err(unwritable)?;
        Ok(([(header::CONTENT_TYPE, "application/json")], json + "\n").into_response())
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

fn unwritable(cause: impl std::fmt::Display) -> Refusal {
    tracing::error!(%cause, "An export could not be written");
    let advice = "This is a fault in Berth. Tell whoever runs it.";
    Problem::new(
        domain::problem::ProblemKind::Unavailable,
        "The export could not be written",
        advice,
    )
    .into()
}
