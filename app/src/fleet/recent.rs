//! What changed in the last 24 hours.

use domain::{events::DAY, links, names::ProjectRef, query::Query, requests::day_of, text};
use jiff::Timestamp;
use leptos::prelude::*;
use portal::timeline::{ShownEvent, Timeline};

use crate::ui::{Panel, event_badge, event_summary, timeline_caveats, watcher_off};

const TITLE: &str = "Last 24 hours";

/// `recent` is `None` when the events could not be read.
pub fn recent_changes(recent: Option<Timeline>, now: Timestamp) -> AnyView {
    let Some(recent) = recent else {
        return view! { <Panel title=TITLE id="recent"><p class="panel-body">"Berth could not read its events. Try again in a moment."</p></Panel> }.into_any();
    };
    if !recent.watcher.is_on {
        return watcher_off("what changed in the last 24 hours");
    }
    let mut remarks = timeline_caveats(&recent, now);
    let began = recent.watcher.since.filter(|since| now.duration_since(*since) < DAY);
    remarks.extend(began.map(|since| format!("Watching began {}.", text::relative(since, now))));
    if recent.matching == 0 {
        remarks.insert(0, "The watcher has recorded no change.".to_owned());
    }
    let rows: Vec<_> = recent.events.iter().map(|event| row(event, now)).collect();
    let note = if recent.matching == 0 { String::new() } else { text::count_of(recent.matching, "change") };
    let all = Query::default().with("from", day_of(now - DAY)).on(links::EVENTS);
    view! {
        <Panel title=TITLE id="recent" note>
            {(!rows.is_empty()).then(|| view! { <ul class="rows attention">{rows}</ul> })}
            <p class="panel-foot">
                {(!remarks.is_empty()).then(|| view! { <span class="muted">{remarks.join(" ")}</span>" " })}
                <a href=all>"See all events since yesterday"</a>
            </p>
        </Panel>
    }
    .into_any()
}

fn row(event: &ShownEvent, now: Timestamp) -> AnyView {
    let (name, link) = match &event.reservation {
        Some(reservation) => (reservation.name.to_string(), links::reservation_events(reservation)),
        None => {
            (event.owner_project.in_words(), Query::default().with("project", &event.owner_project).on(links::EVENTS))
        }
    };
    let when = match event.ended_at {
        Some(end) if end == event.started_at => text::capitalized(&text::relative(end, now)),
        Some(end) => format!("Ended {}", text::relative(end, now)),
        None => format!("First seen {}", text::relative(event.started_at, now)),
    };
    let affected = (event.sub_block.is_some() && !event.projects.is_empty())
        .then(|| format!(", affecting {}", text::short_list(event.projects.iter().map(ProjectRef::in_words))));
    view! {
        <li>
            <span>{event_badge(event)}</span>
            <span><a class="name" href=link>{name}</a></span>
            <span>{event_summary(event)}{affected}</span>
            <span class="muted">{when}</span>
        </li>
    }
    .into_any()
}
