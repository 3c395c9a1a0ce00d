//! Changing who may use a reservation.

mod mask;
mod rules;

use jiff::Timestamp;

use super::{Location, operations, reservations};
use crate::{
    Effect, World,
    context::{Context, Scope},
    operations::{Failure, Progress, Target, Work},
    permission::RESERVATIONS_UPDATE,
    wire::{ApiError, ApiResult},
};

/// What one `PATCH` asks for.
#[derive(Default)]
pub struct Change {
    /// The share type, if the mask names it: true for specific projects, false for local.
    shared: Option<bool>,
    /// Project IDs or numbers.
    add: Vec<String>,
    remove: Vec<u64>,
    vertex_allowed: Option<bool>,
}

pub(super) fn patch(context: &mut Context, at: Location, name: &str) -> ApiResult {
    context.require_scope(Scope::Compute)?;
    at.require_on(context, RESERVATIONS_UPDATE, "reservations", name)?;
    if let Some(operation) = operations::replay(context, at)? {
        return Ok(operation);
    }
    let reservation = reservations::find(context, at, name)?;
    let change = mask::parse(context.request, reservation)?;
    let target = Target {
        path: reservation.path(),
        id: reservation.id,
    };
    if context.operations.is_changing(target.id) || reservation.status != "READY" {
        let message = format!("The resource '{}' is not ready", target.path);
        return Err(ApiError::new(400, "resourceNotReady", message));
    }
    if !context.settings.violations_fail_operation {
        rules::consumers_after(context.world, reservation, &change, context.now)?;
    }
    let work: Work = match context.effect {
        Some(Effect::FailOperation { code, message }) => {
            let status = if code == "QUOTA_EXCEEDED" { 403 } else { 400 };
            let failure = Failure {
                status,
                code: code.clone(),
                message: message.clone(),
            };
            Box::new(move |_, _| Err(failure.clone()))
        }
        Some(Effect::ApplyNothing) => Box::new(|_, _| Ok(())),
        _ => {
            let target = target.clone();
            Box::new(move |world, now| Ok(change.apply(world, &target, now)?))
        }
    };
    let running = Progress::Running(work);
    Ok(operations::record(context, at, "update", target, running))
}

impl Change {
    /// Makes the change if the rules still allow it: a VM may have started since the `PATCH`.
    fn apply(&self, world: &mut World, target: &Target, now: Timestamp) -> ApiResult<()> {
        let index = (world.reservations.iter())
            .position(|reservation| reservation.id == target.id)
            .ok_or_else(|| ApiError::not_found(&target.path))?;
        let consumers = rules::consumers_after(world, &world.reservations[index], self, now)?;
        let reservation = &mut world.reservations[index];
        reservation.consumers = consumers;
        reservation.vertex_allowed = self.vertex_allowed.unwrap_or(reservation.vertex_allowed);
        Ok(())
    }
}
