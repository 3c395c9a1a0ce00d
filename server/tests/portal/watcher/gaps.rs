//! What the watcher could not read has not recovered, and what it stores stays small.

use serde_json::json;
use sim::{Effect, Fault, Hardware, Reservation, demo, permission};

use super::{DAY, NAMED, PAUSE, POOL, Watched, one_pool};

async fn with_a_fault() -> Watched {
    let berth = Watched::start().await;
    berth.degrade(1, 1, 1);
    assert_eq!(berth.rounds(1).await.len(), 1);
    berth
}

const OPEN_FAULT: &str = "degraded cube 1.1 [team-vision] 11-06 14..";

#[tokio::test]
async fn no_kind_of_missing_reading_ends_a_fault() {
    let failing = |path: &'static str| {
        move |berth: &Watched| {
            berth.app.sim.inject(
                Fault::new("GET", path, Effect::error(503, "backendError", "Later."))
                    .account(demo::WATCHER),
            )
        }
    };
    let blindfolds: [&dyn Fn(&Watched); 5] = [
        &failing("/aggregated/"),
        &failing("/reservationBlocks$"),
        &failing("pool-block-0001/reservationSubBlocks"),
        &|berth| {
            berth
                .app
                .sim
                .configure(|settings| settings.unreachable_zones = ["us-central1-c".into()].into())
        },
        &|berth| {
            berth.app.reservation(POOL, |pool| {
                pool.blocks[0].sub_blocks[0].overrides = json!({"healthInfo": null})
            })
        },
    ];
    for (index, blindfold) in blindfolds.into_iter().enumerate() {
        let berth = with_a_fault().await;
        berth.degrade(1, 1, 0);
        blindfold(&berth);

        let told = berth.rounds(5).await;

        assert!(
            told.len() <= 1 && !told.concat().contains("healthy"),
            "{index}: {told:?}"
        );
        berth
            .app
            .sim
            .configure(|settings| settings.unreachable_zones.clear());
        let export = berth.app.owner().await.json("/events?kind=degraded").await;
        let fault = &export["events"][0];
        assert_eq!(
            (&fault["ended_at"], &fault["unobserved_since"]),
            (&json!(null), &json!("2026-11-06T20:00:00Z")),
            "{index}: {export}"
        );
    }
}

#[tokio::test]
async fn two_blind_rounds_are_no_event_and_three_are() {
    let berth = Watched::start().await;
    let blindfold = || {
        berth
            .app
            .reservation(POOL, |pool| pool.blocks[1].unreadable ^= true)
    };

    blindfold();
    assert_eq!(berth.rounds(2).await, [""; 0]);
    blindfold();
    assert_eq!(berth.rounds(1).await, [""; 0]);
    assert_eq!(berth.events().await, [""; 0]);

    blindfold();
    let told = berth.rounds(6).await;
    assert!(
        told.len() == 1 && told[0].contains("The watcher could not read block 0002"),
        "{told:?}"
    );
    blindfold();
    assert_eq!(
        berth.rounds(1).await,
        [format!(
            "{NAMED}\nThe watcher can read block 0002 again (after 36 h).\n{POOL}/events"
        )]
    );
    assert_eq!(
        berth.events().await,
        ["unreadable pool [] 11-07 08..11-08 20"]
    );
}

#[tokio::test]
async fn a_watcher_that_may_not_list_blocks_still_tells_of_a_degraded_reservation() {
    let builder = one_pool()
        .world(|world| world.revoke(demo::WATCHER, "ml-infra-dev", permission::READ_TOPOLOGY));
    let berth = Watched::start_with(builder, &[]).await;
    assert!(berth.rounds(2).await[0].contains("could not read its blocks: it lacks a permission"));

    berth.degrade(1, 1, 1);

    assert!(berth.rounds(1).await[0].contains("Google reports the reservation as degraded"));
}

#[tokio::test]
async fn a_deleted_reservation_ends_its_events_and_a_namesake_inherits_none() {
    let berth = with_a_fault().await;
    let pool = berth.app.sim.edit(|world| world.reservations.remove(0));

    let told = berth.rounds(2).await;

    assert_eq!(
        told,
        [format!(
            "{NAMED}\nThe reservation was deleted, or reached its end.\n{POOL}/events"
        )]
    );
    let page = berth
        .app
        .viewer()
        .await
        .get(&format!("{POOL}/events"))
        .await;
    page.assert_says("Deleted")
        .assert_says("No longer listed")
        .assert_omits("Repaired");

    let namesake = Reservation::new("ml-infra-dev", "us-central1-c", "pool", Hardware::V5p)
        .with_overrides(json!({"id": "77"}));
    berth.app.sim.edit(|world| {
        world.reservations.push(Reservation {
            created: pool.created + DAY,
            ..namesake
        })
    });
    berth.rounds(1).await;
    assert_eq!(
        super::events(&berth.app.owner().await, &format!("{POOL}/events")).await,
        [""; 0]
    );
}

#[tokio::test]
async fn a_sub_block_that_is_taken_away_is_not_said_to_be_repaired() {
    let berth = Watched::start().await;
    berth.degrade(1, 3, 1);
    assert!(
        berth.rounds(1).await[0]
            .contains("No VM is affected.\nNearest spare: block 0002, sub-block 0002.")
    );

    berth
        .app
        .reservation(POOL, |pool| pool.blocks[0].sub_blocks.pop());

    let words = "Block 0001, sub-block 0003 was degraded, and is no longer listed.";
    assert_eq!(
        berth.rounds(3).await,
        [format!("{NAMED}\n{words}\n{POOL}/events")]
    );
}

#[tokio::test]
async fn idleness_is_an_event_once_it_has_lasted_a_day_and_is_never_an_alert() {
    let berth = Watched::start().await;
    let busy = berth.app.reservation(POOL, |pool| pool.blocks.clone());
    let vacate = || {
        berth.app.reservation(POOL, |pool| {
            pool.blocks
                .iter_mut()
                .flat_map(|block| &mut block.sub_blocks)
                .for_each(|cube| cube.vacate())
        })
    };
    let resume = || {
        berth
            .app
            .reservation(POOL, |pool| pool.blocks.clone_from(&busy))
    };

    vacate();
    berth.rounds(4).await;
    resume();
    berth.rounds(1).await;
    assert_eq!(berth.events().await, [""; 0]);

    vacate();
    assert_eq!(berth.rounds(5).await, [""; 0]);
    resume();
    assert_eq!(berth.rounds(3).await, [""; 0]);
    assert_eq!(berth.events().await, ["idle pool [] 11-07 20..11-09 02"]);
}

#[tokio::test]
async fn a_quiet_round_costs_these_calls_and_stores_no_row() {
    let berth = with_a_fault().await;
    let rows = async || -> Vec<(String, String, String)> {
        sqlx::query_as("SELECT id, detail, tracking FROM events")
            .fetch_all(berth.app.database())
            .await
            .unwrap()
    };
    let before = rows().await;
    berth.app.sim.clear_calls();

    berth.rounds(1).await;

    // A list for each project, the blocks, and the sub-blocks and VMs of each block.
    let calls = berth.app.sim.calls();
    assert_eq!(calls.len(), 2 + 1 + 2 * 2);
    assert!(
        calls
            .iter()
            .all(|call| call.method == "GET" && call.account.as_deref() == Some(demo::WATCHER))
    );
    assert_eq!(rows().await, before);
}

#[tokio::test]
async fn events_are_kept_for_25_months_after_they_end() {
    let berth = with_a_fault().await;
    berth.degrade(2, 1, 1);
    berth.rounds(1).await;
    berth.degrade(2, 1, 0);
    berth.rounds(3).await;
    let unwatched = berth
        .app
        .replica_with(|config| config.options = portal::Options::default())
        .await;

    berth.app.advance(DAY * 761);
    unwatched.run_jobs().await;
    assert_eq!(berth.events().await.len(), 2);

    berth.app.advance(DAY + PAUSE);
    unwatched.run_jobs().await;
    assert_eq!(berth.events().await, [OPEN_FAULT]);
}

#[tokio::test]
async fn a_damaged_event_is_a_gap_and_stops_no_round() {
    let berth = with_a_fault().await;
    sqlx::query("UPDATE events SET detail = '{'")
        .execute(berth.app.database())
        .await
        .unwrap();
    berth.degrade(2, 1, 1);

    berth.rounds(1).await;

    let page = berth.app.owner().await.get("/events").await;
    page.assert_status(200)
        .assert_says("1 stored event cannot be read")
        .assert_says("Block 0002, sub-block 0001");
}
