//! The calendar's picture. The list under it has the same entries.

use domain::{
    Keyword,
    calendar::{Entry, EntryKind, Horizon, Timeline, TimelineRow},
    links, text,
};
use leptos::prelude::*;
use portal::calendar::CalendarView;

use super::needs_attention;
use crate::{context, ui::Empty};

pub fn timeline(view: &CalendarView) -> AnyView {
    let Timeline { rows, rows_left_out, ticks } = &view.timeline;
    let horizon = |each: &Horizon| {
        let link = context::query().with("days", each.keyword()).on(links::CALENDAR);
        view! { <a href=link aria-current=(*each == view.options.days).then_some("true")>{each.label()}</a> }
    };
    let is_drawn = |kind: &&EntryKind| rows.iter().flat_map(|row| &row.marks).any(|(_, entry)| entry.kind == **kind);
    let key = |kind: &EntryKind| {
        view! { <li><svg viewBox="-8 -8 16 16" aria-hidden="true"><path class="mark" d=shape(*kind) /></svg>{kind.label()}</li> }
    };
    let label = |(at, label): &(f64, String)| view! { <text x=percent(*at) y="70%" text-anchor="middle">{label.clone()}</text> };
    let picture = if rows.is_empty() {
        let title = format!("No dates found in the next {}", view.options.days.label());
        view! { <Empty title>"Choose a longer period, or another filter."</Empty> }.into_any()
    } else {
        view! {
            <div class="timeline">
                <div class="timeline-axis">
                    <svg aria-hidden="true"><text y="70%">"Today"</text>{ticks.iter().map(label).collect_view()}</svg>
                </div>
                {rows.iter().map(|each| row(each, view)).collect_view()}
            </div>
        }
        .into_any()
    };
    let more = format!("The list also has dates for {}.", text::count_of(*rows_left_out, "more reservation"));
    view! {
        <div class="timeline-bar">
            <nav class="segments" aria-label="Period">{Horizon::ALL.iter().map(horizon).collect_view()}</nav>
            <ul class="timeline-keys">
                {EntryKind::ALL.iter().filter(is_drawn).map(key).collect_view()}
                {(!rows.is_empty()).then(|| view! { <li>"Amber: within 30 days"</li> })}
            </ul>
        </div>
        {picture}
        {(*rows_left_out > 0).then(|| view! { <p class="panel-foot muted">{more}</p> })}
    }
    .into_any()
}

fn row(TimelineRow { reservation, link, span: (from, to), marks }: &TimelineRow, view: &CalendarView) -> AnyView {
    let line = |(at, _): &(f64, String)| view! { <line class="grid" x1=percent(*at) x2=percent(*at) y2="100%" /> };
    let mark = |(at, entry): &(f64, Entry)| {
        let class = if needs_attention(entry, view.freshness.shown_at) { "mark soon" } else { "mark" };
        // A commitment often ends with its reservation, so its mark sits above.
        let y = if entry.kind == EntryKind::Commitment { "22%" } else { "50%" };
        view! { <svg x=percent(*at) y=y><path class=class d=shape(entry.kind) /></svg> }
    };
    let words = marks.iter().map(|(_, entry)| format!("{}: {}", text::date(entry.starts_at), entry.title));
    let words = text::joined(words, ".\n");
    view! {
        <div class="timeline-row" title=words.clone()>
            <a class="name" href=link.clone()>{reservation.name.to_string()}</a>
            <svg role="img" aria-label=words.clone()>
                {view.timeline.ticks.iter().map(line).collect_view()}
                <line class="life" x1=percent(*from) x2=percent(*to) y1="50%" y2="50%" />
                {marks.iter().map(mark).collect_view()}
            </svg>
        </div>
    }
    .into_any()
}

fn percent(position: f64) -> String {
    format!("{position:.2}%")
}

fn shape(kind: EntryKind) -> &'static str {
    match kind {
        EntryKind::Maintenance => "M0-7l7 7l-7 7l-7-7z",
        EntryKind::Start => "M-5-7l11 7l-11 7z",
        EntryKind::End => "M-5.5-5.5h11v11h-11z",
        EntryKind::Lock => "M-2-7h4v5h5v4h-5v5h-4v-5h-5v-4h5z",
        EntryKind::Commitment => "M-7-5h14l-7 10z",
        EntryKind::Loan => "M0-6a6 6 0 1 0 0 12a6 6 0 0 0 0-12z",
    }
}
