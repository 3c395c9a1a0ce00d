//! “Why did my launch fail?”

mod forms;
mod result;

use domain::{
    diagnose::{Cause, Check, Outcome, Step, UNCLEAR},
    links,
    query::Query,
};
use leptos::prelude::*;
use portal::diagnose::DiagnosisView;
use serde::Serialize;

use crate::{
    context::{self, ServerError, signed_in},
    page::{Page, Route},
    ui::{GapNotices, PageFrame},
};

const TITLE: &str = "Why did my launch fail?";

#[server(endpoint = "diagnose")]
async fn load_diagnosis(query: Query) -> Result<DiagnosisView, ServerError> {
    Ok(signed_in()?.diagnose().diagnose(&query).await?)
}

pub fn routes() -> Vec<Route> {
    let page = Page::new(links::DIAGNOSE, || load_diagnosis(context::query()), draw);
    vec![page.csv("checks", rows).mistaken_if(|view| !view.mistakes.is_empty()).route()]
}

fn draw(view: DiagnosisView) -> impl IntoView {
    let DiagnosisView { diagnosis, understood, mistakes, gaps, freshness } = view;
    let is_unclear = context::query().get(UNCLEAR).is_some();
    let (paste, has_result) = (forms::paste(understood.project.as_ref()), !diagnosis.checks.is_empty());
    let body = if has_result {
        let (answer, checklist) = (result::answer(&diagnosis), result::checklist(diagnosis.checks));
        view! {
            {answer}
            <GapNotices gaps />
            <div class="with-aside">{checklist}{forms::details("What Berth understood", &[])}</div>
            <details class="panel"><summary>"Paste another error or command"</summary>{paste}</details>
        }
        .into_any()
    } else {
        let lead = match (mistakes.is_empty(), is_unclear) {
            (false, _) => "Nothing was checked. Fix the marked fields.",
            (true, true) => {
                "Berth found no reservation or known error in that text. Paste the command too, or enter the details."
            }
            (true, false) => {
                "Paste the error, the command, or both. Berth checks them against the reservation, and gives the fix."
            }
        };
        if !mistakes.is_empty() {
            context::set_status(400);
        }
        view! {
            <p class="lead">{lead}</p>
            <div class="with-aside">
                <section class="panel" aria-label="Paste">{paste}</section>
                {forms::details("Or enter the details", &mistakes)}
            </div>
        }
        .into_any()
    };
    view! { <PageFrame title=TITLE freshness>{body}</PageFrame> }
}

#[derive(Default, Serialize)]
struct CheckRow {
    step: Option<Step>,
    outcome: Option<Outcome>,
    cause: Option<Cause>,
    finding: String,
    problem: String,
}

fn rows(view: &DiagnosisView) -> Vec<CheckRow> {
    let row = |Check { step, outcome, cause, finding }| CheckRow {
        step: Some(step),
        outcome: Some(outcome),
        cause,
        finding,
        problem: String::new(),
    };
    let gaps = view.gaps.iter().map(|gap| CheckRow { problem: gap.problem.to_string(), ..CheckRow::default() });
    view.diagnosis.checks.iter().cloned().map(row).chain(gaps).collect()
}
