//! An event as one person is shown it, with projects named by their own token.

use std::collections::BTreeSet;

use domain::{
    events::{Detail, Event, EventKind, Onset, audit_log},
    names::{ProjectRef, ReservationRef, ResourceName},
};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::Progress;
use crate::reader::{Names, Reader};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ShownEvent {
    pub kind: EventKind,
    pub owner_project: ProjectRef,
    /// `None` when it is about the whole owner project.
    pub reservation: Option<ReservationRef>,
    pub block: Option<ResourceName>,
    pub sub_block: Option<ResourceName>,
    /// By ID, or by number where the person cannot read the project.
    pub projects: Vec<ProjectRef>,
    /// Whether `projects` is everyone whom it affected.
    pub shows_everyone: bool,
    pub summary: String,
    pub started_at: Timestamp,
    /// `None` while it lasts.
    pub ended_at: Option<Timestamp>,
    pub onset: Onset,
    /// For a change of sharing, the last reading before it.
    pub not_before: Option<Timestamp>,
    /// Since when readings have not shown it, if that is too short a time to end it.
    pub clear_since: Option<Timestamp>,
    /// How often it cleared and came back.
    pub flaps: u64,
    /// It ended because its sub-block or reservation is no longer listed.
    pub is_gone: bool,
    /// It has not been seen to end, but the watcher has had no reading of it since this time.
    pub unobserved_since: Option<Timestamp>,
    /// Where Google says who changed the sharing.
    pub audit_log: Option<String>,
}

pub(super) async fn show(
    reader: &Reader,
    events: Vec<Event>,
    progress: &Progress,
) -> Vec<ShownEvent> {
    // An owner goes by its number until the watcher has read one of its reservations.
    let owners = events.iter().map(|event| &event.owner);
    let wanted: BTreeSet<_> = owners
        .filter(|owner| matches!(owner, ProjectRef::Number(_)))
        .chain(events.iter().flat_map(|event| &event.projects))
        .cloned()
        .collect();
    let names = if wanted.is_empty() {
        Names::default()
    } else {
        reader.names_in_time(wanted).await
    };
    let shown = |event: Event| {
        let mut projects: Vec<_> = event
            .projects
            .iter()
            .map(|project| names.get(project).label())
            .collect();
        projects
            .sort_by_cached_key(|label| (matches!(label, ProjectRef::Number(_)), label.clone()));
        let reservation = event.key.as_ref().map(|key| key.reservation.clone());
        let not_before = match event.detail {
            Detail::Sharing { after, .. } => Some(after),
            _ => None,
        };
        ShownEvent {
            kind: event.kind(),
            projects,
            shows_everyone: event.shows_everyone(),
            summary: event.describe(&|project| names.get(project)),
            unobserved_since: progress.unobserved_since(&event),
            audit_log: reservation
                .as_ref()
                .zip(not_before)
                .map(|(reservation, after)| audit_log(reservation, after, event.started_at)),
            reservation,
            not_before,
            owner_project: names.get(&event.owner).label(),
            block: event.block,
            sub_block: event.sub_block,
            started_at: event.started_at,
            ended_at: event.ended_at,
            onset: event.onset,
            clear_since: event
                .tracking
                .clear_since
                .filter(|_| event.ended_at.is_none()),
            flaps: event.tracking.flaps,
            is_gone: event.tracking.is_gone,
        }
    };
    events.into_iter().map(shown).collect()
}
