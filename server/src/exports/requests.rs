//! The exports of requests for access.

use axum::{Router, routing::get};
use domain::{
    Keyword,
    problem::{Problem, ProblemKind},
};
use portal::requests::{AccessRequest, RequestsView, no_such_request};

use super::{
    Asked, Export,
    csv_table::{CsvTable, cell, gap_row},
};

pub fn routes() -> Router {
    Router::new()
        .route("/requests", get(requests))
        .route("/requests/{id}", get(request))
}

async fn requests(asked: Asked) -> Export {
    asked.json_or_csv(&asked.caller.requests().await?, table)
}

async fn request(asked: Asked) -> Export {
    let id = asked
        .parameter("id")
        .parse()
        .map_err(|_| no_such_request())?;
    asked.json(&asked.caller.request(id, &asked.query).await?)
}

fn table(view: &RequestsView) -> CsvTable {
    let headings = [
        "id",
        "state",
        "project",
        "project_number",
        "owner_project",
        "zone",
        "reservation",
        "requester",
        "reason",
        "until",
        "created_at",
        "decided_by",
        "decided_at",
        "decision_reason",
        "change",
        "problem",
    ];
    let row = |request: &AccessRequest| {
        let (reservation, decision) = (&request.anchor.reservation, request.decision.as_ref());
        [
            request.id.to_string(),
            request.state.keyword().to_owned(),
            cell(request.project.id()),
            cell(request.project.number()),
            reservation.project.to_string(),
            reservation.zone.to_string(),
            reservation.name.to_string(),
            request.requester.email.clone(),
            request.reason.clone(),
            cell(request.until),
            request.created_at.to_string(),
            cell(decision.map(|decision| &decision.by.email)),
            cell(decision.map(|decision| decision.at)),
            cell(decision.and_then(|decision| decision.reason.as_ref())),
            cell(request.change),
            String::new(),
        ]
    };
    // A person's own request can also be theirs to decide.
    let is_new = |own: &&AccessRequest| view.to_decide.iter().all(|other| other.id != own.id);
    let requests = (view.to_decide.iter())
        .chain(view.mine.iter().filter(is_new))
        .chain(&view.decided);
    let gap = view
        .is_partial
        .then(|| gap_row(headings, &[], &some_left_out()));
    CsvTable::new("requests", headings, requests.map(row).chain(gap))
}

pub(super) fn some_left_out() -> Problem {
    Problem::new(
        ProblemKind::Upstream,
        "Rows may be missing",
        "Google did not say whether you may update some reservations.",
    )
}
