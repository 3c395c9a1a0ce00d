use serde::{Deserialize, Serialize};

use crate::{
    fit::{Field, Mistake, Spot},
    names::ResourceName,
    query::Query,
};

/// The part of a reservation that VMs are aimed at.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "level", rename_all = "snake_case")]
pub enum Place {
    Reservation,
    Block {
        block: ResourceName,
    },
    SubBlock {
        block: ResourceName,
        sub_block: ResourceName,
    },
}

impl Place {
    pub fn from_query(query: &Query) -> Result<Self, Mistake> {
        let name = |field: Field| {
            field.read(query, |typed| {
                typed.parse().map_err(|error| format!("{error}."))
            })
        };
        match (name(Field::Block)?, name(Field::SubBlock)?) {
            (None, None) => Ok(Self::Reservation),
            (Some(block), None) => Ok(Self::Block { block }),
            (Some(block), Some(sub_block)) => Ok(Self::SubBlock { block, sub_block }),
            (None, Some(sub_block)) => Err(Field::Block.mistake(format!(
                "Choose the block that {sub_block} is in, or no sub-block."
            ))),
        }
    }

    /// The smallest that holds all of `spots`.
    pub fn around(spots: &[Spot]) -> Self {
        match spots {
            [
                Spot {
                    block, sub_block, ..
                },
            ] => Self::SubBlock {
                block: block.clone(),
                sub_block: sub_block.clone(),
            },
            [Spot { block, .. }, rest @ ..] if rest.iter().all(|spot| spot.block == *block) => {
                Self::Block {
                    block: block.clone(),
                }
            }
            _ => Self::Reservation,
        }
    }

    /// Refuses a name that Google does not list. `sub_blocks` are those of this place's block.
    pub fn check_among(
        &self,
        blocks: &[ResourceName],
        sub_blocks: &[ResourceName],
    ) -> Result<(), Mistake> {
        match self {
            Self::Block { block } | Self::SubBlock { block, .. } if !blocks.contains(block) => {
                Err(Field::Block.mistake(format!("This reservation has no block {block}.")))
            }
            Self::SubBlock { block, sub_block } if !sub_blocks.contains(sub_block) => {
                Err(Field::SubBlock.mistake(format!(
                    "Block {} has no sub-block {sub_block}. Choose one of its own.",
                    block.short()
                )))
            }
            _ => Ok(()),
        }
    }

    /// `query` with the parameters that name this place.
    pub fn added_to(&self, query: &Query) -> Query {
        match self {
            Self::Reservation => query.clone(),
            Self::Block { block } => query.with("block", block),
            Self::SubBlock { block, sub_block } => {
                query.with("block", block).with("sub_block", sub_block)
            }
        }
    }
}
