//! The demo's company grown large, for measuring against.

use jiff::Timestamp;

use super::{ML_INFRA_PROD, ORGANIZATION, OWNER, Size, TEAM_LLM, TEAM_VISION, accounts, ironwood};
use crate::{Account, Block, Hardware, Project, Reservation, SubBlock, World};

const OWNER_PROJECTS: u64 = 50;
const RESERVATIONS_EACH: usize = 40;
const TEAMS: u64 = 100;
const TEAMS_IN_A_FOLDER: u64 = 10;
const PEOPLE: usize = 200;
const ZONES: [&str; 4] = [
    "us-central1-c",
    "us-east5-a",
    "us-east5-b",
    "europe-west4-a",
];

impl World {
    /// The large demo, plus the owner projects `bench-owner-00` to `-49`, the teams
    /// `bench-team-00` to `-99`, and `person-000@example.com` to `-199` with the owner's rights.
    ///
    /// It also has a reservation and two projects whose names are as long as Google allows.
    ///
    /// `scale` multiplies each new project's 40 reservations, and the 8 blocks of `ironwood-fleet`.
    pub fn benchmark(scale: usize, now: Timestamp) -> Self {
        let mut world = Self::demo(Size::Large, now);
        if let Some(fleet) = world.reservation_mut("ml-infra-prod", ZONES[0], "ironwood-fleet") {
            fleet.blocks = (0..scale).flat_map(|_| ironwood::fleet()).collect();
        }
        for index in 0..OWNER_PROJECTS {
            let project = format!("bench-owner-{index:02}");
            world.add_owner_project(&project, 700_000_000_000 + index);
            let owned = (0..RESERVATIONS_EACH * scale).map(|number| pool(&project, number));
            world.reservations.extend(owned);
        }
        for index in 0..TEAMS {
            let (id, number) = (format!("bench-team-{index:02}"), 710_000_000_000 + index);
            world.projects.push(Project {
                folder: Some(720_000_000_000 + index / TEAMS_IN_A_FOLDER),
                ..Project::new(&id, number, Some(ORGANIZATION))
            });
            accounts::bind(&mut world, &id, accounts::IN_TEAM_PROJECT);
        }
        add_longest_names(&mut world);
        let rights = world.account(OWNER).map(|owner| owner.permissions.clone());
        world.accounts.extend((0..PEOPLE).map(|index| Account {
            permissions: rights.clone().unwrap_or_default(),
            ..Account::new(&format!("person-{index:03}@example.com"))
        }));
        world
    }
}

fn pool(project: &str, number: usize) -> Reservation {
    let hardware = [Hardware::V5p, Hardware::V6e, Hardware::V4, Hardware::A4][number % 4];
    let zone = ZONES[number / 4 % ZONES.len()];
    Reservation::new(project, zone, &format!("pool-{number:04}"), hardware)
        .with_size(16)
        .shared_with([ML_INFRA_PROD, TEAM_LLM, TEAM_VISION])
        .used_by(TEAM_LLM, number % 5)
}

fn add_longest_names(world: &mut World) {
    const TENANT: u64 = 730_000_000_002;
    let (owner, name) = ("o".repeat(30), "r".repeat(63));
    world.add_owner_project(&owner, 730_000_000_001);
    world.add_project(&"t".repeat(30), TENANT);
    let idle = SubBlock::new(Hardware::Tpu7x);
    let busy = idle.clone().running(TENANT, 0..2, &"v".repeat(60));
    world.add_reservation(
        Reservation::new(&owner, ZONES[0], &name, Hardware::Tpu7x)
            .with_blocks([Block::new([busy.with_degraded_hosts(1), idle])])
            .shared_with([TENANT]),
    );
}
