//! Which blocks, sub-blocks and hosts a search means.

use super::{is_hash, is_numeric_id, word_finds};
use crate::{
    names::{ReservationRef, ResourceName},
    pasted,
    reservation::Reservation,
    topology::{Block, SubBlock},
};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Part {
    /// By name, ID or hash, or part of one.
    Named(String),
    /// By the numbers that end their names.
    Numbered {
        block: Option<u64>,
        sub_block: Option<u64>,
        /// The other words, of which one may name the reservation.
        beside: Vec<String>,
    },
}

impl Part {
    /// Reads such as `block 0001, sub-block 7 of ironwood-train`.
    pub(super) fn numbered(words: &[&str]) -> Option<Self> {
        let (mut block, mut sub_block, mut beside) = (None, None, Vec::new());
        for (index, word) in words.iter().enumerate() {
            let number = words.get(index + 1).and_then(|next| next.parse().ok());
            let follows_sub = words[..index].last() == Some(&"sub");
            match *word {
                "block" if !follows_sub => block = block.or(number),
                "block" | "sub-block" | "subblock" | "cube" => sub_block = sub_block.or(number),
                _ if word.len() > 3 && !pasted::is_digits(word) => beside.push((*word).to_owned()),
                _ => {}
            }
        }
        block.or(sub_block).map(|_| Self::Numbered {
            block,
            sub_block,
            beside,
        })
    }

    /// The reservations to look in, likeliest first.
    pub fn places(&self, reservations: &[Reservation]) -> Vec<ReservationRef> {
        let mut places: Vec<_> = reservations.iter().collect();
        match self {
            // Google starts a block's name with its reservation's.
            Self::Named(word) => places.sort_by_key(|each| !is_inside(word, &each.reference.name)),
            Self::Numbered { beside, .. } => {
                let is_named =
                    |each: &&Reservation| beside.iter().any(|word| word_finds(word, each));
                if places.iter().any(is_named) {
                    places.retain(is_named);
                }
            }
        }
        places.retain(|each| each.has_blocks());
        places.iter().map(|each| each.reference.clone()).collect()
    }

    pub fn is_cluster_of(&self, block: &Block) -> bool {
        matches!(self, Self::Named(word) if block.location.cluster.as_ref() == Some(word))
    }

    pub fn is_block(&self, reservation: &ReservationRef, found: &Block) -> bool {
        match self {
            // A part of the reservation's own name is in all of its blocks' names too.
            Self::Named(word) => {
                (found.name.as_str().contains(word) && !reservation.name.as_str().contains(word))
                    || identifies(word, &found.id, &found.location.block)
            }
            Self::Numbered {
                block, sub_block, ..
            } => sub_block.is_none() && number_of(&found.name) == *block,
        }
    }

    /// Whether the sub-blocks of `found` are worth a call.
    pub fn may_be_in(&self, found: &Block) -> bool {
        match self {
            Self::Named(word) => is_hash(word) || word.contains("block"),
            Self::Numbered {
                block, sub_block, ..
            } => sub_block.is_some() && (block.is_none() || number_of(&found.name) == *block),
        }
    }

    /// Whether its name begins with that of `block`, so that no other block need be opened.
    pub fn is_named_after(&self, block: &Block) -> bool {
        matches!(self, Self::Named(word) if is_inside(word, &block.name))
    }

    pub fn is_sub_block(&self, found: &SubBlock) -> bool {
        match self {
            Self::Named(word) => {
                found.name.as_str().contains(word)
                    || is_inside(word, &found.name)
                    || identifies(word, &found.id, &found.location.sub_block)
            }
            Self::Numbered { sub_block, .. } => number_of(&found.name) == *sub_block,
        }
    }

    /// What a host's hash would begin with. A long number is an ID, and no hash.
    pub fn host_hash(&self) -> Option<&str> {
        match self {
            Self::Named(word) if is_hash(word) && !is_numeric_id(word) => Some(word),
            _ => None,
        }
    }
}

fn number_of(name: &ResourceName) -> Option<u64> {
    name.short().parse().ok()
}

fn is_inside(word: &str, outer: &ResourceName) -> bool {
    (word.strip_prefix(outer.as_str())).is_some_and(|rest| rest.starts_with('-'))
}

/// Whether `word` is the `id` of a block or sub-block, or begins its `hash`.
fn identifies(word: &str, id: &Option<String>, hash: &Option<String>) -> bool {
    id.as_deref() == Some(word)
        || (is_hash(word) && hash.as_ref().is_some_and(|hash| hash.starts_with(word)))
}
