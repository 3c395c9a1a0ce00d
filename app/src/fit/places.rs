//! Where a job would go, or what stands in its way: on the map, then as rows.

use domain::{
    Keyword,
    fit::{Answer, Job, Remedy, RemedyStep, Spot},
    launch::Place,
    links,
    names::{ReservationRef, ResourceName},
    reservation::Reservation,
    text,
    topology::{Lens, MapOptions, Topology},
};
use leptos::prelude::*;

use crate::{
    islands::MapKeys,
    ui::{Map, Panel, SimpleTable, with_project},
};

/// More rows than this are folded away, so that the page stays short.
const OPEN_ROWS: usize = 12;

/// The settings for `job`, aimed at `spots` as closely as paths can be.
pub fn launch_link(reservation: &Reservation, job: &Job, spots: &[Spot]) -> String {
    let place = if reservation.specifically_targeted { Place::around(job, spots) } else { Place::Reservation };
    with_project(place.added_to(&job.to_query())).on(&links::launch(&reservation.reference))
}

pub fn places(reservation: &Reservation, topology: &Topology, answer: Option<&Answer>) -> AnyView {
    let map = |lens| {
        let options = MapOptions { lens, only_degraded: false };
        view! { <Map reservation topology options=&options /><MapKeys /> }.into_any()
    };
    let marking = |names: Vec<&ResourceName>| map(Lens::Marked(names.iter().map(ToString::to_string).collect()));
    let placed = answer.filter(|answer| !answer.spots.is_empty());
    let remedy = answer.and_then(|answer| answer.remedy.as_ref());

    let (title, note, map, rows) = match (placed, remedy) {
        _ if topology.blocks.is_empty() => return ().into_any(),
        (Some(Answer { job, spots, .. }), _) => {
            let note = if reservation.specifically_targeted {
                "Smallest free space that fits, healthy first"
            } else {
                "There is room here, but Google chooses the place in an automatically consumed reservation"
            };
            let map = marking(spots.iter().map(|spot| &spot.sub_block).collect());
            ("Placement", note, map, Some(spot_table(reservation, job, spots)))
        }
        (None, Some(remedy)) => {
            let map = marking(remedy.steps.iter().map(|step| &step.sub_block).collect());
            (
                "Smallest change that makes room",
                "Marked on the map",
                map,
                Some(step_table(&reservation.reference, remedy)),
            )
        }
        (None, None) => ("What is in use", "Each cell is a sub-block", map(Lens::Use), None),
    };
    let for_certain = placed.and(remedy).map(|remedy| {
        let rows = step_table(&reservation.reference, remedy);
        view! { <Panel title="Smallest change that makes room" note="How to make sure">{rows}</Panel> }
    });
    view! { <Panel title note>{map}{rows}</Panel> {for_certain} }.into_any()
}

fn spot_table(reservation: &Reservation, job: &Job, spots: &[Spot]) -> AnyView {
    let row = |spot: &Spot| {
        let takes = text::count(spot.takes, job.unit().label());
        view! {
            <tr>
                {place_cells(&reservation.reference, &spot.block, &spot.sub_block)}
                <td class="numeric">{takes}</td>
                <td class="wraps">{spot.basis.label()}</td>
            </tr>
        }
    };
    let rows: Vec<_> = spots.iter().map(row).collect();
    let table = view! {
        <SimpleTable label="Proposed sub-blocks" columns=&["Sub-block", "Block", "Takes", "Why this one"] numeric=&["Takes"]>{rows}</SimpleTable>
    };
    folded_if_long(spots.len(), table.into_any())
}

fn step_table(reservation: &ReservationRef, remedy: &Remedy) -> AnyView {
    let words = |words: Option<String>| {
        let is_missing = words.is_none();
        view! { <td class="wraps" class:muted=is_missing>{words.unwrap_or_else(|| "–".to_owned())}</td> }
    };
    let row = |step: &RemedyStep| {
        view! {
            <tr>
                {place_cells(reservation, &step.block, &step.sub_block)}
                <td class="numeric">{text::number(step.free_hosts)}</td>
                {words(step.used_by.clone())}
                {words(step.wait_for.as_deref().map(text::capitalized))}
            </tr>
        }
    };
    let rows: Vec<_> = remedy.steps.iter().map(row).collect();
    let table = view! {
        <SimpleTable label="Changes" columns=&["Sub-block", "Block", "Hosts to free", "Used by", "Wait for"] numeric=&["Hosts to free"]>{rows}</SimpleTable>
    };
    folded_if_long(remedy.steps.len(), table.into_any())
}

fn place_cells(reservation: &ReservationRef, block: &ResourceName, sub_block: &ResourceName) -> AnyView {
    view! {
        <th scope="row">
            <a class="name" href=links::sub_block(reservation, block, sub_block)>{sub_block.to_string()}</a>
        </th>
        <td><a href=links::block(reservation, block)>{format!("Block {}", block.short())}</a></td>
    }
    .into_any()
}

fn folded_if_long(rows: usize, table: AnyView) -> AnyView {
    if rows <= OPEN_ROWS {
        return view! { <div class="under-map">{table}</div> }.into_any();
    }
    view! {
        <details class="more">
            <summary>{format!("List the {}", text::count_of(rows, "sub-block"))}</summary>
            {table}
        </details>
    }
    .into_any()
}
