//! What the watcher has recorded.

use axum::{Extension, Json};
use domain::{Keyword, events};
use portal::{
    Caller,
    timeline::{Rows, ShownEvent, Timeline},
};
use serde::Serialize;
use utoipa::ToSchema;

use super::{
    error::Reply,
    extract::{Parameters, ReservationPath, Target},
    paging::Pager,
    parameters::{Days, EventFilter, Paging},
    types::{Gap, Time, each_into, strings},
};

#[derive(Serialize, ToSchema)]
pub struct EventList {
    /// Latest start first.
    events: Vec<Event>,
    /// Null on the last page.
    next_cursor: Option<String>,
    /// The owner projects that the caller cannot list, or whose blocks they cannot.
    gaps: Vec<Gap>,
    /// How many stored events of this page could not be read.
    damaged: usize,
    /// Without the watcher, no event is recorded.
    has_watcher: bool,
    /// The owner projects of which the watcher has no full, current reading.
    unobserved: Vec<String>,
}

#[derive(Serialize, ToSchema)]
pub struct Event {
    /// Such as `degraded`, `maintenance`, `ending`, `idle`, `sharing-changed` or `loan-due`.
    kind: &'static str,
    owner_project: String,
    /// The reservation's path. Null when it is about the whole owner project.
    reservation: Option<String>,
    block: Option<String>,
    sub_block: Option<String>,
    /// Those affected, by ID, or by number where the caller cannot read the project.
    projects: Vec<String>,
    /// Whether `projects` is everyone whom it affected.
    shows_everyone: bool,
    summary: String,
    started_at: Time,
    /// `seen` if the watcher saw it begin. Otherwise it began before `started_at`.
    onset: &'static str,
    /// Null while it lasts.
    ended_at: Option<Time>,
    /// It has not been seen to end, but the watcher has had no reading of it since this time.
    unobserved_since: Option<Time>,
}

impl From<ShownEvent> for Event {
    fn from(event: ShownEvent) -> Self {
        Self {
            kind: event.kind.keyword(),
            owner_project: event.owner_project.to_string(),
            reservation: event.reservation.map(|path| path.to_string()),
            block: event.block.map(|name| name.to_string()),
            sub_block: event.sub_block.map(|name| name.to_string()),
            projects: strings(event.projects),
            shows_everyone: event.shows_everyone,
            summary: event.summary,
            started_at: Time(event.started_at),
            onset: event.onset.keyword(),
            ended_at: event.ended_at.map(Time),
            unobserved_since: event.unobserved_since.map(Time),
        }
    }
}

impl EventList {
    fn new(timeline: Timeline, unlisted: Vec<domain::fleet::Gap>, pager: &Pager) -> Self {
        Self {
            events: each_into(timeline.events),
            next_cursor: pager.cursor_at(timeline.next),
            gaps: each_into([unlisted, timeline.without_blocks].concat()),
            damaged: timeline.damaged,
            has_watcher: timeline.watcher.is_on,
            unobserved: strings(timeline.watcher.unobserved),
        }
    }
}

/// List the events of every owner project
#[utoipa::path(
    get,
    path = "/api/v1/events",
    operation_id = "list_events",
    params(EventFilter, Days, Paging),
    responses((status = 200, description = "A page of events.", body = EventList))
)]
pub async fn list(
    Extension(caller): Extension<Caller>,
    Parameters(query): Parameters,
) -> Reply<EventList> {
    let pager = Pager::of("events", &query)?;
    let (filter, rows) = (
        events::EventFilter::from_query(&query)?,
        Rows::Window(pager.window()?),
    );
    let view = caller.timeline().all(filter, rows).await?;
    Ok(Json(EventList::new(
        view.timeline,
        view.coverage.gaps,
        &pager,
    )))
}

/// List a reservation's events
#[utoipa::path(
    get,
    path = "/api/v1/projects/{project}/zones/{zone}/reservations/{name}/events",
    operation_id = "list_reservation_events",
    params(ReservationPath, EventFilter, Days, Paging),
    responses((status = 200, description = "A page of events.", body = EventList))
)]
pub async fn list_of_one(
    Extension(caller): Extension<Caller>,
    Target(reference): Target,
    Parameters(query): Parameters,
) -> Reply<EventList> {
    let pager = Pager::of("events", &query)?;
    let (filter, rows) = (
        events::EventFilter::from_query(&query)?,
        Rows::Window(pager.window()?),
    );
    let view = caller.timeline().of(&reference, filter, rows).await?;
    Ok(Json(EventList::new(view.timeline, Vec::new(), &pager)))
}
