//! What the watcher asks Google of one reservation. Nothing here is cached, so that no old reply
//! can pass for a reading.

use std::collections::BTreeMap;

use domain::{
    events::{Detail, Event},
    problem::Result,
    reservation::Reservation,
    reservation_key::ReservationKey,
    sharing::Sharing,
    topology::{Block, Tenant, Tenants, Topology},
    watch,
};
use futures::{StreamExt, stream};
use jiff::Timestamp;

use super::Watch;
use crate::store;

const BLOCKS_AT_ONCE: usize = 2;

impl Watch {
    /// Its blocks and sub-blocks, with their tenants by number. What cannot be read leaves a gap.
    pub(super) async fn topology(&self, reservation: &Reservation) -> Topology {
        match self.reader.google.blocks(&reservation.reference).await {
            Ok(listed) => {
                let reads = Vec::from_iter(
                    listed
                        .into_iter()
                        .map(|block| self.fill_in(reservation, block)),
                );
                Topology {
                    blocks: stream::iter(reads).buffered(BLOCKS_AT_ONCE).collect().await,
                    gap: None,
                }
            }
            Err(problem) => Topology {
                blocks: Vec::new(),
                gap: Some(problem),
            },
        }
    }

    async fn fill_in(&self, reservation: &Reservation, mut block: Block) -> Block {
        let (
            google,
            Reservation {
                reference,
                hardware,
                ..
            },
        ) = (&self.reader.google, reservation);
        block.counts = block.counts.on(hardware);
        let listed = match google.sub_blocks(reference, &block.name).await {
            Ok(listed) => listed,
            Err(problem) => {
                return Block {
                    gap: Some(problem),
                    ..block
                };
            }
        };
        let vms = google.placed_vms(reference, &block.name).await;
        let mut by_hash = BTreeMap::<_, Vec<_>>::new();
        for vm in vms.iter().flatten() {
            by_hash
                .entry(&vm.sub_block)
                .or_default()
                .push((&vm.instance.project, &vm.host));
        }
        for sub_block in listed {
            let mut sub_block = sub_block.on(hardware);
            let here = sub_block
                .location
                .sub_block
                .as_ref()
                .and_then(|hash| by_hash.get(hash));
            let seen = Tenant::tally(here.into_iter().flatten().copied());
            sub_block.tenants = Tenants::new(seen, sub_block.counts.fewest_vms());
            block.sub_blocks.push(sub_block);
        }
        Block {
            tenants_gap: vms.err(),
            ..block
        }
    }

    /// The event of a change from the `earlier` sharing, unless Berth made all of it.
    pub(super) async fn changed_elsewhere(
        &self,
        earlier: &Sharing,
        reservation: &Reservation,
        between: (Timestamp, Timestamp),
    ) -> Result<Option<Event>> {
        let key = ReservationKey::of(reservation);
        let (own, own_operations) =
            store::watcher::own_changes(self.reader.store(), &key, between.0).await?;
        let mut event = watch::changed_elsewhere(earlier, reservation, &own, between);
        if let Some(Event {
            detail: Detail::Sharing { by, .. },
            ..
        }) = &mut event
        {
            // Google keeps operations for as little as an hour. Without them, there is the audit log.
            let updates = self
                .reader
                .google
                .updates(reservation)
                .await
                .unwrap_or_default();
            let is_it = |update: &gcp::Update| {
                (between.0..=self.reader.now()).contains(&update.ended_at)
                    && !own_operations.contains(&update.operation)
            };
            by.extend(updates.into_iter().filter(is_it).map(|update| update.user));
        }
        Ok(event)
    }
}
