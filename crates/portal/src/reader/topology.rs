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

impl Reader {
    pub async fn blocks(&self, reservation: &ReservationRef) -> Read<Vec<Block>> {
        let reservation = reservation.clone();
        self.cached_short(reservation.to_string(), |me| async move {
            me.google.blocks(&reservation).await
        })
        .await
    }

    pub async fn sub_blocks(
        &self,
        reservation: &ReservationRef,
        block: &ResourceName,
    ) -> Read<Vec<SubBlock>> {
        let (reservation, block) = (reservation.clone(), block.clone());
        self.cached_short(format!("{reservation}/{block}"), |me| async move {
            me.google.sub_blocks(&reservation, &block).await
        })
        .await
    }

    /// With Google's count of slices, which lists may leave out.
    pub async fn full_sub_block(
        &self,
        reservation: &ReservationRef,
        block: &ResourceName,
        name: &ResourceName,
    ) -> Read<SubBlock> {
        let (reservation, block, name) = (reservation.clone(), block.clone(), name.clone());
        self.cached_short(format!("{reservation}/{block}/{name}"), |me| async move {
            me.google.sub_block(&reservation, &block, &name).await
        })
        .await
    }

    pub async fn placed_vms(
        &self,
        reservation: &ReservationRef,
        block: &ResourceName,
    ) -> Read<Vec<PlacedVm>> {
        let (reservation, block) = (reservation.clone(), block.clone());
        self.cached_short(format!("{reservation}/{block}"), |me| async move {
            me.google.placed_vms(&reservation, &block).await
        })
        .await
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

    pub async fn hosts(
        &self,
        reservation: &ReservationRef,
        block: &ResourceName,
        sub_block: &ResourceName,
    ) -> Read<Vec<Host>> {
        let (reservation, block, sub_block) =
            (reservation.clone(), block.clone(), sub_block.clone());
        self.cached_short(
            format!("{reservation}/{block}/{sub_block}"),
            |me| async move { me.google.hosts(&reservation, &block, &sub_block).await },
        )
        .await
    }

    pub async fn host_locations(
        &self,
        reservation: &ReservationRef,
        block: &ResourceName,
    ) -> Read<Vec<Location>> {
        let (reservation, block) = (reservation.clone(), block.clone());
        self.cached_short(format!("{reservation}/{block}"), |me| async move {
            me.google.host_locations(&reservation, &block).await
        })
        .await
    }

    pub async fn instance(&self, reference: &InstanceRef) -> Read<Instance> {
        let reference = reference.clone();
        self.cached_short(reference.to_string(), |me| async move {
            me.google.instance(&reference).await
        })
        .await
    }

    pub async fn instances_on(
        &self,
        reservation: &ReservationRef,
        project: &ProjectRef,
    ) -> Read<Vec<Instance>> {
        let (reservation, project) = (reservation.clone(), project.clone());
        self.cached_short(format!("{reservation}/{project}"), |me| async move {
            me.google.instances_on(&reservation, &project).await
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
