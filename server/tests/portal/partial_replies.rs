//! A part of an answer never passes for the whole, on a page or in its CSV.

use jiff::SignedDuration;
use serde_json::json;
use sim::{Effect, Fault};

use crate::harness::{DEV, TRAIN, TestApp};

const A4: &str = "/projects/gpu-platform/zones/europe-west4-b/reservations/a4-inference";

#[tokio::test]
async fn a_count_of_chips_that_cannot_be_read_is_not_zero() {
    let app = TestApp::start().await;
    app.reservation(DEV, |dev| {
        let in_use = json!([{ "accelerator": { "acceleratorCount": "many" } }]);
        dev.overrides = json!({ "aggregateReservation": { "inUseResources": in_use } });
    });

    let rows = app.viewer().await.csv("/?q=ironwood-dev").await;

    assert_eq!([&rows[0]["reserved"], &rows[0]["in_use"]], ["128", ""]);
}

#[tokio::test]
async fn a_list_that_google_calls_partial_is_a_gap() {
    let app = TestApp::start().await;
    let partial = Effect::raw(200, r#"{"warning": {"code": "PARTIAL_SUCCESS"}}"#);
    app.sim
        .inject(Fault::new("GET", "0002/reservationSubBlocks$", partial));

    (app.viewer().await.get(&format!("{TRAIN}/topology")).await)
        .assert_says("1 block could not be read")
        .assert_says("Google's list is incomplete");
}

#[tokio::test]
async fn blocks_that_google_fails_to_list_are_not_taken_for_no_blocks() {
    let app = TestApp::start().await;
    app.reservation(A4, |a4| {
        a4.overrides = json!({ "resourceStatus": { "reservationBlockCount": null } });
    });
    app.fail_reads("/reservationBlocks$");

    (app.viewer().await.get(&format!("{A4}/topology")).await)
        .assert_says("The blocks could not be read.");
}

#[tokio::test]
async fn search_gives_the_age_of_the_blocks_that_stand_in() {
    let app = TestApp::start().await;
    let (viewer, search) = (app.viewer().await, "/search?q=ironwood-train-block-0001");
    viewer.get(search).await.assert_omits("out of date");

    app.advance(SignedDuration::from_mins(10));
    app.fail_reads("/reservationBlocks$");

    viewer.get(search).await.assert_says("This is out of date");
}

#[tokio::test]
async fn a_csv_has_a_row_for_what_could_not_be_read() {
    let app = TestApp::start().await;
    app.reservation(TRAIN, |train| train.blocks[1].unreadable = true);
    let viewer = app.viewer().await;

    for export in ["/search?q=ironwood", &format!("{TRAIN}/fit?shape=4x4x4")] {
        let rows = viewer.csv(export).await;
        assert_ne!(rows.last().unwrap()["problem"], "", "{export}");
    }
}

#[tokio::test]
async fn a_csv_never_gives_sharing_with_the_organization_as_no_consumers() {
    let app = TestApp::start().await;
    app.reservation(DEV, |dev| {
        dev.overrides = json!({ "shareSettings": { "shareType": "ORGANIZATION" } });
    });
    let viewer = app.viewer().await;

    assert_eq!(viewer.csv("/?q=ironwood-dev").await[0]["consumers"], "");
    let rows = viewer.csv(&format!("{DEV}/sharing")).await;
    assert_eq!(
        [&rows[0]["number"], &rows[0]["share_type"]],
        ["", "organization"]
    );
}
