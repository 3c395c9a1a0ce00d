//! A VM, and where it is.

use serde::{Deserialize, Serialize};

use super::{Block, Level, Location, SubBlock};
use crate::{
    links,
    names::{InstanceRef, ReservationRef, ResourceName},
    query::Query,
    reservation::MachineType,
};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Instance {
    #[serde(flatten)]
    pub reference: InstanceRef,
    pub status: Option<String>,
    pub machine_type: Option<String>,
    pub location: Location,
    /// What it consumes now, which is not always what it asked for.
    pub reservation: Option<ReservationRef>,
    pub block: Option<ResourceName>,
    pub sub_block: Option<ResourceName>,
}

impl Instance {
    /// Where it is, in a sentence.
    pub fn summary(&self) -> String {
        let parts = [("sub-block", &self.sub_block), ("block", &self.block)];
        let parts = parts
            .into_iter()
            .filter_map(|(level, name)| Some(format!("{level} {} of ", name.as_ref()?.short())));
        let place = match &self.reservation {
            Some(reservation) => format!(
                "This VM runs on {}{}",
                parts.collect::<String>(),
                reservation.name
            ),
            None => "Google reports no reservation for this VM".to_owned(),
        };
        match &self.location.cluster {
            Some(cluster) => format!("{place}, in cluster {cluster}."),
            None if self.location == Location::default() => {
                format!("{place}. Its physical location is unknown.")
            }
            None => format!("{place}."),
        }
    }

    /// The name of its block or sub-block.
    pub fn name_at(&self, level: Level) -> Option<&ResourceName> {
        match level {
            Level::Block => self.block.as_ref(),
            Level::SubBlock => self.sub_block.as_ref(),
            Level::Cluster | Level::Host => None,
        }
    }

    /// The reservation whose blocks would name the one that it reports only by hash.
    pub fn unnamed_block_in(&self) -> Option<ReservationRef> {
        let is_unnamed = self.block.is_none() && self.location.block.is_some();
        self.reservation.clone().filter(|_| is_unnamed)
    }

    /// The block whose sub-blocks would name the one that it reports only by hash.
    pub fn unnamed_sub_block_in(&self) -> Option<(ReservationRef, ResourceName)> {
        let is_unnamed = self.sub_block.is_none() && self.location.sub_block.is_some();
        let block = self.reservation.clone().zip(self.block.clone());
        block.filter(|_| is_unnamed)
    }

    pub fn name_block(&mut self, blocks: &[Block]) {
        let is_it = |each: &&Block| self.is_at(Level::Block, &each.location);
        if let Some(found) = blocks.iter().find(is_it) {
            self.block.get_or_insert(found.name.clone());
        }
    }

    pub fn name_sub_block(&mut self, sub_blocks: &[SubBlock]) {
        let is_it = |each: &&SubBlock| self.is_at(Level::SubBlock, &each.location);
        if let Some(found) = sub_blocks.iter().find(is_it) {
            self.sub_block.get_or_insert(found.name.clone());
        }
    }

    fn is_at(&self, level: Level, place: &Location) -> bool {
        place.at(level).is_some() && place.at(level) == self.location.at(level)
    }

    /// What finds its sub-block on the map.
    pub fn mark(&self) -> Option<&str> {
        self.sub_block
            .as_ref()
            .map(ResourceName::as_str)
            .or(self.location.sub_block.as_deref())
    }

    /// The page that shows where it is at `level`. Without names, its hash leads there by search.
    pub fn link_at(&self, level: Level) -> Option<String> {
        let (reservation, id) = (self.reservation.as_ref()?, self.location.at(level)?);
        let block = self.block.as_ref();
        let sub_block = (block.zip(self.sub_block.as_ref()))
            .map(|(block, sub_block)| links::sub_block(reservation, block, sub_block));
        let by_name = match level {
            Level::Cluster => Some(links::topology(reservation)),
            Level::Block => block.map(|block| links::block(reservation, block)),
            Level::SubBlock => sub_block,
            Level::Host => sub_block.map(|page| links::host_on(&page, id)),
        };
        Some(by_name.unwrap_or_else(|| Query::default().with("q", id).on(links::SEARCH)))
    }

    /// How many TPU chips it has.
    pub fn chips(&self) -> Option<u64> {
        MachineType(self.machine_type.as_deref()?).chips()
    }
}
