//! VMs, as far as they bear on reservations.

mod filter;
mod insert;
mod matching;

use filter::Filter;
pub(super) use insert::insert;
use serde_json::{Value, json};

use super::{
    Location, link,
    lists::{self, Collection},
    zone_link,
};
use crate::{
    Hardware, Reservation, World,
    clock::pacific,
    context::Context,
    permission::{INSTANCES_GET, INSTANCES_LIST},
    wire::{ApiResult, patched},
    world::{HostPlace, Placed},
};

const INSTANCES: Collection = Collection {
    name: "instances",
    list_kind: "compute#instanceList",
    aggregated_kind: "compute#instanceAggregatedList",
};
const RESERVATION_NAME_KEY: &str = "compute.googleapis.com/reservation-name";

pub(super) fn get(context: &Context, at: Location, name: &str) -> ApiResult {
    at.require_on(context, INSTANCES_GET, "instances", name)?;
    let placed = find(context.world, at, name).ok_or_else(|| at.not_found("instances", name))?;
    Ok(render(context.world, placed))
}

pub(super) fn list(context: &Context, at: Location) -> ApiResult {
    at.require(context, INSTANCES_LIST)?;
    let filter = context
        .request
        .parameter("filter")
        .map(Filter::parse)
        .transpose()?;
    let found = of_project(context.world, at.project_number)
        .filter(|placed| filter.as_ref().is_none_or(|filter| filter.matches(*placed)))
        .map(|placed| ((placed.zone, placed.name()), placed));
    lists::by_zone(context, at, &INSTANCES, found.collect(), |placed| {
        render(context.world, placed)
    })
}

/// A VM's URL, without the API's root.
pub(super) fn path(world: &World, placed: Placed) -> String {
    let project = world.project_in_urls(placed.instance.project);
    format!(
        "projects/{project}/zones/{}/instances/{}",
        placed.zone,
        placed.name()
    )
}

fn find<'a>(world: &'a World, at: Location, name: &str) -> Option<Placed<'a>> {
    let id = name.parse::<u64>().ok();
    of_project(world, at.project_number)
        .filter(|placed| placed.zone == at.zone)
        .find(|placed| id.map_or_else(|| placed.name() == name, |id| placed.id() == id))
}

fn of_project(world: &World, number: u64) -> impl Iterator<Item = Placed<'_>> {
    let unreserved = (world.unreserved_instances.iter().enumerate())
        .map(|(index, (zone, instance))| Placed::unreserved(zone, instance, index));
    let reserved = world
        .reservations
        .iter()
        .flat_map(Reservation::placed_instances);
    reserved
        .chain(unreserved)
        .filter(move |placed| placed.instance.project == number)
}

fn render(world: &World, placed: Placed) -> Value {
    let Placed {
        instance,
        reservation,
        host,
        ..
    } = placed;
    let zone = zone_link(&world.project_in_urls(instance.project), placed.zone);
    let hardware = reservation.map_or(Hardware::N2, |reservation| reservation.hardware);
    let bound = reservation.is_some_and(Reservation::is_reservation_bound);
    let consumption = reservation.map(|reservation| {
        json!({
            "consumedReservation": link(&reservation.path()),
            "consumedReservationBlock": host.map(|host| link(&host.parent.parent.path())),
            "consumedReservationSubBlock": host.map(|host| link(&host.parent.path())),
        })
    });
    let reply = json!({
        "kind": "compute#instance",
        "id": placed.id().to_string(),
        "creationTimestamp": reservation.map(|it| pacific(it.starts.unwrap_or(it.created))),
        "name": placed.name(),
        "selfLink": link(&path(world, placed)),
        "machineType": format!("{zone}/machineTypes/{}", hardware.machine_type()),
        "zone": zone,
        "status": "RUNNING",
        "scheduling": {
            "provisioningModel": if bound { "RESERVATION_BOUND" } else { "STANDARD" },
            "onHostMaintenance": if hardware == Hardware::N2 { "MIGRATE" } else { "TERMINATE" },
        },
        "reservationAffinity": affinity(reservation),
        "resourceStatus": {
            "physicalHostTopology": host.map(host_topology),
            "reservationConsumptionInfo": consumption,
        },
    });
    patched(reply, &instance.overrides)
}

fn affinity(reservation: Option<&Reservation>) -> Value {
    match reservation.filter(|reservation| reservation.specifically_targeted) {
        Some(Reservation { project, name, .. }) => json!({
            "consumeReservationType": "SPECIFIC_RESERVATION",
            "key": RESERVATION_NAME_KEY,
            "values": [format!("projects/{project}/reservations/{name}")],
        }),
        None => json!({"consumeReservationType": "ANY_RESERVATION"}),
    }
}

fn host_topology(host: HostPlace) -> Value {
    let block = host.parent.parent;
    json!({
        "cluster": block.reservation.cluster(),
        "block": block.hash(),
        // Only instances spell it without the capital.
        "subblock": host.parent.hash(),
        "host": host.hash(),
    })
}
