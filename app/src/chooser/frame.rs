//! What the chooser's three pages share.

use domain::{
    Keyword,
    chooser::{ChooserRequest, Citation, Link, Machine, Note, Source},
    links,
    query::Query,
    requests::day_in_words,
};
use leptos::prelude::*;

use crate::{
    context,
    ui::{Document, ExternalLink, Heading, RecordFooter},
};

/// The queries of the flowchart, the comparison and the plan. Each keeps the flowchart's, `choice`.
pub fn tabs(choice: Query, machine: Option<Machine>, plan: Query) -> [Query; 3] {
    let is_blank = choice == Query::default();
    let carrying = |query: Query| if is_blank { query } else { query.with(ChooserRequest::CARRIED, &choice) };
    let filter = Query::default().with_some("machine", machine.map(Keyword::keyword));
    [choice.clone(), carrying(filter), carrying(plan)]
}

/// The flowchart's query, if the person came from there.
pub fn carried_choice() -> Option<Query> {
    context::query().get(ChooserRequest::CARRIED).map(Query::parse)
}

/// The query of the plan that `choice` is a part of.
pub fn plan_of(choice: &Query) -> Query {
    Query::parse(choice.get("plan").unwrap_or_default())
}

#[component]
pub fn ChooserFrame(#[prop(into)] title: String, tabs: [Query; 3], children: Children) -> impl IntoView {
    let path = context::path();
    let pages = [(links::CHOOSE, "Choose"), (links::COMPARE, "Compare"), (links::PLAN, "Cluster plan")];
    let tabs = pages.into_iter().zip(tabs).map(|((page, label), query)| {
        view! { <a href=query.on(page) aria-current=(page == path).then_some("page")>{label}</a> }
    });
    let tabs = tabs.collect_view();
    view! {
        <Document title>
            <Heading title="Buy capacity" />
            <nav class="tabs" aria-label="Buy capacity">{tabs}</nav>
            {children()}
            <Sources />
        </Document>
    }
}

#[component]
fn Sources() -> impl IntoView {
    let Citation { product, url, checked_on } = Source::ClusterDirector.citation();
    let checked_on = day_in_words(checked_on);
    view! {
        <RecordFooter filter=context::query()>
            "Facts are from Google's "<ExternalLink href=url label=format!("{product} guide") />
            {format!(" as checked on {checked_on}. Plain Compute Engine differs in places.")}
        </RecordFooter>
    }
}

/// A list item for each note, marked with its product unless that is Cluster Director.
pub fn notes(notes: Vec<Note>) -> impl IntoView {
    let item = |Note { text, source, link }| {
        let mark = (source != Source::ClusterDirector).then(|| source_tag(source));
        view! { <li><p>{text}" "{link.map(external)}{mark}</p></li> }
    };
    notes.into_iter().map(item).collect_view()
}

pub fn source_tag(source: Source) -> impl IntoView {
    let Citation { url, checked_on, .. } = source.citation();
    view! { <a class="tag" href=url rel="noreferrer" title=format!("Checked {checked_on}")>{source.label()}</a> }
}

pub fn external(Link { label, url }: Link) -> impl IntoView {
    view! { <ExternalLink href=url label /> }
}

pub fn sign_in_prompt(benefit: String) -> AnyView {
    let link = links::login(&context::query().on(links::CHOOSE));
    view! { <p class="panel-body"><a href=link>"Sign in"</a>{format!(" to {benefit}.")}</p> }.into_any()
}
