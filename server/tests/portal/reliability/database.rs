//! The database is locked, full, down or silent.

use futures::future::join_all;
use jiff::SignedDuration;

use super::{THREE_STEPS, assert_three_steps_applied, begin_and_hold, ended, serving};
use crate::{
    harness::{Browser, Launch, Outage, PATIENCE, Page, Relay, eventually, until},
    pool::{POOL, POOL_SHARING, TEAM_A, pool_shared_with},
};

async fn ready_answers(browser: &Browser, status: u16) -> Page {
    eventually(async || Some(browser.get("/ready").await).filter(|it| it.status == status)).await
}

/// Nothing is sent, `/ready` says why, and afterwards the same form works.
async fn before_a_change(outage: Outage) {
    let (app, berth, owner) = serving().await;
    let form = owner.review(POOL, THREE_STEPS).await.form("Apply");
    ready_answers(&owner, 200).await;

    let meanwhile = async {
        let (ready, refusal) = tokio::join!(ready_answers(&owner, 503), owner.submit(&form));
        if outage == Outage::Down {
            ready.assert_says("does not answer");
            refusal
                .assert_status(503)
                .assert_says("cannot use its database");
        } else {
            ready.assert_says("locked, full or read-only");
            refusal.assert_says("Nothing was sent");
            owner.get(POOL_SHARING).await.assert_says("1 of 100");
        }
        owner.get("/health").await.assert_status(200);
    };
    outage.during(&berth, meanwhile).await;

    ready_answers(&owner, 200).await;
    assert!(app.writes().is_empty());
    let change = owner.submit_and_wait(&form).await;
    change.assert_says("Google applied the change");
    assert_three_steps_applied(&app);
}

/// The next step waits until it can be recorded, and the change then runs to its end.
async fn midway_through_a_change(outage: Outage) {
    let (app, berth, owner) = serving().await;
    let address = begin_and_hold(&app, &owner, THREE_STEPS).await;

    let meanwhile = async {
        app.sim.clear_calls();
        app.sim.release_operations();
        until(|| !app.calls_to(POOL).is_empty()).await;
        // More failures than the short retries of a call to Google would allow.
        let failures = if outage == Outage::Locked { 2. } else { 7. };
        let errors = async || berth.metric("berth_database_errors_total").await;
        eventually(async || (errors().await >= failures).then_some(())).await;
        assert!(app.writes().is_empty());
    };
    outage.during(&berth, meanwhile).await;

    until(|| app.writes().len() == 2).await;
    assert_eq!(ended(&owner, &address).await["state"], "done");
    assert_three_steps_applied(&app);
}

#[tokio::test]
async fn locked_before_a_change() {
    before_a_change(Outage::Locked).await;
}

#[tokio::test]
async fn locked_midway_through_a_change() {
    midway_through_a_change(Outage::Locked).await;
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn full_before_a_change() {
    before_a_change(Outage::Full).await;
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn full_midway_through_a_change() {
    midway_through_a_change(Outage::Full).await;
}

#[tokio::test]
#[ignore = "needs PostgreSQL: scripts/test postgres runs it"]
async fn down_before_a_change() {
    before_a_change(Outage::Down).await;
}

#[tokio::test]
#[ignore = "needs PostgreSQL: scripts/test postgres runs it"]
async fn down_midway_through_a_change() {
    midway_through_a_change(Outage::Down).await;
}

#[tokio::test]
#[ignore = "needs PostgreSQL: scripts/test postgres runs it"]
async fn connections_that_fall_silent_are_given_up_and_replaced() {
    let app = pool_shared_with([TEAM_A]).await;
    let relay = Relay::to(app.test_database()).await;
    let launch = Launch::serve(&app).set("BERTH_DATABASE_URL", &relay.url);
    let berth = launch.start().await;
    let owner = berth.app.owner().await;

    // More than the pool holds, so that no sound connection is left.
    let pages = join_all((0..15).map(|_| owner.get(POOL_SHARING)));
    let pages = relay.losing_connections(tokio::time::timeout(PATIENCE, pages));
    for page in pages.await.expect("no page waits for ever") {
        page.assert_status(503)
            .assert_says("cannot use its database");
    }

    ready_answers(&owner, 200).await;
    owner.apply(&owner.review(POOL, THREE_STEPS).await).await;
    assert_three_steps_applied(&app);
}

#[tokio::test]
async fn a_change_that_an_outage_kept_silent_is_not_taken_for_a_crash() {
    let (app, berth, owner) = serving().await;
    let replica = Launch::serve(&app).start().await;
    let on_replica = owner.on(&replica.app);
    let address = begin_and_hold(&app, &owner, THREE_STEPS).await;

    let noticed = ready_answers(&on_replica, 503);
    Outage::Locked.during(&berth, noticed).await;
    for browser in [&owner, &on_replica] {
        let lengthen = sqlx::query("UPDATE changes SET updated_at = updated_at - 60000");
        lengthen.execute(app.database()).await.unwrap();
        assert_eq!(browser.json(&address).await["state"], "running");
    }

    app.sim.release_operations();
    assert_eq!(ended(&owner, &address).await["state"], "done");
    assert_three_steps_applied(&app);
}

#[tokio::test]
async fn pages_that_tidy_up_as_they_are_read_are_served_under_a_lock() {
    let (_app, berth, owner) = serving().await;
    let draft = owner.get(&format!("{POOL}/listing")).await;
    owner
        .submit(&draft.form("List in the catalog"))
        .await
        .assert_says("See it there");
    let overview = format!("{POOL}?refresh=1");

    let pages = ["/requests", "/snapshots", "/catalog", &overview].map(|page| owner.get(page));

    for page in Outage::Locked.during(&berth, join_all(pages)).await {
        page.assert_status(200);
    }
}

#[tokio::test]
async fn a_lock_holds_up_one_of_a_persons_pages_and_not_all_of_them() {
    let (app, berth, owner) = serving().await;
    let idle = SignedDuration::from_mins(5).as_millis() as i64;
    let age = sqlx::query("UPDATE grants SET last_seen_at = last_seen_at - $1").bind(idle);
    age.execute(app.database()).await.unwrap();

    let pages = join_all((0..30).map(|_| owner.get(POOL_SHARING)));
    for page in Outage::Locked.during(&berth, pages).await {
        page.assert_status(200);
    }

    // Jobs fail too, but not within a request. The second allows for the turn of a minute.
    let is_a_page_s =
        |line: &&str| line.contains("The database failed") && line.contains("request_id");
    assert!((1..=2).contains(&berth.log().lines().filter(is_a_page_s).count()));
}

#[tokio::test]
#[ignore = "needs PostgreSQL: scripts/test postgres runs it"]
async fn an_outage_that_outlasts_the_heartbeat_interrupts_nothing_though_nobody_polls_ready() {
    let (app, first, owner) = serving().await;
    // The first holds the jobs, so it is the one that judges the second's change.
    let second = Launch::serve(&app).start().await;
    let address = begin_and_hold(&app, &owner.on(&second.app), THREE_STEPS).await;

    Outage::Down
        .during(
            &first,
            tokio::time::sleep(std::time::Duration::from_secs(20)),
        )
        .await;

    let runs = async || {
        let series = r#"berth_job_runs_total{name="mark-crashed-changes",outcome="ok"}"#;
        first.metric(series).await + second.metric(series).await
    };
    let before = runs().await;
    eventually(async || (runs().await > before).then_some(())).await;
    app.sim.release_operations();
    assert_eq!(ended(&owner, &address).await["state"], "done");
    assert_three_steps_applied(&app);
}
