//! Reservation blocks.

use serde_json::{Value, json};

use super::{Lookup, health_status, maintenance};
use crate::{
    SubBlock,
    clock::pacific,
    compute::{link, lists, zone_link},
    permission::{BLOCKS_GET, BLOCKS_LIST},
    wire::{ApiResult, non_empty, object, patched},
    world::{BlockPlace, SubBlockPlace},
};

const KIND: &str = "compute#reservationBlock";

pub(super) fn list(lookup: Lookup) -> ApiResult {
    let blocks = lookup.reservation(BLOCKS_LIST)?.block_places();
    lists::refuse_filter(lookup.context)?;
    lists::plain(lookup.context, KIND, blocks, |place| render(place, false))
}

pub(super) fn get(lookup: Lookup, name: &str) -> ApiResult {
    let place = lookup.block(BLOCKS_GET, name)?;
    let full = lookup.wants_full_view("FULL", ["BASIC", "BLOCK_VIEW_UNSPECIFIED"])?;
    Ok(object([("resource", render(place, full))]))
}

fn render(place: BlockPlace, full: bool) -> Value {
    let BlockPlace {
        reservation, block, ..
    } = place;
    let total = |count: fn(&SubBlock) -> usize| block.sub_blocks.iter().map(count).sum::<usize>();
    let degraded = block.degraded_sub_blocks();
    let mut reply = json!({
        "kind": KIND,
        "id": place.id().to_string(),
        "creationTimestamp": pacific(reservation.created),
        "name": place.name(),
        "selfLink": link(&place.path()),
        "selfLinkWithId": link(&format!("{}/reservationBlocks/{}", reservation.path(), place.id())),
        "zone": zone_link(&reservation.project, &reservation.zone),
        "status": block.status,
        "count": total(|sub_block| sub_block.hosts.len()),
        "inUseCount": total(SubBlock::vm_count),
        "inUseHostCount": total(SubBlock::hosts_in_use),
        "reservationSubBlockCount": block.sub_blocks.len(),
        "reservationSubBlockInUseCount": total(|sub_block| sub_block.vm_count().min(1)),
        "healthInfo": {
            "healthStatus": health_status(degraded > 0),
            "healthySubBlockCount": block.sub_blocks.len() - degraded,
            "degradedSubBlockCount": degraded,
        },
        "reservationMaintenance": maintenance::of_block(place),
        "physicalTopology": {
            "cluster": reservation.cluster(),
            "block": place.hash(),
        },
    });
    if full {
        reply["physicalTopology"]["instances"] = non_empty(place.sub_blocks().flat_map(instances));
    }
    patched(reply, &block.overrides)
}

/// The full view gives each VM's project, by number, but not its name.
fn instances(place: SubBlockPlace) -> impl Iterator<Item = Value> {
    let sub_block = place.hash();
    let on_hosts = place
        .hosts()
        .flat_map(|host| host.instances().map(move |placed| (host, placed)));
    on_hosts.map(move |(host, placed)| {
        let topology = [
            ("subBlock", sub_block.clone().into()),
            ("host", host.hash().into()),
        ];
        object([
            ("instanceId", placed.id().to_string().into()),
            ("projectId", placed.instance.project.to_string().into()),
            ("physicalHostTopology", object(topology)),
        ])
    })
}
