//! The tables of who can use what.

use std::collections::BTreeMap;

use domain::{
    Keyword,
    access::{Column, LastUse},
    fleet::Gap,
    names::{ProjectId, ProjectNumber},
    problem::Problem,
    requests::AccessRequest,
    reservation::Unit,
    topology::ProjectUse,
};
use jiff::Timestamp;
use portal::access::{AccessRecord, AccessView, Holding, ProjectView};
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
    #[serde(flatten)]
    record: RecordColumns,
}

/// Stands for what is older than Berth's records.
const BEFORE_BERTH: &str = "before Berth";

/// They are blank unless the project is a consumer.
#[derive(Default, Serialize)]
struct RecordColumns {
    granted_by: String,
    granted_at: String,
    reason: String,
    amount: Option<u64>,
    until: String,
    last_used: String,
}

impl From<&AccessRecord> for RecordColumns {
    fn from(AccessRecord { grant, loan, last_use, .. }: &AccessRecord) -> Self {
        let [granted_by, granted_at, reason] = match grant.clone() {
            Some(grant) => {
                let elsewhere = || if grant.is_outside_berth { "outside Berth" } else { "" }.to_owned();
                [grant.by.unwrap_or_else(elsewhere), grant.at.to_string(), grant.reason.unwrap_or_else(elsewhere)]
            }
            None => [BEFORE_BERTH; 3].map(str::to_owned),
        };
        Self {
            granted_by,
            granted_at,
            reason,
            amount: loan.and_then(|terms| terms.amount),
            until: loan.and_then(|terms| terms.until).map_or("no last day".to_owned(), |day| day.to_string()),
            last_used: match last_use {
                LastUse::On(day) => day.to_string(),
                LastUse::NotSeen => BEFORE_BERTH.to_owned(),
                LastUse::Unknown => "unknown".to_owned(),
            },
        }
    }
}

/// A row for each project on each reservation, which is what a pivot table takes.
pub fn cells(AccessView { matrix, records, coverage, .. }: &AccessView) -> Vec<CellRow> {
    let records: BTreeMap<_, _> =
        records.iter().map(|each| ((&each.reservation, each.project.clone()), each)).collect();
    let row = |column: &Column, access, used: Option<&ProjectUse>| CellRow {
        project_id: used.and_then(|used| used.project.id().cloned()),
        project_number: used.and_then(|used| used.project.number()),
        place: OwnerColumns::of(&column.reservation.reference),
        access,
        in_use: used.and_then(|used| used.amount),
        record: used
            .and_then(|used| records.get(&(&column.reservation.reference, used.project.key())))
            .map(|record| RecordColumns::from(*record))
            .unwrap_or_default(),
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
    let held = |Holding { reservation, access, used, unit, use_gap, .. }: &Holding| HoldingRow {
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
