//! The hosts of a reservation, a block or a sub-block.

use serde_json::{Value, json};

use super::Lookup;
use crate::{
    World,
    clock::pacific,
    compute::{instances, link, lists, zone_link},
    context::Context,
    permission::HOSTS_LIST,
    wire::{ApiError, ApiResult, non_empty},
    world::{BlockPlace, HostPlace, SubBlockPlace},
};

pub(super) fn of_reservation(lookup: Lookup) -> ApiResult {
    let blocks = lookup.reservation(HOSTS_LIST)?.block_places();
    let (unreadable, readable): (Vec<_>, Vec<_>) = blocks.partition(|place| place.block.unreadable);
    let mut reply = list(
        lookup.context,
        readable.into_iter().flat_map(BlockPlace::sub_blocks),
    )?;
    reply["unreachables"] = non_empty(unreadable.into_iter().map(BlockPlace::path));
    Ok(reply)
}

pub(super) fn list<'a>(
    context: &Context,
    sub_blocks: impl IntoIterator<Item = SubBlockPlace<'a>>,
) -> ApiResult {
    if let Some(status) = context.settings.hosts_refusal {
        let path = context.request.path.trim_start_matches("/compute/v1/");
        return Err(match status {
            403 => ApiError::forbidden(HOSTS_LIST, path),
            404 => ApiError::not_found(path),
            _ => ApiError::new(
                status,
                "invalid",
                "Hosts cannot be listed for this reservation.",
            ),
        });
    }
    lists::refuse_filter(context)?;
    let hosts = sub_blocks.into_iter().flat_map(SubBlockPlace::hosts);
    lists::plain(context, "compute#hostList", hosts, |place| {
        render(context.world, place)
    })
}

fn render(world: &World, place: HostPlace) -> Value {
    let sub_block = place.parent;
    let reservation = sub_block.parent.reservation;
    let collection = link(&format!("{}/hosts", sub_block.path()));
    let running = place
        .instances()
        .map(|placed| link(&instances::path(world, placed)));
    json!({
        "kind": "compute#host",
        "id": place.id().to_string(),
        "creationTimestamp": pacific(reservation.created),
        "name": place.name(),
        "selfLink": format!("{collection}/{}", place.name()),
        "selfLinkWithId": format!("{collection}/{}", place.id()),
        "zone": zone_link(&reservation.project, &reservation.zone),
        "state": if place.is_degraded() && place.is_idle() { "UNAVAILABLE" } else { "ACTIVE" },
        "status": {
            "physicalTopology": {
                "cluster": reservation.cluster(),
                "block": sub_block.parent.hash(),
                "subBlock": sub_block.hash(),
                "host": place.hash(),
            },
            "runningInstances": non_empty(running),
        },
    })
}
