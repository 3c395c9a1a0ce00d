//! The links and the form that choose a period.

use domain::{
    Keyword,
    names::ProjectRef,
    query::Query,
    usage::{Period, Preset},
};
use jiff::Timestamp;
use leptos::prelude::*;

use crate::{
    context,
    ui::{ChoiceField, HiddenFields},
};

/// The parameters that stay when the period changes.
const KEPT: &[&str] = &["owner", "hardware", "id"];

/// The parameters of `query` that choose the period.
pub fn period_in(query: &Query) -> Query {
    query.pairs().filter(|(name, _)| ["from", "to", "last"].contains(name)).collect()
}

/// With `owners`, the form can also choose one of them.
pub fn periods(period: &Period, now: Timestamp, owners: Vec<ProjectRef>) -> AnyView {
    let (query, path) = (context::query(), context::path());
    let kept: Query = query.pairs().filter(|(name, _)| KEPT.contains(name)).collect();
    let link = |query: Query, is_current: bool, label: String| {
        view! { <a href=query.on(&path) aria-current=is_current.then_some("true")>{label}</a> }
    };
    let preset = |preset: &Preset| {
        link(kept.with("last", preset.keyword()), period.preset == Some(*preset), preset.label().to_owned())
    };
    let month = |(from, to): (jiff::civil::Date, _)| {
        let is_current = period.preset.is_none() && (period.from, period.to) == (from, to);
        link(kept.with("from", from).with("to", to), is_current, from.strftime("%B %Y").to_string())
    };
    let presets: Vec<_> = Preset::ALL.iter().map(preset).collect();
    let months: Vec<_> = Period::months(now).map(month).collect();

    let today = domain::requests::day_of(now).to_string();
    let day = |name: &'static str, label: &'static str, value: String| {
        view! {
            <div class="field">
                <label for=name>{label}</label>
                <input type="date" id=name name=name value=value max=today.clone() required />
            </div>
        }
    };
    let (from, to) = (day("from", "From", period.from.to_string()), day("to", "To", period.to.to_string()));
    let options: Vec<_> = owners.iter().map(|owner| (owner.to_string(), owner.to_string())).collect();
    let owner = (!options.is_empty())
        .then(|| view! { <ChoiceField name="owner" label="Owner project" options query=query.clone() /> });
    view! {
        <div class="periods">
            <nav aria-label="Period">
                {presets}
                <details><summary>"Month"</summary><div>{months}</div></details>
            </nav>
            <form class="filters" action=path.clone() aria-label="Choose a period">
                {from}
                {to}
                {owner}
                <HiddenFields query names=&["hardware", "id"] />
                <button>"Show"</button>
            </form>
        </div>
    }
    .into_any()
}
