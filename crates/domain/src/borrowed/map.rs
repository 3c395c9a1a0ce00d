//! The map with one project on it, and all other use anonymous.

use crate::{
    loans::announced,
    problem::{Problem, ProblemKind},
    projects::Project,
    reservation::Maintenance,
    topology::{Block, Location, SubBlock, Tenant, Tenants, Topology},
};

/// Stands for all other projects together, so that none can be followed across the map.
const OTHERS: &str = "others";

/// `topology` as those who work in `project` may see it.
pub fn map_for(project: &Project, topology: &Topology) -> Topology {
    let block = |block: &Block| Block {
        name: block.name.clone(),
        health: block.health,
        counts: block.counts,
        sub_block_count: block.sub_block_count,
        location: Location {
            cluster: block.location.cluster.clone(),
            ..Location::default()
        },
        maintenance: maintenance(&block.maintenance),
        sub_blocks: block
            .sub_blocks
            .iter()
            .map(|each| sub_block(project, each))
            .collect(),
        gap: block.gap.as_ref().map(unread),
        tenants_gap: block.tenants_gap.as_ref().map(unread),
        id: None,
        status: None,
        sub_blocks_in_use: None,
        healthy_sub_blocks: None,
        degraded_sub_blocks: None,
        created_at: None,
    };
    Topology {
        blocks: topology.blocks.iter().map(block).collect(),
        gap: topology.gap.as_ref().map(unread),
    }
}

fn sub_block(project: &Project, sub_block: &SubBlock) -> SubBlock {
    SubBlock {
        name: sub_block.name.clone(),
        health: sub_block.health,
        counts: sub_block.counts,
        healthy_hosts: sub_block.healthy_hosts,
        degraded_hosts: sub_block.degraded_hosts,
        healthy_infra: sub_block.healthy_infra,
        degraded_infra: sub_block.degraded_infra,
        maintenance: maintenance(&sub_block.maintenance),
        tenants: tenants(project, &sub_block.tenants),
        id: None,
        status: None,
        location: Location::default(),
        created_at: None,
        shapes: Vec::new(),
    }
}

fn tenants(project: &Project, tenants: &Tenants) -> Tenants {
    let (own, others): (Vec<_>, Vec<_>) = tenants
        .seen
        .iter()
        .partition(|each| project.answers_to(&each.project.key()));
    let merged = |project: Option<Project>, parts: Vec<&Tenant>| {
        Some(Tenant {
            project: project.filter(|_| !parts.is_empty())?,
            vms: parts.iter().map(|each| each.vms).sum(),
            hosts: parts.iter().map(|each| each.hosts).sum(),
        })
    };
    let seen = [
        merged(Some(project.clone()), own),
        merged(OTHERS.parse().ok().map(Project::Unreadable), others),
    ];
    Tenants {
        seen: seen.into_iter().flatten().collect(),
        is_complete: tenants.is_complete,
    }
}

fn maintenance(all: &Maintenance) -> Maintenance {
    Maintenance {
        window: announced(all),
        ..Maintenance::default()
    }
}

/// Google's own words may name an account or a project.
fn unread(_: &Problem) -> Problem {
    Problem::new(
        ProblemKind::Upstream,
        "Berth could not read this part",
        "It tries again in its next round.",
    )
}
