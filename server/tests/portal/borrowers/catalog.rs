//! The largest slice on a listing, what the borrower already has, and answers from the catalog.

use sim::demo::TEAM_LLM;

use super::{list_train, round, set_terms, with_robotics_on_train};
use crate::harness::{TRAIN, TestApp};

#[tokio::test]
async fn the_watcher_keeps_the_largest_slice_fresh_and_fit_goes_by_it() {
    let app = with_robotics_on_train().start().await;
    let (owner, requester) = (app.owner().await, app.requester().await);
    let listing = list_train(&owner).await;
    set_terms(&owner, "team-robotics", "64", "2026-11-20").await;
    let proven = owner.json(&format!("{TRAIN}/fit")).await["largest_chips"].clone();
    assert_eq!(
        requester.json("/catalog").await["listings"][0]["figures"]["largest"]["chips"],
        proven
    );
    requester
        .get("/catalog")
        .await
        .assert_says("team-robotics already has 64 chips until 20 Nov 2026");

    assert_eq!(owner.json("/fit?shape=4x4x8").await["verdict"], "fits");
    assert_eq!(
        requester.json("/fit?shape=4x4x8").await["verdict"],
        "may-fit"
    );
    let answer = requester
        .get("/fit?shape=4x4x8&project=team-robotics")
        .await;
    answer
        .assert_says("It may fit in ironwood-train.")
        .assert_says("As of 6 Nov 2026, 08:00 UTC");
    let ask = requester.click(&answer, "Ask for access").await;
    assert!(ask.address.starts_with(&listing));
    assert_eq!(ask.form("Send request").values("amount"), ["128"]);

    // One VM on every idle sub-block but the last leaves most chips free, and one sub-block whole.
    app.reservation(TRAIN, |train| {
        for each in train
            .blocks
            .iter_mut()
            .flat_map(|block| &mut block.sub_blocks)
            .take(47)
        {
            each.occupy(TEAM_LLM, 0..1, None);
        }
    });
    round(&app).await;
    requester
        .get("/catalog")
        .await
        .assert_says("Largest slice: 4x4x4 (64 chips)");
    let candidate = requester.json("/fit?shape=4x4x8").await["reservations"][0].clone();
    assert!(candidate["free"].as_u64() > Some(128));
    assert_eq!(candidate["verdict"], "no");
}

#[tokio::test]
async fn a_job_of_gpu_vms_leads_to_a_request_in_gpus() {
    let app = TestApp::start().await;
    let (owner, requester) = (app.owner().await, app.requester().await);
    let page = owner
        .get("/projects/gpu-platform/zones/europe-west4-b/reservations/a4-inference/listing")
        .await;
    owner
        .submit(&page.form("List in the catalog"))
        .await
        .assert_omits("Largest slice");

    let ask = requester
        .click(&requester.get("/fit?vms=13").await, "Ask for access")
        .await;
    assert_eq!(ask.form("Send request").values("amount"), ["104"]);
    assert_eq!(requester.csv("/fit?vms=14").await[0]["verdict"], "no");
    assert_eq!(
        requester.json("/fit?shape=2x2").await["reservations"],
        serde_json::json!([])
    );
}
