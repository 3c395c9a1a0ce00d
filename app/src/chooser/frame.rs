//! What the chooser's three pages share.

use domain::{
    Keyword,
    chooser::{Citation, Link, Note, Source},
    links,
    query::Query,
};
use leptos::prelude::*;

use crate::{
    islands::CopyButton,
    request,
    ui::{Document, ExternalLink, Heading},
};

/// `tabs` is the query of the flowchart, the comparison and the plan, so that each keeps what it can.
#[component]
pub fn ChooserFrame(#[prop(into)] title: String, tabs: [Query; 3], children: Children) -> impl IntoView {
    let path = request::path();
    let pages = [(links::CHOOSE, "Choose"), (links::COMPARE, "Compare"), (links::PLAN, "Cluster plan")];
    let tabs = pages.into_iter().zip(tabs).map(|((page, label), query)| {
        view! { <a href=query.on(page) aria-current=(page == path).then_some("page")>{label}</a> }
    });
    let tabs = tabs.collect_view();
    view! {
        <Document title>
            <Heading title="Get capacity" />
            <nav class="tabs" aria-label="Get capacity">{tabs}</nav>
            {children()}
            <Sources />
        </Document>
    }
}

#[component]
fn Sources() -> impl IntoView {
    let Citation { product, url, checked_on } = Source::ClusterDirector.citation();
    let markdown = (request::path() == links::PLAN).then_some(("markdown", "Markdown"));
    let exports = markdown.into_iter().chain([("json", "JSON"), ("csv", "CSV")]);
    let export =
        |(format, label): (&str, &'static str)| view! { <a href=request::here_with("format", format)>{label}</a> };
    view! {
        <div class="page-foot">
            <p>
                "Facts are from Google's "<ExternalLink href=url label=format!("{product} guide") />
                {format!(" as checked on {}. Plain Compute Engine differs in places.", checked_on.strftime("%-d %b %Y"))}
            </p>
            <span class="spacer"></span>
            <CopyButton label="Copy link".to_owned() />
            {exports.map(export).collect_view()}
        </div>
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
    let link = links::login(&request::query().on(links::CHOOSE));
    view! { <p class="panel-body"><a href=link>"Sign in"</a>{format!(" to {benefit}.")}</p> }.into_any()
}
