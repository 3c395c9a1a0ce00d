//! The sub-blocks of a reservation.

use axum::{Extension, Json};
use domain::{
    Keyword,
    topology::{self, Block, MapOptions, TableOptions},
};
use portal::Caller;
use serde::Serialize;
use utoipa::ToSchema;

use super::{
    error::Reply,
    extract::{Parameters, ReservationPath, Target},
    paging::Pager,
    parameters::{Paging, Refresh},
    types::{Freshness, Gap, Health, Project, each_into},
};

#[derive(Serialize, ToSchema)]
pub struct SubBlockList {
    /// In the order of their names. A reservation without blocks has none.
    sub_blocks: Vec<SubBlock>,
    /// Null on the last page.
    next_cursor: Option<String>,
    gaps: Vec<Gap>,
    freshness: Freshness,
}

#[derive(Serialize, ToSchema)]
pub struct SubBlock {
    block: String,
    name: String,
    health: Health,
    hosts: Option<u64>,
    hosts_in_use: Option<u64>,
    degraded_hosts: Option<u64>,
    /// `pending` or `ongoing`, where Google announces maintenance of this sub-block.
    maintenance: Option<&'static str>,
    /// The projects with VMs on it.
    projects: Vec<Project>,
    /// Whether `projects` accounts for every VM.
    shows_everyone: bool,
}

impl From<(&Block, &topology::SubBlock)> for SubBlock {
    fn from((block, each): (&Block, &topology::SubBlock)) -> Self {
        Self {
            block: block.name.to_string(),
            name: each.name.to_string(),
            health: each.health.into(),
            hosts: each.counts.hosts,
            hosts_in_use: each.counts.hosts_in_use,
            degraded_hosts: each.degraded_hosts,
            maintenance: each.maintenance.progress().map(Keyword::keyword),
            projects: each_into(each.tenants.seen.iter().map(|tenant| &tenant.project)),
            shows_everyone: each.tenants.is_complete,
        }
    }
}

/// List a reservation's sub-blocks
#[utoipa::path(
    get,
    path = "/api/v1/projects/{project}/zones/{zone}/reservations/{name}/sub-blocks",
    operation_id = "list_sub_blocks",
    params(ReservationPath, Paging, Refresh),
    responses((status = 200, description = "A page of sub-blocks.", body = SubBlockList))
)]
pub async fn list(
    Extension(caller): Extension<Caller>,
    Target(reference): Target,
    Parameters(query): Parameters,
) -> Reply<SubBlockList> {
    let pager = Pager::of("sub-blocks", &query)?;
    let (map, table) = (MapOptions::default(), TableOptions::default());
    let view = caller.topology().map(&reference, None, map, table).await?;
    // An empty list would pass for a reservation without blocks.
    if let Some(problem) = view.topology.gap {
        return Err(problem.into());
    }
    let all = Vec::from_iter(view.topology.sub_blocks());
    let (page, next_cursor) =
        pager.page(all, |(block, each)| format!("{} {}", block.name, each.name));
    let gap = |block: &Block| {
        let problem = block.gap.as_ref().or(block.tenants_gap.as_ref())?;
        Some(Gap::new(&block.name, problem.clone()))
    };
    Ok(Json(SubBlockList {
        sub_blocks: each_into(page),
        next_cursor,
        gaps: view.topology.blocks.iter().filter_map(gap).collect(),
        freshness: view.freshness.into(),
    }))
}
