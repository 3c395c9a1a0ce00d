//! What is degraded, and who is hit.

use std::collections::BTreeMap;

use domain::{
    events::subject_of,
    links,
    names::ReservationRef,
    reservation::Reservation,
    text,
    topology::{Block, SubBlock, Tenant, Tenants, Topology},
};
use leptos::prelude::*;

use crate::{context, ui::Panel};

const SHOWN_AT_MOST: usize = 16;

#[component]
pub fn DegradedList<'a>(
    reservation: &'a Reservation,
    topology: &'a Topology,
    /// Since when, by `block/sub-block`.
    ages: &'a BTreeMap<String, String>,
) -> AnyView {
    let reference = &reservation.reference;
    let row = |(block, sub_block): (&Block, &SubBlock)| {
        let link = links::sub_block(reference, &block.name, &sub_block.name);
        let age = ages.get(&subject_of(&block.name, &sub_block.name)).cloned();
        view! {
            <li>
                <a href=link>{text::capitalized(&block.place_of(sub_block))}</a>
                <span>
                    {sub_block.how_degraded(&reservation.hardware)}
                    {age.map(|age| view! { <span class="hint">{age}</span> })}
                </span>
                <span>{tenant_links(reference, &sub_block.tenants)}</span>
            </li>
        }
    };
    let all = topology.degraded().count();
    let rows: Vec<_> = topology.degraded().take(SHOWN_AT_MOST).map(row).collect();
    let rest = (all > SHOWN_AT_MOST).then(|| {
        let link = format!("{}#table", context::here_with("only", "degraded"));
        view! { <p class="panel-foot"><a href=link>{format!("See all {all} in the table")}</a></p> }
    });
    (all > 0)
        .then(|| {
            view! {
                <Panel title="Degraded, and who is on it" id="degraded" note=text::count_of(all, "sub-block")>
                    <ul class="rows degraded-list">{rows}</ul>
                    {rest}
                </Panel>
            }
        })
        .into_any()
}

/// Each project with its VMs, linked to its footprint on the map.
pub fn tenant_links(reservation: &ReservationRef, tenants: &Tenants) -> AnyView {
    let link = |tenant: &Tenant| {
        let project = tenant.project.label();
        view! {
            <span>
                <a class="name" href=links::footprint(reservation, tenant.project.key())>{project.to_string()}</a>
                <span class="muted">{format!(" {}", text::count(tenant.vms, "VM"))}</span>
            </span>
        }
    };
    let remark = match (tenants.seen.is_empty(), tenants.is_complete) {
        (true, true) => Some("No VMs"),
        (true, false) => Some("Not known"),
        (false, false) => Some("and perhaps others"),
        (false, true) => None,
    };
    view! {
        <span class="links">
            {tenants.seen.iter().map(link).collect_view()}
            {remark.map(|remark| view! { <span class="muted">{remark}</span> })}
        </span>
    }
    .into_any()
}
