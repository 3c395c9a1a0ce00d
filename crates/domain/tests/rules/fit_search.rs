//! The fit, the largest slice and the smallest change, against a search of every possibility.

use domain::{
    fit::{Answer, Headroom, Question, Verdict},
    names::ReservationRef,
    query::Query,
    reservation::{Capacity, Hardware, Health, Reservation, TpuVersion, Unit},
    topology::{Block, HostCounts, SubBlock, Topology},
};
use jiff::Timestamp;
use proptest::prelude::*;

use crate::seeded;

const HOSTS: u64 = 16;
pub const TPU7X: Hardware = Hardware::Tpu {
    version: Some(TpuVersion::Tpu7x),
    accelerator: None,
};

#[derive(Clone, Copy, Debug)]
pub struct Cube {
    block: usize,
    busy: u64,
    degraded: u64,
    is_slow: bool,
    is_ready: bool,
}

impl Cube {
    fn idle_hosts(self) -> u64 {
        if self.is_ready {
            HOSTS.saturating_sub(self.busy + self.degraded)
        } else {
            0
        }
    }

    fn needs_google(self) -> bool {
        self.degraded > 0 || self.is_slow || !self.is_ready
    }

    fn is_whole(self) -> bool {
        self.busy == 0 && !self.needs_google()
    }
}

pub fn cubes(most: usize) -> impl Strategy<Value = Vec<Cube>> {
    let busy = prop_oneof![3 => Just(0), 2 => 1..=HOSTS];
    let degraded = prop_oneof![6 => Just(0), 1 => 1..3_u64];
    let cube = (
        0..3_usize,
        busy,
        degraded,
        prop::bool::weighted(0.15),
        prop::bool::weighted(0.9),
    );
    let cube = cube.prop_map(|(block, busy, degraded, is_slow, is_ready)| Cube {
        block,
        busy,
        degraded,
        is_slow,
        is_ready,
    });
    prop::collection::vec(cube, 1..=most)
}

pub fn reservation(hardware: Hardware) -> Reservation {
    Reservation {
        placement_policy: None,
        vm_properties: None,
        reference: ReservationRef::parse("infra-prod", "us-central1-c", "pool").unwrap(),
        id: None,
        description: None,
        hardware,
        capacity: Some(Capacity {
            unit: Unit::Chip,
            reserved: 1_024,
            in_use: Some(0),
            assured: None,
        }),
        health: Health::Healthy,
        blocks: Default::default(),
        maintenance: Default::default(),
        sharing: Default::default(),
        specifically_targeted: true,
        created_at: None,
        ends_at: None,
        commitments: Vec::new(),
        commitment_details: Vec::new(),
        settings: Default::default(),
    }
}

/// Each sub-block's name ends in its index in `cubes`.
pub fn topology(cubes: &[Cube], hardware: &Hardware) -> Topology {
    let sub_block = |(index, cube): (usize, &Cube)| SubBlock {
        name: format!("cube-{index}").parse().unwrap(),
        id: None,
        status: Some(if cube.is_ready { "READY" } else { "CREATING" }.to_owned()),
        health: Health::Healthy,
        counts: HostCounts {
            hosts: Some(HOSTS),
            hosts_in_use: Some(cube.busy),
            vms: Some(cube.busy),
        },
        healthy_hosts: None,
        degraded_hosts: Some(cube.degraded),
        healthy_infra: None,
        degraded_infra: Some(cube.is_slow.into()),
        location: Default::default(),
        maintenance: Default::default(),
        created_at: None,
        shapes: Vec::new(),
        tenants: Default::default(),
    };
    let block = |number| Block {
        name: format!("block-{number}").parse().unwrap(),
        id: None,
        status: None,
        health: Health::Healthy,
        counts: Default::default(),
        sub_block_count: None,
        sub_blocks_in_use: None,
        healthy_sub_blocks: None,
        degraded_sub_blocks: None,
        location: Default::default(),
        maintenance: Default::default(),
        created_at: None,
        sub_blocks: cubes
            .iter()
            .enumerate()
            .filter(|(_, cube)| cube.block == number)
            .map(|cube| sub_block(cube).on(hardware))
            .collect(),
        gap: None,
        tenants_gap: None,
    };
    Topology {
        blocks: (0..3)
            .map(block)
            .filter(|block| !block.sub_blocks.is_empty())
            .collect(),
        gap: None,
    }
}

/// Idle and healthy sub-blocks, each in the block of that number.
pub fn idle_topology(blocks: &[usize]) -> Topology {
    let cube = |&block| Cube {
        block,
        busy: 0,
        degraded: 0,
        is_slow: false,
        is_ready: true,
    };
    topology(&blocks.iter().map(cube).collect::<Vec<_>>(), &TPU7X)
}

fn ask(cubes: &[Cube], hardware: Hardware, query: &str) -> Answer {
    let job = Question::job_in(&Query::parse(query), &hardware)
        .unwrap()
        .unwrap();
    Answer::new(
        job,
        &reservation(hardware.clone()),
        &topology(cubes, &hardware),
        Timestamp::UNIX_EPOCH,
    )
}

fn members(set: u32) -> impl Iterator<Item = usize> {
    (0..32).filter(move |index| set >> index & 1 == 1)
}

fn set_where(cubes: &[Cube], holds: impl Fn(Cube) -> bool) -> u32 {
    (0..cubes.len())
        .filter(|index| holds(cubes[*index]))
        .map(|index| 1 << index)
        .sum()
}

/// Tries every way to give each slice `size` cubes of one block, out of the set `usable`.
fn can_place(cubes: &[Cube], usable: u32, size: u32, slices: u32) -> bool {
    let is_a_slice = |set: &u32| {
        set & !usable == 0
            && set.count_ones() == size
            && members(*set)
                .all(|index| cubes[index].block == cubes[set.trailing_zeros() as usize].block)
    };
    slices == 0
        || (1..=usable)
            .filter(is_a_slice)
            .any(|set| can_place(cubes, usable & !set, size, slices - 1))
}

/// Every way to free some hosts of each cube, as the hosts freed and the cubes afterwards.
fn every_freeing(cubes: &[Cube]) -> Vec<(u64, Vec<Cube>)> {
    let Some((first, rest)) = cubes.split_first() else {
        return vec![(0, Vec::new())];
    };
    let extend = |(freed, others): (u64, Vec<Cube>)| {
        (0..=first.busy).map(move |more| {
            (
                freed + more,
                [
                    &[Cube {
                        busy: first.busy - more,
                        ..*first
                    }],
                    &others[..],
                ]
                .concat(),
            )
        })
    };
    every_freeing(rest).into_iter().flat_map(extend).collect()
}

fn expected_verdict(is_proven: bool, is_possible: bool) -> Verdict {
    match (is_proven, is_possible) {
        (true, _) => Verdict::Fits,
        (false, true) => Verdict::MayFit,
        (false, false) => Verdict::No,
    }
}

/// Holds `answer` to `has_room`, which judges by counts, for a job that takes parts of sub-blocks.
fn check_by_counts(
    cubes: &[Cube],
    answer: &Answer,
    has_room: impl Fn(&[Cube]) -> bool,
) -> Result<(), TestCaseError> {
    let only_whole: Vec<_> = cubes
        .iter()
        .map(|cube| Cube {
            is_ready: cube.is_whole(),
            ..*cube
        })
        .collect();
    prop_assert_eq!(
        answer.verdict,
        expected_verdict(has_room(&only_whole), has_room(cubes))
    );
    if answer.verdict == Verdict::No {
        let enough = every_freeing(cubes)
            .into_iter()
            .filter(|(_, after)| has_room(after));
        prop_assert_eq!(
            answer.remedy.as_ref().map(|remedy| remedy.hosts_to_free()),
            enough.map(|(freed, _)| freed).min()
        );
    } else {
        prop_assert_eq!(
            answer.spots.iter().map(|spot| spot.takes).sum::<u64>(),
            answer.job.total()
        );
    }
    if let Some(remedy) = &answer.remedy {
        let mut after = cubes.to_vec();
        for step in &remedy.steps {
            after[step.sub_block.short().parse::<usize>().unwrap()].busy -= step.free_hosts;
        }
        prop_assert!(has_room(&after));
    }
    Ok(())
}

proptest! {
    #![proptest_config(seeded::config())]

    #[test]
    fn whole_cubes_fit_exactly_when_a_search_finds_a_way(cubes in cubes(8), size in 1..4_u32, slices in 1..4_u32) {
        let answer = ask(&cubes, TPU7X, &format!("shape={size} cubes&slices={slices}"));

        let (whole, idle) = (set_where(&cubes, Cube::is_whole), set_where(&cubes, |cube| cube.idle_hosts() == HOSTS));
        let places = |usable| can_place(&cubes, usable, size, slices);
        prop_assert_eq!(answer.verdict, expected_verdict(places(whole), places(idle)));
        if answer.verdict != Verdict::No {
            let proposed: u32 = answer.spots.iter().map(|spot| 1 << spot.sub_block.short().parse::<u32>().unwrap()).sum();
            let allowed = if answer.verdict == Verdict::Fits { whole } else { idle };
            prop_assert!(proposed & !allowed == 0 && proposed.count_ones() == size * slices && places(proposed));
        }
    }

    #[test]
    fn one_slice_goes_to_the_tightest_block_that_holds_it(cubes in cubes(12), size in 1..3_u32) {
        let answer = ask(&cubes, TPU7X, &format!("shape={size} cubes"));

        let whole_in = |block| set_where(&cubes, |cube| cube.block == block && cube.is_whole()).count_ones();
        let chosen = answer.spots.first().filter(|_| answer.verdict == Verdict::Fits);
        let tightest = (0..3).map(whole_in).filter(|whole| *whole >= size).min();
        prop_assert_eq!(chosen.map(|spot| whole_in(spot.block.short().parse().unwrap())), tightest);
    }

    #[test]
    fn the_largest_slice_is_the_largest_that_a_search_finds(cubes in cubes(8)) {
        let headroom = Headroom::of(&reservation(TPU7X), &topology(&cubes, &TPU7X));

        let whole = set_where(&cubes, Cube::is_whole);
        let most = (1..=8).filter(|size| can_place(&cubes, whole, *size, 1)).max().unwrap_or(0);
        prop_assert_eq!(headroom.largest_chips, Some(u64::from(most) * 64));
        let stranded = cubes.iter().filter(|cube| !cube.is_whole()).map(|cube| cube.idle_hosts() * 4);
        prop_assert_eq!(headroom.stranded, Some(stranded.sum()));
    }

    #[test]
    fn no_smaller_change_makes_whole_cubes_fit(cubes in cubes(7), size in 1..4_u32, slices in 1..3_u32) {
        let answer = ask(&cubes, TPU7X, &format!("shape={size} cubes&slices={slices}"));

        let whole = set_where(&cubes, Cube::is_whole);
        let is_enough = |cleared: &u32| can_place(&cubes, whole | cleared, size, slices);
        let cost = |cleared| {
            let waits = members(cleared).filter(|index| cubes[*index].needs_google()).count();
            (waits, members(cleared).map(|index| cubes[index].busy).sum::<u64>())
        };
        let least = (0..1 << cubes.len()).filter(is_enough).map(cost).min().filter(|least| *least != (0, 0));
        let stated = answer.remedy.as_ref().map(|remedy| {
            (remedy.steps.iter().filter(|step| step.wait_for.is_some()).count(), remedy.hosts_to_free())
        });
        prop_assert_eq!(stated, least);
        if let Some(remedy) = answer.remedy {
            let cleared = remedy.steps.iter().map(|step| 1 << step.sub_block.short().parse::<u32>().unwrap()).sum();
            prop_assert!(is_enough(&cleared));
        }
    }

    #[test]
    fn small_slices_are_proven_only_by_whole_cubes(cubes in cubes(3), hosts in prop::sample::select(vec![1, 2, 4, 8]), share in 1..=16_u64) {
        let slices = (share * 3).div_ceil(hosts);
        let answer = ask(&cubes, TPU7X, &format!("shape={}&slices={slices}", hosts * 4));

        check_by_counts(&cubes, &answer, |cubes| cubes.iter().map(|cube| cube.idle_hosts() / hosts).sum::<u64>() >= slices)?;
    }

    #[test]
    fn vms_stay_as_close_as_was_asked(cubes in cubes(3), vms in 1..36_u64, within in prop::sample::select(vec!["", "block", "sub-block"])) {
        let a4x = Hardware::of_machine("a4x-highgpu-4g", None, None);
        let answer = ask(&cubes, a4x, &format!("vms={vms}&within={within}"));

        let group_of = |index: usize| match within {
            "block" => cubes[index].block,
            "sub-block" => index,
            _ => 0,
        };
        check_by_counts(&cubes, &answer, |cubes| {
            let idle_in = |group| (0..cubes.len()).filter(|index| group_of(*index) == group).map(|index| cubes[index].idle_hosts()).sum::<u64>();
            (0..3).any(|group| idle_in(group) >= vms)
        })?;
        let groups: Vec<_> = answer.spots.iter().map(|spot| group_of(spot.sub_block.short().parse().unwrap())).collect();
        prop_assert!(groups.windows(2).all(|pair| pair[0] == pair[1]));
    }
}
