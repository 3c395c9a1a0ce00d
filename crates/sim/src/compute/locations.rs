//! Projects and zones, which gcloud reads before it creates a VM.

use serde_json::json;

use super::{Location, link, zone_link};
use crate::{
    context::Context,
    permission::{COMPUTE_PROJECTS_GET, ZONES_GET},
    wire::ApiResult,
};

pub(super) fn project(context: &Context, at: Location) -> ApiResult {
    at.require(context, COMPUTE_PROJECTS_GET)?;
    let service_account = format!(
        "{}-compute@developer.gserviceaccount.com",
        at.project_number
    );
    Ok(json!({
        "kind": "compute#project",
        "name": at.project,
        "selfLink": link(&format!("projects/{}", at.project)),
        "defaultServiceAccount": service_account,
    }))
}

pub(super) fn zone(context: &Context, at: Location) -> ApiResult {
    at.require(context, ZONES_GET)?;
    let region = at
        .zone
        .rsplit_once('-')
        .map_or(at.zone, |(region, _)| region);
    Ok(json!({
        "kind": "compute#zone",
        "name": at.zone,
        "status": "UP",
        "region": link(&format!("projects/{}/regions/{region}", at.project)),
        "selfLink": zone_link(at.project, at.zone),
    }))
}
