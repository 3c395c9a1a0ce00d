//! The smallest change that would make a job fit.
//!
//! Freeing hosts is in the owner's power and a repair takes days, so the smallest change waits for
//! Google on the fewest sub-blocks, and then frees the fewest hosts. Within a group, each further
//! slice costs at least as much as the one before, so taking the cheapest slices is exact.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{
    Verdict,
    layout::{Cell, Demand, Layout, Outage, Tier},
};
use crate::{names::ResourceName, reservation::Health, text};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Remedy {
    pub steps: Vec<RemedyStep>,
    /// The verdict afterwards. Freeing part of a sub-block proves nothing.
    pub leads_to: Verdict,
}

/// What has to happen in one sub-block.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RemedyStep {
    pub block: ResourceName,
    pub sub_block: ResourceName,
    pub free_hosts: u64,
    /// Whose hosts those are, in words.
    pub used_by: Option<String>,
    /// What only Google can bring about, such as `the repair of 1 host`.
    pub wait_for: Option<String>,
}

/// What one more piece from a sub-block costs.
#[derive(Clone, Copy)]
struct Price<'a> {
    cell: &'a Cell<'a>,
    waits: bool,
    hosts: u64,
}

impl Layout<'_> {
    /// `None` when no freeing or waiting would do.
    pub fn remedy(&self, demand: &Demand) -> Option<Remedy> {
        let per_slice = usize::try_from(demand.pieces_per_slice).ok()?;
        // Freeing one host makes room for several slices that are smaller than it.
        let per_step = (self.cells().next()?.per_host / demand.piece).max(1);
        let wanted = usize::try_from(demand.slices.div_ceil(per_step)).ok()?;

        let mut slices = Vec::new();
        for group in self.groups(demand.scope) {
            let mut prices: Vec<_> = group
                .into_iter()
                .flat_map(|cell| prices(cell, demand, per_step))
                .collect();
            prices.sort_by_key(|price| (price.waits, price.hosts));
            slices.extend(
                prices
                    .chunks_exact(per_slice)
                    .take(wanted)
                    .map(<[_]>::to_vec),
            );
        }
        slices.sort_by_cached_key(|prices| {
            let waits = prices.iter().filter(|price| price.waits).count();
            (waits, prices.iter().map(|price| price.hosts).sum::<u64>())
        });

        let mut steps = BTreeMap::new();
        for price in slices
            .get(..wanted)?
            .iter()
            .flatten()
            .filter(|price| price.waits || price.hosts > 0)
        {
            let place = (&price.cell.block.name, &price.cell.sub_block.name);
            steps
                .entry(place)
                .or_insert_with(|| RemedyStep::at(price))
                .free_hosts += price.hosts;
        }
        let leads_to = if demand.takes_whole_sub_blocks {
            Verdict::Fits
        } else {
            Verdict::MayFit
        };
        (!steps.is_empty()).then(|| Remedy {
            steps: steps.into_values().collect(),
            leads_to,
        })
    }
}

/// The price of each `per_step` pieces that `cell` could give, cheapest first.
fn prices<'a>(cell: &'a Cell<'a>, demand: &Demand, per_step: u64) -> Vec<Price<'a>> {
    let price = |waits, hosts| Price { cell, waits, hosts };
    if demand.takes_whole_sub_blocks {
        let waits = wait_for(cell).is_some();
        let can_be_made_whole = cell.is_full_size && cell.sub_block.health != Health::Unknown;
        return match cell.busy {
            _ if cell.pieces(demand, Tier::Proven) > 0 => vec![price(false, 0)],
            Some(busy) if can_be_made_whole && (waits || busy > 0) => vec![price(waits, busy)],
            _ => Vec::new(),
        };
    }

    let have = cell.pieces(demand, Tier::Possible) / per_step;
    let hosts_each = demand.piece.div_ceil(cell.per_host);
    let spare = cell.idle_hosts().saturating_sub(have * hosts_each);
    // Where Google counts fewer slices than the idle hosts could hold, each takes one host at least.
    let to_free = |more: u64| more.max((more * hosts_each).saturating_sub(spare));
    let freeable = cell
        .busy
        .filter(|_| cell.outage.is_none())
        .map_or(0, |busy| busy.min(cell.hosts - cell.degraded));
    let further = (1..).take_while(|more| to_free(*more) <= freeable);
    let further = further.map(|more| price(false, to_free(more) - to_free(more - 1)));
    (0..have).map(|_| price(false, 0)).chain(further).collect()
}

fn wait_for(cell: &Cell) -> Option<String> {
    let outage = cell.outage.map(|outage| match outage {
        Outage::NotReady => "it to be ready",
        Outage::Maintenance => "its maintenance to end",
        Outage::Unexplained => "its repair",
    });
    let hosts = (cell.degraded > 0)
        .then(|| format!("the repair of {}", text::count(cell.degraded, "host")));
    let switch = cell.is_slow.then_some("the repair of its optical switch");
    let waits = [outage, hosts.as_deref(), switch];
    Some(text::and_list(waits.into_iter().flatten())).filter(|waits| !waits.is_empty())
}

impl RemedyStep {
    fn at(Price { cell, waits, hosts }: &Price) -> Self {
        Self {
            block: cell.block.name.clone(),
            sub_block: cell.sub_block.name.clone(),
            free_hosts: 0,
            used_by: cell.sub_block.tenants.in_words().filter(|_| *hosts > 0),
            wait_for: wait_for(cell).filter(|_| *waits),
        }
    }

    fn in_words(&self) -> String {
        let place = format!(
            "in sub-block {} of block {}",
            self.sub_block.short(),
            self.block.short()
        );
        let used_by = self
            .used_by
            .as_ref()
            .map(|users| format!(", used by {users}"))
            .unwrap_or_default();
        let free = format!(
            "free {} {place}{used_by}",
            text::count(self.free_hosts, "host")
        );
        match &self.wait_for {
            None => free,
            Some(wait) if self.free_hosts == 0 => format!("{place}, wait for {wait}"),
            Some(wait) => format!("{free}, and wait for {wait}"),
        }
    }
}

impl Remedy {
    pub fn hosts_to_free(&self) -> u64 {
        self.steps.iter().map(|step| step.free_hosts).sum()
    }

    /// Such as `Free 1 host in sub-block 0007 of block 0001, used by team-speech. Then it fits.`
    pub fn summary(&self) -> String {
        let change = match self.steps.as_slice() {
            [step] => step.in_words(),
            steps => {
                let freeing = steps.iter().filter(|step| step.free_hosts > 0).count();
                let waiting = steps.iter().filter(|step| step.wait_for.is_some()).count();
                let hosts = text::count(self.hosts_to_free(), "host");
                let free = (freeing > 0)
                    .then(|| format!("free {hosts} in {}", text::count_of(freeing, "sub-block")));
                let wait = (waiting > 0).then(|| {
                    format!(
                        "wait for Google on {}",
                        text::count_of(waiting, "sub-block")
                    )
                });
                text::and_list(free.into_iter().chain(wait))
            }
        };
        let outcome = if self.leads_to == Verdict::Fits {
            "fits"
        } else {
            "may fit"
        };
        format!("{}. Then it {outcome}.", text::capitalized(&change))
    }
}
