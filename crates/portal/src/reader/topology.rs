//! Blocks, sub-blocks, hosts and VMs, read through the person's cache.

use std::collections::BTreeMap;

use domain::{
    names::{InstanceRef, ProjectRef, ReservationRef, ResourceName},
    topology::{Block, Host, Instance, Location, PlacedVm, SubBlock, Tenant},
};

use super::{Read, Reader};
use crate::cache::Cacheable;

/// Who runs in a block, by the hash of each sub-block. It is a hundredth of the size of its VMs.
#[derive(PartialEq)]
pub(super) struct BlockTenants(pub BTreeMap<String, Vec<Tenant>>);

/// The VMs on a block's hosts, by name.
#[derive(PartialEq)]
pub(crate) struct NamedVms(pub Vec<PlacedVm>);

impl Cacheable for NamedVms {
    fn kilobytes(&self) -> usize {
        self.0.kilobytes()
    }
}

impl Cacheable for SubBlock {}
impl Cacheable for Instance {}

impl Cacheable for PlacedVm {
    const PER_KILOBYTE: usize = 4;
}

impl Cacheable for Location {
    const PER_KILOBYTE: usize = 4;
}

impl Cacheable for Block {}
impl Cacheable for Host {}

impl Cacheable for BlockTenants {
    fn kilobytes(&self) -> usize {
        1 + self.0.len() / 2
    }
}

/// Declares reads that cache the client's method of the same name, under the path of their arguments.
macro_rules! cached_reads {
    ($($name:ident($($part:ident: $kind:ty),+) -> $value:ty;)+) => {$(
        pub async fn $name(&self, $($part: &$kind),+) -> Read<$value> {
            let subject = [$($part.to_string()),+].join("/");
            $(let $part = $part.clone();)+
            self.cached_short(subject, |me| async move { me.google.$name($(&$part),+).await }).await
        }
    )+};
}

impl Reader {
    cached_reads! {
        blocks(reservation: ReservationRef) -> Vec<Block>;
        sub_blocks(reservation: ReservationRef, block: ResourceName) -> Vec<SubBlock>;
        sub_block(reservation: ReservationRef, block: ResourceName, name: ResourceName) -> SubBlock;
        placed_vms(reservation: ReservationRef, block: ResourceName) -> Vec<PlacedVm>;
        hosts(reservation: ReservationRef, block: ResourceName, name: ResourceName) -> Vec<Host>;
        host_locations(reservation: ReservationRef, block: ResourceName) -> Vec<Location>;
        instance(reference: InstanceRef) -> Instance;
        instances_on(reservation: ReservationRef, project: ProjectRef) -> Vec<Instance>;
    }

    pub async fn named_vms(
        &self,
        reservation: &ReservationRef,
        block: &ResourceName,
    ) -> Read<NamedVms> {
        let (reservation, block) = (reservation.clone(), block.clone());
        self.cached_short(format!("{reservation}/{block}"), |me| async move {
            me.google
                .named_vms(&reservation, &block)
                .await
                .map(NamedVms)
        })
        .await
    }

    pub(super) async fn block_tenants(
        &self,
        reservation: &ReservationRef,
        block: &ResourceName,
    ) -> Read<BlockTenants> {
        let (reservation, block) = (reservation.clone(), block.clone());
        self.cached_short(format!("{reservation}/{block}"), |me| async move {
            Ok(BlockTenants::of(
                &me.google.placed_vms(&reservation, &block).await?,
            ))
        })
        .await
    }
}

impl BlockTenants {
    fn of(vms: &[PlacedVm]) -> Self {
        let mut by_sub_block = BTreeMap::<_, Vec<_>>::new();
        // Neighbours in the list tend to share a sub-block, which saves most look-ups.
        for run in vms.chunk_by(|a, b| a.sub_block == b.sub_block) {
            by_sub_block
                .entry(&run[0].sub_block)
                .or_default()
                .extend(run.iter().map(|vm| (&vm.instance.project, &vm.host)));
        }
        let tallied = by_sub_block
            .into_iter()
            .map(|(hash, vms)| (hash.clone(), Tenant::tally(vms)));
        Self(tallied.collect())
    }
}
