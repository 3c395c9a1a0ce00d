//! The waves as a table, with a row for each sub-block.

use domain::{
    names::ResourceName,
    reservation::Unit,
    text,
    waves::{Member, Stage},
};
use jiff::Timestamp;
use portal::maintenance::MaintenanceView;
use serde::Serialize;

#[derive(Default, Serialize)]
pub struct SubBlockRow {
    /// Empty for one that was in progress before the waves were planned.
    wave: Option<usize>,
    block: Option<ResourceName>,
    sub_block: Option<ResourceName>,
    stage: Option<Stage>,
    amount: Option<u64>,
    unit: Option<Unit>,
    projects: String,
    has_unknown_projects: Option<bool>,
    vm_count: Option<u64>,
    vms: String,
    starts_at: Option<Timestamp>,
    can_start_early: Option<bool>,
    problem: String,
}

pub fn sub_blocks(view: &MaintenanceView) -> Vec<SubBlockRow> {
    let Some(plan) = &view.plan else { return Vec::new() };
    let row = |(wave, each): (Option<usize>, &Member)| SubBlockRow {
        wave,
        block: Some(each.block.clone()),
        sub_block: Some(each.name.clone()),
        stage: Some(each.stage),
        amount: each.amount,
        unit: Some(plan.unit),
        projects: text::joined(each.tenants.seen.iter().map(|tenant| tenant.project.label()), " "),
        has_unknown_projects: Some(!each.tenants.is_complete),
        vm_count: Some(each.vm_count).filter(|count| *count > 0 || each.is_idle()),
        vms: text::joined(each.vms.iter().map(|vm| &vm.name), " "),
        starts_at: each.starts_at,
        can_start_early: each.can_start_early,
        problem: String::new(),
    };
    let planned = plan.waves.iter().flat_map(|wave| wave.members.iter().map(|each| (Some(wave.number), each)));
    let started = plan.in_progress.iter().map(|each| (None, each));
    let gaps = view.gap.iter().chain(&view.names_gap);
    let gaps = gaps.map(|problem| SubBlockRow { problem: problem.to_string(), ..SubBlockRow::default() });
    planned.chain(started).map(row).chain(gaps).collect()
}
