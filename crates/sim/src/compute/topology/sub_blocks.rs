//! Reservation sub-blocks.

use serde_json::{Value, json};

use super::{Lookup, health_status, maintenance};
use crate::{
    Hardware,
    clock::pacific,
    compute::{link, lists, zone_link},
    permission::{SUB_BLOCKS_GET, SUB_BLOCKS_LIST},
    wire::{ApiResult, non_empty, patched},
    world::{HostPlace, SubBlockPlace},
};

const KIND: &str = "compute#reservationSubBlock";
/// The slices that fit in a TPU7x cube, and the hosts that each takes.
const CUBE_SHAPES: [(&str, usize); 5] = [
    ("2x2x1", 1),
    ("2x2x2", 2),
    ("2x2x4", 4),
    ("2x4x4", 8),
    ("4x4x4", 16),
];

pub(super) fn list(lookup: Lookup, block: &str) -> ApiResult {
    let sub_blocks = lookup.block(SUB_BLOCKS_LIST, block)?.sub_blocks();
    lists::refuse_filter(lookup.context)?;
    lists::plain(lookup.context, KIND, sub_blocks, |place| {
        render(place, false)
    })
}

pub(super) fn get(lookup: Lookup, block: &str, name: &str) -> ApiResult {
    let place = lookup.sub_block(SUB_BLOCKS_GET, block, name)?;
    let others = ["SUB_BLOCK_VIEW_BASIC", "SUB_BLOCK_VIEW_UNSPECIFIED"];
    let full = lookup.wants_full_view("SUB_BLOCK_VIEW_FULL", others)?;
    Ok(json!({"resource": render(place, full)}))
}

fn render(place: SubBlockPlace, full: bool) -> Value {
    let SubBlockPlace {
        parent, sub_block, ..
    } = place;
    let reservation = parent.reservation;
    let topologies = (full && reservation.hardware == Hardware::Tpu7x).then(|| {
        json!({"acceleratorTopologyInfos": CUBE_SHAPES.map(|(shape, hosts)| slices(place, shape, hosts))})
    });
    let reply = json!({
        "kind": KIND,
        "id": place.id().to_string(),
        "creationTimestamp": pacific(reservation.created),
        "name": place.name(),
        "selfLink": link(&place.path()),
        "selfLinkWithId": link(&format!("{}/reservationSubBlocks/{}", parent.path(), place.id())),
        "zone": zone_link(&reservation.project, &reservation.zone),
        "status": sub_block.status,
        "count": sub_block.hosts.len(),
        "inUseCount": sub_block.vm_count(),
        "inUseHostCount": sub_block.hosts_in_use(),
        "healthInfo": {
            "healthStatus": health_status(sub_block.is_degraded()),
            "healthyHostCount": sub_block.hosts.len().saturating_sub(sub_block.degraded_hosts),
            "degradedHostCount": sub_block.degraded_hosts,
            "healthyInfraCount": u8::from(!sub_block.degraded_infra),
            "degradedInfraCount": u8::from(sub_block.degraded_infra),
        },
        "reservationSubBlockMaintenance": maintenance::of_sub_block(place),
        "physicalTopology": {
            "cluster": reservation.cluster(),
            "block": parent.hash(),
            "subBlock": place.hash(),
        },
        "acceleratorTopologiesInfo": topologies,
    });
    patched(reply, &sub_block.overrides)
}

/// Cuts the cube into slices of one shape, and counts them by state.
fn slices(place: SubBlockPlace, shape: &str, hosts_per_slice: usize) -> Value {
    let hosts: Vec<HostPlace> = place.hosts().collect();
    // Links inside a cube are copper, so only a whole cube depends on the optical switch.
    let switch_degraded = place.sub_block.degraded_infra && hosts_per_slice == hosts.len();
    let state = |slice: &[HostPlace]| {
        if switch_degraded || slice.iter().any(|host| host.is_degraded()) {
            "DEGRADED"
        } else if slice.iter().all(|host| host.is_idle()) {
            "AVAILABLE"
        } else {
            "RUNNING"
        }
    };
    let counts = ["AVAILABLE", "RUNNING", "DEGRADED"]
        .into_iter()
        .filter_map(|wanted| {
            let count = hosts
                .chunks_exact(hosts_per_slice)
                .filter(|slice| state(slice) == wanted)
                .count();
            (count > 0).then(|| json!({"state": wanted, "count": count}))
        });
    json!({"acceleratorTopology": shape, "infoPerTopologyStates": non_empty(counts)})
}
