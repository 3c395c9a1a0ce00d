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
use crate::{Caller, fan_out};

impl Caller {
    /// What `word` finds inside `reservation`, and why some of it could not be searched.
    pub(super) async fn search_inside(
        &self,
        reservation: &Reservation,
        word: &str,
    ) -> (Vec<Hit>, Option<Problem>) {
        let reference = &reservation.reference;
        let blocks = match self.blocks(reference).await {
            Ok(blocks) => blocks.value,
            Err(problem) => return (Vec::new(), Some(problem)),
        };
        // A part of the reservation's own name is in all of its blocks' names too.
        let by_name = !reference.name.as_str().contains(word);
        let mut hits = Vec::new();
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
                || identifies(word, block.id.as_deref(), block.location.block.as_deref())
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
            return (hits, None);
        }

        let names: Vec<_> = blocks.iter().map(|block| block.name.clone()).collect();
        let mut gap = None;
        for found in fan_out(names, |block| self.search_block(reference, block, word)).await {
            match found {
                Ok(found) => hits.extend(found),
                Err(problem) => gap = Some(problem),
            }
        }
        (hits, gap)
    }

    async fn search_block(
        &self,
        reservation: &ReservationRef,
        block: ResourceName,
        word: &str,
    ) -> Result<Vec<Hit>, Problem> {
        let sub_blocks = self.sub_blocks(reservation, &block).await?.value;
        let link = |sub_block: &SubBlock| links::sub_block(reservation, &block, &sub_block.name);
        let is_hit = |each: &&SubBlock| {
            each.name.as_str().contains(word)
                || identifies(word, each.id.as_deref(), each.location.sub_block.as_deref())
        };
        let found = sub_blocks.iter().filter(is_hit);
        let hits: Vec<_> = found
            .map(|each| Hit::inside(reservation, "Sub-block", &each.name, link(each)))
            .collect();
        if !hits.is_empty() || !search::is_hash(word) {
            return Ok(hits);
        }

        // People learn a host's hash from a VM, so the hosts that carry one are enough.
        let vms = self.placed_vms(reservation, &block).await?.value;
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
        Ok(host.into_iter().collect())
    }
}

fn identifies(word: &str, id: Option<&str>, hash: Option<&str>) -> bool {
    id == Some(word) || (search::is_hash(word) && hash.is_some_and(|hash| hash.starts_with(word)))
}
