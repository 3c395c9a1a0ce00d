//! Who may use a reservation.

use axum::{Extension, Json};
use portal::Caller;
use serde::Serialize;
use utoipa::ToSchema;

use super::{
    error::Reply,
    extract::{Parameters, ReservationPath, Target},
    parameters::Refresh,
    types::{Day, Freshness, Gap, Project, ShareType, Unit},
};

#[derive(Serialize, ToSchema)]
pub struct Sharing {
    share_type: ShareType,
    /// At most 100. Null where the share type has no list.
    consumers: Option<Vec<Consumer>>,
    vertex_ai: bool,
    /// Loans that could not be read.
    gaps: Vec<Gap>,
    freshness: Freshness,
}

#[derive(Serialize, ToSchema)]
pub struct Consumer {
    #[serde(flatten)]
    project: Project,
    /// Null for standing access.
    loan: Option<Loan>,
}

#[derive(Serialize, ToSchema)]
pub struct Loan {
    amount: Option<u64>,
    unit: Unit,
    /// The last day.
    until: Option<Day>,
}

impl From<domain::loans::Terms> for Loan {
    fn from(terms: domain::loans::Terms) -> Self {
        Self {
            amount: terms.amount,
            unit: terms.unit.into(),
            until: terms.until.map(Day),
        }
    }
}

/// Get a reservation's sharing
#[utoipa::path(
    get,
    path = "/api/v1/projects/{project}/zones/{zone}/reservations/{name}/sharing",
    operation_id = "get_sharing",
    params(ReservationPath, Refresh),
    responses((status = 200, description = "The sharing.", body = Sharing))
)]
pub async fn get(
    Extension(caller): Extension<Caller>,
    Target(reference): Target,
    _: Parameters,
) -> Reply<Sharing> {
    let view = caller.sharing().get(&reference).await?;
    let share_type = view.list.share_type;
    let consumers = view.list.consumers.iter().map(|each| Consumer {
        project: (&each.project).into(),
        loan: each.loan.map(Into::into),
    });
    let gaps = view
        .damaged
        .iter()
        .map(|row| Gap::new(&row.id, row.problem()));
    Ok(Json(Sharing {
        share_type: share_type.into(),
        consumers: (!share_type.has_no_list()).then(|| consumers.collect()),
        vertex_ai: view.vertex_ai,
        gaps: gaps.collect(),
        freshness: view.freshness.into(),
    }))
}
