//! How old a page's data is, and how to take it elsewhere.

use domain::text;
use leptos::prelude::*;
use portal::Freshness;

use super::{Glyph, Notice};
use crate::{islands::CopyButton, request};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Exports {
    Json,
    /// For a page with a table.
    JsonAndCsv,
}

#[component]
pub fn Footer(freshness: Freshness, exports: Exports) -> impl IntoView {
    let Freshness { read_at, shown_at, .. } = freshness;
    let export = |format| request::query().without("page").with("format", format).on(&request::path());
    view! {
        <div class="page-foot">
            <p data-live="age" data-here=request::query().on(&request::path())>
                "Read from Google "
                <time datetime=read_at.to_string() data-age=shown_at.as_second().abs_diff(read_at.as_second())>
                    {format!("{}, at {}", text::relative(read_at, shown_at), read_at.strftime("%H:%M:%S UTC"))}
                </time>
            </p>
            <a href=request::here_with("refresh", 1)>"Refresh"</a>
            <span class="spacer"></span>
            <CopyButton label="Copy link".to_owned() />
            <a href=export("json")>"JSON"</a>
            {(exports == Exports::JsonAndCsv).then(|| view! { <a href=export("csv")>"CSV"</a> })}
        </div>
    }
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
