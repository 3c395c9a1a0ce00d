//! The flowchart's page.

use domain::{
    Keyword,
    chooser::{Contradiction, Request},
    forms::Mistake,
    links,
    query::Query,
};
use leptos::prelude::*;
use portal::chooser::{self, ChoiceView};

use super::{
    availability::AvailabilityPanel,
    chart::Flowchart,
    form::AnswerForm,
    frame::ChooserFrame,
    idle::{self, IdlePanel},
    result::{Alternatives, BeyondLimits, Details},
};
use crate::{
    request::{self, Failure},
    ui::{Glyph, Notice, Panel, page},
};

#[server(endpoint = "choose")]
async fn choose(#[server(default)] query: Query) -> Result<ChoiceView, Failure> {
    Ok(chooser::choose(request::caller().as_ref(), &query).await)
}

#[component]
pub fn ChooserPage() -> impl IntoView {
    page(choose(request::query()), |choice| {
        let asked = choice.request.clone();
        if !asked.mistakes.is_empty() {
            request::set_status(400);
        } else if request::query().lines(Request::BUTTON).is_some() {
            // The form sends its blank fields and the button too, which nobody wants in a link.
            request::redirect(&asked.link_to(&asked.needs));
        }
        let recommended = choice.recommendation.recommended;
        let title = recommended
            .map_or_else(|| "Get capacity".to_owned(), |option| format!("{} · Get capacity", option.label()));
        let chart = view! { <Flowchart asked=asked.clone() recommended /> };
        let form = view! { <AnswerForm asked=asked.clone() /> };
        let (lead, contradictions) = (lead(&choice), contradictions(&choice));
        view! {
            <ChooserFrame title tabs=tabs(&asked)>
                <Mistakes mistakes=asked.mistakes />
                {lead}
                {contradictions}
                <BeyondLimits breaches=choice.recommendation.beyond_limits.clone() />
                <div class="with-aside chooser">
                    <Panel title="Flowchart" id="chart" note="Click any answer">{chart}</Panel>
                    {form}
                </div>
                <Outcome choice />
            </ChooserFrame>
        }
    })
}

fn tabs(asked: &Request) -> [Query; 3] {
    let machine = asked.needs.machine.map(|machine| Query::default().with("machine", machine.keyword()));
    let plan = asked.draft.as_ref().map(|draft| draft.plan.to_query());
    [asked.query_for(&asked.needs), machine.unwrap_or_default(), plan.unwrap_or_default()]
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
        Some(draft) if draft.plan.has(&draft.partition) => format!("Update {} in the plan", draft.partition),
        Some(draft) => format!("Add {} to the plan", draft.partition),
        None => "Start a cluster plan".to_owned(),
    };
    let is_drafting = asked.draft.is_some();
    let actions = is_decided.then(|| {
        view! {
            <div class="actions">
                <a class="button" class:primary=!is_drafting href="#result">"See how to get it"</a>
                <a class="button" class:primary=is_drafting href=asked.saved().link()>{save}</a>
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
    (!mistakes.is_empty()).then(|| {
        view! {
            <div role="alert" tabindex="-1" autofocus>
                <Notice glyph=Glyph::Cross title="Part of this request was not understood, and is left out" strong=true>
                    <ul>{mistakes.into_iter().map(|mistake| view! { <li>{mistake.message}</li> }).collect_view()}</ul>
                </Notice>
            </div>
        }
    })
}

fn contradictions(choice: &ChoiceView) -> Option<AnyView> {
    let query = choice.request.query_for(&choice.request.needs);
    let item = |Contradiction { text, parameter }| {
        let what = match parameter.as_str() {
            "start" => "Clear the date",
            _ => "Withdraw that answer",
        };
        view! { <li>{text}" "<a href=query.without(&parameter).on(links::CHOOSE)>{what}</a></li> }
    };
    let items: Vec<_> = choice.recommendation.contradictions.iter().cloned().map(item).collect();
    (!items.is_empty()).then(|| {
        view! {
            <Notice glyph=Glyph::Question title="These answers contradict each other" strong=true>
                <ul>{items}</ul>
            </Notice>
        }
        .into_any()
    })
}

#[component]
fn Outcome(choice: ChoiceView) -> impl IntoView {
    let ChoiceView { recommendation, request: asked, idle, availability, .. } = choice;
    let needs = asked.needs.clone();
    view! {
        <div class="stack" id="result">
            <Alternatives asked=asked.clone() recommendation=recommendation.clone() />
            {idle.zip(needs.machine).map(|(idle, machine)| view! { <IdlePanel idle machine size=needs.size /> })}
            {recommendation.guidance.map(|guidance| view! { <Details guidance machine=needs.machine /> })}
            {availability.map(|availability| view! { <AvailabilityPanel availability asked /> })}
        </div>
    }
    .into_any()
}
