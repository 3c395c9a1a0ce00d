//! Requests for access as a table.

use domain::{
    damaged::DamagedRow,
    names::{ProjectId, ProjectNumber},
    requests::{AccessRequest, RequestState},
    reservation::Unit,
};
use jiff::{Timestamp, civil::Date};
use portal::requests::RequestsView;
use serde::Serialize;
use uuid::Uuid;

use crate::export::{OwnerColumns, some_left_out, with_gaps};

#[derive(Default, Serialize)]
pub struct RequestRow {
    id: Option<Uuid>,
    state: Option<RequestState>,
    project: Option<ProjectId>,
    project_number: Option<ProjectNumber>,
    #[serde(flatten)]
    place: OwnerColumns,
    requester: String,
    reason: String,
    until: Option<Date>,
    created_at: Option<Timestamp>,
    decided_by: Option<String>,
    decided_at: Option<Timestamp>,
    decision_reason: Option<String>,
    change: Option<Uuid>,
    problem: String,
    amount: Option<u64>,
    unit: Option<Unit>,
}

pub fn first(view: &RequestsView) -> Vec<RequestRow> {
    let mut rows = requests(view.to_decide.iter().chain(own(view, &view.mine)).chain(&view.decided), &view.damaged);
    rows.extend(view.is_partial.then(|| RequestRow { problem: some_left_out(), ..RequestRow::default() }));
    rows
}

/// A person's own request can also be theirs to decide, and has one row.
pub fn own<'a>(view: &'a RequestsView, mine: &'a [AccessRequest]) -> impl Iterator<Item = &'a AccessRequest> {
    let has_both = view.groups.len() > 1;
    mine.iter().filter(move |request| !(has_both && view.is_to_decide(request)))
}

pub fn requests<'a>(requests: impl IntoIterator<Item = &'a AccessRequest>, damaged: &[DamagedRow]) -> Vec<RequestRow> {
    let row = |request @ AccessRequest { project, decision, .. }: &AccessRequest| RequestRow {
        id: Some(request.id),
        state: Some(request.state),
        project: project.id().cloned(),
        project_number: project.number(),
        place: OwnerColumns::of(&request.key.reservation),
        requester: request.requester.email.clone(),
        reason: request.reason.clone(),
        until: request.until,
        created_at: Some(request.created_at),
        decided_by: decision.as_ref().map(|decision| decision.by.email.clone()),
        decided_at: decision.as_ref().map(|decision| decision.at),
        decision_reason: decision.as_ref().and_then(|decision| decision.reason.clone()),
        change: request.change,
        problem: String::new(),
        amount: request.amount,
        unit: request.amount.and(request.unit),
    };
    with_gaps(requests, damaged, row, |problem| RequestRow { problem, ..RequestRow::default() })
}
