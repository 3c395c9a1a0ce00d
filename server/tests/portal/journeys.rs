//! The main job, from end to end.

use jiff::SignedDuration;
use sim::demo::{TEAM_LLM, TEAM_VISION};

use crate::harness::{DEV, TRAIN, TestApp, eventually};

#[tokio::test]
async fn an_owner_finds_a_reservation_shares_it_and_takes_one_project_off_again() {
    let app = TestApp::start().await;
    let owner = app.owner().await;
    let overview = owner.click(&owner.get("/").await, "ironwood-dev").await;
    let sharing = owner.click(&overview, "Sharing").await;

    let form = sharing.form("Review sharing");
    let review = owner
        .submit(&form.fill("add", "team-vision, team-llm"))
        .await;
    assert!(app.writes().is_empty());
    let change = owner.apply(&review).await;
    assert_eq!(change.fact("Made by"), "owner@example.com");

    let sharing = owner.click(&change, "Back to sharing").await;
    assert_eq!(
        sharing.column("Consumer projects", "Project ID"),
        ["team-llm", "team-vision"]
    );
    let form = sharing
        .form("Review removal")
        .tick("remove", &TEAM_LLM.to_string());
    let change = owner.apply(&owner.submit(&form).await).await;

    assert_eq!(owner.json(&change.address).await["state"], "done");
    assert_eq!(
        app.reservation(DEV, |dev| dev.consumers.clone()),
        [TEAM_VISION].into()
    );
    assert_eq!(owner.csv(&format!("{DEV}/sharing")).await.len(), 1);
}

#[tokio::test]
async fn iam_decides_who_may_look_and_who_may_change() {
    let app = TestApp::builder()
        .owner_projects(&["ml-infra-prod"])
        .start()
        .await;

    let review = app.viewer().await.review(TRAIN, "add=team-ranking").await;
    assert!(!review.assert_status(200).has_button("Apply"));

    let refusal = app.requester().await.get(TRAIN).await;
    refusal
        .assert_status(403)
        .assert_says("compute.reservations.get")
        .assert_omits("training pool");
}

#[tokio::test]
async fn a_sign_in_outlives_the_process_that_made_it() {
    let app = TestApp::builder()
        .limits(|limits| limits.retries = 0)
        .start()
        .await;
    let owner = app.owner().await;

    let restarted = app.replica().await;

    owner.on(&restarted).get(DEV).await.assert_status(200);
}

#[tokio::test]
async fn a_reservation_is_read_again_after_a_minute() {
    let app = TestApp::with_world(|world| world.reservations.truncate(1)).await;
    let owner = app.owner().await;
    owner.get(TRAIN).await.assert_says("Main training pool");
    app.reservation(TRAIN, |train| train.description = "Repurposed.".into());
    app.sim.clear_calls();

    owner.get(TRAIN).await.assert_says("Main training pool");
    assert!(app.calls_to("/compute/").is_empty());

    app.advance(SignedDuration::from_secs(61));
    owner.get(TRAIN).await.assert_says("Repurposed.");
}

#[tokio::test]
async fn without_its_database_berth_is_alive_but_not_ready() {
    let app = TestApp::start().await;
    let probe = app.anonymous();
    probe.get("/ready").await.assert_status(200);

    app.portal.store().close().await;

    probe.get("/health").await.assert_status(200);
    eventually(async || (probe.get("/ready").await.status == 503).then_some(())).await;
}
