//! Group maintenance, which has one shape at all three levels.

use serde_json::{Value, json};

use crate::{
    Maintenance, Reservation,
    clock::utc,
    world::{BlockPlace, SubBlockPlace},
};

pub(super) fn of_reservation(reservation: &Reservation) -> Value {
    let sub_blocks = reservation.block_places().flat_map(BlockPlace::sub_blocks);
    render(
        reservation.block_places().find_map(block_window),
        sub_blocks,
    )
}

pub(super) fn of_block(place: BlockPlace) -> Value {
    render(block_window(place), place.sub_blocks())
}

pub(super) fn of_sub_block(place: SubBlockPlace) -> Value {
    render(place.maintenance(), [place])
}

fn block_window(place: BlockPlace) -> Option<Maintenance> {
    place
        .block
        .maintenance
        .or_else(|| place.sub_blocks().find_map(SubBlockPlace::maintenance))
}

#[derive(Default)]
struct Affected {
    sub_blocks: usize,
    hosts: usize,
    instances: usize,
}

fn render<'a>(
    window: Option<Maintenance>,
    sub_blocks: impl IntoIterator<Item = SubBlockPlace<'a>>,
) -> Value {
    let Some(window) = window else {
        return json!({"schedulingType": "GROUPED"});
    };
    let (mut pending, mut ongoing) = (Affected::default(), Affected::default());
    for place in sub_blocks {
        let Some(maintenance) = place.maintenance() else {
            continue;
        };
        let affected = if maintenance.ongoing {
            &mut ongoing
        } else {
            &mut pending
        };
        affected.sub_blocks += 1;
        affected.hosts += place.sub_block.hosts.len();
        affected.instances += place.sub_block.vm_count();
    }
    json!({
        "schedulingType": "GROUPED",
        "maintenancePendingCount": pending.hosts,
        "maintenanceOngoingCount": ongoing.hosts,
        "instanceMaintenancePendingCount": pending.instances,
        "instanceMaintenanceOngoingCount": ongoing.instances,
        "subblockInfraMaintenancePendingCount": pending.sub_blocks,
        "subblockInfraMaintenanceOngoingCount": ongoing.sub_blocks,
        "upcomingGroupMaintenance": {
            "type": "SCHEDULED",
            "maintenanceStatus": if window.ongoing { "ONGOING" } else { "PENDING" },
            "canReschedule": window.can_start_early,
            "windowStartTime": utc(window.start),
            "windowEndTime": utc(window.end),
            "latestWindowStartTime": utc(window.start),
            "maintenanceReasons": ["PLANNED_UPDATE"],
        },
    })
}
