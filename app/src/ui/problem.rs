//! The screens for a page that cannot be shown.

use domain::{
    Keyword, links,
    problem::{Problem, ProblemKind},
};
use leptos::prelude::*;

use super::{Document, Glyph, Icon};
use crate::context;

/// `retry` is the page to try again, or to come back to after signing in; by default this one.
#[component]
pub fn ProblemPage(problem: Problem, #[prop(optional_no_strip)] retry: Option<String>) -> impl IntoView {
    let kind = problem.kind;
    context::set_status(kind.http_status());
    let retry = retry.unwrap_or_else(context::here);
    let is_of_a_reservation = context::path().contains("/reservations/");
    let is_refusal = problem.is_refusal();
    let mut text = problem.advice;
    let has_snapshots = context::caller().is_some_and(|caller| caller.snapshots().are_on());
    if kind == ProblemKind::Forbidden && is_refusal && is_of_a_reservation && has_snapshots {
        text.push_str(" To see it without a role, ask the person who sent the link for a snapshot.");
    }
    let only_borrows = context::caller().is_some_and(|caller| caller.only_borrows());
    let (glyph, action) = match kind {
        ProblemKind::Invalid | ProblemKind::Conflict | ProblemKind::BodyTooLarge | ProblemKind::UrlTooLong => {
            (Glyph::Cross, None)
        }
        ProblemKind::TooFast => (Glyph::Clock, Some(("Try again", retry))),
        ProblemKind::Forbidden if is_refusal => {
            (Glyph::Lock, is_of_a_reservation.then(|| ("Browse the catalog", links::CATALOG.to_owned())))
        }
        ProblemKind::NotFound => (Glyph::Search, Some(("Search", links::SEARCH.to_owned()))),
        ProblemKind::SignedOut => (Glyph::Lock, Some(("Sign in", links::login(&retry)))),
        ProblemKind::Forbidden | ProblemKind::Upstream | ProblemKind::Loading | ProblemKind::Unavailable => {
            (Glyph::Warning, Some(("Try again", retry)))
        }
    };
    view! {
        <Document title=problem.title.clone()>
            <Screen
                glyph
                eyebrow=format!("{} · {}", kind.http_status(), problem.code.label())
                title=problem.title
                text
                detail=problem.detail
                request_id=context::id()
            >
                {action.map(|(label, link)| view! { <a class="button primary" href=link>{label}</a> })}
                <a class="button" href=links::HOME>{if only_borrows { "Your capacity" } else { "All reservations" }}</a>
            </Screen>
        </Document>
    }
}

/// A page that is one message. The children are what can be done next.
#[component]
pub fn Screen(
    glyph: Glyph,
    #[prop(optional)] eyebrow: Option<String>,
    #[prop(into)] title: String,
    #[prop(into)] text: String,
    #[prop(optional_no_strip)] detail: Option<String>,
    #[prop(optional_no_strip)] request_id: Option<String>,
    children: Children,
) -> impl IntoView {
    view! {
        <div class="screen">
            <div class="screen-mark"><Icon glyph /></div>
            {eyebrow.map(|eyebrow| view! { <p class="eyebrow">{eyebrow}</p> })}
            <h1>{title}</h1>
            <p>{text}</p>
            {detail.map(google_said)}
            <div class="actions">{children()}</div>
            {request_id.map(|id| view! { <p class="hint">"Request ID "<samp class="mono">{id}</samp></p> })}
        </div>
    }
}

/// A problem within a page that otherwise shows.
#[component]
pub fn ProblemText(problem: Problem) -> impl IntoView {
    view! {
        <p><strong>{format!("{}. ", problem.title)}</strong>{problem.advice}</p>
        {problem.detail.map(google_said)}
    }
}

fn google_said(detail: String) -> impl IntoView {
    view! { <p class="google-said"><span>"Google said: "</span><samp>{detail}</samp></p> }
}
