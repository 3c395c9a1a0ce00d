//! The watcher's figures: what they hold, and when they go.

use domain::figures::{Amounts, CapacityFigures, MOST_PROJECTS};
use jiff::SignedDuration;
use portal::figures::{self, CurrentFigures};
use serde_json::{Value, json};
use sim::{Block, Hardware, Reservation, SubBlock};

use crate::{
    harness::{Builder, DEV, NOW, TestApp},
    watcher::watching,
};

const PAUSE: SignedDuration = SignedDuration::from_hours(6);

async fn watched(builder: Builder) -> TestApp {
    let builder = watching(builder).config(|config| config.options.capacity_metrics = true);
    let app = builder.start().await;
    app.run_jobs().await;
    app
}

async fn next_round(app: &TestApp) {
    app.advance(PAUSE);
    app.run_jobs().await;
}

async fn current(app: &TestApp) -> CurrentFigures {
    figures::current(&app.portal).await.unwrap()
}

async fn of(app: &TestApp, name: &str) -> Option<CapacityFigures> {
    let mut all = current(app).await.reservations.into_iter();
    all.find(|each| each.key.reservation.name.as_str() == name)
}

fn shown(amounts: &Amounts) -> Value {
    json!(amounts.0)
}

#[tokio::test]
async fn they_add_up_name_projects_and_are_the_same_on_every_replica() {
    let app = watched(TestApp::builder()).await;
    let all = current(&app).await.reservations;
    assert_eq!(all.len(), 11);
    for each in &all {
        let parts = each.used.0.values().chain(each.idle.0.values());
        assert_eq!(Some(parts.sum()), each.reserved, "{each:?}");
    }
    assert_eq!(current(&app.replica().await).await.reservations, all);

    let dev = of(&app, "ironwood-dev").await.unwrap();
    assert_eq!(shown(&dev.used), json!({"(unknown)": 0, "ml-infra-dev": 8}));
    assert_eq!(
        shown(&dev.idle),
        json!({"degraded": 0, "free": 64, "maintenance": 0, "stranded": 56, "unknown": 0})
    );
    assert_eq!(
        (dev.degraded_sub_blocks, dev.largest_slice_chips),
        (Some(0), Some(64))
    );
    assert_eq!((dev.next_maintenance_at, dev.observed_at), (None, NOW));
    assert_eq!(dev.ends_at, app.reservation(DEV, |dev| dev.ends));

    let train = of(&app, "ironwood-train").await.unwrap();
    assert_eq!(
        (train.used.0["team-llm"], train.degraded_sub_blocks),
        (1_280, Some(2))
    );
    assert_eq!(
        train.next_maintenance_at,
        Some(NOW + SignedDuration::from_hours(9 * 24 + 2))
    );
}

#[tokio::test]
async fn what_cannot_be_read_is_left_out_and_is_not_zero() {
    let app = watched(TestApp::builder()).await;
    app.fail_reads("ironwood-dev/reservationBlocks");
    next_round(&app).await;

    let dev = of(&app, "ironwood-dev").await.unwrap();
    assert_eq!(
        (dev.degraded_sub_blocks, dev.largest_slice_chips),
        (None, None)
    );
    assert_eq!(
        (shown(&dev.used), shown(&dev.idle)),
        (json!({"(unknown)": 8}), json!({"unknown": 120}))
    );
    assert_eq!(of(&app, "v4-pool").await.unwrap().degraded_sub_blocks, None);
}

#[tokio::test]
async fn a_deleted_reservation_goes_at_once_and_an_unreadable_one_when_it_is_stale() {
    let app = watched(TestApp::builder().owner_projects(&["ml-infra-dev", "gpu-platform"])).await;
    app.sim
        .edit(|world| world.remove_reservation("ml-infra-dev", "us-central1-c", "ironwood-dev"));
    app.fail_reads("gpu-platform/aggregated");
    let up = async || json!(current(&app).await.owner_projects);

    next_round(&app).await;
    assert_eq!(of(&app, "ironwood-dev").await, None);
    assert_eq!(of(&app, "a4x-pretrain").await.unwrap().observed_at, NOW);
    for _ in 0..3 {
        assert_eq!(up().await["gpu-platform"], true);
        next_round(&app).await;
    }
    assert_eq!(of(&app, "a4x-pretrain").await, None);
    assert_eq!(
        up().await,
        json!({"gpu-platform": false, "ml-infra-dev": true})
    );

    // The watcher stops.
    app.advance(PAUSE * 4);
    assert_eq!(current(&app).await.reservations, []);
    assert_eq!(up().await["ml-infra-dev"], false);
}

#[tokio::test]
async fn the_number_of_series_is_bounded_and_a_damaged_row_costs_only_its_own() {
    let builder = TestApp::builder()
        .owner_projects(&["ml-infra-dev"])
        .world(|world| {
            let used = |project| SubBlock::new(Hardware::Tpu7x).used_by(project, 0..16);
            let crowded =
                Reservation::new("ml-infra-dev", "us-central1-c", "crowded", Hardware::Tpu7x);
            world.reservations = vec![crowded.with_blocks([Block::new((1_001..=1_013).map(used))])];
        });
    let app = watched(builder).await;
    let used = of(&app, "crowded").await.unwrap().used.0;
    assert_eq!(
        (used.len(), used["(other)"], used["1001"]),
        (MOST_PROJECTS + 2, 3 * 64, 64)
    );

    for sql in [
        "WITH RECURSIVE copies (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM copies WHERE n < 2003)
         INSERT INTO figures (reservation, reservation_id, hardware, used, idle, observed_at)
         SELECT reservation || '-' || n, 'copy', hardware, used, idle, observed_at FROM figures, copies",
        "INSERT INTO watched_reservations SELECT 'ml-infra-dev', reservation, reservation_id, '' FROM figures WHERE reservation_id = 'copy'",
        "UPDATE figures SET used = 'damaged' WHERE reservation LIKE '%crowded-1'",
    ] {
        sqlx::query(sql).execute(app.database()).await.unwrap();
    }
    let all = current(&app).await;
    assert_eq!((all.reservations.len(), all.omitted), (2_000, 3));
    assert_eq!(all.reservations[0].key.reservation.name.as_str(), "crowded");
}
