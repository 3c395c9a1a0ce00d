//! What a link asks to launch, before the reservation is known.

use super::Place;
use crate::{
    fit::{FitField, FitMistake, FitRequest},
    names::ResourceName,
    query::Query,
    topology::{Block, Topology},
};

#[derive(Clone, Debug)]
pub struct LaunchRequest {
    pub fit: FitRequest,
    pub place: Result<Place, FitMistake>,
    /// As it was sent. A form sends it even when it is blank, for "any".
    pub block: Option<String>,
    sub_block: Option<ResourceName>,
    place_without_sub_block: Result<Place, FitMistake>,
}

impl LaunchRequest {
    pub fn from_query(query: &Query) -> Self {
        Self {
            fit: FitRequest::from_query(query),
            place: Place::from_query(query),
            block: query
                .all("block")
                .next()
                .map(|block| block.trim().to_owned()),
            sub_block: FitField::SubBlock
                .read(query, str::parse)
                .unwrap_or_default(),
            place_without_sub_block: Place::from_query(&query.without("sub_block")),
        }
    }

    /// Drops and returns a sub-block that the form kept from before its block was changed.
    pub fn clear_leftover_sub_block(&mut self, topology: &Topology) -> Option<ResourceName> {
        let (chosen, sub_block) = (self.block.as_ref()?, self.sub_block.as_ref()?);
        let holds_it = |block: &&Block| match block.gap {
            None => block.sub_blocks.iter().any(|each| each.name == *sub_block),
            Some(_) => sub_block.as_str().starts_with(&format!("{}-", block.name)),
        };
        let home = topology.blocks.iter().find(holds_it);
        if !chosen.is_empty() && home.is_none_or(|home| home.name.as_str() == chosen) {
            return None;
        }
        self.place = self.place_without_sub_block.clone();
        self.sub_block.take()
    }
}
