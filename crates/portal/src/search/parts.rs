//! Finds blocks, sub-blocks and hosts, which Google lists only one parent at a time.
//!
//! The calls come out of the owner's quota, so each level has a limit, and is read only if the
//! level above had no match.

use std::{fmt::Display, sync::Arc};

use domain::{
    links,
    names::{ReservationRef, ResourceName},
    problem::Result,
    search::Part,
    text,
    topology::{Block, SubBlock},
};

use super::{Hit, Searcher};
use crate::{cache::Dated, tasks::fan_out};

const MAX_RESERVATIONS_OPENED: usize = 64;
const MAX_BLOCKS_OPENED: usize = 64;

/// Google lists 500 hosts a call.
const MAX_HOST_CALLS: u64 = 64;
const HOSTS_PER_CALL: u64 = 500;

const NARROW_IT: &str = "Paste a link, or the whole name of the block or sub-block.";

/// A block, with its sub-blocks once they are read.
#[derive(Clone)]
struct Place {
    reservation: ReservationRef,
    block: Block,
    sub_blocks: Arc<Vec<SubBlock>>,
}

impl Place {
    fn link_to(&self, sub_block: &SubBlock) -> String {
        links::sub_block(&self.reservation, &self.block.name, &sub_block.name)
    }

    /// The host `hash`, which is in the sub-block whose hash is `within`.
    fn host(&self, within: &str, hash: &str) -> Option<Hit> {
        let mut sub_blocks = self.sub_blocks.iter();
        let found = sub_blocks.find(|each| each.location.sub_block.as_deref() == Some(within))?;
        let link = links::host_on(&self.link_to(found), hash);
        Some(Hit::inside(&self.reservation, "Host", hash, link))
    }

    fn host_calls(&self) -> u64 {
        let hosts = self.block.counts.hosts.unwrap_or(1);
        hosts.div_ceil(HOSTS_PER_CALL).max(1)
    }
}

impl Searcher<'_> {
    pub(super) async fn find_parts(&mut self, part: &Part) -> Result<()> {
        let reservations = part.places(&self.fleet().await?);
        let before = self.view.hits.len();
        let mut places = self.find_blocks(part, reservations).await;
        if self.view.hits.len() == before {
            places = self.find_sub_blocks(part, places).await;
        }
        if let Some(hash) = part.host_hash() {
            if self.view.hits.len() == before {
                self.find_used_host(hash, places.clone()).await;
            }
            if self.view.hits.len() == before {
                self.find_idle_host(hash, places).await;
            }
        }
        Ok(())
    }

    fn hit(&mut self, within: &ReservationRef, kind: &str, name: impl Display, link: String) {
        self.view.hits.push(Hit::inside(within, kind, name, link));
    }

    /// Reads something of each of `places`. Those that cannot be read become gaps.
    async fn open<T, F: Future<Output = Result<Dated<T>>>>(
        &mut self,
        places: Vec<Place>,
        read: impl Fn(ReservationRef, ResourceName) -> F,
    ) -> Vec<(Place, Arc<T>)> {
        let calls = places
            .iter()
            .map(|at| (at.reservation.clone(), at.block.name.clone()));
        let reads = fan_out(Vec::from_iter(calls), |(at, block)| read(at, block)).await;
        let opened = reads.into_iter().zip(places).filter_map(|(read, place)| {
            let value = self.absorb(&place.reservation.project, read)?;
            Some((place, value))
        });
        opened.collect()
    }

    async fn find_blocks(&mut self, part: &Part, mut within: Vec<ReservationRef>) -> Vec<Place> {
        if within.len() > MAX_RESERVATIONS_OPENED {
            within.truncate(MAX_RESERVATIONS_OPENED);
            let what =
                format!("Only the blocks of {MAX_RESERVATIONS_OPENED} reservations were searched");
            self.skip(what, NARROW_IT);
        }
        let reader = self.reader;
        let read = |each: ReservationRef| async move { (reader.blocks(&each).await, each) };
        let mut places = Vec::new();
        for (blocks, reservation) in fan_out(within, read).await {
            let blocks = self.absorb(&reservation.project, blocks);
            for block in blocks.unwrap_or_default().iter() {
                if let Some(cluster) = &block.location.cluster
                    && part.is_cluster_of(block)
                {
                    let link = links::topology(&reservation);
                    self.hit(&reservation, "Cluster", cluster, link);
                }
                if part.is_block(&reservation, block) {
                    let link = links::block(&reservation, &block.name);
                    self.hit(&reservation, "Block", &block.name, link);
                }
                places.push(Place {
                    reservation: reservation.clone(),
                    block: block.clone(),
                    sub_blocks: Arc::default(),
                });
            }
        }
        places
    }

    async fn find_sub_blocks(&mut self, part: &Part, mut places: Vec<Place>) -> Vec<Place> {
        if places.iter().any(|place| part.is_named_after(&place.block)) {
            places.retain(|place| part.is_named_after(&place.block));
        } else {
            places.retain(|place| part.may_be_in(&place.block));
        }
        if places.len() > MAX_BLOCKS_OPENED {
            let what = format!(
                "Only {MAX_BLOCKS_OPENED} of {} were searched",
                text::count_of(places.len(), "block")
            );
            self.skip(what, NARROW_IT);
            places.truncate(MAX_BLOCKS_OPENED);
        }
        let reader = self.reader;
        let read = |at, block| async move { reader.sub_blocks(&at, &block).await };
        let mut opened = Vec::new();
        for (mut place, sub_blocks) in self.open(places, read).await {
            for each in sub_blocks.iter().filter(|each| part.is_sub_block(each)) {
                let link = place.link_to(each);
                self.hit(&place.reservation, "Sub-block", &each.name, link);
            }
            place.sub_blocks = sub_blocks;
            opened.push(place);
        }
        opened
    }

    /// One call for each block shows the hosts that carry a VM.
    async fn find_used_host(&mut self, start: &str, places: Vec<Place>) {
        let reader = self.reader;
        let read = |at, block| async move { reader.placed_vms(&at, &block).await };
        for (place, vms) in self.open(places, read).await {
            self.view.hits.extend(vms.iter().find_map(|vm| {
                let hash = vm.host.as_deref().filter(|hash| hash.starts_with(start))?;
                place.host(&vm.sub_block, hash)
            }));
        }
    }

    /// Lists every host, of the smallest blocks first.
    async fn find_idle_host(&mut self, start: &str, mut places: Vec<Place>) {
        places.sort_by_key(Place::host_calls);
        let (all, mut calls) = (places.len(), 0_u64);
        places.retain(|place| {
            calls = calls.saturating_add(place.host_calls());
            calls <= MAX_HOST_CALLS
        });
        let (listed, before) = (places.len(), self.view.hits.len());
        let reader = self.reader;
        let read = |at, block| async move { reader.host_locations(&at, &block).await };
        for (place, hosts) in self.open(places, read).await {
            self.view.hits.extend(hosts.iter().find_map(|at| {
                let hash = at.host.as_deref().filter(|hash| hash.starts_with(start))?;
                place.host(at.sub_block.as_deref()?, hash)
            }));
        }
        if listed < all && self.view.hits.len() == before {
            let what = format!(
                "Idle hosts were searched in only {listed} of {}",
                text::count_of(all, "block")
            );
            self.skip(
                what,
                "Search for the hash of the host's sub-block, whose page has every host.",
            );
        }
    }
}
