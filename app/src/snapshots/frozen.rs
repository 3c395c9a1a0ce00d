//! What a snapshot shows, in its preview too. It has no links, which Google would refuse its reader.

use domain::{
    Keyword,
    snapshots::Frozen,
    text,
    topology::{self, Block, MapOptions, ProjectUse, SubBlock},
};
use leptos::prelude::*;

use crate::ui::{
    CapacityFacts, Empty, Fact, Facts, Map, Panel, ProjectAmount, SettingsFacts, SimpleTable, UnreadNotice,
};

#[component]
pub fn FrozenView(frozen: Frozen) -> impl IntoView {
    let (lead, map, degraded, usage) = (lead(&frozen), map(&frozen), degraded(&frozen), usage(&frozen));
    let Frozen { reservation, sharing, .. } = frozen;
    let reference = reservation.reference.clone();
    let ends = text::end_date(reservation.ends_at);
    view! {
        <p class="lead">{lead}</p>
        {reservation.description.clone().map(|description| view! { <p class="description">{description}</p> })}
        {map}
        {degraded}
        <div class="halves">
            <div class="stack">{usage}<CapacityFacts reservation=reservation.clone() /></div>
            <div class="stack">
                <Panel title="Reservation">
                    <Facts>
                        <Fact label="Owner project" value=Some(reference.project.to_string()) mono=true />
                        <Fact label="Zone" value=Some(reference.zone.to_string()) />
                        <Fact label="Sharing" value=Some(sharing) />
                        <Fact label="Ends" value=Some(ends) />
                    </Facts>
                </Panel>
                <SettingsFacts reservation />
            </div>
        </div>
    }
    .into_any()
}

fn lead(Frozen { reservation, topology, .. }: &Frozen) -> String {
    let usage = reservation.use_sentence();
    if topology.blocks.is_empty() { usage } else { format!("{usage} {}", topology.summary()) }
}

fn map(Frozen { reservation, topology, .. }: &Frozen) -> AnyView {
    match topology.gap.clone() {
        Some(problem) => view! { <UnreadNotice title="It has no map" problem /> }.into_any(),
        None if topology.blocks.is_empty() => {
            view! { <p class="description">{topology::why_no_topology(reservation)}</p> }.into_any()
        }
        None => {
            let options = &MapOptions::default();
            let picture = view! { <Map reservation topology options frozen=true /> };
            view! { <section class="panel" aria-label="Map">{picture}</section> }.into_any()
        }
    }
}

fn degraded(Frozen { reservation, topology, .. }: &Frozen) -> Option<AnyView> {
    let row = |(block, sub_block): (&Block, &SubBlock)| {
        view! {
            <li>
                <strong>{text::capitalized(&block.place_of(sub_block))}</strong>
                <span>{sub_block.how_degraded(&reservation.hardware)}</span>
                <span>{sub_block.tenants.in_words().unwrap_or_else(|| "No VMs".to_owned())}</span>
            </li>
        }
    };
    let rows: Vec<_> = topology.degraded().map(row).collect();
    let note = text::count_of(rows.len(), "sub-block");
    (!rows.is_empty()).then(|| {
        view! { <Panel title="Degraded sub-blocks and affected projects" note><ul class="rows degraded-list">{rows}</ul></Panel> }
            .into_any()
    })
}

fn usage(Frozen { reservation, usage, .. }: &Frozen) -> AnyView {
    let row = |each: &ProjectUse| {
        view! {
            <tr>
                <th scope="row">
                    <span class="name">{each.project.label().to_string()}</span>
                </th>
                <td>
                    <ProjectAmount reservation usage of=each />
                </td>
            </tr>
        }
        .into_any()
    };
    let mut rows: Vec<_> = usage.projects.iter().map(row).collect();
    rows.extend(usage.unattributed.filter(|amount| *amount > 0).map(|amount| {
        view! { <tr><th scope="row">"Unattributed"</th><td>{text::count(amount, usage.unit.label())}</td></tr> }
            .into_any()
    }));
    let table = if rows.is_empty() {
        view! { <Empty title="Not in use">"No VM runs on this reservation."</Empty> }.into_any()
    } else {
        view! {
            <SimpleTable label="Use by project" columns=&["Project", "In use"]>{rows}</SimpleTable>
        }
        .into_any()
    };
    view! { <Panel title="Use by project">{table}</Panel> }.into_any()
}
