//! Events as a table.

use domain::{
    events::{EventKind, Onset},
    fleet::Gap,
    names::ResourceName,
    text,
};
use jiff::Timestamp;
use portal::timeline::{MAX_EXPORTED, ShownEvent, Timeline};
use serde::Serialize;

use crate::export::OwnerColumns;

#[derive(Default, Serialize)]
pub struct EventRow {
    kind: Option<EventKind>,
    #[serde(flatten)]
    place: OwnerColumns,
    block: Option<ResourceName>,
    sub_block: Option<ResourceName>,
    /// With commas, a spreadsheet would take project numbers for one number.
    projects: String,
    started_at: Option<Timestamp>,
    ended_at: Option<Timestamp>,
    onset: Option<Onset>,
    unobserved_since: Option<Timestamp>,
    summary: String,
    problem: String,
}

pub fn events(timeline: &Timeline, gaps: &[Gap]) -> Vec<EventRow> {
    let row = |event: &ShownEvent| EventRow {
        kind: Some(event.kind),
        place: event.reservation.as_ref().map_or_else(|| OwnerColumns::of(&event.owner_project), OwnerColumns::of),
        block: event.block.clone(),
        sub_block: event.sub_block.clone(),
        projects: text::joined(&event.projects, " "),
        started_at: Some(event.started_at),
        ended_at: event.ended_at,
        onset: Some(event.onset),
        unobserved_since: event.unobserved_since,
        summary: event.summary.clone(),
        problem: String::new(),
    };
    let gap = |Gap { project, problem }: &Gap| EventRow {
        place: OwnerColumns::of(project),
        problem: problem.to_string(),
        ..EventRow::default()
    };
    let Timeline { events, without_blocks, damaged, is_cut_short, watcher, .. } = timeline;
    let others = [
        (!watcher.is_on).then(|| "The watcher is off.".to_owned()),
        (watcher.is_on && !watcher.unobserved.is_empty())
            .then(|| format!("The watcher has no full, current reading of {}.", text::and_list(&watcher.unobserved))),
        (*damaged > 0).then(|| format!("{} cannot be read.", text::count_of(*damaged, "stored event"))),
        is_cut_short.then(|| {
            format!("An export holds the newest {}. Narrow it with from and to.", text::count_of(MAX_EXPORTED, "event"))
        }),
    ];
    let others = others.into_iter().flatten().map(|problem| EventRow { problem, ..EventRow::default() });
    events.iter().map(row).chain(gaps.iter().chain(without_blocks).map(gap)).chain(others).collect()
}
