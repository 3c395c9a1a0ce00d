//! Reservations, with their use and what needs attention.

use axum::{Extension, Json};
use domain::{
    Keyword,
    fleet::{Attention, ListOptions},
    problem::Problem,
    topology::Usage,
};
use portal::Caller;
use serde::Serialize;
use utoipa::ToSchema;

use super::{
    error::Reply,
    extract::{Parameters, ReservationPath, Target},
    paging::Pager,
    parameters::{Owner, Paging, Refresh, ReservationFilter},
    types::{Freshness, Gap, Health, Project, ShareType, Time, Unit, each_into},
};

#[derive(Serialize, ToSchema)]
pub struct ReservationList {
    /// In the order of their paths.
    reservations: Vec<Reservation>,
    /// Null on the last page.
    next_cursor: Option<String>,
    gaps: Vec<Gap>,
    freshness: Freshness,
}

#[derive(Serialize, ToSchema)]
pub struct Reservation {
    /// `projects/…/zones/…/reservations/…`, which follows `/api/v1/` in its address.
    path: String,
    project: String,
    zone: String,
    name: String,
    /// Google's ID, which a later reservation of the same name does not share.
    id: Option<String>,
    description: Option<String>,
    /// `tpu`, `gpu` or `other`.
    kind: &'static str,
    hardware: String,
    /// Of `reserved` and `in_use`.
    unit: Option<Unit>,
    reserved: Option<u64>,
    in_use: Option<u64>,
    health: Health,
    share_type: ShareType,
    created_at: Option<Time>,
    /// Its own end or, for GPUs, its commitment's. With a gap about this reservation, it may end sooner.
    ends_at: Option<Time>,
    findings: Vec<Finding>,
}

/// Something that needs attention.
#[derive(Serialize, ToSchema)]
pub struct Finding {
    /// Such as `degraded`, `maintenance`, `overdue`, `ending` or `idle`.
    kind: &'static str,
    /// `now`, `soon` or `low`.
    urgency: &'static str,
    summary: String,
    is_acknowledged: bool,
}

#[derive(Serialize, ToSchema)]
pub struct ReservationDetail {
    #[serde(flatten)]
    reservation: Reservation,
    #[serde(rename = "use")]
    usage: Use,
    /// The largest TPU slice that is proven to fit now.
    largest_slice_chips: Option<u64>,
    gaps: Vec<Gap>,
    freshness: Freshness,
}

/// Who uses a reservation now.
#[derive(Serialize, ToSchema)]
pub struct Use {
    unit: Unit,
    projects: Vec<ProjectUse>,
    /// What Google counts as in use beyond the projects' amounts.
    unattributed: Option<u64>,
    /// Whether the size of the VMs had to be assumed.
    is_estimate: bool,
}

#[derive(Serialize, ToSchema)]
pub struct ProjectUse {
    project: Project,
    amount: Option<u64>,
    vms: Option<u64>,
    /// Whether it may use more than could be seen.
    is_partial: bool,
}

impl Reservation {
    fn new(reservation: domain::reservation::Reservation, found: &[Attention]) -> Self {
        let (place, capacity) = (&reservation.reference, reservation.accelerators());
        let own = found.iter().filter(|each| each.reservation == *place);
        let findings = own.map(|each| Finding {
            kind: each.concern.keyword(),
            urgency: each.impact.urgency.keyword(),
            summary: each.reason.clone(),
            is_acknowledged: each.is_acknowledged(),
        });
        Self {
            path: place.to_string(),
            project: place.project.to_string(),
            zone: place.zone.to_string(),
            name: place.name.to_string(),
            kind: reservation.hardware.kind().keyword(),
            hardware: reservation.hardware.label(),
            unit: capacity.map(|capacity| capacity.unit.into()),
            reserved: capacity.map(|capacity| capacity.reserved),
            in_use: capacity.and_then(|capacity| capacity.in_use),
            health: reservation.health.into(),
            share_type: reservation.sharing.share_type.into(),
            created_at: reservation.created_at.map(Time),
            ends_at: reservation.ends_at.map(Time),
            findings: findings.collect(),
            id: reservation.id,
            description: reservation.description,
        }
    }
}

impl From<Usage> for Use {
    fn from(usage: Usage) -> Self {
        let projects = usage.projects.iter().map(|each| ProjectUse {
            project: (&each.project).into(),
            amount: each.amount,
            vms: each.vms,
            is_partial: each.is_partial,
        });
        Self {
            unit: usage.unit.into(),
            projects: projects.collect(),
            unattributed: usage.unattributed,
            is_estimate: usage.is_estimate,
        }
    }
}

/// Commitments that could not be read matter only where they may end the reservation.
fn end_gap(reservation: &domain::reservation::Reservation, why: &Problem) -> Option<Gap> {
    let gap = || Gap::new(&reservation.reference, why.clone());
    reservation.may_end_sooner().then(gap)
}

/// List the reservations of every owner project
#[utoipa::path(
    get,
    path = "/api/v1/reservations",
    operation_id = "list_reservations",
    params(Owner, ReservationFilter, Paging, Refresh),
    responses((status = 200, description = "A page of reservations.", body = ReservationList))
)]
pub async fn list(
    Extension(caller): Extension<Caller>,
    Parameters(query): Parameters,
) -> Reply<ReservationList> {
    let (pager, options) = (
        Pager::of("reservations", &query)?,
        ListOptions::from_query(&query)?,
    );
    let fleet = caller.fleet().list(options, None).await?;
    let found = [fleet.attention, fleet.acknowledged].concat();
    let (page, next_cursor) = pager.page(fleet.reservations, |each| each.reference.to_string());
    let mut gaps: Vec<Gap> = each_into(fleet.gaps);
    gaps.extend(page.iter().filter_map(|each| {
        let mut unread = fleet.commitment_gaps.iter();
        let gap = unread.find(|gap| gap.project == each.reference.project)?;
        end_gap(each, &gap.problem)
    }));
    let reservations = page.into_iter().map(|each| Reservation::new(each, &found));
    Ok(Json(ReservationList {
        reservations: reservations.collect(),
        next_cursor,
        gaps,
        freshness: fleet.freshness.into(),
    }))
}

/// Get a reservation, with who uses it
#[utoipa::path(
    get,
    path = "/api/v1/projects/{project}/zones/{zone}/reservations/{name}",
    operation_id = "get_reservation",
    params(ReservationPath, Refresh),
    responses((status = 200, description = "The reservation.", body = ReservationDetail))
)]
pub async fn get(
    Extension(caller): Extension<Caller>,
    Target(reference): Target,
    _: Parameters,
) -> Reply<ReservationDetail> {
    let fleet = caller.fleet();
    let (overview, attention) = tokio::try_join!(
        fleet.overview(&reference),
        fleet.attention(&reference, None)
    )?;
    let unread = overview.commitments_gap;
    Ok(Json(ReservationDetail {
        gaps: Vec::from_iter(unread.and_then(|why| end_gap(&overview.reservation, &why))),
        reservation: Reservation::new(overview.reservation, &attention.items),
        usage: overview.usage.into(),
        largest_slice_chips: overview.headroom.largest_chips,
        freshness: overview.freshness.into(),
    }))
}
