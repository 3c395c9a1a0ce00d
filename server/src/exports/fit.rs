//! The exports of the fit and launch pages.

use axum::{Router, http::StatusCode, response::IntoResponse, routing::get};
use domain::{
    Keyword,
    fit::{Answer, Mistake, Remedy, Spot, Step},
    links,
};
use portal::fit::{AnywhereView, Candidate, FitView};

use super::{
    Asked, Export, RESERVATION,
    csv_table::{CsvTable, cell, gap_row, project_gap_row},
};

pub fn routes() -> Router {
    Router::new()
        .route(links::FIT, get(anywhere))
        .route(&format!("{RESERVATION}/fit"), get(fit))
        .route(&format!("{RESERVATION}/launch"), get(launch))
}

async fn fit(asked: Asked) -> Export {
    let fit = asked
        .caller
        .fit(&asked.reservation()?, &asked.query)
        .await?;
    unless_mistaken(fit.mistake.as_ref(), &fit, || {
        asked.json_or_csv(&fit, sub_blocks)
    })
}

async fn anywhere(asked: Asked) -> Export {
    let anywhere = asked.caller.fit_anywhere(&asked.query).await?;
    unless_mistaken(anywhere.mistake.as_ref(), &anywhere, || {
        asked.json_or_csv(&anywhere, candidates)
    })
}

async fn launch(asked: Asked) -> Export {
    let launch = asked
        .caller
        .launch(&asked.reservation()?, &asked.query)
        .await?;
    unless_mistaken(launch.mistake.as_ref(), &launch, || asked.json(&launch))
}

/// An empty table would pass for an answer, so a mistake is told in JSON whatever was asked for.
fn unless_mistaken(
    mistake: Option<&Mistake>,
    view: &impl serde::Serialize,
    export: impl FnOnce() -> Export,
) -> Export {
    match mistake {
        Some(_) => Ok((StatusCode::BAD_REQUEST, axum::Json(view)).into_response()),
        None => export(),
    }
}

/// The proposed sub-blocks, then those that the smallest change touches.
fn sub_blocks(fit: &FitView) -> CsvTable {
    let headings = [
        "role",
        "block",
        "sub_block",
        "takes",
        "basis",
        "free_hosts",
        "used_by",
        "wait_for",
        "problem",
    ];
    let spot = |Spot {
                    block,
                    sub_block,
                    takes,
                    basis,
                }: &Spot| {
        [
            "proposed",
            block.as_str(),
            sub_block.as_str(),
            &takes.to_string(),
            basis.keyword(),
            "",
            "",
            "",
            "",
        ]
        .map(str::to_owned)
    };
    let step = |Step {
                    block,
                    sub_block,
                    free_hosts,
                    used_by,
                    wait_for,
                }: &Step| {
        let [used_by, wait_for] =
            [used_by, wait_for].map(|words| words.as_deref().unwrap_or_default());
        [
            "change",
            block.as_str(),
            sub_block.as_str(),
            "",
            "",
            &free_hosts.to_string(),
            used_by,
            wait_for,
            "",
        ]
        .map(str::to_owned)
    };
    let spots = fit.answer.iter().flat_map(|answer| &answer.spots);
    let steps = fit
        .answer
        .iter()
        .flat_map(|answer| &answer.remedy)
        .flat_map(|remedy| &remedy.steps);
    let gaps = fit
        .gaps
        .iter()
        .map(|problem| gap_row(headings, &[], problem));
    CsvTable::new(
        "fit",
        headings,
        spots.map(spot).chain(steps.map(step)).chain(gaps),
    )
}

fn candidates(anywhere: &AnywhereView) -> CsvTable {
    let headings = [
        "project",
        "zone",
        "name",
        "hardware",
        "access",
        "verdict",
        "reason",
        "change",
        "largest_chips",
        "free",
        "problem",
    ];
    let row = |Candidate {
                   reference,
                   hardware,
                   access,
                   answer,
                   headroom,
               }: &Candidate| {
        let answer: Option<&Answer> = answer.as_ref();
        [
            reference.project.to_string(),
            reference.zone.to_string(),
            reference.name.to_string(),
            hardware.label(),
            cell(access.map(Keyword::keyword)),
            cell(answer.map(|answer| answer.verdict.keyword())),
            cell(answer.map(|answer| &answer.reason)),
            cell(
                answer
                    .and_then(|answer| answer.remedy.as_ref())
                    .map(Remedy::summary),
            ),
            cell(headroom.largest_chips),
            cell(headroom.free),
            String::new(),
        ]
    };
    let gaps = anywhere
        .gaps
        .iter()
        .map(|gap| project_gap_row(headings, "project", gap));
    CsvTable::new(
        "fit",
        headings,
        anywhere.reservations.iter().map(row).chain(gaps),
    )
}
