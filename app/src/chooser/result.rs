//! The recommended option in full, and the others when the flowchart's will not do.

use domain::{
    Keyword,
    chooser::{Action, Alternative, Attribute, ChooserRequest, Guidance, Machine, Recommendation, Source},
};
use leptos::prelude::*;

use super::{
    form::ActionButton,
    frame::{external, notes, source_tag},
};
use crate::ui::{Badge, Fact, Facts, Glyph, Panel, listing_notice};

#[component]
pub fn BeyondLimits(breaches: Vec<String>) -> impl IntoView {
    let item = |breach| view! { <li>{breach}" "{source_tag(Source::ComputeEngine)}</li> };
    let items = breaches.into_iter().map(item).collect();
    listing_notice(Glyph::Cross, "Google would refuse this request", items)
}

#[component]
pub fn Alternatives(asked: ChooserRequest, recommendation: Recommendation) -> impl IntoView {
    let machine = asked.needs.machine.filter(|_| !recommendation.trade_offs.is_empty())?;
    let title = match recommendation.supported {
        Some(false) => format!("What is offered for {}", machine.label()),
        _ => format!("Other ways to get {}", machine.label()),
    };
    let row = |(rank, Alternative { option, gives_up }): (usize, Alternative)| {
        let action = if recommendation.recommended == Some(option) {
            view! { <Badge glyph=Glyph::Check label="Shown below" /> }.into_any()
        } else {
            let label = format!("Take {}", option.label());
            view! { <ActionButton action=Action::Take(option) label anchor="result" /> }.into_any()
        };
        view! {
            <li>
                <span class="number" aria-hidden="true">{rank}</span>
                <div><h3>{option.label()}</h3><p class="hint">{option.profile().tagline}</p></div>
                <ul class="bullets" aria-label="Trade-offs">{gives_up.into_iter().map(loss).collect_view()}</ul>
                <div>{action}</div>
            </li>
        }
    };
    let rows = (1..).zip(recommendation.trade_offs.clone()).map(row).collect_view();
    Some(view! {
        <Panel title id="alternatives" note="Closest match first, with its trade-offs">
            <ol class="rows alternatives">{rows}</ol>
        </Panel>
    })
}

/// A loss begins with its name and a colon.
fn loss(loss: String) -> AnyView {
    match loss.split_once(':') {
        Some((name, rest)) => view! { <li><strong>{format!("{name}:")}</strong>{rest.to_owned()}</li> }.into_any(),
        None => view! { <li>{loss}</li> }.into_any(),
    }
}

#[component]
pub fn Details(guidance: Guidance, machine: Option<Machine>) -> impl IntoView {
    let Guidance { facts, ideal_workloads, at_the_end, steps, fine_print } = guidance;
    let fact = |(attribute, value): (Attribute, String)| {
        let prices =
            (attribute == Attribute::Pricing).then(|| facts.price_lists.iter().cloned().map(external).collect_view());
        view! { <Fact label=attribute.label()><span class="links"><span>{value}</span>{prices}</span></Fact> }
    };
    let attributes = facts.attributes.clone().into_iter().map(fact).collect_view();
    let note =
        machine.map_or_else(|| "On any of its machines".to_owned(), |machine| format!("For {}", machine.label()));
    view! {
        <div class="halves option-details">
            <Panel title=facts.option.profile().name id="option" note>
                <Facts>
                    <Fact label="Ideal for">{ideal_workloads.join(" · ")}</Fact>
                    {attributes}
                    <Fact label="At the end">{at_the_end}</Fact>
                </Facts>
            </Panel>
            <div class="stack">
                <Panel title="How to get it" id="steps"><ol class="panel-body next-steps">{notes(steps)}</ol></Panel>
                <Panel title="Fine print" id="fine-print">
                    <ul class="panel-body bullets">{notes(fine_print)}</ul>
                </Panel>
            </div>
        </div>
    }
    .into_any()
}
