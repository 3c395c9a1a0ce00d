//! Every option on every attribute.

use domain::{
    Keyword,
    chooser::{Attribute, ChooserRequest, Comparison, ComparisonColumn, ConsumptionOption, Machine},
    links,
    query::Query,
    text,
};
use leptos::prelude::*;

use super::{
    exports,
    frame::{ChooserFrame, carried_choice, external, plan_of, tabs},
};
use crate::{
    context::{self, ServerError},
    page::{Page, Route},
    ui::{ChoiceField, HiddenFields, Panel, Table, choices},
};

#[server(endpoint = "compare")]
async fn compare(#[server(default)] query: Query) -> Result<Comparison, ServerError> {
    Ok(Comparison::from_query(&query)?)
}

pub fn route() -> Route {
    Page::new(links::COMPARE, || compare(context::query()), draw).csv("consumption-options", exports::options).route()
}

fn draw(comparison: Comparison) -> impl IntoView {
    let lead = lead(&comparison);
    let Comparison { machine, options, .. } = comparison;
    let query = Query::default().with_some("machine", machine.map(Keyword::keyword));
    let mut choice = carried_choice().unwrap_or_default();
    if let (None, Some(machine)) = (choice.get("machine"), machine) {
        choice = choice.with("machine", machine.keyword());
    }
    let plan = plan_of(&choice);
    let unfiltered = context::query().without("machine").on(links::COMPARE);
    let headings = options.iter().map(|column| heading(column.option)).collect_view();
    let rows = Attribute::ALL.iter().map(|attribute| row(*attribute, &options)).collect_view();
    view! {
        <ChooserFrame title="Compare · Buy capacity" tabs=tabs(choice, machine, plan)>
            <p class="lead">{lead}</p>
            <Panel title="Consumption options" id="comparison">
                <form class="filters" action=links::COMPARE aria-label="Filter options">
                    <ChoiceField name="machine" label="Machine" options={choices::<Machine>()} query />
                    <HiddenFields query=context::query() names=&[ChooserRequest::CARRIED] />
                    <button>"Filter"</button>
                    {machine.map(|_| view! { <a class="button quiet" href=unfiltered>"Clear"</a> })}
                </form>
                <Table label="Consumption options">
                    <thead><tr><th scope="col">"Attribute"</th>{headings}</tr></thead>
                    <tbody>{rows}</tbody>
                </Table>
                <p class="panel-foot hint">
                    "TPU7x needs access from your account team, except On-demand. C4A is for login nodes only. "
                    "Cluster Director's support for TPUs is in Preview. Discounts are Google's maximum \
                     figures, not price quotes."
                </p>
            </Panel>
        </ChooserFrame>
    }
}

fn lead(comparison: &Comparison) -> String {
    let Some(machine) = comparison.machine.map(Keyword::label) else {
        return "Two options reserve capacity and bill for the whole period. Three are best-effort and pay-as-you-go."
            .to_owned();
    };
    if comparison.not_offered.is_empty() {
        return format!("All five options are offered for {machine}.");
    }
    let offered = text::or_list(comparison.options.iter().map(|column| column.option.label()));
    let others = text::or_list(comparison.not_offered.iter().map(|option| option.label()));
    format!("You can get {machine} by {offered}, but not by {others}.")
}

fn heading(option: ConsumptionOption) -> impl IntoView {
    view! { <th scope="col"><strong>{option.label()}</strong><span class="hint">{option.profile().tagline}</span></th> }
}

fn row(attribute: Attribute, options: &[ComparisonColumn]) -> AnyView {
    let cell = |column: &ComparisonColumn| {
        let prices = (attribute == Attribute::Pricing).then(|| {
            view! { <span class="links">{column.price_lists.iter().cloned().map(external).collect_view()}</span> }
        });
        view! { <td>{column.attributes.get(&attribute).cloned()}{prices}</td> }
    };
    view! { <tr><th scope="row">{attribute.label()}</th>{options.iter().map(cell).collect_view()}</tr> }.into_any()
}
