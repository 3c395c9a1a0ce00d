//! One reservation's fields, in plain words.

use serde_json::json;

use crate::harness::{DEV, TRAIN, TestApp};

#[tokio::test]
async fn every_field_is_in_plain_words() {
    let app = TestApp::start().await;
    let overview = app.owner().await.get(TRAIN).await;

    overview
        .assert_says("Main training pool")
        .assert_says("ironwood-train TPU7x")
        .assert_says("1 degraded block, 1 healthy block")
        .assert_says("2 of 48 sub-blocks are degraded, affecting team-vision");
    for (label, start) in [
        ("Accelerator type", "tpu7x"),
        ("Status", "Ready"),
        ("Consumption", "Specifically targeted"),
        ("Share type", "Shared"),
        ("Vertex AI", "Allowed"),
        ("Operational mode", "All capacity"),
        ("Deployment", "Dense"),
        ("Maintenance scheduling", "Grouped"),
        ("Commitments", "ironwood-three-year"),
        ("Created", "19 Jun 2026"),
        ("Deleted automatically", "18 Jun 2029"),
    ] {
        let fact = overview.fact(label);
        assert!(fact.starts_with(start), "{label}: {fact}");
    }
}

#[tokio::test]
async fn it_links_to_the_console_and_to_googles_own_json() {
    let app = TestApp::start().await;
    let owner = app.owner().await;
    let overview = owner.get(DEV).await;

    assert_eq!(
        overview.link("Open in Google's console"),
        "https://console.cloud.google.com/compute/reservations/detail/us-central1-c/ironwood-dev?project=ml-infra-dev"
    );
    let raw = owner.click(&overview, "Raw JSON").await.json();
    assert_eq!(
        [&raw["kind"], &raw["name"]],
        ["compute#reservation", "ironwood-dev"]
    );
}

#[tokio::test]
async fn one_preview_badge_shows_where_it_applies() {
    let app = TestApp::start().await;
    let owner = app.owner().await;
    let gpu = "/projects/gpu-platform/zones/europe-west4-b/reservations/a4-inference";
    for (path, notices) in [(TRAIN, 1), (DEV, 1), (gpu, 0)] {
        let overview = owner.get(path).await;
        assert_eq!(
            overview.assert_status(200).select(".heading a.tag").len(),
            notices,
            "{path}"
        );
    }
}

#[tokio::test]
async fn one_that_has_not_started_says_when_it_will() {
    let app = TestApp::start().await;
    let path = "/projects/ml-infra-dev/zones/us-east5-b/reservations/trillium-next";
    app.owner()
        .await
        .get(path)
        .await
        .assert_says("This reservation starts in 20 days");
}

#[tokio::test]
async fn what_google_leaves_out_or_garbles_is_not_reported_and_never_healthy() {
    let app = TestApp::start().await;
    app.reservation(DEV, |dev| {
        dev.overrides = json!({
            "resourceStatus": null,
            "aggregateReservation": null,
            "status": null,
            "creationTimestamp": "yesterday",
            "deploymentType": "SOMETHING_NEW",
            "aFieldFromTheFuture": [1],
        });
    });

    let overview = app.owner().await.get(DEV).await;

    overview
        .assert_says("Health Unknown")
        .assert_omits("Healthy");
    overview
        .assert_says("In use Not reported")
        .assert_says("No block counts");
    assert_eq!(overview.fact("Status"), "Not reported");
    assert_eq!(overview.fact("Deployment"), "Something new");
}

#[tokio::test]
async fn more_in_use_than_reserved_gives_no_negative_number() {
    let app = TestApp::start().await;
    app.reservation(DEV, |dev| *dev = dev.clone().used_by(1, 40));
    app.owner()
        .await
        .get(DEV)
        .await
        .assert_says("168 of 128 chips")
        .assert_says("0 chips free");
}

#[tokio::test]
async fn a_reservation_can_be_named_by_numbers() {
    let app = TestApp::start().await;
    let id = app.reservation(DEV, |dev| dev.id);
    let path = format!("/projects/517308624915/zones/us-central1-c/reservations/{id}");
    assert_eq!(app.owner().await.get(&path).await.fact("Path"), DEV[1..]);
}

#[tokio::test]
async fn missing_and_forbidden_are_different_screens() {
    let app = TestApp::start().await;
    let owner = app.owner().await;
    let forbidden = "/projects/finance-quant/zones/us-central1-b/reservations/risk-models";

    owner
        .get(&format!("{DEV}-2"))
        .await
        .assert_status(404)
        .assert_says("Google has no reservation ironwood-dev-2");
    owner
        .get(forbidden)
        .await
        .assert_status(403)
        .assert_says("compute.reservations.get");
    owner
        .get("/nowhere")
        .await
        .assert_status(404)
        .assert_says("There is no page at this address");
}
