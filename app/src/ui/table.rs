//! Tables that sort and page by URL.

use domain::{Keyword, paging::Order, text};
use leptos::prelude::*;

use crate::context;

/// A table that scrolls within its panel, by keyboard too, when the screen is narrow.
#[component]
pub fn Table(
    #[prop(into)] label: String,
    /// On a phone, each row becomes a card instead.
    #[prop(optional)]
    stacked: bool,
    children: Children,
) -> impl IntoView {
    let scroller = format!("{label} table");
    view! {
        <div class="table-scroll" role="group" tabindex="0" aria-label=scroller>
            <table aria-label=label class=stacked.then_some("stacked")>{children()}</table>
        </div>
    }
}

/// A [`Table`] with plain headings, and perhaps an [`ActionHeader`] after them. The children are its rows.
#[component]
pub fn SimpleTable<'a>(
    label: &'static str,
    columns: &'a [&'static str],
    /// Those of `columns` that hold figures.
    #[prop(optional)]
    numeric: &'static [&'static str],
    #[prop(optional)] action: Option<&'static str>,
    #[prop(optional)] stacked: bool,
    children: Children,
) -> AnyView {
    let heading =
        |name: &&'static str| view! { <th scope="col" class=numeric.contains(name).then_some("numeric")>{*name}</th> };
    let headings: Vec<_> = columns.iter().map(heading).collect();
    let action = action.map(|label| view! { <ActionHeader label /> });
    view! { <Table label stacked><thead><tr>{headings}{action}</tr></thead><tbody>{children()}</tbody></Table> }
        .into_any()
}

/// The heading of a column of links or buttons, which only a screen reader needs.
#[component]
pub fn ActionHeader(label: &'static str) -> impl IntoView {
    view! { <th scope="col" class="action"><span class="visually-hidden">{label}</span></th> }
}

/// The heading of `column`, which sorts by it, or reverses the order if it is `sorted_by` already.
#[component]
pub fn SortHeader<K: Keyword + Send>(
    column: K,
    sorted_by: K,
    order: Order,
    #[prop(optional)] numeric: bool,
) -> impl IntoView {
    let current = (column == sorted_by).then_some(order);
    let next = if current == Some(Order::Ascending) { Order::Descending } else { Order::Ascending };
    let query = context::query().without("page").with("sort", column.keyword()).with("order", next.keyword());
    view! {
        <th scope="col" class:numeric=numeric aria-sort=current.map(Order::label)>
            <a href=format!("{}#table", query.on(&context::path()))>{column.label()}</a>
        </th>
    }
}

/// Where the reader is in `rows` rows; nothing when they fit on one page.
#[component]
pub fn Pager(page: usize, page_size: usize, rows: usize) -> impl IntoView {
    let last_shown = (page * page_size).min(rows);
    let link = |page: usize, label: &'static str| {
        view! { <a class="button" href=format!("{}#table", context::here_with("page", page))>{label}</a> }
    };
    let [first, last, all] = [(page - 1) * page_size + 1, last_shown, rows].map(|row| text::number(row as u64));
    (rows > page_size).then(|| {
        view! {
            <nav class="pager" aria-label="Pages">
                <p>{format!("{first} to {last} of {all}")}</p>
                {(page > 1).then(|| link(page - 1, "Previous"))}
                {(last_shown < rows).then(|| link(page + 1, "Next"))}
            </nav>
        }
    })
}
