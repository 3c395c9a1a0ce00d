//! Reading blocks, sub-blocks and hosts.

use domain::{
    names::{ReservationRef, ResourceName},
    problem::Result,
    topology::{Block, Host, PlacedVm, SubBlock},
};
use futures::future::BoxFuture;
use http::Method;

use crate::{
    reservations::get,
    transport::{Call, Client},
    wire::{
        self,
        topology::{Part, Wrapped},
    },
};

impl Client {
    /// In the order of their names, and without their sub-blocks.
    pub async fn blocks(&self, reservation: &ReservationRef) -> Result<Vec<Block>> {
        let permission = "compute.reservationBlocks.list";
        let call = get(reservation, "/reservationBlocks", permission)
            .about(format!("the blocks of {}", reservation.name));
        let mut blocks = self.parts(&call, Part::into_block).await?;
        blocks.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(blocks)
    }

    /// In the order of their names, and without their tenants.
    pub fn sub_blocks<'a>(
        &'a self,
        reservation: &'a ReservationRef,
        block: &'a ResourceName,
    ) -> BoxFuture<'a, Result<Vec<SubBlock>>> {
        Box::pin(async move {
            let call = sub_blocks_of(reservation, block);
            let mut sub_blocks = self.parts(&call, Part::into_sub_block).await?;
            sub_blocks.sort_by(|a, b| a.name.cmp(&b.name));
            Ok(sub_blocks)
        })
    }

    /// The full view, which adds Google's count of slices.
    pub async fn sub_block(
        &self,
        reservation: &ReservationRef,
        block: &ResourceName,
        name: &ResourceName,
    ) -> Result<SubBlock> {
        let call = full_sub_block(reservation, block, name);
        let reply: Wrapped<Part> = self.read(&call).await?;
        reply
            .resource
            .into_sub_block()
            .ok_or_else(|| call.garbled())
    }

    /// The VMs in a block's full view.
    pub fn placed_vms<'a>(
        &'a self,
        reservation: &'a ReservationRef,
        block: &'a ResourceName,
    ) -> BoxFuture<'a, Result<Vec<PlacedVm>>> {
        Box::pin(async move {
            let call = full_block(reservation, block);
            let reply: Wrapped<Part> = self.read(&call).await?;
            Ok(reply.resource.into_placed_vms(&reservation.zone))
        })
    }

    pub async fn hosts(
        &self,
        reservation: &ReservationRef,
        block: &ResourceName,
        sub_block: &ResourceName,
    ) -> Result<Vec<Host>> {
        let call = hosts_in(
            reservation,
            &format!("{block}/reservationSubBlocks/{sub_block}"),
        )
        .about(format!("the hosts of {sub_block}"));
        let hosts: Vec<wire::topology::Host> = self.list(&call).await?;
        Ok(hosts.into_iter().map(Host::from).collect())
    }

    /// Fails rather than leave a part out, which would make the rest pass for the whole.
    async fn parts<T>(&self, call: &Call, convert: fn(Part) -> Option<T>) -> Result<Vec<T>> {
        let parts = self.list::<Part>(call).await?.into_iter().map(convert);
        parts.collect::<Option<_>>().ok_or_else(|| call.garbled())
    }
}

pub(crate) fn sub_blocks_of(reservation: &ReservationRef, block: &ResourceName) -> Call {
    let below = format!("/reservationBlocks/{block}/reservationSubBlocks");
    get(reservation, &below, "compute.reservationSubBlocks.list")
        .about(format!("the sub-blocks of {block}"))
}

pub(crate) fn full_sub_block(
    reservation: &ReservationRef,
    block: &ResourceName,
    name: &ResourceName,
) -> Call {
    let below = format!("/reservationBlocks/{block}/reservationSubBlocks/{name}");
    get(reservation, &below, "compute.reservationSubBlocks.get")
        .about(format!("sub-block {name}"))
        .query("view", "SUB_BLOCK_VIEW_FULL")
}

pub(crate) fn full_block(reservation: &ReservationRef, block: &ResourceName) -> Call {
    let below = format!("/reservationBlocks/{block}");
    get(reservation, &below, "compute.reservationBlocks.get")
        .about(format!("block {block}"))
        .query("view", "FULL")
        .query("prettyPrint", false)
}

/// Unlike every other parent, that of hosts is one percent-encoded segment. `part` begins with a block.
pub(crate) fn hosts_in(reservation: &ReservationRef, part: &str) -> Call {
    let (project, zone) = (&reservation.project, &reservation.zone);
    let parent =
        format!("reservations/{}/reservationBlocks/{part}", reservation.name).replace('/', "%2F");
    Call::compute(
        Method::GET,
        format!("projects/{project}/zones/{zone}/{parent}/hosts"),
    )
    .needing("compute.hosts.list", project)
}
