//! Finds blocks, sub-blocks and hosts, which Google can list only one reservation at a time.

use domain::{
    links,
    names::{ReservationRef, ResourceName},
    problem::Problem,
    reservation::Reservation,
    search,
    topology::{Block, SubBlock},
};

use super::Hit;
use crate::{Caller, Freshness, fan_out};

pub(super) struct Found {
    pub hits: Vec<Hit>,
    /// Why some of it could not be searched.
    pub gap: Option<Problem>,
    pub freshness: Freshness,
}

impl Caller {
    pub(super) async fn search_inside(&self, reservation: &Reservation, word: &str) -> Found {
        let reference = &reservation.reference;
        let mut found = self.nothing_found();
        let read = self.blocks(reference).await;
        let blocks = found
            .freshness
            .absorb(read, &mut found.gap)
            .unwrap_or_default();
        // A part of the reservation's own name is in all of its blocks' names too.
        let by_name = !reference.name.as_str().contains(word);
        let hits = &mut found.hits;
        if blocks
            .iter()
            .any(|block| block.location.cluster.as_deref() == Some(word))
        {
            hits.push(Hit::inside(
                reference,
                "Cluster",
                word,
                links::topology(reference),
            ));
        }
        let is_hit = |block: &&Block| {
            (by_name && block.name.as_str().contains(word))
                || search::identifies(word, block.id.as_deref(), block.location.block.as_deref())
        };
        hits.extend(blocks.iter().filter(is_hit).map(|block| {
            Hit::inside(
                reference,
                "Block",
                &block.name,
                links::block(reference, &block.name),
            )
        }));
        if !hits.is_empty() || !(search::is_hash(word) || word.contains("block")) {
            return found;
        }

        let names: Vec<_> = blocks.iter().map(|block| block.name.clone()).collect();
        for inside in fan_out(names, |block| self.search_block(reference, block, word)).await {
            found.hits.extend(inside.hits);
            found.gap = inside.gap.or(found.gap);
            found.freshness = found.freshness.and(&inside.freshness);
        }
        found
    }

    async fn search_block(
        &self,
        reservation: &ReservationRef,
        block: ResourceName,
        word: &str,
    ) -> Found {
        let mut found = self.nothing_found();
        let read = self.sub_blocks(reservation, &block).await;
        let Some(sub_blocks) = found.freshness.absorb(read, &mut found.gap) else {
            return found;
        };
        let link = |sub_block: &SubBlock| links::sub_block(reservation, &block, &sub_block.name);
        let is_hit = |each: &&SubBlock| {
            each.name.as_str().contains(word)
                || search::identifies(word, each.id.as_deref(), each.location.sub_block.as_deref())
        };
        found.hits = (sub_blocks.iter().filter(is_hit))
            .map(|each| Hit::inside(reservation, "Sub-block", &each.name, link(each)))
            .collect();
        if !found.hits.is_empty() || !search::is_hash(word) {
            return found;
        }

        // People learn a host's hash from a VM, so the hosts that carry one are enough.
        let read = self.placed_vms(reservation, &block).await;
        let vms = found
            .freshness
            .absorb(read, &mut found.gap)
            .unwrap_or_default();
        let host = vms.iter().find_map(|vm| {
            let hash = vm.host.as_deref().filter(|hash| hash.starts_with(word))?;
            let holds_it =
                |each: &&SubBlock| each.location.sub_block.as_ref() == Some(&vm.sub_block);
            let page = link(sub_blocks.iter().find(holds_it)?);
            Some(Hit::inside(
                reservation,
                "Host",
                hash,
                links::host_on(&page, hash),
            ))
        });
        found.hits.extend(host);
        found
    }

    fn nothing_found(&self) -> Found {
        Found {
            hits: Vec::new(),
            gap: None,
            freshness: Freshness::of_nothing(self.now()),
        }
    }
}
