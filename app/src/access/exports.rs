//! The tables of who can use what.

use domain::{
    Keyword,
    access::Column,
    fleet::Gap,
    names::{ProjectId, ProjectNumber},
    problem::Problem,
    requests::AccessRequest,
    reservation::Unit,
    topology::ProjectUse,
};
use jiff::Timestamp;
use portal::access::{AccessView, Holding, ProjectView};
use serde::Serialize;

use crate::export::OwnerColumns;

#[derive(Default, Serialize)]
pub struct CellRow {
    project_id: Option<ProjectId>,
    project_number: Option<ProjectNumber>,
    #[serde(flatten)]
    place: OwnerColumns,
    access: &'static str,
    in_use: Option<u64>,
    unit: Option<Unit>,
    problem: String,
}

/// A row for each project on each reservation, which is what a pivot table takes.
pub fn cells(AccessView { matrix, coverage, .. }: &AccessView) -> Vec<CellRow> {
    let row = |column: &Column, access, used: Option<&ProjectUse>| CellRow {
        project_id: used.and_then(|used| used.project.id().cloned()),
        project_number: used.and_then(|used| used.project.number()),
        place: OwnerColumns::of(&column.reservation.reference),
        access,
        in_use: used.and_then(|used| used.amount),
        unit: Some(column.usage.unit),
        problem: in_words(column.use_gap.as_ref().filter(|_| used.is_none_or(|used| used.is_partial))),
    };
    let listed = matrix.cells().map(|(column, used)| row(column, used.access.keyword(), Some(used)));
    // Sharing that has no list of projects gets one row that names none.
    let unlisted = matrix.reservations.iter().filter_map(|column| {
        let share_type = column.reservation.sharing.share_type;
        share_type.has_no_list().then(|| row(column, share_type.keyword(), None))
    });
    let gap = |Gap { project, problem }: &Gap| CellRow {
        place: OwnerColumns::of(project),
        problem: problem.to_string(),
        ..CellRow::default()
    };
    listed.chain(unlisted).chain(coverage.gaps.iter().map(gap)).collect()
}

#[derive(Default, Serialize)]
pub struct HoldingRow {
    #[serde(flatten)]
    place: OwnerColumns,
    access: &'static str,
    hardware: Option<String>,
    in_use: Option<u64>,
    unit: Option<Unit>,
    ends_at: Option<Timestamp>,
    problem: String,
}

pub fn holdings(view: &ProjectView) -> Vec<HoldingRow> {
    let held = |Holding { reservation, access, used, unit, use_gap }: &Holding| HoldingRow {
        place: OwnerColumns::of(&reservation.reference),
        access: access.keyword(),
        hardware: Some(reservation.hardware.label()),
        in_use: used.as_ref().and_then(|used| used.amount),
        unit: Some(*unit),
        ends_at: reservation.ends_at,
        problem: in_words(use_gap.as_ref()),
    };
    let granted = |request: &AccessRequest| HoldingRow {
        place: OwnerColumns::of(&request.key.reservation),
        access: request.state.keyword(),
        hardware: request.launch_facts.as_ref().map(|facts| facts.hardware.label()),
        ..HoldingRow::default()
    };
    let gap = |Gap { project, problem }: &Gap| HoldingRow {
        place: OwnerColumns::of(project),
        problem: problem.to_string(),
        ..HoldingRow::default()
    };
    let own_gap = view.owns_gap.clone().map(|problem| Gap { project: view.project.label(), problem });
    let gaps = view.coverage.gaps.iter().chain(&own_gap).map(gap);
    view.owns.iter().chain(&view.may_use).map(held).chain(view.granted.iter().map(granted)).chain(gaps).collect()
}

fn in_words(problem: Option<&Problem>) -> String {
    problem.map(ToString::to_string).unwrap_or_default()
}
