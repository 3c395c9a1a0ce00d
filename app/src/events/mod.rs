//! The watcher's timeline, of one reservation or of all.

mod exports;
mod table;

use domain::{events::EventFilter, links, names::ReservationRef, paging::PageNumber, query::Query, text};
use jiff::Timestamp;
use leptos::prelude::*;
use portal::timeline::{FleetTimeline, ReservationTimeline, Timeline};
use table::EventTable;

use crate::{
    context::{self, ServerError, signed_in},
    page::{Page, Route},
    ui::{
        CoverageNote, Document, Footer, Heading, PageFrame, ReservationFrame, Tab, caveat_notice, crumbs_to,
        filter_mistakes, hedged, not_known, timeline_caveats, usable_query, watcher_off,
    },
};

pub fn routes() -> Vec<Route> {
    let load_one = || async {
        load_reservation_events(context::reservation()?, usable_query(EventFilter::set_aside_mistakes)).await
    };
    vec![
        Page::new(links::EVENTS, || load_events(usable_query(EventFilter::set_aside_mistakes)), draw_all)
            .csv("events", |all| exports::events(&all.timeline, &all.coverage.gaps))
            .route(),
        Page::new(links::RESERVATION_EVENTS, load_one, draw_one)
            .csv("events", |one| exports::events(&one.timeline, &[]))
            .route(),
    ]
}

#[server(endpoint = "events")]
async fn load_events(#[server(default)] query: Query) -> Result<FleetTimeline, ServerError> {
    let (filter, page) = (EventFilter::from_query(&query)?, PageNumber::from_query(&query.paged())?);
    Ok(signed_in()?.timeline().all(filter, page).await?)
}

#[server(endpoint = "reservation_events")]
async fn load_reservation_events(
    reservation: ReservationRef,
    #[server(default)] query: Query,
) -> Result<ReservationTimeline, ServerError> {
    let (filter, page) = (EventFilter::from_query(&query)?, PageNumber::from_query(&query.paged())?);
    Ok(signed_in()?.timeline().of(&reservation, filter, page).await?)
}

fn draw_all(FleetTimeline { timeline, filter, coverage, freshness }: FleetTimeline) -> impl IntoView {
    let now = freshness.shown_at;
    let reads_nothing = coverage.covered.is_empty() && timeline.matching == 0;
    let answer = if reads_nothing {
        "Events are shown to those who can read the reservations. You can read none.".to_owned()
    } else {
        lead(&timeline, &filter)
    };
    let (lead, notices) = (hedged(answer, timeline.matching == 0, &coverage.gaps), notices(&timeline, now));
    let unknown = not_known(&coverage.gaps);
    view! {
        <PageFrame title="Events" freshness>
            <p class="lead">{lead}</p>
            <CoverageNote coverage />
            {notices}
            <EventTable timeline filter now names_reservations=true unknown />
        </PageFrame>
    }
}

fn draw_one(
    ReservationTimeline { timeline, filter, reference, reservation, freshness }: ReservationTimeline,
) -> impl IntoView {
    let now = freshness.shown_at;
    let (lead, notices) = (lead(&timeline, &filter), notices(&timeline, now));
    let body = view! {
        <p class="lead">{lead}</p>
        {notices}
        <EventTable timeline filter now names_reservations=false />
    }
    .into_any();
    match reservation {
        Some(reservation) => {
            view! { <ReservationFrame reservation tab=Tab::Events freshness>{body}</ReservationFrame> }.into_any()
        }
        None => view! {
            <Document title=format!("Events · {}", reference.name)>
                <Heading title=reference.name.to_string() crumbs=crumbs_to(&reference)>
                    <span class="tag">"Deleted"</span>
                </Heading>
                {body}
                <Footer freshness />
            </Document>
        }
        .into_any(),
    }
}

fn lead(Timeline { matching, ongoing, watcher, .. }: &Timeline, filter: &EventFilter) -> String {
    let since = watcher.since.map(|since| format!(" since {}", text::date(since))).unwrap_or_default();
    let found = match (*matching, filter.is_empty()) {
        (0, _) if !watcher.is_on => return "The watcher is off, so Berth records no events.".to_owned(),
        (0, _) if watcher.since.is_none() => return "The watcher has not read these reservations yet.".to_owned(),
        (0, true) => return format!("The watcher has recorded no events{since}."),
        (0, false) => return "No recorded event matches the filter.".to_owned(),
        (_, true) => format!("The watcher has recorded {}{since}.", text::count_of(*matching, "event")),
        (_, false) => {
            format!("{} {} the filter.", text::count_of(*matching, "event"), text::agree(*matching, "matches", "match"))
        }
    };
    match ongoing {
        0 => found,
        _ => format!("{found} {} {} not ended.", text::number(*ongoing as u64), text::agree(*ongoing, "has", "have")),
    }
}

fn notices(timeline: &Timeline, now: Timestamp) -> AnyView {
    view! {
        {(!timeline.watcher.is_on).then(|| watcher_off("faults, repairs and other events as they happen"))}
        {caveat_notice(timeline_caveats(timeline, now))}
        {filter_mistakes(EventFilter::set_aside_mistakes)}
    }
    .into_any()
}
