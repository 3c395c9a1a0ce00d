//! The map of a whole reservation, and what it shares with the page of one block.

use domain::{
    Keyword, fit, links,
    names::{ReservationRef, ResourceName},
    query::Query,
    reservation::{Health, Progress, Reservation},
    sharing::ShareList,
    text,
    topology::{self, HostCounts, MaintenanceImpact, MapOptions, SubBlock, TableOptions, Topology},
};
use leptos::prelude::*;
use portal::topology::MapView;

use super::{
    controls::{Controls, lens_caption, named_options},
    degraded::DegradedList,
    exports,
    maintenance::maintenance_panel,
    table::SubBlockTable,
};
use crate::{
    context::{self, ServerError, signed_in},
    islands::{LiveRegions, MapKeys},
    page::{Page, Route},
    ui::{Empty, Live, Map, Meter, Panel, ReservationFrame, SharingPanel, Stat, Tab, UnreadNotice},
};

#[server(endpoint = "map")]
pub(super) async fn load_map(
    reservation: ReservationRef,
    block: Option<ResourceName>,
    #[server(default)] query: Query,
) -> Result<MapView, ServerError> {
    let (map, table) = (MapOptions::from_query(&query)?, TableOptions::from_query(&query)?);
    Ok(signed_in()?.topology().map(&reservation, block.as_ref(), map, table).await?)
}

pub fn route() -> Route {
    let load = || async { load_map(context::reservation()?, None, context::query()).await };
    Page::new(links::TOPOLOGY, load, draw).csv("sub-blocks", exports::sub_blocks).route()
}

fn draw(view: MapView) -> impl IntoView {
    let MapView { reservation, freshness, sharing, .. } = &view;
    let has_blocks = !view.topology.blocks.is_empty();
    let maintenance = MaintenanceImpact::of_reservation(reservation, &view.topology);
    let (health, table) = match has_blocks {
        true => (health_and_map(&view, &maintenance), Some(view! { <SubBlockTable view=&view /> })),
        false => (no_map(&view), None),
    };
    let maintenance = maintenance_panel(reservation, &maintenance, freshness.shown_at);
    let sharing = folded_sharing(&reservation.reference, sharing);
    view! {
        <ReservationFrame reservation=view.reservation tab=Tab::Topology freshness=view.freshness>
            {health}
            {maintenance}
            {table}
            {sharing}
        </ReservationFrame>
    }
}

/// The sharing forms, which are not what a page about health is opened for.
pub(super) fn folded_sharing(reservation: &ReservationRef, list: &ShareList) -> AnyView {
    let panel = view! { <SharingPanel reservation=reservation.clone() list=list.clone() /> };
    view! { <details class="panel folded-panel"><summary>"Sharing"</summary>{panel}</details> }.into_any()
}

/// The answer, the degraded sub-blocks, the figures and the picture, kept up to date.
pub(super) fn health_and_map(view: &MapView, maintenance: &MaintenanceImpact) -> AnyView {
    let MapView { summary, topology, reservation, freshness, .. } = view;
    let (summary, stats) = (summary.clone(), stats(reservation, topology, maintenance.progress().is_some()));
    let (map, stale) = (&named_options(view), freshness.stale.as_ref().map(ToString::to_string));
    let caption = lens_caption(view).map(|caption| view! { <p class="map-caption">{caption}</p> });
    let ages = view.faults.iter().map(|(subject, age)| (subject.clone(), age.in_words(freshness.shown_at)));
    let ages = &ages.collect();
    let picture = view! { <Map reservation topology options=map ages /> };
    let degraded = view! { <DegradedList view ages /> };
    view! {
        <Live name="answer">
            <p class="lead" data-cannot-refresh=stale>{summary}</p>
        </Live>
        <Live name="degraded">{degraded}</Live>
        <Live name="figures"><div class="stats">{stats}</div></Live>
        <section class="panel" id="map" aria-label="Map">
            <div class="map-bar"><Controls view /><LiveRegions /></div>
            <Live name="map">{caption}{picture}</Live>
            <MapKeys />
        </section>
    }
    .into_any()
}

fn stats(reservation: &Reservation, topology: &Topology, has_maintenance: bool) -> AnyView {
    let count = |is_counted: &dyn Fn(&SubBlock) -> bool| {
        topology.sub_blocks().filter(|(_, each)| is_counted(each)).count() as u64
    };
    let partial = if topology.is_whole() { "" } else { " that could be read" };
    let all = count(&|_| true);
    let health = [Health::Degraded, Health::Unknown]
        .map(|health| (count(&|each| each.health == health), health.keyword().to_owned()));
    let progress = [Progress::Ongoing, Progress::Pending]
        .map(|progress| (count(&|each| each.maintenance.progress() == Some(progress)), progress.in_words().to_owned()));
    let healthy = count(&|each| each.health == Health::Healthy);
    let whole = fit::whole_sub_blocks(reservation, topology).map(|whole| text::count(whole, "whole sub-block"));
    let hosts = HostCounts::total(topology.blocks.iter().map(|block| block.counts));
    // Hosts convert to chips or GPUs exactly only where each carries one VM.
    let per_host = reservation.hardware.accelerators_per_vm().filter(|_| reservation.hardware.has_one_vm_per_host());
    let counted_in = per_host.zip(reservation.accelerators()).map(|(per_host, all)| (per_host, all.unit.label()));
    let (per_host, unit) = counted_in.unwrap_or((1, "host"));
    let amount = |hosts: Option<u64>| hosts.map(|hosts| hosts.saturating_mul(per_host));
    let details = counted_in.map(|_| hosts.in_words()).into_iter().chain(whole.map(|whole| format!("{whole} free")));
    let details = text::joined(details, " · ");
    let of_all = format!("of {}", text::count(all, "sub-block"));
    let (under_maintenance, of_all_too) = (progress[0].0 + progress[1].0, of_all.clone());
    let elsewhere = if has_maintenance { "Scheduled, but not for a sub-block yet" } else { "None scheduled" };
    view! {
        <Stat label="Healthy" value=text::number(healthy) unit=format!("{of_all}{partial}")>
            <p>{breakdown(&health, "None degraded")}</p>
        </Stat>
        <Stat
            label="In use"
            value=amount(hosts.hosts_in_use).map_or_else(|| "?".to_owned(), text::number)
            unit=amount(hosts.hosts).map(|all| format!("of {}", text::count(all, unit))).unwrap_or_default()
        >
            <Meter percent=hosts.percent_used() />
            <p>{details}</p>
        </Stat>
        <Stat label="Maintenance" value=text::number(under_maintenance) unit=format!("{of_all_too}{partial}")>
            <p><a href="#maintenance">{breakdown(&progress, elsewhere)}</a></p>
        </Stat>
    }
    .into_any()
}

/// Such as `1 in progress, 23 scheduled`.
fn breakdown(counts: &[(u64, String)], otherwise: &str) -> String {
    let present = counts.iter().filter(|(count, _)| *count > 0);
    let parts: Vec<_> = present.map(|(count, word)| format!("{} {word}", text::number(*count))).collect();
    if parts.is_empty() { otherwise.to_owned() } else { parts.join(", ") }
}

fn no_map(MapView { summary, topology, reservation, .. }: &MapView) -> AnyView {
    let explanation = match topology.gap.clone() {
        Some(problem) => view! {
            <UnreadNotice title="The map is not available" strong=true problem />
        }
        .into_any(),
        None => {
            let (why, overview) = (topology::why_no_topology(reservation), links::overview(&reservation.reference));
            view! {
                <Panel title="Map">
                    <Empty title="No blocks">{why}" The "<a href=overview>"overview"</a>" shows which projects use it."</Empty>
                </Panel>
            }
            .into_any()
        }
    };
    let why = topology.gap.as_ref().map_or_else(|| summary.clone(), ToString::to_string);
    view! { <p class="lead" data-cannot-refresh=why>{summary.clone()}</p>{explanation} }.into_any()
}
