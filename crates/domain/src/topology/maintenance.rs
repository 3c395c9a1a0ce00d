//! Whom announced maintenance affects.

use super::{Area, Block, SubBlock, Topology, commands};
use crate::{
    names::{ReservationRef, ResourceName},
    projects::Project,
    reservation::{Maintenance, Progress, Reservation},
    shell::Command,
    text,
};

/// The maintenance of a reservation, a block or a sub-block, and the projects that it reaches.
pub struct MaintenanceImpact {
    /// The levels that announce any, each with its name: the outermost first.
    pub levels: Vec<(String, Maintenance)>,
    pub affected: Vec<Project>,
    /// Whether `affected` can be trusted to be everyone.
    pub is_complete: bool,
    /// Whether every level was read.
    pub is_whole: bool,
    /// The command that starts it now, if Google allows that.
    pub start_early: Option<Command>,
}

impl MaintenanceImpact {
    pub fn of_reservation(reservation: &Reservation, topology: &Topology) -> Self {
        let own = level("Whole reservation".to_owned(), &reservation.maintenance);
        let levels = own
            .into_iter()
            .chain(topology.blocks.iter().filter_map(block_level));
        Self::over(
            &reservation.reference,
            topology,
            levels.collect(),
            Area::Reservation,
        )
    }

    /// The impact within `block`, which must be all that `topology` holds.
    pub fn of_block(reservation: &ReservationRef, topology: &Topology, block: &Block) -> Self {
        let levels = Vec::from_iter(block_level(block));
        Self::over(reservation, topology, levels, Area::Block(&block.name))
    }

    pub fn of_sub_block(
        reservation: &ReservationRef,
        block: &ResourceName,
        sub_block: &SubBlock,
    ) -> Self {
        let name = format!("Sub-block {}", sub_block.name.short());
        let levels = Vec::from_iter(level(name, &sub_block.maintenance));
        let tenants = sub_block.tenants.seen.iter().filter(|_| !levels.is_empty());
        Self {
            affected: tenants.map(|tenant| tenant.project.clone()).collect(),
            is_complete: sub_block.tenants.is_complete,
            is_whole: true,
            start_early: start_early(reservation, &levels, Area::SubBlock(block, &sub_block.name)),
            levels,
        }
    }

    fn over(
        reservation: &ReservationRef,
        topology: &Topology,
        mut levels: Vec<(String, Maintenance)>,
        area: Area,
    ) -> Self {
        // The levels are read apart, so a sub-block can show maintenance before its block does.
        for (block, each) in topology.sub_blocks() {
            if is_due(each) && block.maintenance.progress().is_none() {
                let name = text::capitalized(&block.place_of(each));
                levels.push((name, each.maintenance.clone()));
            }
        }
        // Maintenance that is announced only above the sub-blocks could reach any of them.
        let reaches_all =
            !levels.is_empty() && !topology.sub_blocks().any(|(_, each)| is_due(each));
        Self {
            affected: topology.projects_on(|each| reaches_all || is_due(each)),
            is_complete: topology.shows_every_vm(),
            is_whole: topology.is_whole(),
            start_early: start_early(reservation, &levels, area),
            levels,
        }
    }

    /// The furthest that any of it has come; `None` when none is announced.
    pub fn progress(&self) -> Option<Progress> {
        self.levels.iter().filter_map(|(_, of)| of.progress()).max()
    }
}

fn is_due(sub_block: &SubBlock) -> bool {
    sub_block.maintenance.progress().is_some()
}

fn level(name: String, maintenance: &Maintenance) -> Option<(String, Maintenance)> {
    maintenance.progress().map(|_| (name, maintenance.clone()))
}

fn block_level(block: &Block) -> Option<(String, Maintenance)> {
    level(format!("Block {}", block.name.short()), &block.maintenance)
}

fn start_early(
    reservation: &ReservationRef,
    levels: &[(String, Maintenance)],
    area: Area,
) -> Option<Command> {
    let is_allowed = levels.iter().any(|(_, of)| of.can_start_early());
    is_allowed.then(|| commands::start_maintenance(reservation, area))
}
