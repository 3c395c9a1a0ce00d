//! The list of events and its filters.

use domain::{
    Keyword,
    events::{EventFilter, EventKind, Onset, PAGE_SIZE, duration},
    links,
    names::ProjectRef,
    text,
};
use jiff::Timestamp;
use leptos::prelude::*;
use portal::timeline::{ShownEvent, Timeline};

use crate::{
    context,
    ui::{
        ChoiceField, Empty, ExternalLink, FilterField, FilterForm, Pager, Panel, SimpleTable, choices, count_note,
        event_badge, event_summary, moment, reservation_link,
    },
};

/// More projects than this would bury the row.
const PROJECTS_SHOWN: usize = 4;

/// `unknown` stands in for an empty list that may not be the truth.
#[component]
pub fn EventTable(
    timeline: Timeline,
    filter: EventFilter,
    now: Timestamp,
    names_reservations: bool,
    #[prop(optional_no_strip)] unknown: Option<AnyView>,
) -> AnyView {
    let Timeline { events, page, matching, .. } = timeline;
    let is_filtered = !filter.is_empty();
    let filters = (is_filtered || matching > 0).then(|| filters(is_filtered));
    let mut columns = vec!["Kind", "Event", "Reservation", "Projects", "Began", "Ended"];
    columns.retain(|column| names_reservations || *column != "Reservation");
    let body = match (matching, unknown) {
        (0, Some(unknown)) => unknown,
        (0, None) if is_filtered => {
            view! { <Empty title="No event matches">"Change or clear the filters."</Empty> }.into_any()
        }
        (0, None) => view! {
            <Empty title="No events">
                "The watcher records faults, repairs, maintenance, end dates, long idle periods, due loans, and \
                 sharing changes made outside Berth."
            </Empty>
        }
        .into_any(),
        _ => {
            let rows: Vec<_> = events.iter().map(|event| row(event, now, names_reservations)).collect();
            view! {
                <div class="events"><SimpleTable label="Events" stacked=true columns=&columns>{rows}</SimpleTable></div>
                <Pager page page_size=PAGE_SIZE rows=matching />
            }
            .into_any()
        }
    };
    view! { <Panel title="Timeline" id="table" note=count_note(matching, matching)>{filters}{body}</Panel> }.into_any()
}

fn filters(is_filtered: bool) -> AnyView {
    view! {
        <FilterForm label="Filter events" is_filtered>
            <ChoiceField name="kind" label="Kind" options={choices::<EventKind>()} query=context::query() />
            <FilterField name="project" label="Affected or owner project" grow=true />
        </FilterForm>
    }
    .into_any()
}

fn row(event: &ShownEvent, now: Timestamp, names_reservations: bool) -> AnyView {
    let reservation = names_reservations.then(|| match &event.reservation {
        Some(reservation) => {
            view! { <td>{reservation_link(reservation, links::reservation_events(reservation))}</td> }.into_any()
        }
        None => view! { <td>"All"<span class="hint">{event.owner_project.in_words()}</span></td> }.into_any(),
    });
    let flaps =
        (event.flaps > 0).then(|| hint(format!("It cleared and came back {}.", text::count(event.flaps, "time"))));
    let audit_log = event
        .audit_log
        .clone()
        .map(|href| view! { <span class="hint"><ExternalLink href label="Open the audit log" /></span> });
    let onset = match event.not_before {
        Some(after) => Some(hint(format!("or as early as {}", text::date_time(after)))),
        None => (event.onset != Onset::Seen).then(|| hint(event.onset.label().to_owned())),
    };
    view! {
        <tr>
            <td>{event_badge(event)}</td>
            <th scope="row" class="wraps">{event_summary(event)}{flaps}{audit_log}</th>
            {reservation}
            <td class="projects">{projects(event)}</td>
            <td class="began">{moment(event.started_at)}{onset}</td>
            <td class="ended">{end(event, now)}</td>
        </tr>
    }
    .into_any()
}

fn projects(event: &ShownEvent) -> AnyView {
    let link = |project: &ProjectRef| {
        let href = context::query().without("page").with("project", project).on(&context::path());
        view! { <a class="name" href=href>{project.in_words()}</a> }
    };
    let remark = match (event.projects.len(), event.shows_everyone) {
        (count, _) if count > PROJECTS_SHOWN => Some(format!("and {} more", count - PROJECTS_SHOWN)),
        (0, false) => Some("Unknown".to_owned()),
        (_, false) => Some("and perhaps others".to_owned()),
        (0, true) if matches!(event.kind, EventKind::Degraded | EventKind::Maintenance) => Some("No VMs".to_owned()),
        _ => None,
    };
    view! {
        {event.projects.iter().take(PROJECTS_SHOWN).map(link).collect_view()}
        {remark.map(|remark| view! { <span class="muted">{remark}</span> })}
    }
    .into_any()
}

fn end(event: &ShownEvent, now: Timestamp) -> AnyView {
    let lasted = |until: Timestamp| duration(until.duration_since(event.started_at));
    match (event.ended_at, event.unobserved_since) {
        (Some(end), _) if end == event.started_at => ().into_any(),
        (Some(end), _) if event.is_gone => view! { {moment(end)}{hint("No longer listed".to_owned())} }.into_any(),
        (Some(end), _) => view! { {moment(end)}{hint(format!("after {}", lasted(end)))} }.into_any(),
        (None, Some(since)) => {
            view! { "Unknown"{hint(format!("Unobserved since {}", text::date_time(since)))} }.into_any()
        }
        (None, None) if let Some(since) = event.clear_since => {
            view! { "Confirming"{hint(format!("Clear since {}", text::date_time(since)))} }.into_any()
        }
        (None, None) => view! { <strong>"Not yet"</strong>{hint(format!("{} so far", lasted(now)))} }.into_any(),
    }
}

fn hint(words: String) -> AnyView {
    view! { <span class="hint">{words}</span> }.into_any()
}
