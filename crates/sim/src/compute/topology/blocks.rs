//! Reservation blocks.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::{Value, json};

use super::{Lookup, health_status, maintenance};
use crate::{
    SubBlock,
    clock::pacific,
    compute::{link, lists, zone_link},
    permission::{BLOCKS_GET, BLOCKS_LIST},
    wire::{ApiResult, Body, patched, without_nulls},
    world::{BlockPlace, SubBlockPlace},
};

const KIND: &str = "compute#reservationBlock";

pub(super) fn list(lookup: Lookup) -> ApiResult {
    let blocks = lookup.reservation(BLOCKS_LIST)?.block_places();
    lists::refuse_filter(lookup.context)?;
    lists::plain(lookup.context, KIND, blocks, |place| {
        patched(render(place), &place.block.overrides)
    })
}

pub(super) fn get(lookup: Lookup, name: &str) -> ApiResult<Body> {
    let place = lookup.block(BLOCKS_GET, name)?;
    let full = lookup.wants_full_view("FULL", ["BASIC", "BLOCK_VIEW_UNSPECIFIED"])?;
    let body = if full {
        full_view(place)
    } else {
        json!({"resource": render(place)}).into()
    };
    Ok(match &place.block.overrides {
        Value::Null => body,
        overrides => patched(body.into_tree(), &json!({"resource": overrides})).into(),
    })
}

fn render(place: BlockPlace) -> Value {
    let BlockPlace {
        reservation, block, ..
    } = place;
    let total = |count: fn(&SubBlock) -> usize| block.sub_blocks.iter().map(count).sum::<usize>();
    let degraded = block.degraded_sub_blocks();
    json!({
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
    })
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct FullBlock {
    #[serde(flatten)]
    rest: Value,
    physical_topology: FullTopology,
}

#[derive(Serialize)]
struct FullTopology {
    #[serde(flatten)]
    rest: Value,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    instances: Vec<BlockInstance>,
}

/// The full view gives each VM's project, by number, but not its name.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct BlockInstance {
    instance_id: String,
    project_id: String,
    physical_host_topology: HostTopology,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct HostTopology {
    sub_block: String,
    host: String,
}

fn full_view(place: BlockPlace) -> Body {
    let mut block = render(place);
    let physical_topology = FullTopology {
        rest: block["physicalTopology"].take(),
        instances: place.sub_blocks().flat_map(instances).collect(),
    };
    let block = FullBlock {
        rest: without_nulls(block),
        physical_topology,
    };
    Body::written(&BTreeMap::from([("resource", block)]))
}

fn instances(place: SubBlockPlace) -> impl Iterator<Item = BlockInstance> {
    let sub_block = place.hash();
    let on_hosts = place
        .hosts()
        .flat_map(|host| host.instances().map(move |placed| (host, placed)));
    on_hosts.map(move |(host, placed)| BlockInstance {
        instance_id: placed.id().to_string(),
        project_id: placed.instance.project.to_string(),
        physical_host_topology: HostTopology {
            sub_block: sub_block.clone(),
            host: host.hash(),
        },
    })
}
