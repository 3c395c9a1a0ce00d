//! Reading reservations.

use serde_json::{Map, Value, json};

use super::{
    Location, link,
    lists::{self, Collection},
    topology, zone_link,
};
use crate::{
    Hardware, Reservation,
    clock::{pacific, utc},
    context::Context,
    permission::{RESERVATIONS_GET, RESERVATIONS_LIST},
    wire::{ApiResult, non_empty, patched},
};

const RESERVATIONS: Collection = Collection {
    name: "reservations",
    list_kind: "compute#reservationList",
    aggregated_kind: "compute#reservationAggregatedList",
};

/// The reservation with this name or numeric ID. Check the permission first, as Google does, so
/// that a 404 tells a stranger nothing.
pub fn find<'a>(context: &'a Context, at: Location, name: &str) -> ApiResult<&'a Reservation> {
    (context.world.reservation(at.project, at.zone, name))
        .ok_or_else(|| at.not_found("reservations", name))
}

pub fn get(context: &Context, at: Location, name: &str) -> ApiResult {
    at.require_on(context, RESERVATIONS_GET, "reservations", name)?;
    Ok(render(context, find(context, at, name)?))
}

pub fn list(context: &Context, at: Location) -> ApiResult {
    at.require(context, RESERVATIONS_LIST)?;
    lists::refuse_filter(context)?;
    let owned = (context.world.reservations.iter())
        .filter(|reservation| reservation.project == at.project)
        .map(|reservation| {
            (
                (reservation.zone.as_str(), reservation.name.clone()),
                reservation,
            )
        });
    lists::by_zone(context, at, &RESERVATIONS, owned.collect(), |found| {
        render(context, found)
    })
}

pub fn test_permissions(context: &Context, at: Location, name: &str) -> ApiResult {
    at.require(context, RESERVATIONS_LIST)?;
    find(context, at, name)?;
    context.test_permissions(at.project)
}

pub fn render(context: &Context, reservation: &Reservation) -> Value {
    let Reservation {
        project,
        zone,
        hardware,
        ..
    } = reservation;
    let capacity = if reservation.has_started(context.now) {
        reservation.capacity()
    } else {
        0
    };
    let in_use = reservation.in_use();
    let aggregate = aggregate(reservation, capacity, in_use);
    let specific = aggregate.is_none().then(|| {
        json!({
            "instanceProperties": instance_properties(*hardware),
            "count": capacity.to_string(),
            "inUseCount": in_use.to_string(),
            "assuredCount": capacity.to_string(),
        })
    });
    let has_blocks = !reservation.blocks.is_empty();
    let all_capacity = has_blocks && (aggregate.is_some() || *hardware == Hardware::A4x);
    let region = reservation.region();
    let regional = |kind, name| {
        link(&format!(
            "projects/{project}/regions/{region}/{kind}/{name}"
        ))
    };
    let policy = reservation.placement_policy.as_ref();
    let commitments = reservation
        .commitment
        .iter()
        .map(|name| regional("commitments", name));
    let updating = context.operations.is_changing(reservation.id);
    let reply = json!({
        "kind": "compute#reservation",
        "id": reservation.id.to_string(),
        "creationTimestamp": pacific(reservation.created),
        "selfLink": link(&reservation.path()),
        "zone": zone_link(project, zone),
        "description": (!reservation.description.is_empty()).then_some(&reservation.description),
        "name": reservation.name,
        "status": if updating { "UPDATING" } else { &reservation.status },
        "aggregateReservation": aggregate,
        "specificReservation": specific,
        "specificReservationRequired": reservation.specifically_targeted,
        "linkedCommitments": non_empty(commitments),
        "resourcePolicies":
            policy.map(|name| json!({"policy": regional("resourcePolicies", name)})),
        "shareSettings": share_settings(reservation),
        "reservationSharingPolicy": {
            "serviceShareType": if reservation.vertex_allowed { "ALLOW_ALL" } else { "DISALLOW_ALL" },
        },
        "deleteAtTime": reservation.ends.map(utc),
        "deploymentType": reservation.dense.then_some("DENSE"),
        "advancedDeploymentControl":
            all_capacity.then(|| json!({"reservationOperationalMode": "ALL_CAPACITY"})),
        "schedulingType": has_blocks.then_some("GROUPED"),
        "enableEmergentMaintenance": has_blocks.then_some(false),
        "protectionTier": has_blocks.then_some("STANDARD"),
        "resourceStatus": topology::resource_status(reservation),
    });
    patched(reply, &reservation.overrides)
}

/// The capacity of a TPU reservation, in chips. Other hardware has none.
pub fn aggregate(reservation: &Reservation, reserved: usize, in_use: usize) -> Option<Value> {
    let family = reservation.hardware.vm_family()?;
    let model = reservation.hardware.accelerator_type()?;
    let Reservation { project, zone, .. } = reservation;
    let kind = format!("projects/{project}/zones/{zone}/acceleratorTypes/{model}");
    let chips =
        |count| json!([{"accelerator": {"acceleratorCount": count, "acceleratorType": kind}}]);
    Some(json!({
        "vmFamily": family,
        "reservedResources": chips(reserved),
        "inUseResources": (in_use > 0).then(|| chips(in_use)),
        "workloadType": "UNSPECIFIED",
    }))
}

pub fn instance_properties(hardware: Hardware) -> Value {
    let accelerators = hardware.accelerator_type().map(|kind| {
        json!([{"acceleratorType": kind, "acceleratorCount": hardware.accelerators_per_vm()}])
    });
    json!({"machineType": hardware.machine_type(), "guestAccelerators": accelerators})
}

/// Reads give numbers, even in `projectId`, whatever was written.
pub fn share_settings(reservation: &Reservation) -> Value {
    if reservation.consumers.is_empty() {
        return json!({"shareType": "LOCAL"});
    }
    let projects: Map<_, _> = (reservation.consumers.iter())
        .map(|number| (number.to_string(), json!({"projectId": number.to_string()})))
        .collect();
    json!({"shareType": "SPECIFIC_PROJECTS", "projectMap": projects})
}
