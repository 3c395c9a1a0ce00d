//! Where a job goes.

use serde::{Deserialize, Serialize};

use super::layout::{Basis, Cell, Demand, Layout, Scope, Tier};
use crate::names::ResourceName;

/// One proposed sub-block.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Spot {
    pub block: ResourceName,
    pub sub_block: ResourceName,
    /// How much of it the job takes, in chips or in VMs.
    pub takes: u64,
    pub basis: Basis,
}

fn pieces(group: &[&Cell], demand: &Demand, tier: Tier) -> u64 {
    group.iter().map(|cell| cell.pieces(demand, tier)).sum()
}

impl Layout<'_> {
    /// How many such slices there is room for.
    pub fn room(&self, demand: &Demand, tier: Tier) -> u64 {
        let slices = |group: &Vec<&Cell>| pieces(group, demand, tier) / demand.pieces_per_slice;
        self.groups(demand.scope).iter().map(slices).sum()
    }

    /// The most pieces that any one group has room for.
    pub fn most_pieces(&self, demand: &Demand, tier: Tier) -> u64 {
        let groups = self.groups(demand.scope);
        groups
            .iter()
            .map(|group| pieces(group, demand, tier))
            .max()
            .unwrap_or_default()
    }

    /// `None` when there is no room. VMs are kept closer than was asked where that costs nothing.
    pub fn place(&self, demand: &Demand, tier: Tier) -> Option<Vec<Spot>> {
        let closer = Demand {
            scope: Scope::Block,
            ..demand.clone()
        };
        let demand = if demand.scope == Scope::Reservation && self.room(&closer, tier) > 0 {
            &closer
        } else {
            demand
        };
        if self.room(demand, tier) < demand.slices {
            return None;
        }

        // Healthy room goes first. Then the tightest group, and a sub-block that is broken into
        // before a whole one, so that large holes stay whole. The sort is stable, and the groups
        // come by block.
        let mut groups = self.groups(demand.scope);
        groups.sort_by_cached_key(|group| {
            let mut healthy = group.clone();
            healthy.retain(|cell| cell.is_healthy());
            let needs_unhealthy = pieces(&healthy, demand, tier) < demand.pieces_per_slice;
            match group.as_slice() {
                [cell] if demand.scope == Scope::SubBlock => {
                    (needs_unhealthy, cell.is_whole(), cell.idle_hosts())
                }
                _ => (needs_unhealthy, false, pieces(group, demand, tier)),
            }
        });
        // Every slice that can be proven is, before any is taken on trust.
        let mut shares = vec![0; groups.len()];
        let mut left = demand.slices;
        for tier in [Tier::Proven, tier] {
            for (group, share) in groups.iter().zip(&mut shares) {
                let more =
                    (pieces(group, demand, tier) / demand.pieces_per_slice - *share).min(left);
                *share += more;
                left -= more;
            }
        }
        let taken = groups
            .into_iter()
            .zip(shares)
            .flat_map(|(group, slices)| take(group, slices, demand, tier));
        let mut spots: Vec<_> = taken.collect();
        spots.sort_by(|a, b| (&a.block, &a.sub_block).cmp(&(&b.block, &b.sub_block)));
        Some(spots)
    }
}

fn take(mut group: Vec<&Cell>, slices: u64, demand: &Demand, tier: Tier) -> Vec<Spot> {
    group.sort_by_key(|cell| {
        (
            cell.pieces(demand, Tier::Proven) == 0,
            !cell.is_healthy(),
            cell.is_slow,
        )
    });
    let mut left = slices * demand.pieces_per_slice;
    let spot = |cell: &Cell| {
        let pieces = cell.pieces(demand, tier).min(left);
        left -= pieces;
        (pieces > 0).then(|| Spot {
            block: cell.block.name.clone(),
            sub_block: cell.sub_block.name.clone(),
            takes: pieces * demand.piece,
            basis: cell.basis(demand),
        })
    };
    group.into_iter().filter_map(spot).collect()
}
