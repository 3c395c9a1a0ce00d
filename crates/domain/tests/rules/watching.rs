//! Whatever the readings and the gaps between them, events keep to these rules.

use std::collections::BTreeMap;

use domain::{
    acknowledgements::Silence,
    alerts::{Audience, take_news},
    events::{Event, EventKind, Onset},
    problem::Problem,
    reservation::Health,
    reservation_key::ReservationKey,
    topology::Topology,
    watch::{self, Reading},
};
use jiff::{SignedDuration, Timestamp};
use proptest::prelude::*;

use crate::{
    fit_search::{TPU7X, idle_topology, reservation},
    seeded,
};

/// Sub-blocks 0 and 1 are in block 0, and sub-block 2 is in block 1.
const BLOCK_OF: [usize; 3] = [0, 0, 1];

#[derive(Clone, Debug)]
enum Round {
    Unlisted,
    BlocksFail,
    Read {
        health: [Health; 3],
        failed_block: Option<usize>,
    },
}

impl Round {
    /// What it shows of a sub-block.
    fn health_of(&self, cube: usize) -> Health {
        match self {
            Self::Read {
                health,
                failed_block,
            } if *failed_block != Some(BLOCK_OF[cube]) => health[cube],
            _ => Health::Unknown,
        }
    }
}

fn rounds() -> impl Strategy<Value = Vec<Round>> {
    let health = prop_oneof![5 => Just(Health::Healthy), 2 => Just(Health::Degraded), 1 => Just(Health::Unknown)];
    let read = (
        prop::array::uniform3(health),
        prop::option::weighted(0.15, 0..2_usize),
    );
    let read = read.prop_map(|(health, failed_block)| Round::Read {
        health,
        failed_block,
    });
    prop::collection::vec(
        prop_oneof![8 => read, 1 => Just(Round::Unlisted), 1 => Just(Round::BlocksFail)],
        1..60,
    )
}

fn time(round: usize) -> Timestamp {
    Timestamp::UNIX_EPOCH + SignedDuration::from_hours(5 * round as i64)
}

fn round_at(at: Timestamp) -> usize {
    (at.as_second() / (5 * 3_600)) as usize
}

fn topology_of(round: &Round) -> Topology {
    let gap = || Some(Problem::invalid("No."));
    let Round::Read {
        health,
        failed_block,
    } = round
    else {
        return Topology {
            blocks: Vec::new(),
            gap: gap(),
        };
    };
    let mut topology = idle_topology(&BLOCK_OF);
    for (sub_block, health) in topology
        .blocks
        .iter_mut()
        .flat_map(|block| &mut block.sub_blocks)
        .zip(health)
    {
        sub_block.health = *health;
    }
    if let Some(block) = failed_block.map(|index| &mut topology.blocks[index]) {
        (block.sub_blocks, block.gap) = (Vec::new(), gap());
    }
    topology
}

/// Every event, and how many times each fault was told to the owners.
fn watch(rounds: &[Round]) -> (Vec<Event>, BTreeMap<(String, Timestamp), usize>) {
    let pool = reservation(TPU7X);
    let (mut open, mut ended, mut told) = (Vec::new(), Vec::new(), BTreeMap::new());
    for (index, round) in rounds.iter().enumerate() {
        let (at, topology) = (time(index), topology_of(round));
        let mut events = match round {
            Round::Unlisted => watch::follow_unlisted(&ReservationKey::of(&pool), &open, at),
            _ => Reading {
                reservation: &pool,
                topology: &topology,
                loans: &[],
                overruns: &[],
                onset: Onset::Seen,
                at,
            }
            .follow(&open),
        };
        let news = take_news(&mut events, |_| Silence::None, at).remove(&Audience::Owners);
        for fault in news
            .unwrap_or_default()
            .events
            .into_iter()
            .filter(|event| event.kind() == EventKind::Degraded)
        {
            *told.entry((fault.subject, fault.started_at)).or_default() += 1;
        }
        ended.extend(events.extract_if(.., |event| event.ended_at.is_some()));
        open = events;
    }
    ([ended, open].concat(), told)
}

fn cube_of(event: &Event) -> Option<usize> {
    event.sub_block.as_ref()?.short().parse().ok()
}

proptest! {
    #![proptest_config(seeded::config())]

    #[test]
    fn events_never_overlap_and_never_end_in_a_gap(rounds in rounds()) {
        let (events, told) = watch(&rounds);

        for (index, event) in events.iter().enumerate() {
            let is_same = |other: &&Event| other.kind() == event.kind() && other.subject == event.subject;
            if let Some(next) = events[index + 1..].iter().find(is_same) {
                prop_assert!(event.ended_at.is_some_and(|end| end <= next.started_at), "{event:?} overlaps {next:?}");
            }
            if let Some(end) = event.ended_at {
                prop_assert!(event.started_at < end);
                prop_assert!(!matches!(rounds[round_at(end)], Round::Unlisted), "{event:?}");
            }
        }

        let faults: Vec<_> = events.iter().filter(|event| event.kind() == EventKind::Degraded).collect();
        for fault in &faults {
            let (cube, start) = (cube_of(fault).unwrap(), round_at(fault.started_at));
            prop_assert_eq!(rounds[start].health_of(cube), Health::Degraded);
            let follows_gap = start > 0 && rounds[start - 1].health_of(cube) == Health::Unknown;
            prop_assert!(!follows_gap || fault.onset == Onset::InGap, "{fault:?}");
            if let Some(end) = fault.ended_at {
                prop_assert_eq!(rounds[round_at(end)].health_of(cube), Health::Healthy);
                let readings = rounds[round_at(end)..].iter().map(|round| round.health_of(cube));
                let next = Vec::from_iter(readings.filter(|health| *health != Health::Unknown).take(3));
                prop_assert_eq!(next, [Health::Healthy; 3]);
            }
            prop_assert_eq!(told[&(fault.subject.clone(), fault.started_at)], 1 + usize::from(fault.ended_at.is_some()));
        }

        // No fault that was read is missed, and no time without a reading goes unmarked.
        for (index, round) in rounds.iter().enumerate() {
            let covers = |event: &Event| event.started_at <= time(index) && event.ended_at.is_none_or(|end| time(index) < end);
            for (cube, block) in BLOCK_OF.into_iter().enumerate() {
                let hides_it = |gap: &Event| {
                    gap.kind() == EventKind::Unreadable
                        && gap.block.as_ref().is_none_or(|name| name.short() == block.to_string())
                        && cube_of(gap).is_none_or(|own| own == cube)
                };
                let is_unobserved = events.iter().any(|gap| hides_it(gap) && covers(gap));
                prop_assert_eq!(is_unobserved, round.health_of(cube) == Health::Unknown, "round {}, cube {}", index, cube);
                let is_fault = faults.iter().any(|fault| cube_of(fault) == Some(cube) && covers(fault));
                prop_assert!(is_fault || round.health_of(cube) != Health::Degraded);
            }
        }
    }
}
