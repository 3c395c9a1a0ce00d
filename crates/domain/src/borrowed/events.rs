//! The events that a borrower is shown.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::{
    events::{Detail, Event, EventKind, Onset},
    names::{ProjectRef, ResourceName},
    projects::Project,
    text,
};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct BorrowedEvent {
    pub kind: EventKind,
    pub block: Option<ResourceName>,
    pub sub_block: Option<ResourceName>,
    pub summary: String,
    /// Whether it reached the borrower's project. `None` when that is unknown.
    pub affects_you: Option<bool>,
    pub started_at: Timestamp,
    pub ended_at: Option<Timestamp>,
    pub onset: Onset,
    /// It ended because its sub-block is no longer listed.
    pub is_gone: bool,
}

impl BorrowedEvent {
    /// `None` for an event that those who work in `project` may not see.
    pub fn of(event: &Event, project: &Project) -> Option<Self> {
        let is_named = event.projects.iter().any(|each| project.answers_to(each));
        let affects_you = match event.detail {
            // Without blocks, maintenance names every consumer, whether or not it runs anything.
            Detail::Maintenance { .. } if !event.from_blocks => None,
            Detail::Fault { .. } | Detail::Maintenance { .. } => {
                (is_named || event.shows_everyone()).then_some(is_named)
            }
            Detail::Ending { .. } => Some(true),
            Detail::Loan { .. } | Detail::Overrun { .. } if is_named => Some(true),
            _ => return None,
        };
        // Only the last two name a project, and that is this one.
        let summary = event.describe(&|_: &ProjectRef| project.clone());
        Some(Self {
            kind: event.kind(),
            block: event.block.clone(),
            sub_block: event.sub_block.clone(),
            summary: match event.place() {
                Some(place) => format!("{}: {summary}", text::capitalized(&place)),
                None => summary,
            },
            affects_you,
            started_at: event.started_at,
            ended_at: event.ended_at,
            onset: event.onset,
            is_gone: event.tracking.is_gone,
        })
    }
}
