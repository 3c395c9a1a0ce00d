//! From the press of Apply to a confirmed change, when all goes well and when people race.

use axum::http::Method;
use jiff::SignedDuration;
use serde_json::json;
use sim::{Effect, Fault, demo, permission};

use crate::{
    harness::{TestApp, until},
    pool::{POOL, POOL_SHARING, TEAM_A, TEAM_B, TEAM_C, consumers, parameter, pool_shared_with},
};

async fn changes_recorded(app: &TestApp) -> i64 {
    let count = sqlx::query_scalar("SELECT COUNT(*) FROM changes");
    count.fetch_one(app.database()).await.unwrap()
}

#[tokio::test]
async fn each_step_is_recorded_with_its_request_id_before_it_is_sent() {
    let app = pool_shared_with([TEAM_A]).await;
    let owner = app.owner().await;
    let review = owner.review(POOL, "replace=team-b").await;
    app.sim.inject(Fault::new("PATCH", "", Effect::Hold));

    let progress = owner.submit(&review.form("Apply")).await;
    app.sim.call_held().await;

    assert_eq!(progress.header("refresh"), Some("1"));
    let running = owner.json(&progress.address).await;
    assert_eq!(running["state"], "running");
    assert_eq!(
        [&running["steps"][0]["state"], &running["steps"][1]["state"]],
        ["sent", "waiting"]
    );

    app.sim.release_calls();
    app.changes_finished().await;
    let sent: Vec<_> = app
        .writes()
        .iter()
        .map(|write| json!(parameter(write, "requestId")[0]))
        .collect();
    assert_eq!(
        sent,
        [0, 1].map(|step| running["steps"][step]["request_id"].clone())
    );
    assert_ne!(sent[0], sent[1]);
    assert_eq!(owner.get(&progress.address).await.header("refresh"), None);
}

#[tokio::test]
async fn a_step_waits_for_the_operation_of_the_one_before() {
    let app = pool_shared_with([TEAM_A]).await;
    let owner = app.owner().await;
    let review = owner.review(POOL, "replace=team-b").await;
    app.sim.hold_operations();
    app.sim.inject(
        Fault::new(
            "POST",
            "/wait$",
            Effect::raw(200, r#"{"status":"RUNNING"}"#),
        )
        .times(2),
    );

    let progress = owner.submit(&review.form("Apply")).await;
    until(|| app.calls_to("/wait").len() >= 3).await;

    assert_eq!(app.writes().len(), 1);
    assert_eq!(owner.json(&progress.address).await["state"], "running");
    app.sim.release_operations();
    app.changes_finished().await;
    assert_eq!(owner.json(&progress.address).await["state"], "done");
    assert_eq!(consumers(&app), [TEAM_B]);
}

#[tokio::test]
async fn a_full_list_loses_projects_before_it_gains_any() {
    let app = pool_shared_with(1_001..=1_100).await;
    let owner = app.owner().await;
    let wanted: Vec<u64> = (1_004..=1_103).collect();
    let review = owner
        .review(
            POOL,
            &format!("replace={}", domain::text::comma_separated(&wanted)),
        )
        .await;

    owner
        .apply(&review)
        .await
        .assert_says("Google applied the change");

    let adds = |write: &sim::Call| write.body["shareSettings"]["projectMap"].is_object();
    assert_eq!(
        app.writes().iter().map(adds).collect::<Vec<_>>(),
        [false, true]
    );
    assert_eq!(consumers(&app), wanted);
}

#[tokio::test]
async fn a_double_click_makes_one_change() {
    let app = pool_shared_with([TEAM_A]).await;
    let owner = app.owner().await;
    let form = owner.review(POOL, "add=team-b").await.form("Apply");

    let (first, second) = tokio::join!(owner.press(&form).send(), owner.press(&form).send());
    app.changes_finished().await;
    let late = owner.press(&form).send().await;

    assert!(first.location().starts_with("/changes/"));
    assert_eq!([second.location(), late.location()], [first.location(); 2]);
    assert_eq!((app.writes().len(), changes_recorded(&app).await), (1, 1));
}

#[tokio::test]
async fn a_stale_review_sends_nothing_and_is_reviewed_again_with_its_reason() {
    let app = pool_shared_with([TEAM_A]).await;
    let owner = app.owner().await;
    let form = owner.review(POOL, "replace=team-b").await.form("Apply");
    app.reservation(POOL, |pool| pool.consumers.insert(TEAM_C));

    let again = owner
        .submit_and_wait(&form.fill("reason", "Q4 & after"))
        .await;

    again
        .assert_says("The sharing changed after you reviewed it")
        .assert_says("Loses access team-c");
    assert_eq!(again.form("Apply").values("reason"), ["Q4 & after"]);
    assert!(app.writes().is_empty());
}

#[tokio::test]
async fn a_review_does_not_carry_over_to_a_new_reservation_with_the_old_name() {
    let app = pool_shared_with([TEAM_A]).await;
    let owner = app.owner().await;
    let review = owner.review(POOL, "add=team-b").await;
    app.reservation(POOL, |pool| pool.id = 7);

    owner.apply(&review).await.assert_says("nothing was sent");
    assert!(app.writes().is_empty());
}

#[tokio::test]
async fn only_what_was_reviewed_can_be_applied() {
    let app = pool_shared_with([TEAM_A]).await;
    let owner = app.owner().await;
    let form = owner.review(POOL, "add=team-b").await.form("Apply");

    let again = owner
        .submit_and_wait(&form.fill("request", "add=team-c"))
        .await;

    again.assert_says("This is a new review");
    assert!(app.writes().is_empty());
}

#[tokio::test]
async fn the_checks_are_made_again_for_whoever_presses_apply() {
    let app = pool_shared_with([TEAM_A]).await;
    let review = app.owner().await.review(POOL, "add=team-b").await;

    let again = app.viewer().await.apply(&review).await;

    again.assert_says("the change was blocked when you applied it");
    assert!(app.writes().is_empty());
}

#[tokio::test]
async fn a_reservation_has_one_change_at_a_time() {
    let app = pool_shared_with([TEAM_A]).await;
    let owner = app.owner().await;
    let first = owner.review(POOL, "add=team-b").await;
    let second = owner.review(POOL, "add=team-c").await;
    app.sim.inject(Fault::new("PATCH", "", Effect::Hold));
    let progress = owner.submit(&first.form("Apply")).await;
    app.sim.call_held().await;

    let again = owner.submit(&second.form("Apply")).await;

    again.assert_says("another change to this reservation was running");
    assert_eq!(again.link("Another change"), progress.address);
    app.sim.release_calls();
    app.changes_finished().await;
    assert_eq!(consumers(&app), [TEAM_A, TEAM_B]);
}

#[tokio::test]
async fn a_change_carries_on_when_the_tab_is_closed_before_any_answer() {
    let app = pool_shared_with([TEAM_A]).await;
    let owner = app.owner().await;
    let form = owner.review(POOL, "replace=team-b").await.form("Apply");
    app.sim
        .inject(Fault::new("GET", "/reservations/pool$", Effect::Hold));

    tokio::select! {
        answer = owner.press(&form).send() => panic!("{answer}"),
        () = app.sim.call_held() => {}
    }
    app.sim.release_calls();
    app.changes_finished().await;

    assert_eq!(consumers(&app), [TEAM_B]);
}

#[tokio::test]
async fn a_change_that_falls_silent_is_interrupted_and_sends_no_more() {
    let app = pool_shared_with([TEAM_A]).await;
    let owner = app.owner().await;
    let review = owner.review(POOL, "replace=team-b").await;
    app.sim.inject(Fault::new("PATCH", "", Effect::Hold));
    let progress = owner.submit(&review.form("Apply")).await;
    app.sim.call_held().await;

    // A process never gives up a change of its own.
    let replica = app.replica().await;
    let elsewhere = owner.on(&replica);
    // Each try jumps the clock again, in case a heartbeat has just landed.
    while elsewhere.json(&progress.address).await["state"] == "running" {
        app.advance(SignedDuration::from_secs(20));
        replica.run_jobs().await;
    }
    app.sim.release_calls();
    app.changes_finished().await;

    assert_eq!(owner.json(&progress.address).await["state"], "interrupted");
    let rest = owner
        .click(
            &owner.get(&progress.address).await,
            "Review the remaining changes",
        )
        .await;
    assert_eq!(rest.texts(".steps li"), ["Remove team-a"]);
}

#[tokio::test]
async fn everyone_sees_a_change_at_once_whatever_they_had_cached() {
    let app = pool_shared_with([TEAM_A]).await;
    let (owner, viewer) = (app.owner().await, app.viewer().await);
    viewer.get(POOL_SHARING).await.assert_says("1 of 100");

    owner.apply(&owner.review(POOL, "add=team-b").await).await;

    viewer.get(POOL_SHARING).await.assert_says("2 of 100");
}

#[tokio::test]
async fn the_reason_is_optional_and_kept_as_text() {
    let app = pool_shared_with([TEAM_A]).await;
    let owner = app.owner().await;
    let change = owner.apply(&owner.review(POOL, "add=team-b").await).await;
    assert_eq!(change.fact("Reason"), "None given");

    let form = owner.review(POOL, "add=team-c").await.form("Apply");
    let change = owner
        .submit_and_wait(&form.fill("reason", " <b>Größe</b>\0'; -- 100%25 "))
        .await;
    assert_eq!(change.fact("Reason"), "<b>Größe</b> '; -- 100%25");
}

#[tokio::test]
async fn an_overlong_reason_is_refused_and_kept() {
    let app = pool_shared_with([TEAM_A]).await;
    let owner = app.owner().await;
    let (form, reason) = (
        owner.review(POOL, "add=team-b").await.form("Apply"),
        "é".repeat(501),
    );

    let again = owner.submit_and_wait(&form.fill("reason", &reason)).await;

    again.assert_says("over 500 characters");
    assert_eq!(again.form("Apply").values("reason"), [reason]);
    assert!(app.writes().is_empty());
}

#[tokio::test]
async fn a_broken_apply_form_is_refused_with_a_page_that_says_so() {
    let app = pool_shared_with([TEAM_A]).await;
    let owner = app.owner().await;
    let form = owner.review(POOL, "add=team-b").await.form("Apply");
    for broken in [
        form.clone().fill("change_id", "first"),
        form.clone().fill("reservation[zone]", "../us-central1-c"),
    ] {
        let answer = owner.submit_and_wait(&broken).await;
        assert_eq!(
            answer.assert_status(400).texts("h1"),
            ["This request is not valid"]
        );
    }
    let bare = owner.request(Method::POST, &form.action).send().await;
    assert_eq!(bare.assert_status(400).json()["kind"], "invalid");
    assert!(app.writes().is_empty());
}

#[tokio::test]
async fn a_change_is_shown_to_whoever_can_read_its_reservation() {
    let app = pool_shared_with([TEAM_A]).await;
    let (owner, viewer, requester) = (app.owner().await, app.viewer().await, app.requester().await);
    let address = owner
        .apply(&owner.review(POOL, "add=team-b").await)
        .await
        .address;

    assert_eq!(viewer.get(&address).await.fact("Made by"), demo::OWNER);
    for address in [address.clone(), format!("{address}?format=json")] {
        let refusal = requester.get(&address).await;
        assert!(!refusal.assert_status(403).body.contains("ml-infra-dev"));
    }
    owner.get("/changes/first").await.assert_status(404);
    owner
        .get(&format!("/changes/{}", uuid::Uuid::nil()))
        .await
        .assert_status(404);
}

#[tokio::test]
async fn once_its_reservation_is_deleted_a_change_is_shown_to_whoever_can_list_the_project() {
    let app = pool_shared_with([TEAM_A]).await;
    let owner = app.owner().await;
    let address = owner
        .apply(&owner.review(POOL, "add=team-b").await)
        .await
        .address;
    app.sim.edit(|world| {
        world.remove_reservation("ml-infra-dev", "us-central1-c", "pool");
        world.grant(
            demo::REQUESTER,
            "ml-infra-dev",
            &[permission::RESERVATIONS_GET],
        );
    });

    app.viewer().await.get(&address).await.assert_status(200);
    app.requester().await.get(&address).await.assert_status(403);
}
