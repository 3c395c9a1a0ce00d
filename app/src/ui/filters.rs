//! The filters of the lists that go back in time: history and events.

use domain::{problem::Problem, query::Query};
use leptos::prelude::*;

use super::{Glyph, Notice};
use crate::context;

/// Splits a query into what a filter can use, and the mistakes in the rest.
type SetAside = fn(&Query) -> (Query, Vec<Problem>);

/// The query without its mistakes, which must not take the form away. An export refuses them instead.
pub fn usable_query(set_aside: SetAside) -> Query {
    let query = context::query();
    if query.is_export() { query } else { set_aside(&query).0 }
}

/// Says what [`usable_query`] left out.
pub fn filter_mistakes(set_aside: SetAside) -> AnyView {
    let (_, mistakes) = set_aside(&context::query());
    if !mistakes.is_empty() {
        context::set_status(400);
    }
    let notice = |Problem { advice, .. }| {
        view! { <Notice glyph=Glyph::Cross title="A filter was not applied" strong=true><p>{advice}</p></Notice> }
    };
    mistakes.into_iter().map(notice).collect_view().into_any()
}

/// The children are the fields that come before the range of days.
#[component]
pub fn FilterForm(label: &'static str, is_filtered: bool, children: Children) -> impl IntoView {
    let here = context::path();
    view! {
        <form class="filters" action=format!("{here}#table") aria-label=label>
            {children()}
            <FilterField name="from" label="From (UTC)" kind="date" />
            <FilterField name="to" label="To (UTC)" kind="date" />
            <button>"Filter"</button>
            {is_filtered.then(|| view! { <a class="button quiet" href=here.clone()>"Clear"</a> })}
        </form>
    }
}

#[component]
pub fn FilterField(
    name: &'static str,
    label: &'static str,
    #[prop(default = "text")] kind: &'static str,
    #[prop(optional)] grow: bool,
) -> impl IntoView {
    let value = context::query().get(name).map(str::to_owned);
    view! {
        <div class="field" class:grow=grow>
            <label for=name>{label}</label>
            <input id=name name=name type=kind value=value spellcheck="false" />
        </div>
    }
}
