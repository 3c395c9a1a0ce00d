use std::collections::BTreeSet;

use domain::{fleet::Gap, problem::Problem, text};
use leptos::prelude::*;
use portal::Freshness;

use super::{Glyph, Icon, ProblemText};

#[component]
pub fn Notice(
    #[prop(default = Glyph::Info)] glyph: Glyph,
    #[prop(into)] title: String,
    /// For something that the reader must not miss.
    #[prop(optional)]
    strong: bool,
    #[prop(optional)] children: Option<Children>,
) -> impl IntoView {
    view! {
        <div class=format!("notice {}", glyph.tone(strong)) class:strong=strong>
            <Icon glyph />
            <div>
                <p class="notice-title">{title}</p>
                {children.map(|children| children())}
            </div>
        </div>
    }
}

/// A list that the reader must not miss; nothing when it has no `items`.
pub fn listing_notice(glyph: Glyph, title: &'static str, items: Vec<impl IntoView + 'static>) -> Option<AnyView> {
    (!items.is_empty()).then(|| view! { <Notice glyph title strong=true><ul>{items}</ul></Notice> }.into_any())
}

/// Stands where a part of the page could not be read.
#[component]
pub fn UnreadNotice(#[prop(into)] title: String, problem: Problem, #[prop(optional)] strong: bool) -> impl IntoView {
    view! { <Notice glyph=Glyph::Dashed title strong><ProblemText problem /></Notice> }
}

/// For a list that depends on which reservations the person may update, when Google did not say.
pub fn unchecked_notice(title: &'static str) -> AnyView {
    let why = "Google did not say whether you may update some reservations. Reload in a moment.";
    view! { <Notice glyph=Glyph::Dashed title strong=true><p>{why}</p></Notice> }.into_any()
}

/// One quiet line about the owner projects that an answer leaves out, which opens to say why.
#[component]
pub fn GapNotices(gaps: Vec<Gap>) -> impl IntoView {
    let projects: BTreeSet<_> = gaps.iter().map(|gap| &gap.project).collect();
    let summary = format!("This may leave out reservations of {}", text::short_list(projects));
    let reason = |Gap { project, problem }| view! { <li>{format!("{project}: {problem}")}</li> };
    (!gaps.is_empty()).then(|| {
        view! {
            <details class="coverage">
                <summary>{summary}</summary>
                <ul>{gaps.into_iter().map(reason).collect_view()}</ul>
            </details>
        }
    })
}

#[component]
pub fn ExternalLink(#[prop(into)] href: String, #[prop(into)] label: String) -> impl IntoView {
    view! { <a class="external" href=href rel="noreferrer">{label}<Icon glyph=Glyph::External /></a> }
}

/// Says so at the top of the page when old data stands in for Google.
#[component]
pub fn StaleNotice(freshness: Freshness) -> impl IntoView {
    let age = text::relative(freshness.read_at, freshness.shown_at);
    freshness.stale.map(|problem| {
        view! {
            <Notice glyph=Glyph::Clock title=format!("This is out of date: it was read {age}") strong=true>
                <p>{problem.to_string()}</p>
            </Notice>
        }
    })
}
