//! One sub-block.

use domain::{
    Keyword,
    incident::who_is_affected,
    launch::Place,
    links,
    names::{ReservationRef, ResourceName},
    reservation::Health,
    text,
    topology::{self, Fabric, MaintenanceImpact, ShapeAvailability, SubBlock},
};
use leptos::prelude::*;
use portal::topology::SubBlockView;

use super::{
    block::{LifeFacts, LocationFacts},
    degraded::tenant_links,
    exports,
    history::health_strip,
    hosts::{HostGrid, ReportHost},
    incident::next_step,
    maintenance::maintenance_panel,
    page::folded_sharing,
};
use crate::{
    context::{self, ServerError, signed_in},
    page::{Page, Route},
    ui::{Fact, Facts, FramedPart, HealthBadge, Panel, ReservationFrame, Tab, Table, launch_fact},
};

#[server(endpoint = "sub_block")]
async fn load_sub_block(
    reservation: ReservationRef,
    block: ResourceName,
    name: ResourceName,
) -> Result<SubBlockView, ServerError> {
    Ok(signed_in()?.topology().sub_block(&reservation, &block, &name).await?)
}

pub fn route() -> Route {
    let load = || async {
        load_sub_block(context::reservation()?, context::parameter("block")?, context::parameter("sub_block")?).await
    };
    Page::new(links::SUB_BLOCK, load, draw).csv("hosts", exports::hosts).route()
}

fn draw(view: SubBlockView) -> impl IntoView {
    let SubBlockView { reservation, block, sub_block, sharing, freshness, .. } = &view;
    let reference = &reservation.reference;
    let part = FramedPart { block: block.clone(), sub_block: Some(sub_block.name.clone()), health: sub_block.health };
    let (lead, history) = (lead(&view), health_strip(reference, &view.history));
    let advice = (sub_block.health == Health::Degraded).then(|| next_step(&view));
    let hosts = view! { <HostGrid view=&view /> };
    let maintenance = MaintenanceImpact::of_sub_block(reference, block, sub_block);
    let maintenance = maintenance_panel(reservation, &maintenance, freshness.shown_at);
    let main = [facts(&view), slices(&sub_block.shapes), maintenance];
    let aside = view! {
        <ReportHost hosts=&view.hosts />
        {folded_sharing(reference, sharing)}
    };
    view! {
        <ReservationFrame reservation=view.reservation tab=Tab::Topology part freshness=view.freshness>
            <p class="lead">{lead}</p>
            {advice}
            {hosts}
            {history}
            <div class="with-aside"><div class="stack">{main}</div><div class="stack">{aside}</div></div>
        </ReservationFrame>
    }
}

fn lead(SubBlockView { reservation, sub_block, history, freshness, .. }: &SubBlockView) -> String {
    if sub_block.health != Health::Degraded {
        return topology::describe_sub_block(sub_block, &reservation.hardware);
    }
    let faults = sub_block.faults(&reservation.hardware);
    let state = faults.map_or_else(|| "is degraded".to_owned(), |faults| format!("has {faults}"));
    let age = history.fault.as_ref().map(|age| format!(" {}.", age.in_words(freshness.shown_at)));
    format!("{} This sub-block {state}.{}", who_is_affected(&sub_block.tenants), age.unwrap_or_default())
}

fn facts(SubBlockView { reservation, block, sub_block, freshness, .. }: &SubBlockView) -> AnyView {
    let health = sub_block.fabric_health();
    let fabric = Fabric::of(&reservation.hardware).map(|fabric| {
        let hint = match fabric {
            Fabric::OpticalSwitch => {
                "Connects this sub-block to others. When it is degraded, larger slices run more slowly."
            }
            Fabric::NvLink => "Connects the GPUs of this sub-block to each other.",
        };
        view! { <Fact label=text::capitalized(fabric.label()) hint=Some(hint)><HealthBadge health /></Fact> }
    });
    let projects = tenant_links(&reservation.reference, &sub_block.tenants);
    let SubBlock { name, id, status, counts, healthy_hosts, degraded_hosts, location, maintenance, created_at, .. } =
        sub_block.clone();
    let launch = launch_fact(reservation, &Place::SubBlock { block: block.clone(), sub_block: name.clone() });
    let (hash, now) = (location.sub_block.clone(), freshness.shown_at);
    view! {
        <Panel title="Details">
            <Facts>
                <Fact label="Name" value=Some(name.to_string()) mono=true />
                {launch}
                <Fact label="In use" value=Some(counts.in_words()) />
                <Fact label="Projects">{projects}</Fact>
                <Fact label="Healthy hosts" value=healthy_hosts.map(text::number) />
                <Fact label="Degraded hosts" value=degraded_hosts.map(text::number) />
                {fabric}
                <LocationFacts location />
                <Fact label="Sub-block hash" value=hash mono=true />
                <LifeFacts id status scheduling=maintenance.scheduling_type created_at now />
            </Facts>
        </Panel>
    }
    .into_any()
}

fn slices(shapes: &[ShapeAvailability]) -> AnyView {
    let row = |ShapeAvailability { shape, available, running, degraded }| {
        let cells =
            [available, running, degraded].map(|count| view! { <td class="numeric">{text::number(count)}</td> });
        view! { <tr><th scope="row" class="mono">{shape}</th>{cells}</tr> }
    };
    let rows: Vec<_> = shapes.iter().cloned().map(row).collect();
    let headings =
        ["Available", "Running", "Degraded"].map(|heading| view! { <th scope="col" class="numeric">{heading}</th> });
    (!rows.is_empty())
        .then(|| {
            view! {
                <Panel title="Slices" note="Reported by Google">
                    <Table label="Slices">
                        <thead><tr><th scope="col">"Shape"</th>{headings}</tr></thead>
                        <tbody>{rows}</tbody>
                    </Table>
                </Panel>
            }
        })
        .into_any()
}
