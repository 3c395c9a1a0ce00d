//! Whether a job fits.

use axum::{Extension, Json};
use domain::{
    Keyword,
    fit::{self, Answer, FitField, FitMistake, FitRequest, Remedy},
    forms::Mistake,
    names::ReservationRef,
    problem::{Problem, Result},
    query::Query,
    text,
};
use portal::Caller;
use serde::Serialize;
use utoipa::ToSchema;

use super::{
    error::Reply,
    extract::{Parameters, ReservationPath, Target},
    parameters::{Job, Refresh},
    types::{Freshness, Gap, Time, closed_set, each_into},
};

const MOST_CANDIDATES: usize = 20;

closed_set!(
    /// Only `fits` is proven. It holds nothing back for the job.
    Verdict from fit::Verdict { Fits, MayFit, Unknown, No }
);

#[derive(Serialize, ToSchema)]
pub struct Fit {
    /// The reservation's path.
    reservation: String,
    verdict: Verdict,
    /// The verdict and its reason, in words.
    summary: String,
    /// Where the job would go.
    placement: Vec<Spot>,
    /// The smallest change that would make room.
    remedy: Option<String>,
    warnings: Vec<String>,
    /// Set when the caller cannot read the reservation: the time of the catalog's figures, which the verdict rests on.
    catalog_read_at: Option<Time>,
}

#[derive(Serialize, ToSchema)]
pub struct Spot {
    block: String,
    sub_block: String,
    /// Chips for TPUs, and otherwise VMs.
    takes: u64,
}

#[derive(Serialize, ToSchema)]
pub struct ReservationFit {
    #[serde(flatten)]
    fit: Fit,
    gaps: Vec<Gap>,
    freshness: Freshness,
}

#[derive(Serialize, ToSchema)]
pub struct FleetFit {
    /// The best of any reservation. It is never `no` while there are gaps.
    verdict: Verdict,
    /// The best 20, best first.
    reservations: Vec<Fit>,
    /// How many reservations were considered.
    candidates: usize,
    gaps: Vec<Gap>,
    freshness: Freshness,
}

impl Fit {
    fn new(reservation: &ReservationRef, answer: Answer) -> Self {
        let placement = answer.spots.iter().map(|spot| Spot {
            block: spot.block.to_string(),
            sub_block: spot.sub_block.to_string(),
            takes: spot.takes,
        });
        Self {
            reservation: reservation.to_string(),
            verdict: answer.verdict.into(),
            summary: format!("{} {}", answer.headline(), answer.reason),
            placement: placement.collect(),
            remedy: answer.remedy.as_ref().map(Remedy::summary),
            warnings: answer.warnings,
            catalog_read_at: None,
        }
    }
}

/// A page can be opened without a size. Here that is a mistake, found before Google is called.
fn question(query: &Query) -> Result<FitRequest> {
    let asked = FitRequest::from_query(query);
    asked
        .question
        .clone()
        .map_err(mistaken)?
        .ok_or_else(no_size)?;
    Ok(asked)
}

fn no_size() -> Problem {
    mistaken(FitField::Shape.mistake("Give “shape” for TPUs, or “vms” for GPUs."))
}

fn mistaken(mistake: FitMistake) -> Problem {
    let mut message = mistake.message;
    if !mistake.suggestions.is_empty() {
        message += &format!(" Try {}.", text::or_list(&mistake.suggestions));
    }
    let field = mistake.field.keyword().to_owned();
    Problem::in_fields(vec![Mistake { field, message }])
}

/// Ask whether a job fits in a reservation
#[utoipa::path(
    get,
    path = "/api/v1/projects/{project}/zones/{zone}/reservations/{name}/fit",
    operation_id = "fit_in_reservation",
    params(ReservationPath, Job, Refresh),
    responses((status = 200, description = "The verdict, whatever it is.", body = ReservationFit))
)]
pub async fn within(
    Extension(caller): Extension<Caller>,
    Target(reference): Target,
    Parameters(query): Parameters,
) -> Reply<ReservationFit> {
    let view = caller.fit().within(&reference, &question(&query)?).await?;
    let answer = view
        .answer
        .ok_or_else(|| view.mistake.map_or_else(no_size, mistaken))?;
    let reference = &view.reservation.reference;
    let gaps = view
        .gaps
        .into_iter()
        .map(|problem| Gap::new(reference, problem));
    Ok(Json(ReservationFit {
        fit: Fit::new(reference, answer),
        gaps: gaps.collect(),
        freshness: view.freshness.into(),
    }))
}

/// Ask where a job fits, among the reservations that the caller can read and those in the catalog
#[utoipa::path(
    get,
    path = "/api/v1/fit",
    operation_id = "fit_anywhere",
    params(
        Job,
        ("project" = Option<String>, Query, description = "Leaves out the readable reservations that this project may not use."),
        Refresh,
    ),
    responses((status = 200, description = "The verdict, whatever it is.", body = FleetFit))
)]
pub async fn anywhere(
    Extension(caller): Extension<Caller>,
    Parameters(query): Parameters,
) -> Reply<FleetFit> {
    let view = caller.fit().anywhere(&question(&query)?).await?;
    let verdict = view
        .verdict
        .ok_or_else(|| view.mistake.map_or_else(no_size, mistaken))?;
    let candidates = view.reservations.len();
    let best = view.reservations.into_iter().take(MOST_CANDIDATES);
    let fits = best.filter_map(|each| {
        Some(Fit {
            catalog_read_at: each.listing.map(|listing| Time(listing.read_at)),
            ..Fit::new(&each.reference, each.answer?)
        })
    });
    Ok(Json(FleetFit {
        verdict: verdict.into(),
        reservations: fits.collect(),
        candidates,
        gaps: each_into(view.gaps),
        freshness: view.freshness.into(),
    }))
}
