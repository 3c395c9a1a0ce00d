//! The gcloud commands for maintenance and faults. Berth shows them, and never runs them.

use crate::{
    names::{InstanceRef, ReservationRef, ResourceName},
    shell::Command,
};

/// The most general of Google's fault behaviours, for the reader to change.
const FAULT_REASONS: &str = "behavior=PERFORMANCE,description=Say what you saw";

/// A reservation, or a block or sub-block of it.
#[derive(Clone, Copy, Debug)]
pub enum Scope<'a> {
    Reservation,
    Block(&'a ResourceName),
    SubBlock(&'a ResourceName, &'a ResourceName),
}

/// Starts announced maintenance now, on used and unused hosts alike.
pub fn start_maintenance(reservation: &ReservationRef, scope: Scope) -> Command {
    let program = match scope {
        Scope::Reservation => "gcloud compute reservations perform-maintenance",
        Scope::Block(_) => "gcloud compute reservations blocks perform-maintenance",
        Scope::SubBlock(..) => "gcloud compute reservations sub-blocks perform-maintenance",
    };
    let command = on(program, reservation, scope);
    match scope {
        Scope::Reservation | Scope::Block(_) => command.flag("scope", "all"),
        Scope::SubBlock(..) => command,
    }
}

/// Google takes the report of a host through a VM that runs on it.
pub fn report_faulty_host(vm: &InstanceRef) -> Command {
    Command::new("gcloud compute instances report-host-as-faulty")
        .argument(&vm.name)
        .flag("project", &vm.project)
        .flag("zone", &vm.zone)
        .flag("disruption-schedule", "IMMEDIATE")
        .flag("fault-reasons", FAULT_REASONS)
        .line("--async")
}

fn on(program: &'static str, reservation: &ReservationRef, scope: Scope) -> Command {
    let command = Command::new(program)
        .argument(&reservation.name)
        .flag("project", &reservation.project)
        .flag("zone", &reservation.zone);
    match scope {
        Scope::Reservation => command,
        Scope::Block(block) => command.flag("block-name", block),
        Scope::SubBlock(block, sub_block) => command
            .flag("block-name", block)
            .flag("sub-block-name", sub_block),
    }
}
