//! The list of snapshots, and the use that one shows, as tables.

use domain::{
    Keyword,
    damaged::DamagedRow,
    snapshots::{ProjectNames, Snapshot},
    topology::ProjectUse,
};
use jiff::Timestamp;
use portal::snapshots::SnapshotView;
use serde::Serialize;
use uuid::Uuid;

use crate::export::{NameColumns, some_left_out, with_gaps};

#[derive(Default, Serialize)]
pub struct SnapshotRow {
    id: Option<Uuid>,
    #[serde(flatten)]
    place: NameColumns,
    made_by: String,
    project_names: Option<ProjectNames>,
    created_at: Option<Timestamp>,
    expires_at: Option<Timestamp>,
    problem: String,
}

pub fn snapshots(snapshots: &[Snapshot], damaged: &[DamagedRow], is_partial: bool) -> Vec<SnapshotRow> {
    let row = |snapshot: &Snapshot| SnapshotRow {
        id: Some(snapshot.id),
        place: NameColumns::from(&snapshot.key.reservation),
        made_by: snapshot.made_by.email.clone(),
        project_names: Some(snapshot.project_names),
        created_at: Some(snapshot.created_at),
        expires_at: Some(snapshot.expires_at),
        problem: String::new(),
    };
    let gap = |problem| SnapshotRow { problem, ..SnapshotRow::default() };
    let mut rows = with_gaps(snapshots, damaged, row, gap);
    rows.extend(is_partial.then(some_left_out).map(gap));
    rows
}

#[derive(Default, Serialize)]
pub struct FrozenUseRow {
    project: String,
    in_use: Option<u64>,
    unit: &'static str,
    is_partial: Option<bool>,
}

pub fn usage(view: &SnapshotView) -> Vec<FrozenUseRow> {
    let usage = &view.frozen.usage;
    let row = |project, in_use, is_partial| FrozenUseRow { project, in_use, unit: usage.unit.keyword(), is_partial };
    let of_project = |each: &ProjectUse| row(each.project.label().to_string(), each.amount, Some(each.is_partial));
    let rest = (usage.unattributed > Some(0)).then(|| row("Unattributed".to_owned(), usage.unattributed, None));
    usage.projects.iter().map(of_project).chain(rest).collect()
}
