//! A small reservation with no VMs, whose consumers a test chooses.

use std::ops::RangeInclusive;

use sim::{Call, Hardware, Reservation, World};

use crate::harness::TestApp;

pub const POOL: &str = "/projects/ml-infra-dev/zones/us-central1-c/reservations/pool";
pub const POOL_SHARING: &str =
    "/projects/ml-infra-dev/zones/us-central1-c/reservations/pool/sharing";
pub const TEAM_A: u64 = 222;
pub const TEAM_B: u64 = 333;
pub const TEAM_C: u64 = 444;

/// Projects named `many-1001` and so on, for filling the list.
const MANY: RangeInclusive<u64> = 1_001..=1_110;

pub fn add_pool(world: &mut World, consumers: impl IntoIterator<Item = u64>) {
    for (id, number) in [("team-a", TEAM_A), ("team-b", TEAM_B), ("team-c", TEAM_C)] {
        world.add_project(id, number);
    }
    for number in MANY {
        world.add_project(&format!("many-{number}"), number);
    }
    let pool = Reservation::new("ml-infra-dev", "us-central1-c", "pool", Hardware::Tpu7x);
    world.add_reservation(pool.with_size(64).shared_with(consumers));
}

pub async fn pool_shared_with(consumers: impl IntoIterator<Item = u64>) -> TestApp {
    TestApp::with_world(|world| add_pool(world, consumers)).await
}

/// Whom Google has the pool shared with.
pub fn consumers(app: &TestApp) -> Vec<u64> {
    app.reservation(POOL, |pool| pool.consumers.iter().copied().collect())
}

/// Every value of one of a call's query parameters.
pub fn parameter<'a>(call: &'a Call, name: &str) -> Vec<&'a str> {
    let named = call.query.iter().filter(|(key, _)| key == name);
    named.map(|(_, value)| value.as_str()).collect()
}
