//! One change's progress and outcome.

use domain::{
    Keyword,
    changes::{Change, ChangeState, StepRecord, StepState},
    links,
    requests::GRANTS,
    text,
};
use leptos::prelude::*;
use portal::changes::{ChangeView, no_such_change};
use uuid::Uuid;

use crate::{
    context::{self, ServerError, signed_in},
    page::{Page, Route},
    ui::{
        Badge, ChangeBadge, Crumb, Diff, Document, Fact, Facts, Footer, Glyph, Heading, Panel, ProblemText, Time,
        crumbs_to,
    },
};

#[server(endpoint = "change")]
async fn load_change(id: Uuid) -> Result<ChangeView, ServerError> {
    Ok(signed_in()?.changes().get(id).await?)
}

pub fn route() -> Route {
    let load = || async { load_change(context::id_parameter(no_such_change)?).await };
    Page::new(links::CHANGE, load, draw).route()
}

fn draw(ChangeView { change, grants, freshness }: ChangeView) -> impl IntoView {
    let Change { state, reservation, proposal, made_by, reason, created_at, .. } = change.clone();
    if state == ChangeState::Running {
        context::reload_after(1);
    }
    let mut crumbs = crumbs_to(&reservation);
    crumbs.push(Crumb::new(&reservation.name, links::sharing(&reservation)));
    let (headline, now) = (proposal.headline(), freshness.shown_at);
    let steps = change.steps.iter().map(|record| step_row(record, &change)).collect_view();
    view! {
        <Document title=format!("{}: {headline}", state.label())>
            <Heading title=headline crumbs>
                <ChangeBadge state />
            </Heading>
            <p class="lead" role="status">{lead(&change)}</p>
            {next_steps(&change, grants)}
            <div class="with-aside">
                <div class="stack">
                    <Panel title="Steps"><ol class="rows progress">{steps}</ol></Panel>
                    <Diff
                        proposal
                        title=if state == ChangeState::Done { "What changed" } else { "Requested change" }
                    />
                </div>
                <Panel title="Record">
                    <Facts>
                        <Fact label="Made by" value=Some(made_by.email) />
                        <Fact label="Started"><Time at=created_at now /></Fact>
                        <Fact label="Reason" value=Some(reason.unwrap_or_else(|| "None given".to_owned())) />
                    </Facts>
                </Panel>
            </div>
            <Footer freshness />
        </Document>
    }
}

fn lead(change: &Change) -> String {
    let described = |done: bool| {
        let steps = change.steps.iter().filter(|record| (record.state == StepState::Done) == done);
        text::and_list(steps.map(|record| format!("“{}”", describe(record, change))))
    };
    match change.state {
        ChangeState::Running => "Google is applying the change. You can close this page.".to_owned(),
        ChangeState::Done if change.steps.iter().any(|record| record.problem.is_some()) => {
            "Google accepted the change, but a fresh read could confirm only part of it.".to_owned()
        }
        ChangeState::Done => "Google applied the change, and a fresh read confirmed it.".to_owned(),
        ChangeState::Failed => "The change failed, and none of it was applied.".to_owned(),
        ChangeState::Partial => {
            format!("Only part of the change was applied. Done: {}. Not done: {}.", described(true), described(false))
        }
        ChangeState::Interrupted => {
            "This change was interrupted, and its result is unknown. Review it again to see the \
             current sharing and apply the remaining steps."
                .to_owned()
        }
    }
}

fn describe(record: &StepRecord, change: &Change) -> String {
    record.step.describe(|key| change.proposal.label_of(key))
}

fn next_steps(change: &Change, grants: Option<Uuid>) -> AnyView {
    let label = match change.state {
        ChangeState::Running | ChangeState::Done => None,
        ChangeState::Failed => Some("Review it again"),
        ChangeState::Partial | ChangeState::Interrupted => Some("Review the remaining changes"),
    };
    let request = change.request.clone().with_some("reason", change.reason.as_ref()).with_some(GRANTS, grants);
    let review = request.on(&links::review(&change.reservation));
    view! {
        <p class="actions">
            {label.map(|label| view! { <a class="button primary" href=review>{label}</a> })}
            {grants.map(|id| view! { <a class="button" href=links::request(id)>"See the request"</a> })}
            <a class="button" href=links::sharing(&change.reservation)>"Back to sharing"</a>
            <a class="button" href=links::history(&change.reservation)>"Reservation history"</a>
        </p>
    }
    .into_any()
}

fn step_row(record: &StepRecord, change: &Change) -> AnyView {
    let is_running = change.state == ChangeState::Running;
    let (glyph, label) = match record.state {
        StepState::Waiting if is_running => (Glyph::Dashed, "Waiting"),
        StepState::Waiting => (Glyph::Dashed, record.state.label()),
        StepState::Sent if is_running => (Glyph::Clock, record.state.label()),
        StepState::Sent => (Glyph::Question, "Unconfirmed"),
        StepState::Done => (Glyph::Check, record.state.label()),
        StepState::Failed => (Glyph::Cross, record.state.label()),
    };
    view! {
        <li>
            <span><Badge glyph label strong={record.state == StepState::Failed} /></span>
            <div>
                <strong>{describe(record, change)}</strong>
                {record.problem.clone().map(|problem| view! { <ProblemText problem /> })}
                <p class="hint">"Request ID "<span class="mono">{record.request_id.to_string()}</span></p>
                {record.operation.clone().map(|name| view! {
                    <p class="hint">"Operation "<span class="mono">{name}</span></p>
                })}
            </div>
        </li>
    }
    .into_any()
}
