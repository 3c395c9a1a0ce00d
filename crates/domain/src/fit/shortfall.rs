//! Why a job does not fit, in words.

use super::{
    Job, Within,
    layout::{Cell, Demand, Layout, Outage, Tier},
};
use crate::{text, topology::Area};

/// `layout` is of `area` alone.
pub(super) fn shortfall(job: &Job, layout: &Layout, demand: &Demand, area: Area) -> String {
    let cell = layout
        .cells()
        .next()
        .filter(|_| matches!(area, Area::SubBlock(..)));
    match (cell, job) {
        (Some(cell), _) => state_of(cell),
        (None, Job::Vms { within, .. }) => {
            let holder = match (within, area) {
                (Some(Within::SubBlock), _) => "emptiest sub-block".to_owned(),
                (_, Area::Block(_)) => "block".to_owned(),
                (Some(Within::Block), _) => "emptiest block".to_owned(),
                (None, _) => "reservation".to_owned(),
            };
            let most = layout.most_pieces(demand, Tier::Possible);
            format!(
                "The {holder} has {}.",
                text::count(most, "usable idle host")
            )
        }
        (None, Job::Slices { .. }) => too_few_pieces(layout, demand, area),
    }
}

fn state_of(cell: &Cell) -> String {
    let state = match (cell.outage, cell.idle_hosts()) {
        (Some(Outage::NotReady), _) => "is not ready".to_owned(),
        (Some(Outage::Maintenance), _) => "is under maintenance".to_owned(),
        (Some(Outage::Unexplained), _) => "is degraded".to_owned(),
        (None, 0) if cell.degraded == 0 => "is full".to_owned(),
        (None, idle) => format!(
            "has {}, and no room for this size",
            text::count(idle, "usable idle host")
        ),
    };
    format!("This sub-block {state}.")
}

fn too_few_pieces(layout: &Layout, demand: &Demand, area: Area) -> String {
    let needs = if demand.pieces_per_slice > 1 {
        format!(
            "{} in one block",
            text::count(demand.pieces_per_slice, "whole sub-block")
        )
    } else if demand.takes_whole_sub_blocks {
        "a whole sub-block".to_owned()
    } else {
        format!(
            "{} together in one sub-block",
            text::count(demand.piece, "idle chip")
        )
    };
    // A sub-block that is idle and degraded may be usable, but it is not whole.
    let tier = if demand.takes_whole_sub_blocks {
        Tier::Proven
    } else {
        Tier::Possible
    };
    let (room, most) = (layout.room(demand, tier), layout.most_pieces(demand, tier));
    let [slices, pieces] = [room, most].map(text::number);
    let reason = match (room, area) {
        (0, _) if most == 0 => format!("A slice needs {needs}, and there is no such room."),
        (0, Area::Block(_)) => format!("A slice needs {needs}, and this block has {pieces}."),
        (0, _) => format!("A slice needs {needs}, and no block has more than {pieces}."),
        _ => format!("Each slice needs {needs}, and there is room for {slices} at most."),
    };
    let is_left_out =
        |cell: &&Cell| cell.pieces(demand, tier) < cell.pieces(demand, Tier::Possible);
    match layout.cells().filter(is_left_out).count() {
        0 => reason,
        count => format!(
            "{reason} This excludes {} not known to be healthy, which would not be enough.",
            text::count_of(count, "idle sub-block")
        ),
    }
}
