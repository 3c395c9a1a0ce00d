//! Past changes. The columns are public interface: add to the end, and rename nothing.

use axum::{Router, routing::get};
use domain::{Keyword, fleet::Gap, history::Drift, links, projects::Project, sharing::Sharing};
use portal::history::{History, PastChange};

use super::{
    Asked, Export, RESERVATION,
    csv_table::{CsvTable, cell, project_gap_row},
};

pub fn routes() -> Router {
    Router::new()
        .route(links::HISTORY, get(of_all))
        .route(&format!("{RESERVATION}/history"), get(of_one))
}

async fn of_all(asked: Asked) -> Export {
    let all = asked.caller.history(&asked.query).await?;
    asked.json_or_csv(&all, |all| table(&all.history, &all.coverage.gaps))
}

async fn of_one(asked: Asked) -> Export {
    let reference = asked.reservation()?;
    let one = asked.caller.history_of(&reference, &asked.query).await?;
    asked.json_or_csv(&one, |one| table(&one.history, &[]))
}

fn table(history: &History, gaps: &[Gap]) -> CsvTable {
    let headings = [
        "time",
        "id",
        "project",
        "zone",
        "name",
        "person",
        "reason",
        "change",
        "state",
        "gaining",
        "losing",
        "consumers_before",
        "consumers_after",
        "vertex_ai_before",
        "vertex_ai_after",
        "operations",
        "changed_elsewhere_before",
        "problem",
    ];
    let labels = |projects: &[Project]| spaced(projects.iter().map(Project::label));
    // Never empty, so that an empty cell can mean unknown.
    let consumers = |sharing: &Sharing| match sharing.consumers.len() {
        0 => "none".to_owned(),
        _ => spaced(&sharing.consumers),
    };
    let row = |change: &PastChange| {
        let PastChange {
            entry,
            before,
            after,
            ..
        } = change;
        [
            entry.created_at.to_string(),
            entry.id.clone(),
            entry.reservation.project.to_string(),
            entry.reservation.zone.to_string(),
            entry.reservation.name.to_string(),
            entry.made_by.clone(),
            cell(entry.reason.as_ref()),
            entry.proposal.headline(),
            entry.state.keyword().to_owned(),
            labels(&entry.proposal.gaining),
            labels(&entry.proposal.losing),
            consumers(before),
            cell(after.as_ref().map(consumers)),
            before.vertex_ai.to_string(),
            cell(after.as_ref().map(|after| after.vertex_ai)),
            spaced(&entry.operations),
            cell(entry.changed_elsewhere_before.as_ref().map(Drift::in_words)),
            String::new(),
        ]
    };
    let unread = |gap: &Gap| project_gap_row(headings, "project", gap);
    let rows = history.changes.iter().map(row);
    CsvTable::new("history", headings, rows.chain(gaps.iter().map(unread)))
}

/// With commas, a spreadsheet would take a list of project numbers for one number.
fn spaced(items: impl IntoIterator<Item = impl ToString>) -> String {
    let items: Vec<_> = items.into_iter().map(|item| item.to_string()).collect();
    items.join(" ")
}
