//! Reads a request's path and query.

use axum::{
    extract::{FromRequestParts, MatchedPath, Path},
    http::request::Parts,
};
use domain::{names::ReservationRef, problem::Problem, query::Query, text};
use serde::Deserialize;
use utoipa::IntoParams;

use super::{document, error::Failure};

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Path)]
pub struct ReservationPath {
    /// The owner project's ID or number.
    #[param(example = "ml-infra-prod")]
    project: String,
    #[param(example = "us-central1-c")]
    zone: String,
    #[param(example = "ironwood-train")]
    name: String,
}

/// The reservation that the path names.
pub struct Target(pub ReservationRef);

impl<S: Send + Sync> FromRequestParts<S> for Target {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, Failure> {
        let path = Path::<ReservationPath>::from_request_parts(parts, state).await;
        let Path(path) = path.map_err(|error| Problem::invalid(error.body_text()))?;
        Ok(Self(ReservationRef::parse(
            &path.project,
            &path.zone,
            &path.name,
        )?))
    }
}

/// The query. It may hold only what the document lists, since a misspelled filter would widen the answer.
pub struct Parameters(pub Query);

impl<S: Send + Sync> FromRequestParts<S> for Parameters {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Failure> {
        let query = Query::parse(parts.uri.query().unwrap_or_default());
        let path = parts.extensions.get().map_or("", MatchedPath::as_str);
        let known = document::query_parameters(path);
        if let Some((name, _)) = query.pairs().find(|(name, _)| !known.contains(name)) {
            let choices = if known.is_empty() {
                "It takes none in the query.".to_owned()
            } else {
                format!("Use {}.", text::or_list(known))
            };
            let name = text::excerpt(name, 100);
            let cause = format!("“{name}” is not a parameter of this operation. {choices}");
            return Err(Problem::invalid(cause).into());
        }
        Ok(Self(query))
    }
}
