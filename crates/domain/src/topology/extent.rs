//! How far a fault or maintenance reaches: the sub-blocks, and the teams on them.

use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;

use super::{Block, SubBlock, Topology};
use crate::{
    names::ProjectRef,
    reservation::{Progress, Reservation},
    text,
};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Extent {
    pub sub_blocks: u64,
    /// The projects that run there.
    pub projects: BTreeSet<ProjectRef>,
    pub vms: u64,
    /// Whether `projects` and `vms` leave nothing out.
    pub shows_everyone: bool,
}

impl Extent {
    pub fn of<'a>(sub_blocks: impl IntoIterator<Item = &'a SubBlock>) -> Self {
        let mut extent = Self {
            sub_blocks: 0,
            projects: BTreeSet::new(),
            vms: 0,
            shows_everyone: true,
        };
        for SubBlock {
            tenants, counts, ..
        } in sub_blocks
        {
            let seen = tenants.seen.iter().map(|tenant| tenant.vms).sum::<u64>();
            extent.sub_blocks += 1;
            extent
                .projects
                .extend(tenants.seen.iter().map(|tenant| tenant.project.key()));
            extent.vms = extent
                .vms
                .saturating_add(seen.max(counts.fewest_vms().unwrap_or(0)));
            extent.shows_everyone &= tenants.is_complete;
        }
        extent
    }

    /// The degraded sub-blocks, and how many there are in all. A block that was not opened is taken
    /// at its own counts; `None` if it has none.
    pub fn of_faults(topology: &Topology) -> Option<(Self, u64)> {
        let mut extent = Self::of(topology.degraded().map(|(_, each)| each));
        let mut all = topology.sub_blocks().count() as u64;
        for block in topology
            .blocks
            .iter()
            .filter(|block| block.sub_blocks.is_empty())
        {
            let degraded = block.degraded_sub_blocks?;
            extent.sub_blocks = extent.sub_blocks.saturating_add(degraded);
            extent.shows_everyone &= degraded == 0;
            all = all.saturating_add(block.sub_block_count?);
        }
        (1..=all)
            .contains(&extent.sub_blocks)
            .then_some((extent, all))
    }

    /// Whether it is certain that no VM runs there.
    pub fn is_harmless(&self) -> bool {
        self.shows_everyone && self.vms == 0
    }

    /// Such as `3 teams affected`.
    pub fn teams_in_words(&self) -> String {
        let teams = text::count_of(self.projects.len(), "team");
        match (self.projects.is_empty(), self.shows_everyone) {
            (true, true) => "no VM affected".to_owned(),
            (true, false) => "teams affected unknown".to_owned(),
            (false, true) => format!("{teams} affected"),
            (false, false) => format!("at least {teams} affected"),
        }
    }
}

/// The maintenance that is announced for one start time.
pub struct Wave<'a> {
    pub starts_at: Option<Timestamp>,
    pub is_ongoing: bool,
    /// Empty when only the reservation announces it.
    pub sub_blocks: Vec<&'a SubBlock>,
}

impl<'a> Wave<'a> {
    /// All that is announced, soonest first. `topology` may be empty.
    pub fn all(reservation: &Reservation, topology: &'a Topology) -> Vec<Self> {
        let mut waves = BTreeMap::new();
        let mut add = |starts_at, progress, sub_block: Option<&'a SubBlock>| {
            let empty = Self {
                starts_at,
                is_ongoing: false,
                sub_blocks: Vec::new(),
            };
            let wave = waves.entry(starts_at).or_insert(empty);
            wave.is_ongoing |= progress == Progress::Ongoing;
            wave.sub_blocks.extend(sub_block);
        };
        let mut is_placed = false;
        for block in &topology.blocks {
            for (sub_block, progress) in due_in(block) {
                let window = sub_block.window(block, reservation);
                add(
                    window.and_then(|window| window.starts_at),
                    progress,
                    Some(sub_block),
                );
                is_placed = true;
            }
        }
        if let Some(progress) = reservation.maintenance.progress().filter(|_| !is_placed) {
            let window = reservation.maintenance.window.as_ref();
            add(window.and_then(|window| window.starts_at), progress, None);
        }
        waves.into_values().collect()
    }
}

/// Maintenance that only the block announces could reach any of its sub-blocks.
pub(crate) fn due_in(block: &Block) -> impl Iterator<Item = (&SubBlock, Progress)> {
    let has_own = block
        .sub_blocks
        .iter()
        .any(|each| each.maintenance.progress().is_some());
    let inherited = block.maintenance.progress().filter(|_| !has_own);
    block
        .sub_blocks
        .iter()
        .filter_map(move |each| Some((each, each.maintenance.progress().or(inherited)?)))
}
