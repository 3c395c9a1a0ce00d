//! The foot of a page: how old its data is, and how to take it elsewhere.

use domain::{Keyword, query::Query, text};
use leptos::prelude::*;
use portal::Freshness;

use crate::{
    context,
    export::{Format, Formats},
    islands::CopyButton,
};

/// For a page that shows what Google said.
#[component]
pub fn Footer(freshness: Freshness) -> impl IntoView {
    view! {
        <div class="page-foot">
            <p data-live="age" data-here=context::here()>{age(&freshness)}</p>
            <a href=context::here_with("refresh", 1)>"Refresh"</a>
            <ExportLinks filter=context::query().without("page") />
        </div>
    }
}

fn age(freshness: &Freshness) -> AnyView {
    let &Freshness { read_at, shown_at, nothing_read, .. } = freshness;
    if nothing_read {
        return "No reservation was read from Google".into_any();
    }
    view! {
        "Read from Google "
        <time datetime=read_at.to_string() data-age=shown_at.as_second().abs_diff(read_at.as_second())>
            {format!("{}, at {}", text::relative(read_at, shown_at), read_at.strftime("%H:%M:%S UTC"))}
        </time>
    }
    .into_any()
}

/// For a page that shows what Berth itself keeps. The children say how old that is.
#[component]
pub fn RecordFooter(#[prop(optional)] filter: Query, children: Children) -> impl IntoView {
    view! {
        <div class="page-foot">
            <p>{children()}</p>
            <ExportLinks filter />
        </div>
    }
}

#[component]
fn ExportLinks(filter: Query) -> impl IntoView {
    let Formats(formats) = use_context().unwrap_or_default();
    let link = |format: Format| {
        view! { <a href=filter.with("format", format.keyword()).on(&context::path())>{format.label()}</a> }
    };
    view! {
        <span class="spacer"></span>
        <CopyButton label="Copy link".to_owned() />
        {formats.into_iter().map(link).collect_view()}
    }
}
