//! Requests for access as a table.

use domain::{
    names::{ProjectId, ProjectNumber},
    requests::{AccessRequest, RequestState},
};
use jiff::{Timestamp, civil::Date};
use portal::requests::RequestsView;
use serde::Serialize;
use uuid::Uuid;

use crate::export::{OwnerColumns, some_left_out};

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
}

pub fn requests(view: &RequestsView) -> Vec<RequestRow> {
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
    };
    // A person's own request can also be theirs to decide.
    let own = view.mine.iter().filter(|own| view.to_decide.iter().all(|other| other.id != own.id));
    let gap = view.is_partial.then(|| RequestRow { problem: some_left_out(), ..RequestRow::default() });
    view.to_decide.iter().chain(own).chain(&view.decided).map(row).chain(gap).collect()
}
