//! Creating a VM, far enough to tell whether launch settings would work.

use serde_json::json;

use super::{RESERVATION_NAME_KEY, find};
use crate::{
    Instance, Reservation,
    compute::{
        Location, link,
        operations::{self, Target},
        reservations,
    },
    context::{Context, Scope},
    permission::INSTANCES_CREATE,
    wire::{ApiError, ApiResult},
    world::Placed,
};

const AFFINITY: &str = "resource.reservationAffinity";

/// Checks the request and records the VM, which takes none of the reservation's capacity.
pub fn insert(context: &mut Context, at: Location) -> ApiResult {
    context.require_scope(Scope::Compute)?;
    at.require(context, INSTANCES_CREATE)?;
    if let Some(operation) = operations::replay(context, at)? {
        return Ok(operation);
    }
    let request = context.request;
    let name = request.text("/name").unwrap_or_default();
    if !is_resource_name(name) {
        return Err(ApiError::invalid_field(
            "resource.name",
            name,
            "Must comply with RFC 1035.",
        ));
    }
    let path = at.path(&format!("instances/{name}"));
    if find(context.world, at, name).is_some() {
        return Err(ApiError::new(
            409,
            "alreadyExists",
            format!("The resource '{path}' already exists"),
        ));
    }
    let machine_type = (request
        .text("/machineType")
        .and_then(|url| url.rsplit('/').next()))
    .ok_or_else(|| ApiError::invalid("Required field 'resource.machineType' not specified"))?;
    if request.text("/reservationAffinity/consumeReservationType") == Some("SPECIFIC_RESERVATION") {
        let reservation = targeted_reservation(context, at)?;
        check_fit(context, reservation, machine_type)?;
    }

    let instance = Instance {
        overrides: json!({"machineType": link(&at.path(&format!("machineTypes/{machine_type}")))}),
        ..Instance::new(at.project_number, Some(name.into()))
    };
    let id = Placed::unreserved(at.zone, &instance, 0).id();
    context
        .world
        .unreserved_instances
        .push((at.zone.into(), instance));
    Ok(operations::record_insert(context, at, Target { path, id }))
}

/// Follows `[projects/OWNER/reservations/]NAME[/reservationBlocks/B[/reservationSubBlocks/S]]`.
fn targeted_reservation<'a>(context: &'a Context, at: Location) -> ApiResult<&'a Reservation> {
    let request = context.request;
    let value = request
        .text("/reservationAffinity/values/0")
        .unwrap_or_default();
    let invalid = |why| ApiError::invalid_field(AFFINITY, value, why);
    if request.text("/reservationAffinity/key") != Some(RESERVATION_NAME_KEY) {
        return Err(invalid(
            "The key must be compute.googleapis.com/reservation-name.",
        ));
    }
    let segments: Vec<_> = value.split('/').collect();
    let (owner, name, inside) = match segments.as_slice() {
        ["projects", owner, "reservations", name, inside @ ..] => (*owner, *name, inside),
        ["projects", _, ..] | [] => return Err(invalid("The reservation's path is malformed.")),
        [name, inside @ ..] => (at.project, *name, inside),
    };
    let owner = context
        .world
        .project(owner)
        .map_or(owner, |project| &project.id);
    let reservation = reservations::find(
        context,
        Location {
            project: owner,
            ..at
        },
        name,
    )?;
    if owner != at.project && !reservation.consumers.contains(&at.project_number) {
        return Err(invalid("The reservation is not shared with this project."));
    }
    if !reservation.specifically_targeted {
        return Err(invalid(
            "An automatically consumed reservation cannot be targeted.",
        ));
    }
    let wanted = format!("{}/{}", reservation.path(), inside.join("/"));
    let exists = inside.is_empty()
        || reservation.block_places().any(|block| {
            block.path() == wanted
                || block
                    .sub_blocks()
                    .any(|sub_block| sub_block.path() == wanted)
        });
    if exists {
        Ok(reservation)
    } else {
        Err(invalid("The block or sub-block was not found."))
    }
}

fn check_fit(context: &Context, reservation: &Reservation, machine_type: &str) -> ApiResult<()> {
    let scheduling = |field| context.request.body["scheduling"][field].as_str();
    let hardware = reservation.hardware;
    let is_tpu = hardware.vm_family().is_some();
    // A TPU reservation counts chips, so it takes any machine type of its series.
    let same_series = machine_type.split('-').next() == hardware.machine_type().split('-').next();
    let bound = scheduling("provisioningModel") == Some("RESERVATION_BOUND");
    let why = if machine_type != hardware.machine_type() && !(is_tpu && same_series) {
        "The machine type does not match the reservation."
    } else if !reservation.has_started(context.now) {
        "The reservation has not started."
    } else if reservation.is_reservation_bound() && !bound {
        "The reservation requires the RESERVATION_BOUND provisioning model."
    } else if is_tpu && scheduling("onHostMaintenance") != Some("TERMINATE") {
        "TPU instances require onHostMaintenance to be TERMINATE."
    } else if reservation.calendar
        && !matches!(
            scheduling("instanceTerminationAction"),
            Some("STOP" | "DELETE")
        )
    {
        "A calendar-mode reservation requires an instanceTerminationAction."
    } else {
        return Ok(());
    };
    Err(ApiError::invalid_field(AFFINITY, &reservation.name, why))
}

fn is_resource_name(name: &str) -> bool {
    name.len() <= 63
        && name.starts_with(|first: char| first.is_ascii_lowercase())
        && !name.ends_with('-')
        && name
            .bytes()
            .all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-'))
}
