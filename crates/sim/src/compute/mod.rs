//! Compute Engine v1.

mod advice;
mod commitments;
mod future_reservations;
mod instances;
mod lists;
mod locations;
mod operations;
mod reservations;
mod sharing;
mod topology;

pub use operations::awaited_operation;

use crate::{
    context::{Context, Scope},
    wire::{ApiError, ApiResult, Body},
};

/// The project, by ID, and the zone that a path names.
#[derive(Clone, Copy)]
struct Location<'a> {
    project: &'a str,
    project_number: u64,
    /// Empty for calls that are not about one zone.
    zone: &'a str,
}

impl Location<'_> {
    fn path(self, collection: &str, name: &str) -> String {
        let Self { project, zone, .. } = self;
        format!("projects/{project}/zones/{zone}/{collection}/{name}")
    }

    fn not_found(self, collection: &str, name: &str) -> ApiError {
        ApiError::not_found(&self.path(collection, name))
    }

    /// Checks a permission for something in the zone.
    fn require_on(
        self,
        context: &Context,
        permission: &str,
        collection: &str,
        name: &str,
    ) -> ApiResult<()> {
        self.require(context, permission)
            .map_err(|_| ApiError::forbidden(permission, &self.path(collection, name)))
    }

    /// Checks a permission for the project as a whole.
    fn require(self, context: &Context, permission: &str) -> ApiResult<()> {
        if context.holds(self.project, permission) {
            return Ok(());
        }
        Err(ApiError::forbidden(
            permission,
            &format!("projects/{}", self.project),
        ))
    }
}

/// A URL as replies give it. Google's names a host other than the one that clients call.
fn link(path: &str) -> String {
    format!("https://www.googleapis.com/compute/v1/{path}")
}

fn zone_link(project: &str, zone: &str) -> String {
    link(&format!("projects/{project}/zones/{zone}"))
}

pub fn route(context: &mut Context, path: &[&str]) -> ApiResult<Body> {
    let request = context.request;
    context.require_scope(Scope::ComputeReadOnly)?;
    if request.header("x-goog-api-version").is_some() && request.parameter("$apiVersion").is_some()
    {
        return Err(ApiError::invalid(
            "Give the API version in the header or the query, not both.",
        ));
    }
    let ["projects", project, rest @ ..] = path else {
        return Err(ApiError::unknown_method(request));
    };
    let project = (context.world.project(project).cloned())
        .ok_or_else(|| ApiError::not_found(&format!("projects/{project}")))?;
    let at = Location {
        project: &project.id,
        project_number: project.number,
        zone: "",
    };
    match (request.method.as_str(), rest) {
        ("GET", []) => locations::project(context, at),
        ("GET", ["aggregated", "reservations"]) => reservations::list(context, at),
        ("GET", ["aggregated", "futureReservations"]) => future_reservations::list(context, at),
        ("GET", ["aggregated", "commitments"]) => commitments::list(context, at),
        ("GET", ["aggregated", "instances"]) => instances::list(context, at),
        ("POST", ["regions", region, "advice", "calendarMode"]) => {
            advice::calendar_mode(context, at, region)
        }
        (_, ["zones", zone, rest @ ..]) => {
            return route_in_zone(context, Location { zone, ..at }, rest);
        }
        _ => Err(ApiError::unknown_method(request)),
    }
    .map(Body::from)
}

fn route_in_zone(context: &mut Context, at: Location, path: &[&str]) -> ApiResult<Body> {
    let request = context.request;
    if !matches!(at.zone.split('-').collect::<Vec<_>>()[..], [_, _, _]) {
        return Err(ApiError::invalid_field("zone", at.zone, "Unknown zone."));
    }
    if context.settings.unreachable_zones.contains(at.zone) {
        return Err(lists::zone_unavailable(at.zone));
    }
    match (request.method.as_str(), path) {
        ("GET", []) => locations::zone(context, at),
        ("GET", ["reservations"]) => reservations::list(context, at),
        ("GET", ["reservations", name]) => reservations::get(context, at, name),
        ("PATCH", ["reservations", name]) => sharing::patch(context, at, name),
        ("POST", ["reservations", name, "testIamPermissions"]) => {
            reservations::test_permissions(context, at, name)
        }
        ("POST", ["reservations", name, part @ .., "performMaintenance"]) => {
            topology::perform_maintenance(context, at, name, part)
        }
        ("GET", ["reservations", name, rest @ ..]) => {
            return topology::route(context, at, name, rest);
        }
        ("GET", ["futureReservations"]) => future_reservations::list(context, at),
        ("GET", ["operations"]) => operations::list(context, at),
        ("GET", ["operations", name]) | ("POST", ["operations", name, "wait"]) => {
            operations::get(context, at, name)
        }
        ("GET", ["instances"]) => instances::list(context, at),
        ("GET", ["instances", name]) => instances::get(context, at, name),
        ("POST", ["instances"]) => instances::insert(context, at),
        _ => Err(ApiError::unknown_method(request)),
    }
    .map(Body::from)
}
