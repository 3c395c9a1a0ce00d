//! The exports of sharing, its review and a change.

use axum::{Router, http::StatusCode, response::IntoResponse, routing::get};
use domain::{Keyword, projects::Project};
use portal::{
    changes::no_such_change,
    sharing::{ReviewOutcome, SharingView},
};

use super::{
    Asked, Export, RESERVATION,
    csv_table::{CsvTable, cell},
};

pub fn routes() -> Router {
    Router::new()
        .route(&format!("{RESERVATION}/sharing"), get(sharing))
        .route(&format!("{RESERVATION}/sharing/review"), get(review))
        .route("/changes/{id}", get(change))
}

async fn sharing(asked: Asked) -> Export {
    asked.json_or_csv(
        &asked.caller.sharing(&asked.reservation()?).await?,
        consumers,
    )
}

async fn review(asked: Asked) -> Export {
    let outcome = asked
        .caller
        .review(&asked.reservation()?, &asked.query)
        .await?;
    let status = match outcome {
        ReviewOutcome::Reviewed(_) => StatusCode::OK,
        ReviewOutcome::Mistaken { .. } => StatusCode::BAD_REQUEST,
    };
    Ok((status, asked.json(&outcome)?).into_response())
}

async fn change(asked: Asked) -> Export {
    let id = asked
        .parameter("id")
        .parse()
        .map_err(|_| no_such_change())?;
    asked.json(&asked.caller.change(id).await?)
}

fn consumers(sharing: &SharingView) -> CsvTable {
    let (usage, share_type) = (&sharing.usage, sharing.reservation.sharing.share_type);
    let row = |project: Option<&Project>| {
        [
            cell(project.and_then(Project::number)),
            cell(project.and_then(Project::id)),
            cell(project.and_then(Project::name)),
            cell(project.and_then(|project| usage.of(project)?.amount)),
            usage.unit.keyword().to_owned(),
            share_type.keyword().to_owned(),
        ]
    };
    // Sharing that has no list of projects gets one row that names none.
    let unlisted = share_type.has_no_list().then(|| row(None));
    let listed = sharing.list.consumers.iter().map(Some).map(row);
    let headings = ["number", "id", "name", "in_use", "unit", "share_type"];
    CsvTable::new("consumers", headings, listed.chain(unlisted))
}
