//! The organization policy that says which projects may own shared reservations.

use base64::{Engine, prelude::BASE64_STANDARD};
use serde::Deserialize;
use serde_json::{Value, json};

use super::project;
use crate::{
    ListPolicy,
    context::{Context, Scope},
    permission::{POLICY_GET, POLICY_SET},
    wire::{ApiError, ApiResult},
    world::stable_id,
};

pub const SHARING_CONSTRAINT: &str = "constraints/compute.sharedReservationsOwnerProjects";

pub fn effective(context: &Context, name: &str) -> ApiResult {
    let project = project(context, name, POLICY_GET)?;
    check_constraint(context.request.text("/constraint"))?;
    let policy = (context.world.organization_of(project))
        .map(|organization| &organization.sharing_policy)
        .filter(|policy| is_set(policy))
        .map_or_else(|| json!({"allValues": "DENY"}), |policy| json!(policy));
    Ok(json!({"constraint": SHARING_CONSTRAINT, "listPolicy": policy}))
}

pub fn get(context: &mut Context, organization: &str) -> ApiResult {
    check_constraint(context.request.text("/constraint"))?;
    policy_of(context, organization, POLICY_GET).map(|policy| render(policy))
}

pub fn set(context: &mut Context, organization: &str) -> ApiResult {
    context.require_scope(Scope::Platform)?;
    let request = context.request;
    check_constraint(request.text("/policy/constraint"))?;
    let policy = policy_of(context, organization, POLICY_SET)?;
    if request
        .text("/policy/etag")
        .is_some_and(|sent| sent != etag(policy))
    {
        return Err(ApiError::new(
            409,
            "aborted",
            "There were concurrent policy changes.",
        ));
    }
    *policy = ListPolicy::deserialize(&request.body["policy"]["listPolicy"])
        .map_err(|error| ApiError::invalid(format!("Invalid listPolicy: {error}")))?;
    Ok(render(policy))
}

fn policy_of<'a>(
    context: &'a mut Context,
    id: &str,
    permission: &str,
) -> ApiResult<&'a mut ListPolicy> {
    let resource = format!("organizations/{id}");
    let allowed = context.holds(&resource, permission);
    (context.world.organizations.iter_mut())
        .find(|organization| allowed && id.parse() == Ok(organization.id))
        .map(|organization| &mut organization.sharing_policy)
        .ok_or_else(|| ApiError::forbidden(permission, &resource))
}

fn check_constraint(constraint: Option<&str>) -> ApiResult<()> {
    match constraint {
        Some(SHARING_CONSTRAINT) => Ok(()),
        Some(other) => Err(ApiError::unimplemented(&format!(
            "the constraint '{other}'"
        ))),
        None => Err(ApiError::invalid("A constraint is required.")),
    }
}

fn render(policy: &ListPolicy) -> Value {
    json!({
        "constraint": SHARING_CONSTRAINT,
        "etag": etag(policy),
        "listPolicy": is_set(policy).then_some(policy),
    })
}

fn is_set(policy: &ListPolicy) -> bool {
    *policy != ListPolicy::default()
}

/// Hex digits encode alike in both base64 alphabets, so a client may echo this in either.
fn etag(policy: &ListPolicy) -> String {
    BASE64_STANDARD.encode(format!("{:012x}", stable_id(policy) >> 16))
}
