//! The wave planner, held against a search of every possible plan.

use std::collections::BTreeSet;

use domain::{
    projects::Project,
    reservation::{MaintenanceWindow, Progress},
    topology::{HostCounts, Tenant, Tenants, Topology},
    waves::{MaintenancePlan, SavedWaves},
};
use proptest::{collection::vec, prelude::*};

use crate::{
    fit_search::{TPU7X, idle_topology, reservation},
    seeded,
};

const TEAMS: u8 = 4;

#[derive(Clone, Copy, Debug)]
struct Part {
    block: usize,
    /// A bit for each team.
    teams: u8,
    hosts: u64,
    has_hidden_vms: bool,
    progress: Option<Progress>,
}

impl Part {
    fn of(teams: u8) -> Self {
        Self {
            block: 0,
            teams,
            hosts: 16,
            has_hidden_vms: false,
            progress: Some(Progress::Pending),
        }
    }

    fn is_idle(self) -> bool {
        self.teams == 0 && !self.has_hidden_vms
    }
}

fn parts(most: usize) -> impl Strategy<Value = Vec<Part>> {
    let teams = prop_oneof![1 => Just(0), 3 => (0..TEAMS).prop_map(|team| 1 << team), 3 => 1..1_u8 << TEAMS];
    let hosts = prop_oneof![4 => Just(16), 1 => Just(8), 1 => Just(12_u64)];
    let progress = prop_oneof![10 => Just(Some(Progress::Pending)), 1 => Just(Some(Progress::Ongoing)), 1 => Just(None)];
    let part = (
        0..3_usize,
        teams,
        hosts,
        prop::bool::weighted(0.15),
        progress,
    );
    let part = part.prop_map(|(block, teams, hosts, has_hidden_vms, progress)| Part {
        block,
        teams,
        hosts,
        has_hidden_vms,
        progress,
    });
    vec(part, 1..=most)
}

/// Each sub-block's name ends in its index in `parts`.
fn index_of(name: &domain::names::ResourceName) -> usize {
    name.short().parse().unwrap()
}

fn layout(parts: &[Part]) -> Topology {
    let mut topology = idle_topology(&Vec::from_iter(parts.iter().map(|part| part.block)));
    for sub_block in topology
        .blocks
        .iter_mut()
        .flat_map(|block| &mut block.sub_blocks)
    {
        let part = parts[index_of(&sub_block.name)];
        let tenant = |team| Tenant {
            project: Project::Unreadable(format!("10{team}").parse().unwrap()),
            vms: 1,
            hosts: 1,
        };
        let seen: Vec<_> = (0..TEAMS)
            .filter(|team| part.teams & (1 << team) != 0)
            .map(tenant)
            .collect();
        let vms = Some(seen.len() as u64 + u64::from(part.has_hidden_vms));
        sub_block.counts = HostCounts {
            hosts: Some(part.hosts),
            hosts_in_use: vms,
            vms,
        };
        sub_block.tenants = Tenants::new(seen, vms);
        sub_block.maintenance.window = part.progress.map(|progress| MaintenanceWindow {
            progress: Some(progress),
            can_start_early: Some(true),
            ..Default::default()
        });
    }
    topology
}

fn plan(parts: &[Part], cap: Option<u64>) -> MaintenancePlan {
    MaintenancePlan::new(
        &reservation(TPU7X),
        &layout(parts),
        cap,
        &SavedWaves::default(),
    )
    .unwrap()
}

fn waves_of(plan: &MaintenancePlan) -> Vec<Vec<usize>> {
    plan.waves
        .iter()
        .map(|wave| wave.sub_blocks.iter().map(index_of).collect())
        .collect()
}

fn teams_in(wave: &[Part]) -> u32 {
    wave.iter()
        .fold(0, |teams, part| teams | part.teams)
        .count_ones()
}

fn chips_in(wave: &[Part]) -> u64 {
    wave.iter().map(|part| 4 * part.hosts).sum()
}

/// The fewest interruptions of any way to add `left` to `waves`.
fn brute_force(left: &[Part], waves: &mut Vec<Vec<Part>>, cap: u64) -> u32 {
    let Some((&part, rest)) = left.split_first() else {
        return waves.iter().map(|wave| teams_in(wave)).sum();
    };
    waves.push(vec![part]);
    let mut fewest = brute_force(rest, waves, cap);
    waves.pop();
    for index in 0..waves.len() {
        waves[index].push(part);
        if chips_in(&waves[index]) <= cap {
            fewest = fewest.min(brute_force(rest, waves, cap));
        }
        waves[index].pop();
    }
    fewest
}

/// Checks what holds at any size, and returns the interruptions.
fn check(parts: &[Part], cap: Option<u64>) -> u32 {
    let plan = plan(parts, cap);
    let waves = waves_of(&plan);
    let mut planned = waves.concat();
    planned.sort_unstable();
    let pending =
        (0..parts.len()).filter(|&index| parts[index].progress == Some(Progress::Pending));
    assert_eq!(planned, Vec::from_iter(pending));

    let waves: Vec<Vec<_>> = waves
        .iter()
        .map(|wave| wave.iter().map(|&index| parts[index]).collect())
        .collect();
    for (members, wave) in waves.iter().zip(&plan.waves) {
        assert!(!members.is_empty() && cap.is_none_or(|cap| chips_in(members) <= cap));
        assert!(members.iter().all(|part| part.is_idle() == wave.is_idle));
        assert_eq!(
            wave.has_unknown_projects,
            members.iter().any(|part| part.has_hidden_vms)
        );
        assert_eq!(
            (wave.projects.len() as u32, wave.amount),
            (teams_in(members), Some(chips_in(members)))
        );
    }
    assert!(plan.waves.is_sorted_by_key(|wave| !wave.is_idle));
    waves.iter().map(|wave| teams_in(wave)).sum()
}

proptest! {
    #![proptest_config(seeded::config())]

    #[test]
    fn no_plan_interrupts_teams_less(parts in parts(8), cap in prop::option::weighted(0.85, 64..260_u64)) {
        let mut pending = parts.clone();
        pending.retain(|part| part.progress == Some(Progress::Pending));
        prop_assert_eq!(check(&parts, cap), brute_force(&pending, &mut Vec::new(), cap.unwrap_or(u64::MAX)));
    }

    #[test]
    fn without_a_cap_each_team_is_in_one_wave(parts in parts(40)) {
        check(&parts, None);
        prop_assert!(plan(&parts, None).interruptions().values().all(|waves| *waves == 1));
    }

    #[test]
    fn a_saved_plan_keeps_its_waves_when_everything_changes(parts in parts(6), cap in 64..200_u64) {
        let first = plan(&parts, Some(cap));
        let saved = SavedWaves::from_query(first.saved_as.as_ref().unwrap()).unwrap();
        let after = Vec::from_iter(parts.iter().map(|part| Part { teams: 0, progress: None, ..*part }));
        let later = MaintenancePlan::new(&reservation(TPU7X), &layout(&after), None, &saved).unwrap();
        prop_assert_eq!(waves_of(&later), waves_of(&first));
    }
}

#[test]
fn teams_that_share_nothing_do_not_go_together() {
    let parts = [0b0011, 0b0110, 0b1000, 0, 0b0001].map(Part::of);
    assert_eq!(
        waves_of(&plan(&parts, None)),
        [vec![3], vec![2], vec![0, 1, 4]]
    );
}

#[test]
fn a_layout_too_large_to_search_still_gets_the_fewest_interruptions() {
    // Two teams have 570 sub-blocks each, and share 12. A wave holds 16.
    let parts = Vec::from_iter(
        (0..1_152).map(|index| Part::of(if index < 12 { 0b11 } else { 1 << (index % 2) })),
    );
    assert_eq!(check(&parts, Some(1_024)), 2 * 582_u32.div_ceil(16));
}

#[test]
fn a_sub_block_whose_vms_are_not_counted_is_never_idle() {
    let mut topology = layout(&[Part::of(0), Part::of(0), Part::of(1)]);
    topology.blocks[0].sub_blocks[0].tenants = Tenants::new(Vec::new(), None);
    let plan =
        MaintenancePlan::new(&reservation(TPU7X), &topology, None, &SavedWaves::default()).unwrap();
    assert_eq!(waves_of(&plan), [[1], [2], [0]]);
    let idle = plan.waves.iter().filter(|wave| wave.is_idle);
    assert_eq!(
        BTreeSet::from_iter(idle.map(|wave| wave.number)),
        [1].into()
    );
}
