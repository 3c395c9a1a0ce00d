//! The rules that Google documents for sharing a reservation.

use std::collections::BTreeSet;

use jiff::Timestamp;

use super::Change;
use crate::{
    Hardware, Project, Reservation, World,
    resource_manager::SHARING_CONSTRAINT,
    wire::{ApiError, ApiResult},
};

const MAX_CONSUMERS: usize = 100;
const PROJECT_MAP: &str = "resource.shareSettings.projectMap";

/// The consumers that `change` would leave, or the first rule that it breaks.
pub fn consumers_after(
    world: &World,
    reservation: &Reservation,
    change: &Change,
    now: Timestamp,
) -> ApiResult<BTreeSet<u64>> {
    if reservation.calendar && !reservation.has_started(now) {
        return Err(ApiError::invalid(
            "A calendar-mode reservation cannot be changed before it starts.",
        ));
    }
    let widens = !change.add.is_empty() || change.vertex_allowed == Some(true);
    if widens && reservation.hardware == Hardware::V3 {
        return Err(ApiError::invalid(
            "Only reservations of TPU v4 or later can be shared.",
        ));
    }
    if !change.add.is_empty() && reservation.placement_policy.is_some() {
        return Err(ApiError::invalid(
            "A reservation with a compact placement policy cannot be shared.",
        ));
    }
    check_vertex(reservation, change, now)?;

    let shared = change.shared.unwrap_or(!reservation.consumers.is_empty());
    if !shared {
        if !change.add.is_empty() {
            return Err(ApiError::invalid(
                "Projects can be listed only with share type SPECIFIC_PROJECTS.",
            ));
        }
        // VMs that consume automatically just carry on without the reservation.
        if reservation.specifically_targeted {
            check_unused(reservation, &reservation.consumers)?;
        }
        return Ok(BTreeSet::new());
    }

    let (leaving, mut consumers): (BTreeSet<_>, BTreeSet<_>) = reservation
        .consumers
        .iter()
        .partition(|project| change.remove.contains(project));
    check_unused(reservation, &leaving)?;
    if !change.add.is_empty() {
        let owner = permitted_owner(world, reservation)?;
        for name in &change.add {
            consumers.insert(eligible_consumer(world, owner, name)?);
        }
    }
    if !(1..=MAX_CONSUMERS).contains(&consumers.len()) {
        return Err(ApiError::invalid(format!(
            "A shared reservation must have 1 to {MAX_CONSUMERS} consumer projects, not {}.",
            consumers.len()
        )));
    }
    Ok(consumers)
}

fn check_vertex(reservation: &Reservation, change: &Change, now: Timestamp) -> ApiResult<()> {
    match change.vertex_allowed {
        Some(true) if !reservation.has_started(now) => Err(ApiError::invalid(
            "A reservation can be shared with Vertex AI only after its start time.",
        )),
        Some(false) if reservation.vertex_jobs > 0 => Err(in_use(reservation, "Vertex AI jobs")),
        _ => Ok(()),
    }
}

fn check_unused(reservation: &Reservation, leaving: &BTreeSet<u64>) -> ApiResult<()> {
    let mut users = reservation
        .placed_instances()
        .map(|placed| placed.instance.project);
    match users.find(|project| leaving.contains(project)) {
        Some(project) => Err(in_use(
            reservation,
            &format!("instances in project '{project}'"),
        )),
        None => Ok(()),
    }
}

fn in_use(reservation: &Reservation, by: &str) -> ApiError {
    let message = format!(
        "The reservation '{}' is being used by {by}.",
        reservation.path()
    );
    ApiError::new(400, "resourceInUseByAnotherResource", message)
}

fn permitted_owner<'a>(world: &'a World, reservation: &Reservation) -> ApiResult<&'a Project> {
    let (owner, organization) = (world.project(&reservation.project))
        .and_then(|owner| Some((owner, world.organization_of(owner)?)))
        .ok_or_else(|| {
            ApiError::invalid("Only a project in an organization can share reservations.")
        })?;
    if organization.sharing_policy.allows(owner) {
        return Ok(owner);
    }
    let message = format!(
        "Constraint {SHARING_CONSTRAINT} violated for project {}.",
        owner.id
    );
    Err(ApiError::new(412, "conditionNotMet", message))
}

fn eligible_consumer(world: &World, owner: &Project, name: &str) -> ApiResult<u64> {
    let why = match world.project(name).filter(|project| project.active) {
        None => "The project was not found.",
        Some(project) if project.number == owner.number => {
            "The owner project cannot be a consumer."
        }
        Some(project) if project.organization != owner.organization => {
            "The project is not in the same organization as the owner project."
        }
        Some(project) => return Ok(project.number),
    };
    Err(ApiError::invalid_field(PROJECT_MAP, name, why))
}
