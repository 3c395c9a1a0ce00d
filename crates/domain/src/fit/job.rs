//! What is wanted of one reservation: slices, or VMs.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::Slice;
use crate::{Keyword, keywords, query::Query, reservation::Unit, text};

keywords! {
    /// How close together GPU VMs must be.
    pub enum Within {
        Block = ("block", "One block"),
        SubBlock = ("sub-block", "One sub-block (NVLink domain)"),
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Job {
    Slices {
        #[serde(flatten)]
        slice: Slice,
        slices: u64,
    },
    Vms {
        vms: u64,
        within: Option<Within>,
    },
}

impl Job {
    /// How much it takes in all, in chips or in VMs.
    pub fn total(&self) -> u64 {
        match self {
            Self::Slices { slice, slices } => slice.chips.saturating_mul(*slices),
            Self::Vms { vms, .. } => *vms,
        }
    }

    pub fn unit(&self) -> Unit {
        match self {
            Self::Slices { .. } => Unit::Chip,
            Self::Vms { .. } => Unit::Vm,
        }
    }

    /// Whether the words that display it are a plural subject.
    pub fn is_plural(&self) -> bool {
        matches!(
            self,
            Self::Slices { slices: 2.., .. } | Self::Vms { vms: 2.., .. }
        )
    }

    /// The parameters that ask for it.
    pub fn to_query(&self) -> Query {
        match self {
            Self::Slices { slice, slices } => Query::default()
                .with("shape", slice.spelling())
                .with_some("slices", (*slices != 1).then_some(slices)),
            Self::Vms { vms, within } => Query::default()
                .with("vms", vms)
                .with_some("within", within.map(Keyword::keyword)),
        }
    }
}

impl fmt::Display for Job {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Slices { slice, slices: 1 } => write!(f, "one {slice} slice"),
            Self::Slices { slice, slices } => write!(
                f,
                "{} slices of {}",
                text::number(*slices),
                match &slice.shape {
                    Some(shape) => shape.clone(),
                    None => text::count(slice.chips, "chip"),
                }
            ),
            Self::Vms { vms, within } => {
                f.write_str(&text::count(*vms, "VM"))?;
                within.map_or(Ok(()), |within| write!(f, " in one {}", within.keyword()))
            }
        }
    }
}
