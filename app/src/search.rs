//! Search results.

use domain::{
    diagnose,
    fleet::Gap,
    links,
    problem::{Problem, ProblemKind},
    query::Query,
    text,
};
use leptos::prelude::*;
use portal::search::{Hit, SearchView};
use serde::Serialize;

use crate::{
    context::{self, ServerError, signed_in},
    page::{Page, Route},
    ui::{Empty, GapNotices, Glyph, Notice, PageFrame, Panel, SimpleTable, hedged, not_known},
};

#[server(endpoint = "search")]
async fn search(#[server(default)] typed: String) -> Result<SearchView, ServerError> {
    Ok(signed_in()?.search().find(&typed).await?)
}

/// A search form posts here, so that a pasted error is in no address, not even the first.
#[server(endpoint = "submit_search")]
async fn submit_search(q: String) -> Result<(), ServerError> {
    signed_in()?;
    let query = Query::default().with("q", q);
    let diagnosis = diagnose::without_pasted_text(links::SEARCH, &query).transpose()?;
    context::redirect(&diagnosis.unwrap_or_else(|| query.on(links::SEARCH)));
    Ok(())
}

pub fn route() -> Route {
    let load = || search(context::query().get("q").unwrap_or_default().to_owned());
    Page::new(links::SEARCH, load, draw).csv("search", rows).route()
}

fn draw(found: SearchView) -> impl IntoView {
    if let Some(destination) = &found.destination {
        context::redirect(destination);
    }
    let lead = hedged(lead(&found), found.hits.is_empty(), &found.gaps);
    let SearchView { typed, hits, gaps, skipped, freshness, .. } = found;
    let results = (!typed.is_empty()).then(|| results(hits, &gaps));
    view! {
        <PageFrame title="Search" freshness>
            <p class="lead">{lead}</p>
            <form class="inline-form" method="post" action=links::SUBMIT_SEARCH>
                <input name="q" value=typed aria-label="Name, number or link" spellcheck="false" />
                <button class="primary">"Search"</button>
            </form>
            {results}
            {skipped.into_iter().map(skipped_notice).collect_view()}
            <GapNotices gaps />
        </PageFrame>
    }
}

fn lead(found: &SearchView) -> String {
    let typed = text::excerpt(&found.typed, 120);
    let is_left_out = |skipped: &Problem| skipped.kind != ProblemKind::Forbidden;
    match found.total {
        _ if typed.is_empty() => {
            "Type the name of a reservation, block, VM or project, a project number or a topology hash, or paste a link or a launch error."
                .to_owned()
        }
        0 if found.skipped.iter().any(is_left_out) => format!("No result in the part that was searched matches “{typed}”."),
        0 => format!("Nothing that you can read matches “{typed}”."),
        1 => format!("1 result matches “{typed}”."),
        total if total > found.hits.len() => {
            format!("{} results match “{typed}”. These are the first {}.", text::number(total as u64), found.hits.len())
        }
        total => format!("{total} results match “{typed}”."),
    }
}

fn skipped_notice(Problem { title, advice, .. }: Problem) -> AnyView {
    view! { <Notice glyph=Glyph::Dashed title><p>{advice}</p></Notice> }.into_any()
}

fn results(hits: Vec<Hit>, gaps: &[Gap]) -> AnyView {
    let row = |Hit { kind, name, place, link }| {
        view! { <tr><th scope="row"><a class="name" href=link>{name}</a></th><td>{kind}</td><td>{place}</td></tr> }
    };
    let body = if hits.is_empty() {
        not_known(gaps).unwrap_or_else(|| {
            view! {
                <Empty title="No match">
                    "Search covers your "<a href="/#owner-projects">"owner projects"</a>
                    ". A full link works for any project, and the "<a href=links::CATALOG>"catalog"</a>
                    " has what other teams lend."
                </Empty>
            }
            .into_any()
        })
    } else {
        view! {
            <SimpleTable label="Results" columns=&["Name", "Kind", "Where"]>{hits.into_iter().map(row).collect_view()}</SimpleTable>
        }
        .into_any()
    };
    view! { <Panel title="Results">{body}</Panel> }.into_any()
}

#[derive(Default, Serialize)]
struct HitRow {
    name: String,
    kind: String,
    place: String,
    link: String,
    problem: String,
}

fn rows(SearchView { hits, total, gaps, skipped, .. }: &SearchView) -> Vec<HitRow> {
    let row = |Hit { name, kind, place, link }| HitRow { name, kind, place, link, problem: String::new() };
    let problem = |problem| HitRow { problem, ..HitRow::default() };
    let gaps = gaps.iter().map(|gap| HitRow { place: gap.project.to_string(), ..problem(gap.problem.to_string()) });
    let left_out = (*total > hits.len()).then(|| {
        format!("Too many results. Only {} of {total} results are here. Search for more of the name.", hits.len())
    });
    let missing = skipped.iter().map(Problem::to_string).chain(left_out).map(problem);
    hits.iter().cloned().map(row).chain(gaps).chain(missing).collect()
}
