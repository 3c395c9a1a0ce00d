//! Sub-blocks, hosts and VMs as tables.

use domain::{
    Keyword,
    names::{InstanceRef, ResourceName},
    problem::Problem,
    reservation::{Health, Progress},
    topology::{Block, Host, HostVm, Instance, SubBlock},
};
use portal::topology::{InstanceView, MapView, SubBlockView, UnreadVm};
use serde::Serialize;

use crate::export::NameColumns;

#[derive(Default, Serialize)]
pub struct SubBlockRow {
    block: String,
    sub_block: String,
    health: Health,
    hosts: Option<u64>,
    hosts_in_use: Option<u64>,
    degraded_hosts: Option<u64>,
    degraded_infra: Option<u64>,
    vms: Option<u64>,
    status: Option<String>,
    maintenance: Option<Progress>,
    projects: String,
    cluster: Option<String>,
    block_hash: Option<String>,
    sub_block_hash: Option<String>,
    problem: String,
}

pub fn sub_blocks(view: &MapView) -> Vec<SubBlockRow> {
    let row = |(block, each): (&Block, &SubBlock)| {
        let seen = each.tenants.seen.iter().map(|tenant| tenant.project.label().to_string());
        let projects: Vec<_> = seen.chain((!each.tenants.is_complete).then(|| "?".to_owned())).collect();
        SubBlockRow {
            block: block.name.to_string(),
            sub_block: each.name.to_string(),
            health: each.health,
            hosts: each.counts.hosts,
            hosts_in_use: each.counts.hosts_in_use,
            degraded_hosts: each.degraded_hosts,
            degraded_infra: each.degraded_infra,
            vms: each.counts.vms,
            status: each.status.clone(),
            maintenance: each.maintenance.progress(),
            projects: projects.join(" "),
            cluster: each.location.cluster.clone(),
            block_hash: each.location.block.clone(),
            sub_block_hash: each.location.sub_block.clone(),
            problem: String::new(),
        }
    };
    let gap = |block, problem: &Problem| SubBlockRow { block, problem: problem.to_string(), ..SubBlockRow::default() };
    let unread = view.topology.blocks.iter().filter_map(|block| Some(gap(block.name.to_string(), block.gap.as_ref()?)));
    let of_the_whole = view.topology.gap.iter().chain(&view.footprint_gap).map(|problem| gap(String::new(), problem));
    view.rows().into_iter().map(row).chain(unread).chain(of_the_whole).collect()
}

#[derive(Default, Serialize)]
pub struct HostRow {
    host: Option<String>,
    host_hash: Option<String>,
    state: &'static str,
    vm: Option<ResourceName>,
    project: Option<String>,
}

/// A row for each VM, and one for each host that has none.
pub fn hosts(view: &SubBlockView) -> Vec<HostRow> {
    let row = |host: &Host, vm: Option<&HostVm>| HostRow {
        host: host.name.clone(),
        host_hash: host.hash.clone(),
        state: host.state.keyword(),
        vm: vm.map(|vm| vm.instance.name.clone()),
        project: vm.map(|vm| vm.project.label().to_string()),
    };
    let rows = view.hosts.iter().flat_map(|host| {
        host.vms.iter().map(Some).chain(host.vms.is_empty().then_some(None)).map(move |vm| row(host, vm))
    });
    rows.collect()
}

#[derive(Default, Serialize)]
pub struct InstanceRow {
    #[serde(flatten)]
    place: NameColumns,
    cluster: Option<String>,
    block_hash: Option<String>,
    sub_block_hash: Option<String>,
    host_hash: Option<String>,
    reservation: Option<String>,
    problem: String,
}

pub fn instances(view: &InstanceView) -> Vec<InstanceRow> {
    let place = |InstanceRef { project, zone, name }| NameColumns {
        project: Some(project),
        zone: Some(zone),
        name: Some(name),
    };
    let row = |vm: &Instance| InstanceRow {
        place: place(vm.reference.clone()),
        cluster: vm.location.cluster.clone(),
        block_hash: vm.location.block.clone(),
        sub_block_hash: vm.location.sub_block.clone(),
        host_hash: vm.location.host.clone(),
        reservation: vm.reservation.as_ref().map(ToString::to_string),
        problem: String::new(),
    };
    let unread = |UnreadVm { instance, problem }: &UnreadVm| InstanceRow {
        place: place(instance.clone()),
        problem: problem.to_string(),
        ..InstanceRow::default()
    };
    view.all().map(row).chain(view.unread.iter().map(unread)).collect()
}
