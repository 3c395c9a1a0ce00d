//! Where a job fits, as tables.

use domain::{
    Keyword,
    fit::{Remedy, RemedyStep, Spot, Verdict},
    fleet::Gap,
    launch::Access,
    problem::Problem,
};
use portal::fit::{AnywhereView, Candidate, FitView};
use serde::Serialize;

use crate::export::NameColumns;

#[derive(Default, Serialize)]
pub struct PlacementRow {
    role: &'static str,
    block: String,
    sub_block: String,
    takes: Option<u64>,
    basis: &'static str,
    free_hosts: Option<u64>,
    used_by: Option<String>,
    wait_for: Option<String>,
    problem: String,
}

/// The proposed sub-blocks, then those that the smallest change touches.
pub fn sub_blocks(FitView { answer, gaps, .. }: &FitView) -> Vec<PlacementRow> {
    let spot = |spot: &Spot| PlacementRow {
        role: "proposed",
        block: spot.block.to_string(),
        sub_block: spot.sub_block.to_string(),
        takes: Some(spot.takes),
        basis: spot.basis.keyword(),
        ..PlacementRow::default()
    };
    let step = |step: &RemedyStep| PlacementRow {
        role: "change",
        block: step.block.to_string(),
        sub_block: step.sub_block.to_string(),
        free_hosts: Some(step.free_hosts),
        used_by: step.used_by.clone(),
        wait_for: step.wait_for.clone(),
        ..PlacementRow::default()
    };
    let spots = answer.iter().flat_map(|answer| &answer.spots).map(spot);
    let steps = answer.iter().flat_map(|answer| &answer.remedy).flat_map(|remedy| &remedy.steps).map(step);
    let gaps = gaps.iter().map(|problem| PlacementRow { problem: problem.to_string(), ..PlacementRow::default() });
    spots.chain(steps).chain(gaps).collect()
}

#[derive(Default, Serialize)]
pub struct CandidateRow {
    #[serde(flatten)]
    place: NameColumns,
    hardware: String,
    access: Option<Access>,
    verdict: Option<Verdict>,
    reason: Option<String>,
    change: Option<String>,
    largest_chips: Option<u64>,
    free: Option<u64>,
    problem: String,
    /// Set when the row comes from the catalog.
    listed_at: Option<jiff::Timestamp>,
}

pub fn candidates(AnywhereView { reservations, gaps, .. }: &AnywhereView) -> Vec<CandidateRow> {
    let row = |each @ Candidate { reference, hardware, access, answer, headroom, .. }: &Candidate| CandidateRow {
        place: reference.into(),
        hardware: hardware.label(),
        access: *access,
        verdict: answer.as_ref().map(|answer| answer.verdict),
        reason: answer.as_ref().map(|answer| answer.reason.clone()),
        change: answer.as_ref().and_then(|answer| answer.remedy.as_ref()).map(Remedy::summary),
        largest_chips: headroom.largest_chips,
        free: headroom.free,
        listed_at: each.listing.as_ref().map(|listing| listing.read_at),
        problem: if each.is_waiting() { Problem::not_read().to_string() } else { String::new() },
    };
    let gap = |Gap { project, problem }: &Gap| CandidateRow {
        place: project.into(),
        problem: problem.to_string(),
        ..CandidateRow::default()
    };
    reservations.iter().map(row).chain(gaps.iter().map(gap)).collect()
}
