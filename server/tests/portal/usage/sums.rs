//! What the watcher samples, joined with Monitoring and priced.

use std::collections::BTreeMap;

use jiff::SignedDuration;
use sim::{Hardware, Reservation, SubBlock, demo::TEAM_VISION};

use super::{
    POOL, POOL_ID, USAGE, at, between, hours, pool, round, rounds, save_rate, stretch,
    watched_for_a_day, with_history,
};
use crate::{
    harness::{NOW, TestApp},
    watcher::watching,
};

/// | Time | Source | Reserved | Used |
/// |---|---|---|---|
/// | 28 Nov, 24 h | Monitoring | 256 | 100 |
/// | 29 Nov, 24 h | The watcher | 256 | 80 |
/// | 30 Nov, 6 h | Monitoring, while Compute is down | 256 | 100 |
/// | 6 h | Neither | | |
/// | 6 h | The watcher | 256 | 80 |
/// | 6 h, and 24 h on 1 Dec | The watcher | 320 | 80 |
async fn four_days() -> TestApp {
    let history = [
        stretch("11-28T00", "11-30T06", 256, Some(100)),
        stretch("12-01T00", "12-09T00", 320, Some(100)),
    ];
    let app = watching(with_history(history)).start().await;
    app.advance(at("11-29T00").duration_since(NOW));
    round(&app).await;
    rounds(&app, 4).await;
    app.fail_reads("/aggregated/reservations");
    rounds(&app, 1).await;
    app.sim.clear_faults();
    rounds(&app, 2).await;
    app.reservation(POOL, |pool| {
        pool.blocks[0]
            .sub_blocks
            .push(SubBlock::new(Hardware::Tpu7x))
    });
    rounds(&app, 5).await;
    app
}

#[tokio::test]
async fn hours_and_money_add_up_across_a_gap_a_resize_a_new_rate_a_months_end_and_both_sources() {
    let app = four_days().await;
    let owner = app.owner().await;
    assert!(between(&owner, "11-28", "12-01").await["idle_cost"].is_null());
    save_rate(&owner, "$2", "").await;
    save_rate(&owner, "3,00", "2026-12-01").await;

    let all = between(&owner, "11-28", "12-01").await;
    let reserved = 60.0 * 256.0 + 30.0 * 320.0;
    assert_eq!(
        hours(&all),
        [reserved, 30.0 * 100.0 + 60.0 * 80.0, 17_160.0, 93.75]
    );
    assert_eq!(all["idle_cost"], 11_400.0 * 2.0 + 24.0 * 240.0 * 3.0);
    assert_eq!(
        (&all["watcher_percent"], &all["monitoring_percent"]),
        (&62.5.into(), &31.25.into())
    );

    let november = between(&owner, "11-01", "11-30").await;
    assert_eq!(hours(&november)[..3], [17_280.0, 5_880.0, 11_400.0]);
    assert_eq!(november["idle_cost"], 22_800.0);
    // December is at 25%, and November was at 5,880 of 17,280.
    let december = between(&owner, "12-01", "12-02").await;
    assert_eq!(december["change_points"].as_f64().unwrap().round(), -9.0);

    // These read totals of hours, days and months.
    for preset in ["7d", "30d", "13m"] {
        let usage = owner.json(&format!("{USAGE}?last={preset}")).await;
        assert_eq!(
            (&hours(&usage)[..3], &usage["idle_cost"]),
            (&hours(&all)[..3], &all["idle_cost"]),
            "{preset}"
        );
    }
    save_rate(&owner, "10", "2026-11-30").await;
    let year = owner.json(&format!("{USAGE}?last=13m")).await;
    assert_eq!(
        year["idle_cost"],
        (24.0 * 156.0 + 24.0 * 176.0) * 2.0 + 6.0 * (156.0 + 176.0 + 240.0) * 10.0 + 17_280.0
    );
}

#[tokio::test]
async fn the_csv_has_each_day_by_project_and_cause_and_says_what_was_not_observed() {
    let app = four_days().await;
    let owner = app.owner().await;
    save_rate(&owner, "2", "").await;

    for page in [USAGE, "/usage"] {
        let rows = owner
            .csv(&format!("{page}?from=2026-11-30&to=2026-11-30"))
            .await;
        let line = |row: &BTreeMap<String, String>| {
            let columns = [
                "state",
                "project",
                "cause",
                "hours",
                "unobserved_hours",
                "estimated_cost",
                "source",
            ];
            columns.map(|column| row[column].as_str()).join(",")
        };
        assert_eq!(
            rows.iter().map(line).collect::<Vec<_>>(),
            [
                "used,team-vision,,768.0,,1536.0,watcher",
                "used,team-speech,,192.0,,384.0,watcher",
                "idle,,free,1152.0,,2304.0,watcher",
                "idle,,stranded,1296.0,,2592.0,watcher",
                "idle,,degraded,48.0,,96.0,watcher",
                "used,,unattributed,600.0,,1200.0,monitoring",
                "idle,,unknown,936.0,,1872.0,monitoring",
                "unobserved,,,,6.0,,",
            ]
        );
        assert!(
            rows.iter()
                .all(|row| row["day"] == "2026-11-30" && row["reservation"] == "pool")
        );
    }
}

#[tokio::test]
async fn the_page_leads_with_the_answer_and_draws_a_gap_as_a_gap() {
    let app = four_days().await;
    let owner = app.owner().await;
    save_rate(&owner, "2", "").await;

    let page = owner
        .get(&format!("{USAGE}?from=2026-11-29&to=2026-11-29"))
        .await;
    assert_eq!(
        page.texts(".lead"),
        [
            "On 29 Nov 2026, 31% was used. Idle capacity cost an estimated $8,448, 61% of it stranded."
        ]
    );
    page.assert_says("100% of this period was observed, all by Berth's watcher")
        .assert_says("−8 points from the period before");
    assert_eq!(page.column("By project", "Hours"), ["1,536", "384"]);
    assert!(page.select("rect.unobserved").is_empty());

    let page = owner
        .get(&format!("{USAGE}?from=2026-11-30&to=2026-11-30"))
        .await;
    page.assert_says(
        "75% of this period was observed: 50% by Berth's watcher and 25% by Cloud Monitoring",
    );
    assert_eq!(page.select("rect.unobserved").len(), 6);
    assert_eq!(
        page.column("Use over time", "Reserved")[5..13],
        ["256", "", "", "", "", "", "", "256"]
    );
}

#[tokio::test]
async fn use_outlives_its_reservation_and_one_of_the_same_name_starts_afresh() {
    let app = watched_for_a_day().await;
    save_rate(&app.owner().await, "1", "").await;
    app.sim.edit(|world| world.reservations.clear());
    rounds(&app, 1).await;
    let owner = app.owner().await;
    let day = [24.0 * 256.0, 24.0 * 80.0, 24.0 * 176.0, 100.0];
    assert_eq!(hours(&between(&owner, "11-07", "11-07").await), day);
    assert!(
        !owner
            .get(USAGE)
            .await
            .assert_says("has been deleted")
            .has_button("Save")
    );

    app.sim.edit(|world| {
        world.use_history.insert(POOL_ID + 1, Vec::new());
        world.add_reservation(Reservation {
            id: POOL_ID + 1,
            created: at("11-08T07"),
            ..pool()
        });
    });
    rounds(&app, 2).await;

    let owner = app.owner().await;
    let new = between(&owner, "11-07", "11-08").await;
    assert_eq!(new["reserved_hours"], 6.0 * 256.0);
    assert!(new["idle_cost"].is_null());
    let fleet = owner.get("/usage?from=2026-11-07&to=2026-11-08").await;
    assert_eq!(
        fleet.column("By reservation", "Estimated idle cost"),
        ["$4,224", "No rate"]
    );
    fleet.assert_says("Where there is a rate, idle capacity cost an estimated $4,224");
    let old = owner
        .json(&format!(
            "{USAGE}?id={POOL_ID}&from=2026-11-07&to=2026-11-07"
        ))
        .await;
    assert_eq!(hours(&old), day);
}

#[tokio::test]
async fn a_second_replica_counts_no_time_twice_and_a_stopped_watcher_fills_none_in() {
    let app = watched_for_a_day().await;
    let other = app.replica().await;
    app.advance(super::ROUND);
    tokio::join!(
        async { _ = portal::watcher::round(app.portal.clone()).await },
        async { _ = portal::watcher::round(other.portal.clone()).await }
    );
    app.advance(SignedDuration::from_hours(36));
    round(&other).await;
    rounds(&app, 1).await;

    let usage = between(&app.owner().await, "11-08", "11-09").await;

    assert_eq!(
        hours(&usage),
        [12.0 * 256.0, 12.0 * 80.0, 12.0 * 176.0, 25.0]
    );
}

#[tokio::test]
async fn without_blocks_projects_come_from_their_vms() {
    let plain =
        Reservation::new("ml-infra-dev", "us-central1-c", "pool", Hardware::A4).with_size(4);
    let plain = Reservation {
        id: POOL_ID,
        ..plain.shared_with([TEAM_VISION]).used_by(TEAM_VISION, 3)
    };
    let builder = with_history([]).world(|world| {
        world.reservations = vec![plain];
        world.grant(
            sim::demo::WATCHER,
            "team-vision",
            sim::permission::READ_INSTANCES,
        );
    });
    let app = watching(builder).start().await;
    round(&app).await;
    rounds(&app, 1).await;

    let page = app.owner().await.get(USAGE).await;

    page.assert_says("In GPU-hours");
    let projects = page.table("By project");
    assert_eq!(
        (
            projects[0]["Project"].as_str(),
            projects[0]["Hours"].as_str()
        ),
        ("team-vision", "144")
    );
    assert_eq!(
        page.column("Idle by cause", "Cause"),
        ["Idle, cause unknown"]
    );
}

#[tokio::test]
async fn totals_are_kept_25_months_and_a_damaged_one_is_a_gap() {
    let app = watched_for_a_day().await;
    let damage = "UPDATE usage_totals SET parts = '{' WHERE span = 'hour' AND starts_at = $1";
    sqlx::query(damage)
        .bind(at("11-07T03").as_second())
        .execute(app.database())
        .await
        .unwrap();
    assert_eq!(
        between(&app.owner().await, "11-07", "11-07").await["reserved_hours"],
        23.0 * 256.0
    );

    let count = async || {
        sqlx::query_scalar::<_, i64>("SELECT COUNT(*) FROM usage_totals")
            .fetch_one(app.database())
            .await
            .unwrap()
    };
    for (days, rows) in [(25 * 30 + 20, 24 + 1 + 1), (20, 0)] {
        app.advance(SignedDuration::from_hours(24 * days));
        app.run_jobs().await;
        assert_eq!(count().await, rows);
    }
}
