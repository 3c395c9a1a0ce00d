//! Who can use what. The columns are public interface: add to the end, and rename nothing.

use axum::{Router, routing::get};
use domain::{
    Keyword,
    access::{Column, Selection},
    fleet::Gap,
    links,
    names::ProjectRef,
    problem::Problem,
    topology::ProjectUse,
};
use portal::access::{AccessView, Holding, ProjectView};

use super::{
    Asked, Export,
    csv_table::{CsvTable, cell, project_gap_row},
};

pub fn routes() -> Router {
    Router::new()
        .route(links::ACCESS, get(matrix))
        .route("/projects/{project}", get(project))
        .route("/projects/{project}/offboarding", get(offboarding))
        .route("/projects/{project}/offboarding/outcome", get(outcome))
}

async fn matrix(asked: Asked) -> Export {
    let selection = Selection::from_query(&asked.query)?;
    asked.json_or_csv(&asked.caller.access(selection).await?, cells)
}

async fn project(asked: Asked) -> Export {
    let project = project_in(&asked)?;
    let view = asked.caller.project(&project, &asked.query).await?;
    asked.json_or_csv(&view, holdings)
}

async fn offboarding(asked: Asked) -> Export {
    asked.json(&asked.caller.offboarding(&project_in(&asked)?).await?)
}

async fn outcome(asked: Asked) -> Export {
    let (project, caller) = (project_in(&asked)?, &asked.caller);
    asked.json(&caller.offboarding_outcome(&project, &asked.query).await?)
}

fn project_in(asked: &Asked) -> Result<ProjectRef, Problem> {
    Ok(asked.parameter("project").parse()?)
}

/// A row for each project on each reservation, which is what a pivot table takes.
fn cells(access: &AccessView) -> CsvTable {
    let headings = [
        "project_id",
        "project_number",
        "owner_project",
        "zone",
        "reservation",
        "access",
        "in_use",
        "unit",
        "problem",
    ];
    let row = |column: &Column, access: &str, used: Option<&ProjectUse>| {
        let place = &column.reservation.reference;
        [
            cell(used.and_then(|used| used.project.id())),
            cell(used.and_then(|used| used.project.number())),
            place.project.to_string(),
            place.zone.to_string(),
            place.name.to_string(),
            access.to_owned(),
            cell(used.and_then(|used| used.amount)),
            column.usage.unit.keyword().to_owned(),
            String::new(),
        ]
    };
    let matrix = &access.matrix;
    let listed = matrix
        .cells()
        .map(|(column, used)| row(column, used.access.keyword(), Some(used)));
    // Sharing that has no list of projects gets one row that names none.
    let unlisted = matrix.reservations.iter().filter_map(|column| {
        let share_type = column.reservation.sharing.share_type;
        share_type
            .has_no_list()
            .then(|| row(column, share_type.keyword(), None))
    });
    let gaps = access
        .coverage
        .gaps
        .iter()
        .map(|gap| project_gap_row(headings, "owner_project", gap));
    CsvTable::new("access", headings, listed.chain(unlisted).chain(gaps))
}

fn holdings(view: &ProjectView) -> CsvTable {
    let headings = [
        "owner_project",
        "zone",
        "reservation",
        "access",
        "hardware",
        "in_use",
        "unit",
        "ends_at",
        "problem",
    ];
    let row = |holding: &Holding| {
        let place = &holding.reservation.reference;
        [
            place.project.to_string(),
            place.zone.to_string(),
            place.name.to_string(),
            holding.access.keyword().to_owned(),
            holding.reservation.hardware.label(),
            cell(holding.used.as_ref().and_then(|used| used.amount)),
            holding.unit.keyword().to_owned(),
            cell(holding.reservation.ends_at),
            String::new(),
        ]
    };
    let own_gap = view.owns_gap.clone().map(|problem| Gap {
        project: view.project.label(),
        problem,
    });
    let gaps = view.coverage.gaps.iter().chain(&own_gap);
    let granted = view.granted.iter().map(|request| {
        let (place, facts) = (&request.anchor.reservation, request.launch_facts.as_ref());
        headings.map(|heading| match heading {
            "owner_project" => place.project.to_string(),
            "zone" => place.zone.to_string(),
            "reservation" => place.name.to_string(),
            "access" => request.state.keyword().to_owned(),
            "hardware" => cell(facts.map(|facts| facts.hardware.label())),
            _ => String::new(),
        })
    });
    let rows = view
        .owns
        .iter()
        .chain(&view.may_use)
        .map(row)
        .chain(granted);
    CsvTable::new(
        "project",
        headings,
        rows.chain(gaps.map(|gap| project_gap_row(headings, "owner_project", gap))),
    )
}
