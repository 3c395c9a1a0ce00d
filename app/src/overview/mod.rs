//! One reservation at a glance.

mod ending;
mod exports;
mod usage;

use domain::{
    Keyword,
    finding::Finding,
    fit::{Headroom, Job},
    links,
    names::ReservationRef,
    reservation::{Health, Reservation},
    text,
};
use leptos::prelude::*;
use portal::fleet::Overview;
use usage::UsagePanel;

use crate::{
    context::{self, ServerError, signed_in},
    page::{Page, Route},
    ui::{
        ExternalLink, Fact, Facts, Meter, NOT_REPORTED, Panel, ReservationFrame, SettingsFacts, Stat, Tab, Time,
        trend_link,
    },
};

pub fn routes() -> Vec<Route> {
    vec![route(), raw_route()]
}

#[server(endpoint = "overview")]
async fn load_overview(reservation: ReservationRef) -> Result<Overview, ServerError> {
    Ok(signed_in()?.fleet().overview(&reservation).await?)
}

fn route() -> Route {
    let load = || async { load_overview(context::reservation()?).await };
    Page::new(links::OVERVIEW, load, draw).csv("usage", exports::usage).route()
}

/// Google's own JSON, which needs no `format`.
fn raw_route() -> Route {
    let load = || async { Ok(signed_in()?.fleet().raw(&context::reservation()?).await?) };
    Page::new(links::RAW_JSON, load, drop).route().without_view()
}

fn draw(overview: Overview) -> impl IntoView {
    let Overview { reservation, freshness, .. } = overview.clone();
    let usage = view! { <UsagePanel reservation=&reservation usage=&overview.usage /> };
    let description = reservation.description.clone();
    view! {
        <ReservationFrame reservation=reservation.clone() tab=Tab::Overview freshness>
            <p class="lead">{lead(&overview)}</p>
            {description.map(|description| view! { <p class="description">{description}</p> })}
            {ending::ending_notice(&overview)}
            <div class="stats">
                {use_stat(&overview)}
                {health_stat(&reservation)}
                {sharing_stat(&reservation)}
                {ending::end_stat(&overview)}
            </div>
            {usage}
            <div class="halves">
                <div class="stack">
                    <IdentityFacts overview=overview.clone() />
                    {catalog_and_snapshots(&overview)}
                </div>
                <SettingsFacts reservation />
            </div>
        </ReservationFrame>
    }
}

fn lead(Overview { reservation, starts_at, health_summary, freshness, .. }: &Overview) -> String {
    if reservation.is_empty() {
        return match starts_at.filter(|start| *start > freshness.shown_at) {
            Some(start) => format!(
                "This reservation starts {}, on {}, and has no capacity until then.",
                text::relative(start, freshness.shown_at),
                text::date(start)
            ),
            None => "This reservation has no capacity. It may not have started yet.".to_owned(),
        };
    }
    let usage = reservation.use_sentence();
    let health = health_summary.as_deref().unwrap_or(match reservation.health {
        Health::Healthy => "Google reports the reservation as healthy.",
        Health::Degraded => "Google reports the reservation as degraded.",
        Health::Unknown => "Health is unknown.",
    });
    let ending = Finding::ending(reservation, freshness.shown_at).map(|ending| format!(" {ending}."));
    format!("{usage} {health}{}", ending.unwrap_or_default())
}

fn catalog_and_snapshots(Overview { reservation, listing, .. }: &Overview) -> AnyView {
    let (state, action) =
        if listing.is_some() { ("Listed. ", "Edit the listing") } else { ("Not listed. ", "List it in the catalog") };
    let (edit, snapshot) = (links::listing(&reservation.reference), links::make_snapshot(&reservation.reference));
    let has_snapshots = context::caller().is_some_and(|caller| caller.snapshots().are_on());
    view! {
        <Panel title="Show to other teams">
            <Facts>
                <Fact label="Catalog">{state}<a href=edit>{action}</a></Fact>
                {has_snapshots.then(|| view! {
                    <Fact label="Snapshot"><a href=snapshot>"Make a snapshot"</a>" of this page and the map"</Fact>
                })}
            </Facts>
        </Panel>
    }
    .into_any()
}

fn use_stat(Overview { reservation, headroom, trend, .. }: &Overview) -> AnyView {
    let Some(capacity) = reservation.accelerators() else {
        return view! { <Stat label="In use" value=NOT_REPORTED><Meter percent=None /></Stat> }.into_any();
    };
    let count = move |amount| text::count(amount, capacity.unit.label());
    let free = capacity.free().map_or_else(|| NOT_REPORTED.to_owned(), |free| format!("{} free", count(free)));
    let trend = trend_link(&reservation.reference, trend.as_ref());
    let largest = view! { <LargestLink reservation headroom /> };
    view! {
        <Stat
            label="In use"
            value=capacity.in_use.map_or_else(|| "?".to_owned(), text::number)
            unit=format!("of {}", count(capacity.reserved))
        >
            <Meter percent=capacity.percent_used() />
            <p>{free}{largest}</p>
            <p class="with-trend">"Last 7 days"{trend}</p>
        </Stat>
    }
    .into_any()
}

fn health_stat(reservation: &Reservation) -> AnyView {
    let counts = [(reservation.blocks.degraded, "degraded block"), (reservation.blocks.healthy, "healthy block")];
    let counted: Vec<_> = counts.into_iter().filter_map(|(count, noun)| Some(text::count(count?, noun))).collect();
    let detail = if counted.is_empty() { "No block counts".to_owned() } else { counted.join(", ") };
    let map = links::topology(&reservation.reference);
    let link = match reservation.maintenance.progress() {
        Some(progress) => Some((links::maintenance(&reservation.reference), progress.label())),
        None => reservation.has_blocks().then_some((map, "See the map")),
    };
    let link = link.map(|(link, label)| view! { <p><a href=link>{label}</a></p> });
    view! { <Stat label="Health" value=reservation.health.label()><p>{detail}</p>{link}</Stat> }.into_any()
}

fn sharing_stat(reservation: &Reservation) -> AnyView {
    let vertex = if reservation.sharing.vertex_ai { "Vertex AI allowed" } else { "Vertex AI not allowed" };
    let link = links::sharing(&reservation.reference);
    view! {
        <Stat label="Sharing" value=reservation.sharing.summary()>
            <p>{vertex}</p>
            <p><a href=link>"See who has access"</a></p>
        </Stat>
    }
    .into_any()
}

/// Follows a count of free chips, which misleads without it.
#[component]
fn LargestLink<'a>(reservation: &'a Reservation, headroom: &'a Headroom) -> AnyView {
    let words = match (&headroom.largest, &headroom.largest_possible) {
        (Some(Job::Slices { slice, .. }), _) => format!("largest slice {slice}"),
        (Some(vms), _) => vms.to_string(),
        (None, Some(Job::Slices { slice, .. })) => format!("{slice} may fit"),
        (None, None) if headroom.largest_chips == Some(0) && headroom.free != Some(0) => "no slice fits".to_owned(),
        (None, _) => return ().into_any(),
    };
    view! { " · " <a href=links::fit(&reservation.reference)>{words}</a> }.into_any()
}

#[component]
fn IdentityFacts(overview: Overview) -> impl IntoView {
    let commitments = ending::commitments_fact(&overview);
    let Overview { reservation, starts_at, freshness, .. } = overview;
    let Reservation { reference, id, created_at, ends_at, .. } = reservation;
    let now = freshness.shown_at;
    let times = [("Created", created_at), ("Starts", starts_at), ("Deleted automatically", ends_at)]
        .map(|(label, at)| at.map(|at| view! { <Fact label><Time at now /></Fact> }));
    let (console, raw) = (links::google_console(&reference), links::raw_json(&reference));
    view! {
        <Panel title="Identity and dates">
            <Facts>
                <Fact label="Path" value=Some(reference.to_string()) mono=true />
                <Fact label="ID" value=id mono=true />
                {times}
                {commitments}
                <Fact label="At Google">
                    <span class="links">
                        <ExternalLink href=console label="Open in Google's console" />
                        <a href=raw>"Raw JSON"</a>
                    </span>
                </Fact>
            </Facts>
        </Panel>
    }
}
