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

impl Reader {
    pub async fn blocks(&self, reservation: &ReservationRef) -> Read<Vec<Block>> {
        self.cached_short(reservation.to_string(), self.google.blocks(reservation))
            .await
    }

    pub async fn sub_blocks(
        &self,
        reservation: &ReservationRef,
        block: &ResourceName,
    ) -> Read<Vec<SubBlock>> {
        let read = self.google.sub_blocks(reservation, block);
        self.cached_short(format!("{reservation}/{block}"), read)
            .await
    }

    /// With Google's count of slices, which lists may leave out.
    pub async fn full_sub_block(
        &self,
        reservation: &ReservationRef,
        block: &ResourceName,
        name: &ResourceName,
    ) -> Read<SubBlock> {
        let read = self.google.sub_block(reservation, block, name);
        self.cached_short(format!("{reservation}/{block}/{name}"), read)
            .await
    }

    pub async fn placed_vms(
        &self,
        reservation: &ReservationRef,
        block: &ResourceName,
    ) -> Read<Vec<PlacedVm>> {
        let read = self.google.placed_vms(reservation, block);
        self.cached_short(format!("{reservation}/{block}"), read)
            .await
    }

    pub(super) async fn block_tenants(
        &self,
        reservation: &ReservationRef,
        block: &ResourceName,
    ) -> Read<BlockTenants> {
        let read = async {
            Ok(BlockTenants::of(
                &self.google.placed_vms(reservation, block).await?,
            ))
        };
        self.cached_short(format!("{reservation}/{block}"), read)
            .await
    }

    pub async fn hosts(
        &self,
        reservation: &ReservationRef,
        block: &ResourceName,
        sub_block: &ResourceName,
    ) -> Read<Vec<Host>> {
        let read = self.google.hosts(reservation, block, sub_block);
        self.cached_short(format!("{reservation}/{block}/{sub_block}"), read)
            .await
    }

    pub async fn host_locations(
        &self,
        reservation: &ReservationRef,
        block: &ResourceName,
    ) -> Read<Vec<Location>> {
        let read = self.google.host_locations(reservation, block);
        self.cached_short(format!("{reservation}/{block}"), read)
            .await
    }

    pub async fn instance(&self, reference: &InstanceRef) -> Read<Instance> {
        self.cached_short(reference.to_string(), self.google.instance(reference))
            .await
    }

    pub(super) async fn instances_on(
        &self,
        reservation: &ReservationRef,
        project: &ProjectRef,
    ) -> Read<Vec<Instance>> {
        let read = self.google.instances_on(reservation, project);
        self.cached_short(format!("{reservation}/{project}"), read)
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
