//! One sub-block.

use domain::{
    Keyword,
    launch::Place,
    links,
    names::{ReservationRef, ResourceName},
    reservation::{Health, Reservation},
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
    maintenance::maintenance_panel,
};
use crate::{
    context::{self, ServerError, signed_in},
    page::{Page, Route},
    ui::{
        Fact, Facts, FramedPart, HealthBadge, Notice, Panel, ReservationFrame, SharingPanel, Tab, Table, launch_fact,
        preview_notice,
    },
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
    let lead = topology::describe_sub_block(sub_block, &reservation.hardware);
    let age = view.history.fault.as_ref().map(|age| format!("{}. ", age.in_words(freshness.shown_at)));
    let (lead, history) = (age.unwrap_or_default() + &lead, health_strip(reference, &view.history));
    let advice = (sub_block.health == Health::Degraded).then(|| what_to_do(reservation));
    let hosts = view! { <HostGrid view=&view /> };
    let maintenance = MaintenanceImpact::of_sub_block(reference, block, sub_block);
    let maintenance = maintenance_panel(reference, &maintenance, freshness.shown_at);
    let main = [facts(&view), slices(&sub_block.shapes), maintenance];
    let aside = view! {
        <SharingPanel reservation=reference.clone() list=sharing.clone() />
        <ReportHost hosts=&view.hosts />
    };
    let preview = preview_notice(reservation);
    view! {
        <ReservationFrame reservation=view.reservation tab=Tab::Topology part freshness=view.freshness>
            <p class="lead">{lead}</p>
            {advice}
            {hosts}
            {history}
            <div class="with-aside"><div class="stack">{main}</div><div class="stack">{aside}</div></div>
            {preview}
        </ReservationFrame>
    }
}

fn what_to_do(reservation: &Reservation) -> AnyView {
    // Google documents who repairs what only for All Capacity mode.
    let repair = reservation.is_all_capacity().then_some("It repairs faults in place, and keeps no spare for you. ");
    let fit = links::fit(&reservation.reference);
    view! {
        <Notice title="Google has detected this fault">
            <p>
                {repair}"Move work that cannot wait to "
                <a href=fit>"where it fits"</a>". If a VM here misbehaves, you can "
                <a href="#report">"report its host"</a>"."
            </p>
        </Notice>
    }
    .into_any()
}

fn facts(SubBlockView { reservation, block, sub_block, freshness, .. }: &SubBlockView) -> AnyView {
    let health = sub_block.fabric_health();
    let fabric = Fabric::of(&reservation.hardware).map(|fabric| {
        let hint = match fabric {
            Fabric::OpticalSwitch => {
                "Joins this cube to others. When it is degraded, larger slices route around it, more slowly."
            }
            Fabric::NvLink => "Joins the GPUs of this sub-block to each other.",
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
                <Panel title="Slices" note="As Google counts them">
                    <Table label="Slices">
                        <thead><tr><th scope="col">"Shape"</th>{headings}</tr></thead>
                        <tbody>{rows}</tbody>
                    </Table>
                </Panel>
            }
        })
        .into_any()
}
