//! Parts of a reservation together with their position, from which their names follow.

use super::{Block, Host, Instance, Maintenance, Reservation, SubBlock, stable_id};

#[derive(Clone, Copy)]
pub struct BlockPlace<'a> {
    pub reservation: &'a Reservation,
    pub block: &'a Block,
    index: usize,
}

#[derive(Clone, Copy)]
pub struct SubBlockPlace<'a> {
    pub parent: BlockPlace<'a>,
    pub sub_block: &'a SubBlock,
    index: usize,
}

#[derive(Clone, Copy)]
pub struct HostPlace<'a> {
    pub parent: SubBlockPlace<'a>,
    pub host: &'a Host,
    index: usize,
}

/// A VM, and as much as there is to know about where it runs.
#[derive(Clone, Copy)]
pub struct Placed<'a> {
    pub instance: &'a Instance,
    pub zone: &'a str,
    pub reservation: Option<&'a Reservation>,
    pub host: Option<HostPlace<'a>>,
    index: usize,
}

impl Reservation {
    pub(crate) fn block_places(&self) -> impl Iterator<Item = BlockPlace<'_>> {
        let blocks = self.blocks.iter().enumerate();
        blocks.map(|(index, block)| BlockPlace {
            reservation: self,
            block,
            index,
        })
    }

    /// Every VM that uses the reservation, on a host or not.
    pub(crate) fn placed_instances(&self) -> impl Iterator<Item = Placed<'_>> {
        let hosts = self
            .block_places()
            .flat_map(BlockPlace::sub_blocks)
            .flat_map(SubBlockPlace::hosts);
        let elsewhere = self
            .instances
            .iter()
            .enumerate()
            .map(|(index, instance)| Placed {
                reservation: Some(self),
                ..Placed::unreserved(&self.zone, instance, index)
            });
        hosts.flat_map(HostPlace::instances).chain(elsewhere)
    }

    pub(crate) fn cluster(&self) -> String {
        let letters = stable_id(&self.zone)
            .to_le_bytes()
            .map(|byte| char::from(b'a' + byte % 26));
        format!(
            "{}-cluster-{}",
            self.region(),
            String::from_iter(&letters[..4])
        )
    }
}

impl<'a> BlockPlace<'a> {
    pub fn name(self) -> String {
        format!("{}-block-{:04}", self.reservation.name, self.index + 1)
    }

    pub fn path(self) -> String {
        format!(
            "{}/reservationBlocks/{}",
            self.reservation.path(),
            self.name()
        )
    }

    pub fn id(self) -> u64 {
        stable_id((self.reservation.id, self.index))
    }

    pub fn hash(self) -> String {
        topology_hash(self.id())
    }

    pub fn sub_blocks(self) -> impl Iterator<Item = SubBlockPlace<'a>> {
        let sub_blocks = self.block.sub_blocks.iter().enumerate();
        sub_blocks.map(move |(index, sub_block)| SubBlockPlace {
            parent: self,
            sub_block,
            index,
        })
    }
}

impl<'a> SubBlockPlace<'a> {
    pub fn name(self) -> String {
        format!("{}-subblock-{:04}", self.parent.name(), self.index + 1)
    }

    pub fn path(self) -> String {
        format!(
            "{}/reservationSubBlocks/{}",
            self.parent.path(),
            self.name()
        )
    }

    pub fn id(self) -> u64 {
        stable_id((self.parent.id(), self.index))
    }

    pub fn hash(self) -> String {
        topology_hash(self.id())
    }

    pub fn position(self) -> super::early_maintenance::SubBlockAt {
        (self.parent.reservation.id, self.parent.index, self.index)
    }

    pub fn maintenance(self) -> Option<Maintenance> {
        self.sub_block.maintenance.or(self.parent.block.maintenance)
    }

    pub fn hosts(self) -> impl Iterator<Item = HostPlace<'a>> {
        let hosts = self.sub_block.hosts.iter().enumerate();
        hosts.map(move |(index, host)| HostPlace {
            parent: self,
            host,
            index,
        })
    }
}

impl<'a> HostPlace<'a> {
    pub fn name(self) -> String {
        format!("{}-host-{:04}", self.parent.name(), self.index + 1)
    }

    pub fn id(self) -> u64 {
        stable_id((self.parent.id(), self.index))
    }

    pub fn hash(self) -> String {
        topology_hash(self.id())
    }

    pub fn is_degraded(self) -> bool {
        self.parent.sub_block.is_host_degraded(self.index)
    }

    pub fn is_idle(self) -> bool {
        self.host.instances.is_empty()
    }

    pub fn instances(self) -> impl Iterator<Item = Placed<'a>> {
        let reservation = self.parent.parent.reservation;
        let first = self.index * reservation.hardware.vms_per_host();
        self.host
            .instances
            .iter()
            .zip(first..)
            .map(move |(instance, index)| Placed {
                reservation: Some(reservation),
                host: Some(self),
                ..Placed::unreserved(&reservation.zone, instance, index)
            })
    }
}

impl<'a> Placed<'a> {
    pub fn unreserved(zone: &'a str, instance: &'a Instance, index: usize) -> Self {
        Self {
            instance,
            zone,
            reservation: None,
            host: None,
            index,
        }
    }

    pub fn name(self) -> String {
        let prefix = self
            .reservation
            .map_or("vm", |reservation| &reservation.name);
        match (&self.instance.name, self.host) {
            (Some(name), _) => name.clone(),
            (None, Some(HostPlace { parent, .. })) => {
                format!(
                    "{prefix}-b{}-s{}-w{}",
                    parent.parent.index + 1,
                    parent.index + 1,
                    self.index
                )
            }
            (None, None) => format!("{prefix}-w{}", self.index),
        }
    }

    pub fn id(self) -> u64 {
        stable_id((self.instance.project, self.zone, self.name()))
    }
}

/// 32 hex digits that, as at Google, cannot be told from the resource's `id`.
fn topology_hash(id: u64) -> String {
    format!(
        "{:016x}{:016x}",
        stable_id((id, "high")),
        stable_id((id, "low"))
    )
}
