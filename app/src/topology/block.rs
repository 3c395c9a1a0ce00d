//! One block.

use domain::{
    launch::Place,
    links,
    problem::Problem,
    reservation::Reservation,
    text,
    topology::{Block, Location, MaintenanceImpact},
};
use jiff::Timestamp;
use leptos::prelude::*;
use portal::topology::MapView;

use super::{
    exports,
    maintenance::maintenance_panel,
    page::{folded_sharing, health_and_map, load_map},
    table::SubBlockTable,
};
use crate::{
    context,
    page::{Page, Route},
    ui::{Fact, Facts, FramedPart, Live, Panel, ProblemPage, ReservationFrame, Tab, Time, launch_fact},
};

pub fn route() -> Route {
    let load =
        || async { load_map(context::reservation()?, Some(context::parameter("block")?), context::query()).await };
    Page::new(links::BLOCK, load, draw).csv("sub-blocks", exports::sub_blocks).route()
}

fn draw(view: MapView) -> impl IntoView {
    match view.topology.blocks.first() {
        Some(block) => draw_block(&view, block),
        None => view! { <ProblemPage problem=Problem::no_such_page() /> }.into_any(),
    }
}

fn draw_block(view: &MapView, block: &Block) -> AnyView {
    let MapView { reservation, topology, freshness, sharing, .. } = view;
    let (reference, now) = (&reservation.reference, freshness.shown_at);
    let part = FramedPart { block: block.name.clone(), sub_block: None, health: block.health };
    let maintenance = MaintenanceImpact::of_block(reference, topology, block);
    let (health, table) = (health_and_map(view, &maintenance), view! { <SubBlockTable view /> });
    let facts = facts(reservation, block, now);
    let maintenance = maintenance_panel(reservation, &maintenance, now);
    let sharing = folded_sharing(reference, sharing);
    view! {
        <ReservationFrame reservation=reservation.clone() tab=Tab::Topology part freshness=freshness.clone()>
            {health}
            {maintenance}
            <Live name="details">{facts}</Live>
            {table}
            {sharing}
        </ReservationFrame>
    }
    .into_any()
}

fn facts(reservation: &Reservation, block: &Block, now: Timestamp) -> AnyView {
    let count = |label, count: Option<u64>| view! { <Fact label value=count.map(text::number) /> };
    let Block { name, id, status, counts, location, maintenance, created_at, .. } = block.clone();
    let launch = launch_fact(reservation, &Place::Block { block: name.clone() });
    let counted = [
        count("Sub-blocks", block.sub_block_count),
        count("Sub-blocks in use", block.sub_blocks_in_use),
        count("Healthy sub-blocks", block.healthy_sub_blocks),
        count("Degraded sub-blocks", block.degraded_sub_blocks),
    ];
    view! {
        <Panel title="Details">
            <Facts>
                <Fact label="Name" value=Some(name.to_string()) mono=true />
                {launch}
                <Fact label="In use" value=Some(counts.in_words()) />
                {counted}
                <LocationFacts location />
                <LifeFacts id status scheduling=maintenance.scheduling_type created_at now />
            </Facts>
        </Panel>
    }
    .into_any()
}

#[component]
pub fn LocationFacts(location: Location) -> impl IntoView {
    view! {
        <Fact
            label="Cluster"
            value=location.cluster
            mono=true
            hint=Some("The same name for all Google Cloud customers.")
        />
        <Fact
            label="Block hash"
            value=location.block
            mono=true
            hint=Some("Hashes can be compared only within your organization.")
        />
    }
}

/// The fields that blocks and sub-blocks share.
#[component]
pub fn LifeFacts(
    id: Option<String>,
    status: Option<String>,
    scheduling: Option<String>,
    created_at: Option<Timestamp>,
    now: Timestamp,
) -> impl IntoView {
    view! {
        <Fact label="Status" value=status.as_deref().map(text::plain_words) />
        <Fact label="Maintenance scheduling" value=scheduling.as_deref().map(text::plain_words) />
        <Fact label="ID" value=id mono=true />
        {created_at.map(|at| view! { <Fact label="Created"><Time at now /></Fact> })}
    }
}
