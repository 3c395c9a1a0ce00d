//! The gcloud commands for maintenance and faults. Berth shows them, and never runs them.

use super::Area;
use crate::{
    names::{InstanceRef, ReservationRef},
    shell::Command,
};

/// The most general of Google's fault behaviours, for the reader to change.
const FAULT_REASONS: &str = "behavior=PERFORMANCE,description=Describe the problem";

/// Starts announced maintenance now, on used and unused hosts alike.
pub fn start_maintenance(reservation: &ReservationRef, area: Area) -> Command {
    let on = |program| {
        Command::new(program)
            .argument(&reservation.name)
            .flag("project", &reservation.project)
            .flag("zone", &reservation.zone)
    };
    match area {
        Area::Reservation => {
            on("gcloud compute reservations perform-maintenance").flag("scope", "all")
        }
        Area::Block(block) => on("gcloud compute reservations blocks perform-maintenance")
            .flag("block-name", block)
            .flag("scope", "all"),
        Area::SubBlock(block, sub_block) => {
            on("gcloud compute reservations sub-blocks perform-maintenance")
                .flag("block-name", block)
                .flag("sub-block-name", sub_block)
        }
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
