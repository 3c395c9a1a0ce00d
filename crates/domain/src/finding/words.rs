//! A finding as a sentence without a stop.

use std::fmt;

use super::Finding;
use crate::{Keyword, requests::day_in_words, text, topology::Extent};

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Degraded {
                extent: Some((extent, all)),
                ..
            } => {
                write!(
                    f,
                    "{}, {}",
                    text::part_of(extent.sub_blocks, *all, "sub-block"),
                    extent.teams_in_words()
                )
            }
            Self::Maintenance {
                ongoing,
                scheduled,
                both,
                starts_at,
                as_of,
            } => {
                let part = |extent: &Extent, state: String| match extent.sub_blocks {
                    0 => state,
                    count => format!("{} {state}", text::count(count, "sub-block")),
                };
                let when = starts_at.map_or("with no date".to_owned(), |start| {
                    format!(
                        "for {} ({})",
                        text::date(start),
                        text::relative(start, *as_of)
                    )
                });
                let parts = [
                    ongoing
                        .as_ref()
                        .map(|extent| part(extent, "in progress".to_owned())),
                    scheduled
                        .as_ref()
                        .map(|extent| part(extent, format!("scheduled {when}"))),
                    (both.sub_blocks > 0).then(|| both.teams_in_words()),
                ];
                f.write_str(&text::capitalized(&text::joined(
                    parts.into_iter().flatten(),
                    ", ",
                )))
            }
            Self::IdleCapacity { capacity } => {
                write!(
                    f,
                    "{} idle",
                    text::part_of(
                        capacity.free().unwrap_or(0),
                        capacity.reserved,
                        capacity.unit.label()
                    )
                )
            }
            Self::Degraded { blocks, .. } => match (blocks.degraded, blocks.total) {
                (Some(1), Some(1)) => f.write_str("A fault in its only block"),
                (Some(degraded), Some(total)) if (1..=total).contains(&degraded) => {
                    let faults = if degraded == 1 { "A fault" } else { "Faults" };
                    write!(f, "{faults} in {}", text::part_of(degraded, total, "block"))
                }
                _ => f.write_str("Google reports it as degraded"),
            },
            Self::Overrun { borrower, overrun } => {
                write!(f, "{} uses {overrun}", borrower.label().in_words())
            }
            Self::Overdue { borrower, last_day } => {
                let day = day_in_words(*last_day);
                write!(f, "Lent to {} until {day}", borrower.label().in_words())
            }
            &Self::Ending {
                ends_at: end,
                as_of,
            } => {
                let verb = if end > as_of {
                    "Ends"
                } else {
                    "Was due to end"
                };
                let when = text::relative(end, as_of);
                write!(f, "{verb} {when}, on {}", text::date(end))
            }
            Self::Commitment {
                commitment,
                ends_at,
                deletes_reservation,
                as_of,
            } => {
                let verb = if commitment.auto_renew {
                    "renews"
                } else {
                    "ends"
                };
                let (when, day) = (text::relative(*ends_at, *as_of), text::date(*ends_at));
                let effect = if *deletes_reservation {
                    ", and Google then deletes the reservation"
                } else {
                    ""
                };
                write!(f, "{} {verb} {when}, on {day}{effect}", commitment.name)
            }
            Self::Idle { capacity, gpus } => match gpus {
                Some(gpus) => write!(f, "{capacity} ({gpus}) in use"),
                None => write!(f, "{capacity} in use"),
            },
        }
    }
}
