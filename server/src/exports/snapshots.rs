//! The exports of snapshots.

use axum::{Router, routing::get};
use domain::{Keyword, topology::ProjectUse};
use portal::snapshots::{Snapshot, SnapshotView, SnapshotsView, no_such_snapshot};

use super::{
    Asked, Export, RESERVATION,
    csv_table::{CsvTable, cell, gap_row},
    requests::some_left_out,
};

pub fn routes() -> Router {
    Router::new()
        .route("/snapshots", get(snapshots))
        .route("/snapshots/{id}", get(snapshot))
        .route(&format!("{RESERVATION}/snapshot"), get(preview))
}

async fn snapshots(asked: Asked) -> Export {
    asked.json_or_csv(&asked.caller.snapshots().await?, table)
}

async fn snapshot(asked: Asked) -> Export {
    let id = asked
        .parameter("id")
        .parse()
        .map_err(|_| no_such_snapshot())?;
    asked.json_or_csv(&asked.caller.snapshot(id).await?, usage)
}

async fn preview(asked: Asked) -> Export {
    asked.json(
        &asked
            .caller
            .snapshot_preview(&asked.reservation()?, &asked.query)
            .await?,
    )
}

fn table(view: &SnapshotsView) -> CsvTable {
    let headings = [
        "id",
        "project",
        "zone",
        "name",
        "made_by",
        "project_names",
        "created_at",
        "expires_at",
        "problem",
    ];
    let row = |snapshot: &Snapshot| {
        let reservation = &snapshot.anchor.reservation;
        [
            snapshot.id.to_string(),
            reservation.project.to_string(),
            reservation.zone.to_string(),
            reservation.name.to_string(),
            snapshot.made_by.email.clone(),
            snapshot.project_names.keyword().to_owned(),
            snapshot.created_at.to_string(),
            snapshot.expires_at.to_string(),
            String::new(),
        ]
    };
    let gap = view
        .is_partial
        .then(|| gap_row(headings, &[], &some_left_out()));
    CsvTable::new(
        "snapshots",
        headings,
        view.snapshots.iter().map(row).chain(gap),
    )
}

fn usage(view: &SnapshotView) -> CsvTable {
    let usage = &view.frozen.usage;
    let row = |project: String, amount: Option<u64>, is_partial: Option<bool>| {
        [
            project,
            cell(amount),
            usage.unit.keyword().to_owned(),
            cell(is_partial),
        ]
    };
    let of_project = |each: &ProjectUse| {
        row(
            each.project.label().to_string(),
            each.amount,
            Some(each.is_partial),
        )
    };
    let rest = usage.unattributed.filter(|amount| *amount > 0);
    let rest = rest.map(|amount| row("Unattributed".to_owned(), Some(amount), None));
    let rows = usage.projects.iter().map(of_project).chain(rest);
    CsvTable::new(
        "snapshot",
        ["project", "in_use", "unit", "is_partial"],
        rows,
    )
}
