//! Past changes as a table.

use domain::{
    changes::ChangeState,
    damaged::DamagedRow,
    fleet::Gap,
    history::{Drift, PastChange},
    projects::Project,
    sharing::Sharing,
    text,
};
use jiff::Timestamp;
use serde::Serialize;

use crate::export::{NameColumns, with_gaps};

#[derive(Default, Serialize)]
pub struct ChangeRow {
    time: Option<Timestamp>,
    id: String,
    #[serde(flatten)]
    place: NameColumns,
    person: String,
    reason: Option<String>,
    change: String,
    state: Option<ChangeState>,
    gaining: String,
    losing: String,
    consumers_before: String,
    consumers_after: Option<String>,
    vertex_ai_before: Option<bool>,
    vertex_ai_after: Option<bool>,
    operations: String,
    changed_elsewhere_before: Option<String>,
    problem: String,
}

pub fn changes(changes: &[PastChange], damaged: &[DamagedRow], gaps: &[Gap]) -> Vec<ChangeRow> {
    // Never empty, so that an empty cell can mean unknown.
    let consumers = |of: &Sharing| if of.consumers.is_empty() { "none".to_owned() } else { spaced(&of.consumers) };
    let row = |PastChange { entry, before, after, .. }: &PastChange| ChangeRow {
        time: Some(entry.created_at),
        id: entry.id.clone(),
        place: NameColumns::from(&entry.reservation),
        person: entry.made_by.clone(),
        reason: entry.reason.clone(),
        change: entry.proposal.headline(),
        state: Some(entry.state),
        gaining: spaced(entry.proposal.gaining.iter().map(Project::label)),
        losing: spaced(entry.proposal.losing.iter().map(Project::label)),
        consumers_before: consumers(before),
        consumers_after: after.as_ref().map(consumers),
        vertex_ai_before: Some(before.vertex_ai),
        vertex_ai_after: after.as_ref().map(|after| after.vertex_ai),
        operations: spaced(&entry.operations),
        changed_elsewhere_before: entry.changed_elsewhere_before.as_ref().map(Drift::in_words),
        problem: String::new(),
    };
    let gap = |Gap { project, problem }: &Gap| ChangeRow {
        place: project.into(),
        problem: problem.to_string(),
        ..ChangeRow::default()
    };
    let mut rows = with_gaps(changes, damaged, row, |problem| ChangeRow { problem, ..ChangeRow::default() });
    rows.extend(gaps.iter().map(gap));
    rows
}

/// A list in one cell. With commas, a spreadsheet would take project numbers for one number.
fn spaced(items: impl IntoIterator<Item = impl std::fmt::Display>) -> String {
    text::joined(items, " ")
}
