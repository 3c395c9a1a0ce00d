//! Commitments, which belong to a region.

use serde_json::{Value, json};

use super::{Location, link, lists};
use crate::{
    Commitment,
    clock::{days, pacific, shifted},
    context::Context,
    permission::COMMITMENTS_LIST,
    wire::ApiResult,
    world::stable_id,
};

pub fn list(context: &Context, at: Location) -> ApiResult {
    at.require(context, COMMITMENTS_LIST)?;
    lists::refuse_filter(context)?;
    let owned = (context.world.commitments.iter()).filter(|each| each.project == at.project);
    let rendered = owned.map(|each| (each.region.as_str(), render(context, each)));
    lists::by_region(
        context,
        "commitments",
        "compute#commitmentAggregatedList",
        rendered,
    )
}

fn render(context: &Context, commitment: &Commitment) -> Value {
    let Commitment {
        project,
        region,
        name,
        ends,
        ..
    } = commitment;
    let region = link(&format!("projects/{project}/regions/{region}"));
    let (plan, years) = if commitment.three_years {
        ("THIRTY_SIX_MONTH", 3)
    } else {
        ("TWELVE_MONTH", 1)
    };
    let start = pacific(shifted(*ends, days(-365 * years)));
    json!({
        "kind": "compute#commitment",
        "id": stable_id((&region, name)).to_string(),
        "creationTimestamp": start,
        "name": name,
        "selfLink": format!("{region}/commitments/{name}"),
        "region": region,
        "status": if *ends > context.now { "ACTIVE" } else { "EXPIRED" },
        "plan": plan,
        "category": "MACHINE",
        "startTimestamp": start,
        "endTimestamp": pacific(*ends),
        "autoRenew": commitment.auto_renew,
    })
}
