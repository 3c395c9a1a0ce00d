//! What is degraded, and who is affected.

use std::collections::BTreeMap;

use domain::{
    events::subject_of,
    links,
    names::ReservationRef,
    projects::Project,
    text,
    topology::{Block, SubBlock, Tenant, Tenants},
};
use leptos::prelude::*;
use portal::topology::MapView;

use crate::{context, ui::Panel};

/// More rows than this would push the map off the screen, so the rest are folded.
const SHOWN_OPEN: usize = 4;
const SHOWN_AT_MOST: usize = 50;

#[component]
pub fn DegradedList<'a>(
    view: &'a MapView,
    /// Since when, by `block/sub-block`.
    ages: &'a BTreeMap<String, String>,
) -> AnyView {
    let MapView { reservation, topology, footprint, .. } = view;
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
    let is_wanted =
        |sub_block: &SubBlock| footprint.as_ref().is_none_or(|it| sub_block.tenants.of(&it.key()).is_some());
    let mut wanted: Vec<_> = topology.degraded().filter(|(_, each)| is_wanted(each)).collect();
    // Faults under running VMs come first.
    wanted.sort_by_key(|(_, each)| each.tenants.seen.is_empty() && each.tenants.is_complete);
    let count = wanted.len();
    let note = match footprint {
        Some(project) => share_of(project, count, all, view.footprint_gap.is_none()),
        None => text::count_of(all, "sub-block"),
    };
    let mut rows: Vec<_> = wanted.into_iter().take(SHOWN_AT_MOST).map(row).collect();
    let folded = rows.split_off(rows.len().min(SHOWN_OPEN));
    let rest = (count > SHOWN_AT_MOST).then(|| {
        let link = format!("{}#table", context::here_with("only", "degraded"));
        view! { <p class="panel-foot"><a href=link>{format!("See all {count} in the table")}</a></p> }
    });
    let more = (!folded.is_empty()).then(|| {
        let summary = format!("Show {} more", folded.len());
        view! { <details class="more"><summary>{summary}</summary><ul class="rows degraded-list">{folded}</ul>{rest}</details> }
    });
    let rows = (count > 0).then(|| view! { <ul class="rows degraded-list">{rows}</ul> });
    (all > 0).then(|| view! { <Panel title="Degraded sub-blocks" id="degraded" note>{rows}{more}</Panel> }).into_any()
}

/// Such as `5 of the 12 are team-llm's`.
fn share_of(project: &Project, own: usize, all: usize, is_certain: bool) -> String {
    let (project, verb) = (project.label(), text::agree(own, "is", "are"));
    match (own, is_certain) {
        (0, true) => format!("None of the {all} is {project}'s"),
        (0, false) => format!("None of the {all} is known to be {project}'s"),
        (_, true) => format!("{own} of the {all} {verb} {project}'s"),
        (_, false) => format!("At least {own} of the {all} {verb} {project}'s"),
    }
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
        (true, false) => Some("Unknown"),
        (false, false) => Some("and possibly others"),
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
