//! The exports of the overview and the health pages.

use axum::{Router, routing::get};
use domain::{
    Keyword,
    names::{InstanceRef, ResourceName},
    problem::Problem,
    reservation::Health,
    topology::{Block, Host, HostVm, Instance, ProjectUse, SubBlock},
};
use portal::{
    overview::Overview,
    topology::{InstanceView, MapView, SubBlockView, UnreadVm},
};

use super::{
    Asked, Export, RESERVATION,
    csv_table::{CsvTable, cell, gap_row},
};

pub fn routes() -> Router {
    let block_path = format!("{RESERVATION}/reservationBlocks/{{block}}");
    Router::new()
        .route(RESERVATION, get(overview))
        .route(&format!("{RESERVATION}/topology"), get(map))
        .route(&block_path, get(map))
        .route(
            &format!("{block_path}/reservationSubBlocks/{{sub_block}}"),
            get(sub_block),
        )
        .route(
            "/projects/{project}/zones/{zone}/instances/{instance}",
            get(instance),
        )
}

async fn overview(asked: Asked) -> Export {
    asked.json_or_csv(&asked.caller.overview(&asked.reservation()?).await?, usage)
}

async fn map(asked: Asked) -> Export {
    let block = (!asked.parameter("block").is_empty())
        .then(|| name(&asked, "block"))
        .transpose()?;
    let view = asked
        .caller
        .map(&asked.reservation()?, block.as_ref(), &asked.query)
        .await?;
    asked.json_or_csv(&view, sub_blocks)
}

async fn sub_block(asked: Asked) -> Export {
    let (block, name) = (name(&asked, "block")?, name(&asked, "sub_block")?);
    asked.json_or_csv(
        &asked
            .caller
            .sub_block(&asked.reservation()?, &block, &name)
            .await?,
        hosts,
    )
}

async fn instance(asked: Asked) -> Export {
    let [project, zone, name] = ["project", "zone", "instance"].map(|name| asked.parameter(name));
    let instance = InstanceRef::parse(project, zone, name).map_err(Problem::from)?;
    let others = asked.query.lines("with").unwrap_or_default();
    let view = asked.caller.locate(&instance, &others).await?;
    if !view.mistakes.is_empty() {
        return Err(Problem::invalid(view.mistakes.join(" ")).into());
    }
    asked.json_or_csv(&view, instances)
}

fn name(asked: &Asked, parameter: &str) -> Result<ResourceName, Problem> {
    Ok(asked.parameter(parameter).parse()?)
}

fn sub_blocks(view: &MapView) -> CsvTable {
    let headings = [
        "block",
        "sub_block",
        "health",
        "hosts",
        "hosts_in_use",
        "degraded_hosts",
        "degraded_infra",
        "vms",
        "status",
        "maintenance",
        "projects",
        "cluster",
        "block_hash",
        "sub_block_hash",
        "problem",
    ];
    let row = |(block, each): (&Block, &SubBlock)| {
        let seen = each
            .tenants
            .seen
            .iter()
            .map(|tenant| tenant.project.label().to_string());
        let projects: Vec<_> = seen
            .chain((!each.tenants.is_complete).then(|| "?".to_owned()))
            .collect();
        [
            block.name.to_string(),
            each.name.to_string(),
            each.health.keyword().to_owned(),
            cell(each.counts.hosts),
            cell(each.counts.hosts_in_use),
            cell(each.degraded_hosts),
            cell(each.degraded_infra),
            cell(each.counts.vms),
            cell(each.status.as_ref()),
            cell(each.maintenance.progress().map(Keyword::keyword)),
            projects.join(" "),
            cell(each.location.cluster.as_ref()),
            cell(each.location.block.as_ref()),
            cell(each.location.sub_block.as_ref()),
            String::new(),
        ]
    };
    let unread_blocks = view
        .topology
        .blocks
        .iter()
        .filter_map(|block| Some((block.name.as_str(), block.gap.as_ref()?)));
    let of_the_whole = view.topology.gap.iter().chain(&view.footprint_gap);
    let gaps = unread_blocks.chain(of_the_whole.map(|problem| ("", problem)));
    let gaps = gaps.map(|(block, problem)| {
        gap_row(
            headings,
            &[("block", block), ("health", Health::Unknown.keyword())],
            problem,
        )
    });
    CsvTable::new(
        "sub-blocks",
        headings,
        view.rows().into_iter().map(row).chain(gaps),
    )
}

fn hosts(view: &SubBlockView) -> CsvTable {
    let row = |host: &Host, vm: Option<&HostVm>| {
        [
            cell(host.name.as_ref()),
            cell(host.hash.as_ref()),
            host.state.keyword().to_owned(),
            cell(vm.map(|vm| &vm.instance.name)),
            cell(vm.map(|vm| vm.project.label())),
        ]
    };
    let rows = view.hosts.iter().flat_map(|host| {
        let without_vms = host.vms.is_empty().then(|| row(host, None));
        host.vms
            .iter()
            .map(move |vm| row(host, Some(vm)))
            .chain(without_vms)
    });
    CsvTable::new(
        "hosts",
        ["host", "host_hash", "state", "vm", "project"],
        rows,
    )
}

fn instances(view: &InstanceView) -> CsvTable {
    let headings = [
        "project",
        "zone",
        "name",
        "cluster",
        "block_hash",
        "sub_block_hash",
        "host_hash",
        "reservation",
        "problem",
    ];
    let row = |vm: &Instance| {
        [
            vm.reference.project.to_string(),
            vm.reference.zone.to_string(),
            vm.reference.name.to_string(),
            cell(vm.location.cluster.as_ref()),
            cell(vm.location.block.as_ref()),
            cell(vm.location.sub_block.as_ref()),
            cell(vm.location.host.as_ref()),
            cell(vm.reservation.as_ref()),
            String::new(),
        ]
    };
    let unread = |UnreadVm { instance, problem }: &UnreadVm| {
        let project = instance.project.to_string();
        let known = [
            ("project", project.as_str()),
            ("zone", instance.zone.as_str()),
            ("name", instance.name.as_str()),
        ];
        gap_row(headings, &known, problem)
    };
    CsvTable::new(
        "vms",
        headings,
        view.all().map(row).chain(view.unread.iter().map(unread)),
    )
}

fn usage(Overview { usage, .. }: &Overview) -> CsvTable {
    let unit = || usage.unit.keyword().to_owned();
    let row = |each: &ProjectUse| {
        [
            each.project.label().to_string(),
            each.access.keyword().to_owned(),
            cell(each.amount),
            unit(),
            cell(each.vms),
            each.is_partial.to_string(),
        ]
    };
    let remainder = [
        String::new(),
        "unattributed".to_owned(),
        cell(usage.unattributed),
        unit(),
        String::new(),
        String::new(),
    ];
    CsvTable::new(
        "usage",
        ["project", "access", "in_use", "unit", "vms", "is_partial"],
        usage.projects.iter().map(row).chain([remainder]),
    )
}
