//! The flowchart's page.

use domain::{
    Keyword,
    chooser::{Action, ChooserRequest, Contradiction},
    forms::Mistake,
    links,
    query::Query,
};
use leptos::prelude::*;
use portal::{chooser, chooser::ChoiceView};

use super::{
    availability::{AvailabilityPanel, has_place_fields},
    chart::Flowchart,
    exports,
    form::{ActionButton, ChooserForm, WorkloadPanel},
    frame::{ChooserFrame, plan_of, tabs},
    idle::{self, IdlePanel},
    result::{Alternatives, BeyondLimits, Details},
};
use crate::{
    context::{self, ServerError},
    page::{Page, Route},
    ui::{Glyph, Panel, hidden_inputs, listing_notice},
};

#[server(endpoint = "choose")]
async fn choose(#[server(default)] query: Query) -> Result<ChoiceView, ServerError> {
    Ok(chooser::choose(context::caller().as_ref(), ChooserRequest::from_query(&query)).await)
}

async fn load() -> Result<ChoiceView, ServerError> {
    let query = context::query();
    let is_export = query.is_export();
    // Nobody sees the page that goes with a redirect, so nothing is asked of Google for it.
    let redirects = !is_export && ChooserRequest::after_button(&query).is_some();
    let choice = choose(if redirects { Query::default() } else { query }).await?;
    if is_export {
        Mistake::refuse(&choice.request.mistakes)?;
    }
    Ok(choice)
}

pub fn route() -> Route {
    Page::new(links::CHOOSE, load, draw).csv("choice", exports::choice).route()
}

fn draw(choice: ChoiceView) -> impl IntoView {
    let asked = choice.request.clone();
    if let Some(next) = ChooserRequest::after_button(&context::query()) {
        context::redirect(&next);
    } else if !asked.mistakes.is_empty() {
        context::set_status(400);
    }
    let recommended = choice.recommendation.recommended;
    let title =
        recommended.map_or_else(|| "Get capacity".to_owned(), |option| format!("{} · Buy capacity", option.label()));
    let chart = view! { <Flowchart asked=asked.clone() recommended /> };
    let workload = view! { <WorkloadPanel asked=asked.clone() /> };
    let (lead, contradictions) = (lead(&choice), contradictions(&choice));
    let (mistakes, breaches) = (asked.mistakes.clone(), choice.recommendation.beyond_limits.clone());
    let here = asked.to_query();
    let plan = plan_of(&here);
    let tabs = tabs(here, asked.needs.machine, plan);
    view! {
        <ChooserFrame title tabs>
            <ChooserForm asked>
                <Mistakes mistakes />
                {lead}
                {contradictions}
                <BeyondLimits breaches />
                <div class="with-aside chooser">
                    <Panel title="Flowchart" id="chart" note="Click any answer">{chart}</Panel>
                    {workload}
                </div>
                <Outcome choice />
            </ChooserForm>
        </ChooserFrame>
    }
}

fn lead(choice: &ChoiceView) -> AnyView {
    let ChoiceView { recommendation, request: asked, .. } = choice;
    let is_decided = recommendation.recommended.is_some();
    let idle = choice.idle.as_ref().zip(asked.needs.machine).and_then(|(idle, machine)| idle::headline(idle, machine));
    let why = recommendation.why.clone().unwrap_or_else(|| {
        "Google's flowchart ignores the machine. Choose one, and Berth checks that the answer is offered for it."
            .to_owned()
    });
    let save = match &asked.draft {
        Some(draft) if draft.replaces.is_some() => format!("Update {} in the plan", draft.partition),
        Some(draft) => format!("Add {} to the plan", draft.partition),
        None => "Start a cluster plan".to_owned(),
    };
    let is_drafting = asked.draft.is_some();
    let actions = is_decided.then(|| {
        view! {
            <div class="actions">
                <a class="button" class:primary=!is_drafting href="#result">"See how to get it"</a>
                <ActionButton action=Action::Save label=save primary=is_drafting />
            </div>
        }
    });
    view! {
        <div class="chooser-lead">
            <div>
                <p class="lead" tabindex="-1" autofocus=is_decided>{recommendation.summary.clone()}</p>
                <p class="muted">{why}" "{idle.map(|idle| view! { <a href="#idle">{idle}</a> })}</p>
            </div>
            {actions}
        </div>
    }
    .into_any()
}

#[component]
fn Mistakes(mistakes: Vec<Mistake>) -> impl IntoView {
    let items = mistakes.into_iter().map(|mistake| view! { <li>{mistake.message}</li> }).collect();
    let notice = listing_notice(Glyph::Cross, "Part of this request was not understood, and is left out", items);
    notice.map(|notice| view! { <div role="alert" tabindex="-1" autofocus>{notice}</div> })
}

fn contradictions(choice: &ChoiceView) -> Option<AnyView> {
    let item = |Contradiction { text, parameter }| {
        let what = match parameter.as_str() {
            "start" => "Clear the date",
            _ => "Clear that answer",
        };
        view! { <li>{text}" "<ActionButton action=Action::Clear(parameter) label=what /></li> }
    };
    let items: Vec<_> = choice.recommendation.contradictions.iter().cloned().map(item).collect();
    listing_notice(Glyph::Question, "These answers contradict each other", items)
}

#[component]
fn Outcome(choice: ChoiceView) -> impl IntoView {
    let ChoiceView { recommendation, request: asked, idle, availability, .. } = choice;
    let needs = asked.needs.clone();
    let has_place_fields = availability.as_ref().is_some_and(has_place_fields);
    let kept_place = (asked.typed_place().filter(|_| !has_place_fields))
        .map(|place| hidden_inputs([("project", place.project.to_string()), ("region", place.region.to_string())]));
    view! {
        {kept_place}
        <div class="stack" id="result">
            <Alternatives asked=asked.clone() recommendation=recommendation.clone() />
            {idle.zip(needs.machine).map(|(idle, machine)| view! { <IdlePanel idle machine size=needs.size /> })}
            {recommendation.guidance.map(|guidance| view! { <Details guidance machine=needs.machine /> })}
            {availability.map(|availability| view! { <AvailabilityPanel availability asked /> })}
        </div>
    }
    .into_any()
}
