//! A topology reduced to what decides a fit: how much each sub-block can give, and how surely.

use super::{Job, Within};
use crate::{
    keywords,
    reservation::{Hardware, Health, Progress, TpuVersion},
    topology::{Block, SubBlock, Topology},
};

/// Far more than any real sub-block has, so that an absurd count cannot overflow.
const MAX_HOSTS: u64 = 1_024;

keywords! {
    /// Why a sub-block is proposed.
    pub enum Basis {
        Idle = ("idle", "Idle and healthy"),
        Reported = ("reported", "Google reports the shape as available"),
        Counted = ("counted", "Enough idle hosts, by count"),
        Slow = ("slow", "Degraded interconnect"),
        HealthUnreported = ("health-unreported", "Health not reported"),
    }
}

/// What stops a sub-block from being used at all.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Outage {
    NotReady,
    Maintenance,
    /// It is degraded, and Google counts no fault that says how much of it.
    Unexplained,
}

/// How much is taken on trust.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Tier {
    Proven,
    /// What the counts allow.
    Possible,
    /// What would be possible if all whose use is not reported were idle.
    Conceivable,
}

/// What the pieces of one slice must share.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Scope {
    SubBlock,
    Block,
    Reservation,
}

/// A job as pieces that each lie within one sub-block: cubes, small slices or VMs.
#[derive(Clone, Debug)]
pub(super) struct Demand {
    /// In chips, or 1 for a VM.
    pub piece: u64,
    /// The piece's name in Google's count of available shapes.
    pub shape: Option<String>,
    pub pieces_per_slice: u64,
    pub slices: u64,
    pub scope: Scope,
    pub takes_whole_sub_blocks: bool,
}

pub(super) struct Cell<'a> {
    pub block: &'a Block,
    pub sub_block: &'a SubBlock,
    /// Chips, or 1 for a VM.
    pub per_host: u64,
    pub hosts: u64,
    pub is_full_size: bool,
    pub busy: Option<u64>,
    pub degraded: u64,
    /// Whether its optical switch or NVLink domain is degraded.
    pub is_slow: bool,
    pub outage: Option<Outage>,
}

pub(super) struct Layout<'a> {
    pub blocks: Vec<Vec<Cell<'a>>>,
    hardware: &'a Hardware,
    /// Whether some block's sub-blocks are missing from it.
    pub has_unread_blocks: bool,
}

impl<'a> Layout<'a> {
    /// `None` where there are only the reservation's own counts to go by.
    pub fn of(hardware: &'a Hardware, topology: &'a Topology) -> Option<Self> {
        let (per_host, full_size) = match hardware {
            Hardware::Tpu { .. } => {
                let version = hardware.tpu_version()?;
                let per_host = version.chips_per_host();
                (per_host, Some(version.sub_block_chips()? / per_host))
            }
            Hardware::Gpu { .. } | Hardware::Vm { .. } => (1, None),
            Hardware::Unknown => return None,
        };
        let cells = |block: &'a Block| {
            let cell = |sub_block| Cell::of(block, sub_block, hardware, per_host, full_size);
            block.sub_blocks.iter().map(cell).collect()
        };
        let blocks: Vec<Vec<_>> = topology.blocks.iter().map(cells).collect();
        let has_unread_blocks = !topology.is_whole() || blocks.iter().any(Vec::is_empty);
        topology.sub_blocks().next().map(|_| Self {
            blocks,
            hardware,
            has_unread_blocks,
        })
    }

    pub fn cells(&self) -> impl Iterator<Item = &Cell<'a>> {
        self.blocks.iter().flatten()
    }

    /// The chips in a whole sub-block, on TPUs.
    pub fn sub_block_chips(&self) -> Option<u64> {
        self.hardware.tpu_version()?.sub_block_chips()
    }

    pub fn demand(&self, job: &Job) -> Demand {
        match job {
            Job::Slices { slice, slices } => {
                let whole = self.sub_block_chips().unwrap_or(slice.chips);
                let piece = slice.chips.min(whole).max(1);
                let version = self.hardware.tpu_version();
                let mut shapes = version.into_iter().flat_map(TpuVersion::slices);
                Demand {
                    piece,
                    shape: shapes
                        .find(|slice| slice.chips == piece)
                        .and_then(|slice| slice.shape),
                    pieces_per_slice: slice.chips.div_ceil(piece).max(1),
                    slices: *slices,
                    scope: if piece == whole {
                        Scope::Block
                    } else {
                        Scope::SubBlock
                    },
                    takes_whole_sub_blocks: piece == whole,
                }
            }
            Job::Vms { vms, within } => Demand {
                piece: 1,
                shape: None,
                pieces_per_slice: *vms.max(&1),
                slices: 1,
                scope: match within {
                    Some(Within::SubBlock) => Scope::SubBlock,
                    Some(Within::Block) => Scope::Block,
                    None => Scope::Reservation,
                },
                takes_whole_sub_blocks: false,
            },
        }
    }

    /// The sets of sub-blocks that one slice may draw on, tightest block first.
    pub fn groups(&self, scope: Scope) -> Vec<Vec<&Cell<'a>>> {
        let mut blocks: Vec<Vec<_>> = self
            .blocks
            .iter()
            .map(|block| block.iter().collect())
            .collect();
        blocks.sort_by_cached_key(|block| block.iter().filter(|cell| cell.is_whole()).count());
        match scope {
            Scope::SubBlock => blocks
                .into_iter()
                .flatten()
                .map(|cell| vec![cell])
                .collect(),
            Scope::Block => blocks,
            Scope::Reservation => vec![blocks.concat()],
        }
    }
}

impl<'a> Cell<'a> {
    fn of(
        block: &'a Block,
        sub_block: &'a SubBlock,
        hardware: &Hardware,
        per_host: u64,
        full_size: Option<u64>,
    ) -> Self {
        let counts = sub_block.counts;
        let most = full_size.unwrap_or(MAX_HOSTS);
        let hosts = counts.hosts.map_or(most, |hosts| hosts.min(most));
        // Google's reads are not of one moment, so a VM seen by any of them counts.
        let has_vms = counts.vms.is_some_and(|vms| vms > 0) || !sub_block.tenants.seen.is_empty();
        let is_slow = sub_block.degraded_fabric(hardware).is_some();
        let is_unready =
            |status: &Option<String>| status.as_deref().is_some_and(|status| status != "READY");
        let outage = if is_unready(&block.status) || is_unready(&sub_block.status) {
            Some(Outage::NotReady)
        } else if sub_block.maintenance.progress() == Some(Progress::Ongoing) {
            Some(Outage::Maintenance)
        } else {
            let is_explained = is_slow || sub_block.has_degraded_hosts();
            (sub_block.health == Health::Degraded && !is_explained).then_some(Outage::Unexplained)
        };
        Self {
            block,
            sub_block,
            per_host,
            hosts,
            is_full_size: full_size.is_none_or(|full_size| hosts == full_size),
            busy: counts
                .hosts
                .and(counts.hosts_in_use)
                .map(|busy| busy.max(has_vms.into()).min(hosts)),
            degraded: sub_block.degraded_hosts.unwrap_or_default().min(hosts),
            is_slow,
            outage,
        }
    }

    /// Google does not say which hosts are degraded, so none of them is taken to be a busy one.
    pub fn idle_hosts(&self) -> u64 {
        let busy = self.busy.filter(|_| self.outage.is_none());
        busy.map_or(0, |busy| self.hosts.saturating_sub(busy + self.degraded))
    }

    pub fn is_healthy(&self) -> bool {
        self.sub_block.health == Health::Healthy && !self.is_slow
    }

    /// Whether all of it is known to be idle, healthy and ready.
    pub fn is_whole(&self) -> bool {
        self.is_full_size && self.idle_hosts() == self.hosts && self.is_healthy()
    }

    /// How many of `demand`'s pieces it has room for.
    pub fn pieces(&self, demand: &Demand, tier: Tier) -> u64 {
        match (self.reported(demand), tier) {
            _ if self.outage.is_some() => 0,
            (Some(available), _) => available,
            (None, Tier::Proven) if !self.is_whole() => 0,
            (None, Tier::Conceivable) if self.busy.is_none() => {
                self.pieces_on(self.hosts - self.degraded, demand)
            }
            (None, _) => self.pieces_on(self.idle_hosts(), demand),
        }
    }

    pub fn basis(&self, demand: &Demand) -> Basis {
        match self.reported(demand) {
            _ if self.is_whole() => Basis::Idle,
            Some(_) => Basis::Reported,
            None if self.is_slow => Basis::Slow,
            None if self.sub_block.health == Health::Unknown => Basis::HealthUnreported,
            None => Basis::Counted,
        }
    }

    pub fn pieces_on(&self, hosts: u64, demand: &Demand) -> u64 {
        hosts * self.per_host / demand.piece
    }

    /// Google's own count, as far as the counts of hosts allow. It does not speak for a slow cube,
    /// which Google calls degraded and GKE still uses.
    fn reported(&self, demand: &Demand) -> Option<u64> {
        let mut shapes = self.sub_block.shapes.iter().filter(|_| !self.is_slow);
        let reported = shapes.find(|each| Some(&each.shape) == demand.shape.as_ref())?;
        let taken = self.busy.unwrap_or_default().max(self.degraded);
        Some(
            reported
                .available
                .min(self.pieces_on(self.hosts - taken, demand)),
        )
    }
}
