//! The layouts of the two large TPU7x reservations.

use jiff::Timestamp;

use super::{GOOGLE_TENANT, ML_INFRA_PROD, TEAM_LLM, TEAM_RANKING, TEAM_SPEECH, TEAM_VISION};
use crate::{
    Block, Hardware, Maintenance, SubBlock,
    clock::{days, hours, shifted},
};

/// A project, and the first word of its VMs' names.
type Team = (u64, &'static str);

const LLM: Team = (TEAM_LLM, "llm");
const VISION: Team = (TEAM_VISION, "vision");
const SPEECH: Team = (TEAM_SPEECH, "speech");
const RANKING: Team = (TEAM_RANKING, "ranking");
const INFRA: Team = (ML_INFRA_PROD, "infra");
const VERTEX: Team = (GOOGLE_TENANT, "vertex");

const CUBE_HOSTS: usize = 16;

fn idle() -> SubBlock {
    SubBlock::new(Hardware::Tpu7x)
}

/// Cubes are numbered through the whole reservation, which keeps the VMs' names apart.
fn cube((project, team): Team, hosts: usize, job: &str, number: usize) -> SubBlock {
    idle().running(project, 0..hosts, &format!("{team}-{job}-{number:04}"))
}

/// `ironwood-train`: 2 blocks of 24 cubes.
pub(super) fn train(now: Timestamp) -> [Block; 2] {
    let sub_block = |number| {
        let used = |team, hosts| cube(team, hosts, "train", number);
        match number {
            7 => used(VISION, 14).with_degraded_hosts(2),
            1..=8 => used(VISION, CUBE_HOSTS),
            9..=16 | 25..=36 => used(LLM, CUBE_HOSTS),
            17 | 42 => used(INFRA, 1),
            18 => used(SPEECH, 1),
            19 => used(VERTEX, 4),
            22 => idle().with_degraded_infra(),
            37..=40 => used(SPEECH, CUBE_HOSTS),
            41 => used(INFRA, CUBE_HOSTS),
            43 => used(SPEECH, 8),
            44 => idle().with_maintenance(Maintenance::ongoing(shifted(now, hours(-1)))),
            _ => idle(),
        }
    };
    let window = Maintenance::pending(shifted(now, days(9) + hours(2)));
    [
        Block::new((1..=24).map(sub_block)),
        Block::new((25..=48).map(sub_block)).with_maintenance(window),
    ]
}

/// `ironwood-fleet`: 8 whole pods of 144 cubes.
pub(super) fn fleet() -> impl Iterator<Item = Block> {
    const CUBES: usize = 144;
    /// For each block: the team with the big job, the cubes it has, and the team with 24 more.
    const JOBS: [(Team, usize, Team); 8] = [
        (LLM, 112, SPEECH),
        (LLM, 96, VISION),
        (VISION, 64, RANKING),
        (LLM, 108, INFRA),
        (SPEECH, 72, VISION),
        (LLM, 96, RANKING),
        (RANKING, 48, SPEECH),
        (VISION, 80, LLM),
    ];
    JOBS.into_iter()
        .enumerate()
        .map(|(block, (first, cubes, second))| {
            Block::new((0..CUBES).map(|index| {
                let number = block * CUBES + index + 1;
                // A prime stride scatters a dozen faults over the blocks.
                let degraded = if number % 97 == 40 { 1 + number % 3 } else { 0 };
                let used = |team, hosts: usize| cube(team, hosts - degraded, "fleet", number);
                let sub_block = match index.checked_sub(cubes) {
                    None => used(first, CUBE_HOSTS),
                    Some(0..24) => used(second, CUBE_HOSTS),
                    Some(24..26) => used(second, 4),
                    Some(_) => idle(),
                };
                sub_block.with_degraded_hosts(degraded)
            }))
        })
}
