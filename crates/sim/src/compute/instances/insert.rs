//! Creating a VM, far enough to tell whether launch settings would work.

use serde_json::json;

use super::{RESERVATION_NAME_KEY, find, matching::obstacle};
use crate::{
    Instance, Reservation,
    compute::{Location, link, operations, reservations},
    context::{Context, Scope},
    operations::{Progress, Target},
    permission::INSTANCES_CREATE,
    wire::{ApiError, ApiResult},
    world::{BlockPlace, Placed, SubBlockPlace},
};

const AFFINITY: &str = "resource.reservationAffinity";

/// Checks the request and records the VM, outside any block.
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
    let path = at.path("instances", name);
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
    let consumed = consumed(context, at)?;

    let instance = Instance {
        overrides: json!({"machineType": link(&at.path("machineTypes", machine_type))}),
        ..Instance::new(at.project_number, Some(name.into()))
    };
    let id = Placed::unreserved(at.zone, &instance, 0).id();
    let world = &mut *context.world;
    match world
        .reservations
        .iter_mut()
        .find(|each| Some(each.id) == consumed)
    {
        Some(reservation) => reservation.instances.push(instance),
        None => world.unreserved_instances.push((at.zone.into(), instance)),
    }
    let (target, done) = (Target { path, id }, Progress::Done(context.now, None));
    Ok(operations::record(context, at, "insert", target, done))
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
    let project = context.world.project_id(owner);
    let reservation = reservations::find(context, Location { project, ..at }, name)?;
    if project != at.project && !reservation.consumers.contains(&at.project_number) {
        return Err(invalid("The reservation is not shared with this project."));
    }
    if !reservation.specifically_targeted {
        return Err(invalid(
            "An automatically consumed reservation cannot be targeted.",
        ));
    }
    let wanted = format!("{}/{}", reservation.path(), inside.join("/"));
    let blocks = || reservation.block_places();
    let sub_blocks = blocks().flat_map(BlockPlace::sub_blocks);
    let mut parts = (blocks().map(BlockPlace::path)).chain(sub_blocks.map(SubBlockPlace::path));
    if !inside.is_empty() && !parts.any(|path| path == wanted) {
        return Err(invalid("The block or sub-block was not found."));
    }
    let is_full = |place: SubBlockPlace| {
        let sub_block = place.sub_block;
        let usable = sub_block
            .hosts
            .len()
            .saturating_sub(sub_block.degraded_hosts);
        place.path() == wanted
            && sub_block.vm_count() >= usable * reservation.hardware.vms_per_host()
    };
    if blocks().flat_map(BlockPlace::sub_blocks).any(is_full) {
        return Err(invalid(
            "The sub-block does not have available resources for the request.",
        ));
    }
    Ok(reservation)
}

/// The ID of the reservation that the VM will use. Without one, it is created on demand.
fn consumed(context: &Context, at: Location) -> ApiResult<Option<u64>> {
    match context
        .request
        .text("/reservationAffinity/consumeReservationType")
    {
        Some("SPECIFIC_RESERVATION") => {
            let reservation = targeted_reservation(context, at)?;
            match obstacle(context, reservation) {
                Some(why) => Err(ApiError::invalid_field(AFFINITY, &reservation.name, why)),
                None => Ok(Some(reservation.id)),
            }
        }
        Some("NO_RESERVATION") => Ok(None),
        _ => {
            // TPUs use only specifically targeted reservations.
            let is_usable = |reservation: &&Reservation| {
                !reservation.specifically_targeted
                    && reservation.hardware.vm_family().is_none()
                    && reservation.zone == at.zone
                    && (reservation.project == at.project
                        || reservation.consumers.contains(&at.project_number))
                    && obstacle(context, reservation).is_none()
            };
            let usable = context.world.reservations.iter().filter(is_usable);
            // Single-project reservations are used before shared ones.
            let first = usable.min_by_key(|reservation| !reservation.consumers.is_empty());
            Ok(first.map(|reservation| reservation.id))
        }
    }
}

fn is_resource_name(name: &str) -> bool {
    name.len() <= 63
        && name.starts_with(|first: char| first.is_ascii_lowercase())
        && !name.ends_with('-')
        && name
            .bytes()
            .all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-'))
}
