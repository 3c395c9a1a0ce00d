use std::{collections::BTreeMap, fmt, num::NonZeroU32};

use serde::{Deserialize, Serialize};

use crate::{
    fit::{FitField, FitMistake, Job, Spot},
    names::{ResourceName, parse_name},
    query::Query,
    text,
    topology::Area,
};

/// The most blocks that one link aims at.
const MAX_BLOCKS: usize = 64;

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
    /// How many of a job's slices go to each of several blocks.
    Blocks {
        slices: BTreeMap<ResourceName, u64>,
    },
}

impl Place {
    /// What follows the reservation's name in a path that targets this place.
    pub fn path_suffix(&self) -> String {
        match self {
            Self::Reservation | Self::Blocks { .. } => String::new(),
            Self::Block { block } => format!("/reservationBlocks/{block}"),
            Self::SubBlock { block, sub_block } => {
                format!("/reservationBlocks/{block}/reservationSubBlocks/{sub_block}")
            }
        }
    }

    pub fn from_query(query: &Query) -> Result<Self, FitMistake> {
        let name = |field: FitField| field.read(query, parse_name);
        if let Some(Some(slices)) = FitField::Block.read(query, slices_by_block)? {
            return match name(FitField::SubBlock)? {
                None => Ok(Self::Blocks { slices }),
                Some(_) => Err(FitField::Block.mistake("Choose one block, or no sub-block.")),
            };
        }
        match (name(FitField::Block)?, name(FitField::SubBlock)?) {
            (None, None) => Ok(Self::Reservation),
            (Some(block), None) => Ok(Self::Block { block }),
            (Some(block), Some(sub_block)) => Ok(Self::SubBlock { block, sub_block }),
            (None, Some(sub_block)) => Err(FitField::Block.mistake(format!(
                "Choose the block that {sub_block} is in, or no sub-block."
            ))),
        }
    }

    /// The smallest that holds `job`, which was placed on `spots`.
    pub fn around(job: &Job, spots: &[Spot]) -> Self {
        let in_one_block = |first: &&Spot| spots.iter().all(|spot| spot.block == first.block);
        let Some(first) = spots.first().filter(in_one_block) else {
            return Self::blocks_of(job, spots).unwrap_or(Self::Reservation);
        };
        let (block, sub_block) = (first.block.clone(), first.sub_block.clone());
        match spots {
            [_] => Self::SubBlock { block, sub_block },
            _ => Self::Block { block },
        }
    }

    fn blocks_of(job: &Job, spots: &[Spot]) -> Option<Self> {
        let Job::Slices { slice, .. } = job else {
            return None;
        };
        let in_block = |spots: &[Spot]| {
            let chips: u64 = spots.iter().map(|spot| spot.takes).sum();
            Some((
                spots.first()?.block.clone(),
                chips.checked_div(slice.chips)?,
            ))
        };
        let slices: BTreeMap<_, _> = spots
            .chunk_by(|a, b| a.block == b.block)
            .filter_map(in_block)
            .collect();
        (1..=MAX_BLOCKS)
            .contains(&slices.len())
            .then_some(Self::Blocks { slices })
    }

    /// The blocks that it lies in. Empty for anywhere in the reservation.
    pub fn blocks(&self) -> Vec<&ResourceName> {
        match self {
            Self::Reservation => Vec::new(),
            Self::Block { block } | Self::SubBlock { block, .. } => vec![block],
            Self::Blocks { slices } => slices.keys().collect(),
        }
    }

    /// The one area that holds all of it.
    pub(super) fn area(&self) -> Area<'_> {
        match self {
            Self::Reservation | Self::Blocks { .. } => Area::Reservation,
            Self::Block { block } => Area::Block(block),
            Self::SubBlock { block, sub_block } => Area::SubBlock(block, sub_block),
        }
    }

    /// Refuses a name that Google does not list. `sub_blocks` are those of this place's block.
    pub fn check_among(
        &self,
        blocks: &[ResourceName],
        sub_blocks: &[ResourceName],
    ) -> Result<(), FitMistake> {
        if let Some(block) = self
            .blocks()
            .into_iter()
            .find(|block| !blocks.contains(block))
        {
            return Err(FitField::Block.mistake(format!("This reservation has no block {block}.")));
        }
        match self {
            Self::SubBlock { block, sub_block } if !sub_blocks.contains(sub_block) => {
                Err(FitField::SubBlock.mistake(format!(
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
            Self::Blocks { slices } => {
                let share = |(block, slices)| format!("{block}:{slices}");
                query.with("block", text::comma_separated(slices.iter().map(share)))
            }
        }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let blocks = self.blocks();
        let noun = text::agree(blocks.len(), "block", "blocks");
        let blocks = text::short_list(blocks.iter().map(|block| block.short()));
        match self {
            Self::Reservation => f.write_str("this reservation"),
            Self::Block { .. } | Self::Blocks { .. } => write!(f, "{noun} {blocks}"),
            Self::SubBlock { sub_block, .. } => {
                write!(f, "sub-block {} of block {blocks}", sub_block.short())
            }
        }
    }
}

/// Reads `BLOCK:SLICES,BLOCK:SLICES`, where a count of 1 may be left out. `None` for one name.
fn slices_by_block(typed: &str) -> Result<Option<BTreeMap<ResourceName, u64>>, String> {
    if !typed.contains([',', ':']) {
        return Ok(None);
    }
    let mut slices = BTreeMap::new();
    for share in typed.split(',') {
        let (block, count) = share.split_once(':').unwrap_or((share, "1"));
        let block: ResourceName = parse_name(block.trim())?;
        let count: NonZeroU32 = count
            .trim()
            .parse()
            .map_err(|_| format!("The slices in {block} must be a whole number from 1 up."))?;
        *slices.entry(block).or_default() += u64::from(count.get());
    }
    if slices.len() > MAX_BLOCKS {
        return Err(format!("Choose at most {MAX_BLOCKS} blocks."));
    }
    Ok(Some(slices))
}
