//! The foot of a page: how old its data is, and how to take it elsewhere.

use domain::{query::Query, text};
use leptos::prelude::*;
use portal::Freshness;

use crate::{context, islands::CopyButton};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Exports {
    Json,
    /// For a page with a table.
    JsonAndCsv,
    WithMarkdown,
}

/// For a page that shows what Google said.
#[component]
pub fn Footer(freshness: Freshness, exports: Exports) -> impl IntoView {
    view! {
        <div class="page-foot">
            <p data-live="age" data-here=context::here()>{age(&freshness)}</p>
            <a href=context::here_with("refresh", 1)>"Refresh"</a>
            <ExportLinks exports filter=context::query().without("page") />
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
pub fn RecordFooter(exports: Exports, #[prop(optional)] filter: Query, children: Children) -> impl IntoView {
    view! {
        <div class="page-foot">
            <p>{children()}</p>
            <ExportLinks exports filter />
        </div>
    }
}

#[component]
fn ExportLinks(exports: Exports, filter: Query) -> impl IntoView {
    let labels: &[&str] = match exports {
        Exports::Json => &["JSON"],
        Exports::JsonAndCsv => &["JSON", "CSV"],
        Exports::WithMarkdown => &["Markdown", "JSON", "CSV"],
    };
    let link = |label: &&'static str| {
        view! { <a href=filter.with("format", label.to_lowercase()).on(&context::path())>{*label}</a> }
    };
    view! {
        <span class="spacer"></span>
        <CopyButton label="Copy link".to_owned() />
        {labels.iter().map(link).collect_view()}
    }
}
