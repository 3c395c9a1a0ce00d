//! What is inside a reservation: blocks, sub-blocks and hosts.

mod blocks;
mod hosts;
mod maintenance;
mod perform;
mod sub_blocks;

pub(super) use perform::perform_maintenance;
use serde_json::{Value, json};

use super::{Location, reservations};
use crate::{
    Reservation,
    context::Context,
    permission::HOSTS_LIST,
    wire::{ApiError, ApiResult, Body},
    world::{BlockPlace, SubBlockPlace},
};

/// Answers a `GET` of `path` under a reservation.
pub(super) fn route(
    context: &Context,
    at: Location,
    reservation: &str,
    path: &[&str],
) -> ApiResult<Body> {
    let lookup = Lookup {
        context,
        at,
        reservation,
    };
    match *path {
        ["reservationBlocks"] => blocks::list(lookup),
        ["reservationBlocks", block] => return blocks::get(lookup, block),
        ["reservationBlocks", block, "reservationSubBlocks"] => sub_blocks::list(lookup, block),
        ["reservationBlocks", block, "reservationSubBlocks", name] => {
            sub_blocks::get(lookup, block, name)
        }
        ["hosts"] => hosts::of_reservation(lookup),
        ["reservationBlocks", block, "hosts"] => {
            hosts::list(context, lookup.block(HOSTS_LIST, block)?.sub_blocks())
        }
        [
            "reservationBlocks",
            block,
            "reservationSubBlocks",
            name,
            "hosts",
        ] => hosts::list(context, [lookup.sub_block(HOSTS_LIST, block, name)?]),
        _ => Err(ApiError::unknown_method(context.request)),
    }
    .map(Body::from)
}

/// A reservation's `resourceStatus`, which is empty if it has no blocks.
pub(super) fn resource_status(reservation: &Reservation) -> Value {
    let blocks = &reservation.blocks;
    if blocks.is_empty() {
        return json!({});
    }
    let degraded = blocks
        .iter()
        .filter(|block| block.degraded_sub_blocks() > 0)
        .count();
    json!({
        "reservationBlockCount": blocks.len(),
        "healthInfo": {
            "healthStatus": health_status(degraded > 0),
            "healthyBlockCount": blocks.len() - degraded,
            "degradedBlockCount": degraded,
        },
        "reservationMaintenance": maintenance::of_reservation(reservation),
    })
}

fn health_status(degraded: bool) -> &'static str {
    if degraded { "DEGRADED" } else { "HEALTHY" }
}

/// Finds the parts of one reservation, for a caller with the permission that the method needs.
#[derive(Clone, Copy)]
struct Lookup<'a> {
    context: &'a Context<'a>,
    at: Location<'a>,
    reservation: &'a str,
}

impl<'a> Lookup<'a> {
    fn reservation(self, permission: &str) -> ApiResult<&'a Reservation> {
        self.at
            .require_on(self.context, permission, "reservations", self.reservation)?;
        reservations::find(self.context, self.at, self.reservation)
    }

    fn block(self, permission: &str, name: &str) -> ApiResult<BlockPlace<'a>> {
        let reservation = self.reservation(permission)?;
        let path = format!("{}/reservationBlocks/{name}", reservation.path());
        match reservation
            .block_places()
            .find(|place| place.name() == name || name.parse() == Ok(place.id()))
        {
            Some(place) if place.block.unreadable => Err(ApiError::forbidden(permission, &path)),
            Some(place) => Ok(place),
            None => Err(ApiError::not_found(&path)),
        }
    }

    fn sub_block(self, permission: &str, block: &str, name: &str) -> ApiResult<SubBlockPlace<'a>> {
        let block = self.block(permission, block)?;
        (block
            .sub_blocks()
            .find(|place| place.name() == name || name.parse() == Ok(place.id())))
        .ok_or_else(|| {
            ApiError::not_found(&format!("{}/reservationSubBlocks/{name}", block.path()))
        })
    }

    /// Whether `view` asks for the full view. Blocks and sub-blocks spell their views differently.
    fn wants_full_view(self, full: &str, others: [&str; 2]) -> ApiResult<bool> {
        match self.context.request.parameter("view") {
            Some(view) if view == full => Ok(true),
            Some(view) if !others.contains(&view) => {
                Err(ApiError::invalid_field("view", view, "Unknown view."))
            }
            _ => Ok(false),
        }
    }
}
