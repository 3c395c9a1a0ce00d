//! Waves as a link keeps them: `wave=2.21-24&wave=1.7,2.1-12`, by block and sub-block number.
//!
//! Teams stop their VMs before a wave, and Google forgets maintenance that has finished, so the
//! same waves cannot be worked out a second time.

use std::{fmt, str::FromStr};

use crate::{names::ResourceName, problem::Problem, query::Query, text};

pub const PARAMETER: &str = "wave";
/// Proxies refuse addresses that are much longer.
const MAX_LENGTH: usize = 4_000;

/// Sub-blocks of one block, with consecutive numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Run {
    block: u16,
    first: u16,
    last: u16,
}

/// The numbers that end the names of a block and of its sub-block.
pub(super) fn numbers(block: &ResourceName, name: &ResourceName) -> Option<(u16, u16)> {
    Some((block.short().parse().ok()?, name.short().parse().ok()?))
}

impl Run {
    pub fn all(self) -> impl Iterator<Item = (u16, u16)> {
        (self.first..=self.last).map(move |number| (self.block, number))
    }

    pub fn covering(sub_blocks: impl IntoIterator<Item = (u16, u16)>) -> Vec<Self> {
        let mut runs = Vec::<Self>::new();
        for (block, number) in sub_blocks {
            match runs.last_mut() {
                Some(run) if run.block == block && run.last.checked_add(1) == Some(number) => {
                    run.last = number;
                }
                _ => runs.push(Self {
                    block,
                    first: number,
                    last: number,
                }),
            }
        }
        runs
    }
}

impl FromStr for Run {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        let (block, span) = text.split_once('.').ok_or(())?;
        let (first, last) = span.split_once('-').unwrap_or((span, span));
        let [block, first, last] = [block, first, last].map(|it| it.parse().map_err(drop));
        let run = Self {
            block: block?,
            first: first?,
            last: last?,
        };
        // No block has nearly so many sub-blocks.
        let is_sound = run.first <= run.last && run.last - run.first < 1_000;
        is_sound.then_some(run).ok_or(())
    }
}

impl fmt::Display for Run {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.block, self.first)?;
        if self.last > self.first {
            write!(f, "-{}", self.last)?;
        }
        Ok(())
    }
}

/// The waves that an earlier plan had.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SavedWaves(pub(super) Vec<Vec<Run>>);

impl SavedWaves {
    pub fn from_query(query: &Query) -> Result<Self, Problem> {
        if query.all(PARAMETER).map(str::len).sum::<usize>() > MAX_LENGTH {
            return Err(Problem::invalid(format!(
                "“{PARAMETER}” is over the limit of {} characters.",
                text::number(MAX_LENGTH as u64)
            )));
        }
        let wave = |typed: &str| {
            let runs: Result<_, ()> = typed.split(',').map(|run| run.trim().parse()).collect();
            runs.map_err(|()| {
                Problem::invalid(format!(
                    "“{PARAMETER}” must list sub-blocks as in 2.1-12, and “{}” does not. Check that the whole link was copied.",
                    text::excerpt(typed, 60)
                ))
            })
        };
        let given = query.all(PARAMETER).filter(|it| !it.trim().is_empty());
        given.map(wave).collect::<Result<_, _>>().map(Self)
    }

    /// `None` when they are too many for a link.
    pub(super) fn to_query(&self) -> Option<Query> {
        let waves = self.0.iter();
        let query = Query::from_iter(waves.map(|runs| (PARAMETER, text::comma_separated(runs))));
        (query.to_string().len() <= MAX_LENGTH).then_some(query)
    }
}
