//! The events of a borrower's view, as a panel and as a table to export.

use domain::{
    Keyword,
    borrowed::BorrowedEvent,
    events::{EventKind, Onset},
    names::ResourceName,
    text,
};
use jiff::Timestamp;
use leptos::prelude::*;
use portal::borrowed::{BorrowedPage, BorrowerView};
use serde::Serialize;

use crate::ui::{Empty, Panel, SimpleTable, kind_badge};

pub fn panel(
    BorrowerView { events, has_more_events, is_stale, topology, .. }: &BorrowerView,
    now: Timestamp,
) -> AnyView {
    let is_observed = !is_stale && topology.as_ref().is_some_and(|topology| topology.is_whole());
    let row = |event: &BorrowedEvent| {
        let affects = event.affects_you.map_or("Unknown", |affects| if affects { "Yes" } else { "No" });
        let before = if event.onset == Onset::Seen { "" } else { "Before " };
        let end = match event.ended_at {
            Some(end) => text::capitalized(&text::relative(end, now)),
            None if is_observed => "Ongoing".to_owned(),
            None => "Not seen to end".to_owned(),
        };
        view! {
            <tr>
                <th scope="row">{kind_badge(event.kind, event.ended_at.is_some(), event.is_gone)}</th>
                <td class="wraps">{event.summary.clone()}</td>
                <td data-label="Affects you">{affects}</td>
                <td data-label="Started">{format!("{before}{}", text::date_time(event.started_at))}</td>
                <td data-label="Ended">{end}</td>
            </tr>
        }
    };
    let rows: Vec<_> = events.iter().map(row).collect();
    let body = if rows.is_empty() {
        view! { <Empty title="No events recorded">"Faults, maintenance and ends show here when Berth sees them."</Empty> }.into_any()
    } else {
        view! { <SimpleTable label="Events" stacked=true columns=&["Kind", "What", "Affects you", "Started", "Ended"]>{rows}</SimpleTable> }.into_any()
    };
    let note = if *has_more_events { "Not all events are shown" } else { "" };
    view! { <Panel title="Events" id="table" note>{body}</Panel> }.into_any()
}

#[derive(Default, Serialize)]
pub struct EventRow {
    kind: Option<EventKind>,
    block: Option<ResourceName>,
    sub_block: Option<ResourceName>,
    summary: String,
    affects_you: Option<bool>,
    started_at: Option<Timestamp>,
    ended_at: Option<Timestamp>,
    onset: &'static str,
    problem: &'static str,
}

pub fn rows(page: &BorrowedPage) -> Vec<EventRow> {
    let row = |event: &BorrowedEvent| EventRow {
        kind: Some(event.kind),
        block: event.block.clone(),
        sub_block: event.sub_block.clone(),
        summary: event.summary.clone(),
        affects_you: event.affects_you,
        started_at: Some(event.started_at),
        ended_at: event.ended_at,
        onset: event.onset.keyword(),
        problem: "",
    };
    let Some(view) = &page.view else { return Vec::new() };
    let more = view.has_more_events.then(|| EventRow { problem: "Not all events are shown.", ..EventRow::default() });
    view.events.iter().map(row).chain(more).collect()
}
