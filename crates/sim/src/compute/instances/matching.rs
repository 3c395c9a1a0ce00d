//! Whether the VM in a request can use a reservation.

use serde_json::Value;

use crate::{Reservation, compute::reservations, context::Context};

/// Why it cannot, if so. The reservation is taken as Google would show it, overrides included.
pub(super) fn obstacle(context: &Context, reservation: &Reservation) -> Option<&'static str> {
    let vm = &context.request.body;
    let scheduling = |field| vm["scheduling"][field].as_str();
    let hardware = reservation.hardware;
    let shown = reservations::render(context, reservation);
    let machine_type = last_segment(&vm["machineType"]);
    let mismatch = match hardware.vm_family() {
        // A TPU reservation counts chips, so it takes any machine type of its series.
        Some(_) => (series(machine_type) != series(hardware.machine_type()))
            .then_some("The machine type does not match the reservation."),
        None => mismatched_property(vm, &shown),
    };
    let has_accelerators =
        hardware.vm_family().is_some() || has_built_in_gpus(machine_type) || !gpus(vm).is_empty();
    let ends_well = matches!(
        scheduling("instanceTerminationAction"),
        Some("STOP" | "DELETE")
    );
    let rules = [
        (
            !reservation.has_started(context.now),
            "The reservation has not started.",
        ),
        (
            reservation.ends.is_some_and(|end| end <= context.now),
            "The reservation has ended.",
        ),
        (
            reservation.is_reservation_bound()
                && scheduling("provisioningModel") != Some("RESERVATION_BOUND"),
            "The reservation requires the RESERVATION_BOUND provisioning model.",
        ),
        (
            has_accelerators && scheduling("onHostMaintenance") != Some("TERMINATE"),
            "Instances with accelerators require onHostMaintenance to be TERMINATE.",
        ),
        (
            reservation.calendar && !ends_well,
            "A calendar-mode reservation requires an instanceTerminationAction.",
        ),
        (
            reservation.in_use() + hardware.units_per_vm() > reservation.capacity(),
            "The reservation does not have available resources for the request.",
        ),
    ];
    mismatch.or_else(|| first_broken(rules))
}

/// The properties that Google's "About reservations" requires to match exactly.
fn mismatched_property(vm: &Value, reservation: &Value) -> Option<&'static str> {
    let reserved = &reservation["specificReservation"]["instanceProperties"];
    let machine_type = last_segment(&vm["machineType"]);
    let scratch = items(&vm["disks"]).filter(|disk| disk["type"] == "SCRATCH");
    let asked_ssds = local_ssds(scratch);
    let reserved_ssds = local_ssds(items(&reserved["localSsds"]));
    let mut policies = reservation["resourcePolicies"]
        .as_object()
        .into_iter()
        .flat_map(|map| map.values());
    let has_policy = |policy| {
        items(&vm["resourcePolicies"]).any(|own| last_segment(own) == last_segment(policy))
    };
    let is_workstation = gpus(reserved)
        .iter()
        .any(|(model, _)| model.ends_with("-vws"));
    let gpus_are_implied =
        gpus(vm).is_empty() && has_built_in_gpus(machine_type) && !is_workstation;
    let ssds_are_implied = asked_ssds.is_empty() && has_built_in_ssds(machine_type);
    first_broken([
        (
            machine_type != last_segment(&reserved["machineType"]),
            "The machine type does not match the reservation.",
        ),
        (
            cpu_platform(vm) != cpu_platform(reserved),
            "The minimum CPU platform does not match the reservation.",
        ),
        (
            gpus(vm) != gpus(reserved) && !gpus_are_implied,
            "The GPU type and count do not match the reservation.",
        ),
        (
            asked_ssds != reserved_ssds && !ssds_are_implied,
            "The Local SSD type and count do not match the reservation.",
        ),
        (
            !policies.all(has_policy),
            "The placement policy does not match the reservation.",
        ),
        (
            vm["scheduling"]["locationHint"] != reserved["locationHint"],
            "The location hint does not match the reservation.",
        ),
    ])
}

fn first_broken<const N: usize>(rules: [(bool, &'static str); N]) -> Option<&'static str> {
    rules
        .into_iter()
        .find_map(|(is_broken, why)| is_broken.then_some(why))
}

fn has_built_in_gpus(machine_type: &str) -> bool {
    matches!(
        series(machine_type),
        "a2" | "a3" | "a4" | "a4x" | "g2" | "g4"
    )
}

fn has_built_in_ssds(machine_type: &str) -> bool {
    matches!(series(machine_type), "a3" | "a4" | "a4x" | "z3")
        || machine_type.starts_with("a2-ultragpu")
        || machine_type.ends_with("-lssd")
}

fn cpu_platform(properties: &Value) -> Option<&str> {
    let name = properties["minCpuPlatform"].as_str();
    name.filter(|name| !name.eq_ignore_ascii_case("automatic"))
}

fn gpus(properties: &Value) -> Vec<(&str, Option<u64>)> {
    items(&properties["guestAccelerators"])
        .map(|gpu| {
            (
                last_segment(&gpu["acceleratorType"]),
                gpu["acceleratorCount"].as_u64(),
            )
        })
        .collect()
}

/// The interface and size of each, with Google's defaults.
fn local_ssds<'a>(disks: impl Iterator<Item = &'a Value>) -> Vec<(&'a str, &'a str)> {
    disks
        .map(|disk| {
            (
                disk["interface"].as_str().unwrap_or("SCSI"),
                disk["diskSizeGb"].as_str().unwrap_or("375"),
            )
        })
        .collect()
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn last_segment(link: &Value) -> &str {
    link.as_str()
        .and_then(|link| link.rsplit('/').next())
        .unwrap_or_default()
}

fn series(machine_type: &str) -> &str {
    machine_type.split('-').next().unwrap_or_default()
}
