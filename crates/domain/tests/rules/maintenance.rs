//! Whom announced maintenance affects.

use domain::{
    projects::Project,
    reservation::Progress,
    topology::{MaintenanceImpact, Tenant, Tenants, Topology},
};

use crate::fit_search::{TPU7X, idle_topology, reservation};

/// Projects 111 and 222 on the sub-blocks of one block, and 333 on that of another.
fn occupied() -> Topology {
    let mut topology = idle_topology(&[0, 0, 1]);
    let sub_blocks = topology
        .blocks
        .iter_mut()
        .flat_map(|block| &mut block.sub_blocks);
    for (sub_block, number) in sub_blocks.zip(["111", "222", "333"]) {
        let project = Project::Unreadable(number.parse().unwrap());
        sub_block.tenants = Tenants::new(
            vec![Tenant {
                project,
                vms: 1,
                hosts: 1,
            }],
            Some(1),
        );
    }
    topology
}

fn affected(impact: &MaintenanceImpact) -> Vec<String> {
    impact
        .affected
        .iter()
        .map(|project| project.key().to_string())
        .collect()
}

#[test]
fn nobody_is_affected_when_none_is_announced() {
    let impact = MaintenanceImpact::of_reservation(&reservation(TPU7X), &occupied());
    assert_eq!(impact.progress(), None);
    assert!(impact.affected.is_empty() && impact.start_early.is_none());
}

#[test]
fn maintenance_reaches_everyone_until_a_sub_block_says_where_it_is() {
    let (mut pool, mut topology) = (reservation(TPU7X), occupied());
    pool.maintenance.pending_hosts = Some(16);
    let impact = MaintenanceImpact::of_reservation(&pool, &topology);
    assert_eq!(affected(&impact), ["111", "222", "333"]);
    assert!(impact.is_complete && impact.start_early.is_some());

    topology.blocks[0].sub_blocks[1].maintenance.ongoing_hosts = Some(16);
    let impact = MaintenanceImpact::of_reservation(&pool, &topology);
    assert_eq!(affected(&impact), ["222"]);
    assert_eq!(impact.progress(), Some(Progress::Ongoing));
    assert_eq!(
        impact.levels.len(),
        2,
        "the sub-block is ahead of its block"
    );
}

#[test]
fn the_list_is_not_complete_when_some_vms_are_hidden() {
    let (pool, mut topology) = (reservation(TPU7X), occupied());
    let hidden = &mut topology.blocks[1].sub_blocks[0];
    hidden.maintenance.ongoing_hosts = Some(16);
    hidden.tenants = Tenants::new(Vec::new(), Some(1));
    let block = &topology.blocks[1];
    for impact in [
        MaintenanceImpact::of_reservation(&pool, &topology),
        MaintenanceImpact::of_sub_block(&pool.reference, &block.name, &block.sub_blocks[0]),
    ] {
        assert!(impact.affected.is_empty() && !impact.is_complete);
        assert!(impact.start_early.is_none());
    }
}
