//! The calendar as a table.

use domain::{
    calendar::{Entry, EntryKind},
    fleet::Gap,
};
use jiff::Timestamp;
use portal::calendar::CalendarView;
use serde::Serialize;

use crate::export::OwnerColumns;

#[derive(Default, Serialize)]
pub struct EntryRow {
    kind: Option<EntryKind>,
    starts_at: Option<Timestamp>,
    ends_at: Option<Timestamp>,
    is_all_day: Option<bool>,
    title: String,
    detail: String,
    #[serde(flatten)]
    place: OwnerColumns,
    uid: String,
    problem: String,
}

pub fn entries(view: &CalendarView) -> Vec<EntryRow> {
    let row = |entry: &Entry| EntryRow {
        kind: Some(entry.kind),
        starts_at: Some(entry.starts_at),
        ends_at: entry.ends_at,
        is_all_day: Some(entry.is_all_day),
        title: entry.title.clone(),
        detail: entry.detail.clone(),
        place: OwnerColumns::of(&entry.reservation),
        uid: entry.uid.clone(),
        problem: String::new(),
    };
    let gap = |Gap { project, problem }: &Gap| EntryRow {
        place: OwnerColumns::of(project),
        problem: problem.to_string(),
        ..EntryRow::default()
    };
    let left_out = |words: &String| EntryRow { problem: words.clone(), ..EntryRow::default() };
    let rows = view.entries.iter().map(row).chain(view.gaps.iter().map(gap));
    rows.chain(view.left_out.iter().map(left_out)).collect()
}
