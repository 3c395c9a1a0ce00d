//! `performMaintenance`, on a reservation, a block or a sub-block.

use super::Lookup;
use crate::{
    compute::{Location, operations},
    context::{Context, Scope},
    operations::{Progress, Target},
    permission::{BLOCKS_MAINTAIN, RESERVATIONS_MAINTAIN, SUB_BLOCKS_MAINTAIN},
    wire::{ApiError, ApiResult},
    world::{BlockPlace, SubBlockPlace},
};

/// `path` is what lies between the reservation and the method's name.
pub fn perform_maintenance(
    context: &mut Context,
    at: Location,
    reservation: &str,
    path: &[&str],
) -> ApiResult {
    context.require_scope(Scope::Compute)?;
    let lookup = Lookup {
        context,
        at,
        reservation,
    };
    // gcloud goes by this name when it reads a sub-block back.
    let kind = if path.contains(&"reservationSubBlocks") {
        "ReservationSubBlocks.performMaintenance"
    } else {
        "performMaintenance"
    };
    let (path, id, mut places): (_, _, Vec<_>) = match *path {
        [] => {
            let found = lookup.reservation(RESERVATIONS_MAINTAIN)?;
            (
                found.path(),
                found.id,
                found
                    .block_places()
                    .flat_map(BlockPlace::sub_blocks)
                    .collect(),
            )
        }
        ["reservationBlocks", block] => {
            let found = lookup.block(BLOCKS_MAINTAIN, block)?;
            (found.path(), found.id(), found.sub_blocks().collect())
        }
        ["reservationBlocks", block, "reservationSubBlocks", name] => {
            if !context.request.body.is_null() {
                return Err(ApiError::invalid("This method takes no body."));
            }
            let found = lookup.sub_block(SUB_BLOCKS_MAINTAIN, block, name)?;
            (found.path(), found.id(), vec![found])
        }
        _ => return Err(ApiError::unknown_method(context.request)),
    };
    if let Some(operation) = operations::replay(context, at)? {
        return Ok(operation);
    }
    match context.request.body["maintenanceScope"].as_str() {
        None | Some("ALL") => {}
        Some("RUNNING_VMS" | "UNUSED_CAPACITY") => {
            return Err(ApiError::unimplemented("maintenance of some hosts"));
        }
        Some(other) => {
            return Err(ApiError::invalid_field(
                "maintenanceScope",
                other,
                "Unknown scope.",
            ));
        }
    }
    places.retain(|place| place.maintenance().is_some_and(|it| it.can_start_early));
    if places.is_empty() {
        return Err(ApiError::invalid(format!(
            "'{path}' has no pending maintenance that can be rescheduled."
        )));
    }
    let places: Vec<_> = places.into_iter().map(SubBlockPlace::position).collect();
    let running = Progress::Running(Box::new(move |world, now| {
        places
            .iter()
            .for_each(|&at| world.start_maintenance(at, now));
        Ok(())
    }));
    Ok(operations::record(
        context,
        at,
        kind,
        Target { path, id },
        running,
    ))
}
