//! Use and cost over time. The sums here are written out, and not taken from Berth.

mod monitoring;
mod pages;
mod sums;

use std::sync::Arc;

use jiff::{SignedDuration, Timestamp};
use serde_json::Value;
use sim::{
    Block, Hardware, Reservation, Stretch, SubBlock, World,
    demo::{TEAM_SPEECH, TEAM_VISION},
};

use crate::{
    harness::{Browser, Builder, Page, TestApp},
    pool::POOL,
};

const USAGE: &str = "/projects/ml-infra-dev/zones/us-central1-c/reservations/pool/usage";
const POOL_ID: u64 = 4242;

/// The watcher's pause.
const ROUND: SignedDuration = SignedDuration::from_hours(6);

/// Such as `11-29T06`, in 2026.
fn at(time: &str) -> Timestamp {
    format!("2026-{time}:00:00Z").parse().unwrap()
}

fn stretch(from: &str, until: &str, reserved: usize, used: Option<usize>) -> Stretch {
    Stretch {
        from: at(from),
        until: at(until),
        reserved,
        used,
    }
}

/// 256 chips: 64 of team-vision, 16 of team-speech, 64 free, 108 stranded and 4 degraded.
fn pool() -> Reservation {
    let cube = || SubBlock::new(Hardware::Tpu7x);
    let cubes = [
        cube().used_by(TEAM_VISION, 0..16),
        cube().used_by(TEAM_SPEECH, 0..4),
        cube(),
        cube().with_degraded_hosts(1),
    ];
    let pool = Reservation::new("ml-infra-dev", "us-central1-c", "pool", Hardware::Tpu7x);
    Reservation {
        id: POOL_ID,
        ..pool
            .with_blocks([Block::new(cubes)])
            .shared_with([TEAM_VISION, TEAM_SPEECH])
    }
}

/// The pool alone, with this past in Monitoring.
fn with_history(history: impl IntoIterator<Item = Stretch>) -> Builder {
    let edit = |world: &mut World| {
        world.reservations = vec![pool()];
        world
            .use_history
            .insert(POOL_ID, history.into_iter().collect());
    };
    TestApp::builder()
        .world(edit)
        .owner_projects(&["ml-infra-dev"])
}

async fn round(app: &TestApp) {
    portal::watcher::round(Arc::clone(&app.portal))
        .await
        .unwrap();
}

async fn rounds(app: &TestApp, count: usize) {
    for _ in 0..count {
        app.advance(ROUND);
        round(app).await;
    }
}

/// The pool, which the watcher has observed for all of 7 November. It is now the end of that day.
async fn watched_for_a_day() -> TestApp {
    let app = crate::watcher::watching(with_history([])).start().await;
    app.advance(at("11-07T00").duration_since(crate::harness::NOW));
    round(&app).await;
    rounds(&app, 4).await;
    app
}

async fn save_rate(owner: &Browser, rate: &str, from: &str) -> Page {
    let form = owner.get(USAGE).await.form("Save");
    owner
        .submit(&form.fill("rate", rate).fill("applies_from", from))
        .await
}

/// Reserved, used and idle hours, and the percentage observed.
fn hours(usage: &Value) -> [f64; 4] {
    [
        "reserved_hours",
        "used_hours",
        "idle_hours",
        "observed_percent",
    ]
    .map(|field| usage[field].as_f64().unwrap())
}

async fn between(person: &Browser, from: &str, to: &str) -> Value {
    person
        .json(&format!("{POOL}/usage?from=2026-{from}&to=2026-{to}"))
        .await
}
