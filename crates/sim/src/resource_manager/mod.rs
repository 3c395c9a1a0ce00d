//! Resource Manager, v1 and v3.

mod org_policy;
mod projects;

pub use org_policy::SHARING_CONSTRAINT;

use crate::{
    Project,
    context::{Context, Scope},
    wire::{ApiError, ApiResult},
};

pub fn route(context: &mut Context, path: &[&str]) -> ApiResult {
    context.require_scope(Scope::PlatformReadOnly)?;
    let request = context.request;
    match (request.method.as_str(), path) {
        ("GET", ["v3", "projects:search"]) => projects::search(context),
        ("GET", ["v3", "projects", project]) => projects::get_v3(context, project),
        ("GET", ["v1", "projects", project]) => projects::get_v1(context, project),
        // A project ID can have a colon of its own, so the verb follows the last one.
        ("POST", ["v1", collection, target]) => match (*collection, target.rsplit_once(':')) {
            ("projects", Some((project, "getAncestry"))) => projects::ancestry(context, project),
            ("projects", Some((project, "getEffectiveOrgPolicy"))) => {
                org_policy::effective(context, project)
            }
            ("projects", Some((project, "testIamPermissions"))) => {
                context.test_permissions(project)
            }
            ("organizations", Some((id, "getOrgPolicy"))) => org_policy::get(context, id),
            ("organizations", Some((id, "setOrgPolicy"))) => org_policy::set(context, id),
            _ => Err(ApiError::unknown_method(request)),
        },
        _ => Err(ApiError::unknown_method(request)),
    }
}

/// Resource Manager does not tell a missing project from a forbidden one.
fn project<'a>(context: &'a Context, name: &str, permission: &str) -> ApiResult<&'a Project> {
    let found = context
        .world
        .project(name)
        .filter(|project| context.holds(&project.id, permission));
    found.ok_or_else(|| ApiError::forbidden(permission, &format!("projects/{name}")))
}
