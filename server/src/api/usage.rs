//! Use over time.

use axum::{Extension, Json};
use domain::{
    Keyword,
    names::ReservationRef,
    problem::{Problem, ProblemKind, Result},
    query::Query,
    usage::{Figures, Period, ReservationUse},
};
use portal::{
    Caller,
    usage::{Caveats, UsageRequest},
};
use serde::Serialize;
use utoipa::ToSchema;

use super::{
    error::Reply,
    extract::{Parameters, ReservationPath, Target},
    paging::Pager,
    parameters::{Days, Owner, Paging},
    types::{Day, Freshness, Gap, Project, Unit, each_into},
};

#[derive(Serialize, ToSchema)]
pub struct UsageList {
    from: Day,
    to: Day,
    /// In the order of their paths, with those that have been deleted since.
    reservations: Vec<Usage>,
    /// Null on the last page.
    next_cursor: Option<String>,
    gaps: Vec<Gap>,
    freshness: Freshness,
}

/// Hours are chip-hours, GPU-hours or VM-hours, over the time that was observed. They are null if none was.
#[derive(Serialize, ToSchema)]
pub struct Usage {
    /// The reservation's path.
    reservation: String,
    /// Google's ID.
    id: Option<String>,
    unit: Option<Unit>,
    /// How much of the period was observed.
    observed_percent: f64,
    reserved_hours: Option<f64>,
    used_hours: Option<f64>,
    idle_hours: Option<f64>,
    idle_by_cause: Vec<IdleHours>,
    /// An estimate. Null without a rate, or with rates in two currencies.
    idle_cost: Option<f64>,
    currency: Option<String>,
}

#[derive(Serialize, ToSchema)]
pub struct IdleHours {
    /// `free`, `stranded`, `degraded`, `maintenance` or `unknown`.
    cause: &'static str,
    hours: f64,
}

#[derive(Serialize, ToSchema)]
pub struct UsageDetail {
    from: Day,
    to: Day,
    #[serde(flatten)]
    usage: Usage,
    used_by_project: Vec<ProjectHours>,
    gaps: Vec<Gap>,
    freshness: Freshness,
}

#[derive(Serialize, ToSchema)]
pub struct ProjectHours {
    /// Null for the use that no project is known for.
    project: Option<Project>,
    hours: f64,
}

impl Usage {
    fn new(reference: &ReservationRef, figures: &Figures, of: Option<&ReservationUse>) -> Self {
        let observed = |hours| (figures.observed_percent > 0.0).then_some(hours);
        let causes = figures.idle.iter().map(|each| IdleHours {
            cause: each.cause.keyword(),
            hours: each.hours,
        });
        Self {
            reservation: reference.to_string(),
            id: of.map(|of| of.id.clone()),
            unit: of.map(|of| of.unit.into()),
            observed_percent: figures.observed_percent,
            reserved_hours: observed(figures.reserved_hours),
            used_hours: observed(figures.used_hours),
            idle_hours: observed(figures.idle_hours),
            idle_by_cause: causes.collect(),
            idle_cost: figures.idle_cost,
            currency: figures.currency.map(|currency| currency.to_string()),
        }
    }
}

fn request(caller: &Caller, query: &Query) -> Result<UsageRequest> {
    Ok(UsageRequest {
        period: Period::from_query(query, caller.usage().now())?,
        by_day: false,
    })
}

fn gaps(caveats: Caveats) -> Vec<Gap> {
    let mut gaps: Vec<Gap> = each_into(caveats.without_monitoring);
    for reservation in caveats.unit_unconfirmed {
        let (title, advice) = ("Monitoring's unit is unknown", "Its history is left out.");
        gaps.push(Gap::new(
            reservation,
            Problem::new(ProblemKind::Upstream, title, advice),
        ));
    }
    for project in caveats.without_blocks {
        let title = "Projects and causes are left out";
        let advice = "They take the permission compute.reservationBlocks.list.";
        gaps.push(Gap::new(
            project,
            Problem::new(ProblemKind::Forbidden, title, advice),
        ));
    }
    gaps
}

/// List the use of every reservation
///
/// The period is the last 30 days, unless `from` or `to` is given.
#[utoipa::path(
    get,
    path = "/api/v1/usage",
    operation_id = "list_usage",
    params(Owner, Days, Paging),
    responses((status = 200, description = "A page of reservations.", body = UsageList))
)]
pub async fn list(
    Extension(caller): Extension<Caller>,
    Parameters(query): Parameters,
) -> Reply<UsageList> {
    let (pager, request) = (Pager::of("usage", &query)?, request(&caller, &query)?);
    let owner = query.parsed("project", "a project ID or number")?;
    let fleet = caller.usage().fleet(owner, &request).await?;
    let report = fleet.report;
    let key = |each: &ReservationUse| format!("{} {}", each.reference, each.id);
    let (page, next_cursor) = pager.page(report.reservations, key);
    let usage = |each: &ReservationUse| Usage::new(&each.reference, &each.figures, Some(each));
    let mut all_gaps: Vec<Gap> = each_into(fleet.coverage.gaps);
    all_gaps.extend(gaps(report.caveats));
    Ok(Json(UsageList {
        from: Day(report.period.from),
        to: Day(report.period.to),
        reservations: page.iter().map(usage).collect(),
        next_cursor,
        gaps: all_gaps,
        freshness: report.freshness.into(),
    }))
}

/// Get a reservation's use, by project
///
/// The period is the last 30 days, unless `from` or `to` is given.
#[utoipa::path(
    get,
    path = "/api/v1/projects/{project}/zones/{zone}/reservations/{name}/usage",
    operation_id = "get_usage",
    params(ReservationPath, Days),
    responses((status = 200, description = "Its use.", body = UsageDetail))
)]
pub async fn get(
    Extension(caller): Extension<Caller>,
    Target(reference): Target,
    Parameters(query): Parameters,
) -> Reply<UsageDetail> {
    let request = request(&caller, &query)?;
    let view = caller.usage().of(&reference, None, &request, None).await?;
    let report = view.report;
    let shares = report.hardware.iter().flat_map(|group| &group.projects);
    let by_project = shares.map(|share| ProjectHours {
        project: share.project.as_ref().map(Into::into),
        hours: share.hours,
    });
    Ok(Json(UsageDetail {
        from: Day(report.period.from),
        to: Day(report.period.to),
        usage: Usage::new(&view.reference, &view.figures, report.reservations.first()),
        used_by_project: by_project.collect(),
        gaps: gaps(report.caveats),
        freshness: report.freshness.into(),
    }))
}
