//! Who uses a reservation, and what a review makes of that.

use serde_json::json;
use sim::{Effect, Fault, demo, permission};

use crate::{
    harness::{DEV, Page, TRAIN, TestApp},
    pool::{POOL, POOL_SHARING, TEAM_A, TEAM_B, pool_shared_with},
};

const SERVE: &str = "/projects/ml-infra-prod/zones/us-east5-b/reservations/trillium-serve";
const V5P: &str = "/projects/ml-infra-prod/zones/us-east5-a/reservations/v5p-finetune";
const A4: &str = "/projects/gpu-platform/zones/europe-west4-b/reservations/a4-inference";

fn uses(overview: &Page) -> Vec<String> {
    let rows = overview.table("Use by project");
    rows.iter()
        .map(|row| format!("{}: {}", row["Project"], row["In use"]))
        .collect()
}

fn usage_check(review: &Page) -> String {
    let checks = review.texts(".checks li");
    checks
        .into_iter()
        .find(|check| check.contains("No VMs on it"))
        .unwrap()
}

#[tokio::test]
async fn blocks_give_chips_by_project_and_the_consumers_that_use_nothing() {
    let app = TestApp::start().await;
    let viewer = app.viewer().await;
    let overview = viewer.get(TRAIN).await;

    assert_eq!(
        uses(&overview),
        [
            "team-llm: 1,280 chips",
            "team-vision: 504 chips",
            "team-speech: 292 chips",
            "ml-infra-prod Owner: 72 chips",
            "785341096226 Not on the list: 16 chips",
        ]
    );
    overview.assert_says("943068521637 and team-evals have access and use nothing.");
    assert_eq!(
        viewer
            .get(&format!("{TRAIN}/sharing"))
            .await
            .column("Consumer projects", "In use"),
        [
            "Nothing",
            "1,280 chips",
            "292 chips",
            "504 chips",
            "Nothing"
        ]
    );
    assert!(app.calls_to("/instances").is_empty());
}

#[tokio::test]
async fn without_blocks_each_project_is_asked_and_the_unreadable_are_unknown() {
    let app = TestApp::start().await;
    app.reservation(V5P, |v5p| *v5p = v5p.clone().used_by(demo::TEAM_STEALTH, 2));

    let owner = app.owner().await;
    assert_eq!(
        uses(&owner.get(V5P).await),
        [
            "team-llm: 192 chips",
            "ml-infra-prod Owner: Unknown",
            "943068521637: Unknown",
            "Unattributed: 8 chips"
        ]
    );
    assert_eq!(uses(&owner.get(A4).await), ["team-ranking: 24 GPUs"]);
    assert_eq!(
        uses(&app.viewer().await.get(A4).await),
        [
            "gpu-platform Owner: Unknown",
            "team-ranking: Unknown",
            "Unattributed: 24 GPUs"
        ]
    );

    let rows = owner.csv(V5P).await;
    let stealth = rows
        .iter()
        .find(|row| row["project"] == "943068521637")
        .unwrap();
    assert_eq!(stealth["in_use"], "", "unknown is not zero");
}

#[tokio::test]
async fn blocks_that_hide_vms_prove_nobody_idle() {
    let app = TestApp::start().await;
    let hidden = json!({"physicalTopology": {"instances": null}});
    app.reservation(TRAIN, |train| train.blocks[1].overrides = hidden);

    let seen_by_viewer = uses(&app.viewer().await.get(TRAIN).await);
    assert!(
        seen_by_viewer.contains(&"team-llm: At least 512 chips".to_owned()),
        "{seen_by_viewer:?}"
    );
    assert!(
        seen_by_viewer.contains(&"team-evals: Unknown".to_owned()),
        "{seen_by_viewer:?}"
    );

    // The owner can read the teams' own lists, which settle it.
    let overview = app.owner().await.get(TRAIN).await;
    assert_eq!(uses(&overview)[0], "team-llm: 1,280 chips");
    overview.assert_says("team-evals has access and uses nothing.");
}

#[tokio::test]
async fn v6e_chips_are_marked_as_an_estimate() {
    let app = TestApp::start().await;
    let overview = app.owner().await.get(SERVE).await;
    assert_eq!(
        uses(&overview),
        ["team-ranking: 320 chips", "team-translate: 256 chips"]
    );
    overview.assert_says("each is counted as 4 chips");
}

#[tokio::test]
async fn removing_a_project_with_vms_is_blocked_with_the_count_and_the_place() {
    let app = TestApp::start().await;
    let owner = app.owner().await;
    for (reservation, query, finding) in [
        (
            TRAIN,
            "remove=team-speech",
            "team-speech has 73 VMs on this reservation (on ironwood-train-block-0001-subblock-0018,",
        ),
        (
            TRAIN,
            "replace=team-llm,team-speech",
            "team-vision has 126 VMs",
        ),
        (TRAIN, "share=local", "team-llm has 320 VMs"),
        (SERVE, "remove=team-ranking", "team-ranking has 80 VMs"),
        (
            A4,
            "remove=team-ranking",
            "team-ranking has 3 VMs on this reservation (ranking-inference-w0,",
        ),
    ] {
        let review = owner.review(reservation, query).await;
        let check = usage_check(&review);
        assert!(
            check.starts_with("Failed") && check.contains(finding),
            "{query}: {check}"
        );
        assert!(!review.has_button("Apply"));
    }
}

#[tokio::test]
async fn an_idle_project_can_go_and_an_automatic_reservation_can_become_single_project() {
    let app = TestApp::start().await;
    let owner = app.owner().await;
    for (reservation, query) in [(TRAIN, "remove=team-evals"), (SERVE, "share=local")] {
        let review = owner.review(reservation, query).await;
        assert!(usage_check(&review).starts_with("Passed"), "{review}");
        owner
            .apply(&review)
            .await
            .assert_says("Google applied the change");
    }
}

#[tokio::test]
async fn unknown_use_only_warns() {
    let app = TestApp::with_world(|world| {
        world.revoke(demo::OWNER, "team-ranking", permission::READ_INSTANCES)
    })
    .await;
    let review = app.owner().await.review(A4, "remove=team-ranking").await;

    assert!(
        usage_check(&review)
            .starts_with("Unknown No VMs on it The VMs of team-ranking could not be read.")
    );
    assert!(review.has_button("Apply"));
}

#[tokio::test]
async fn a_review_does_not_rest_on_cached_use() {
    let app = TestApp::start().await;
    let owner = app.owner().await;
    let review = owner.review(TRAIN, "remove=team-evals").await;

    app.sim
        .inject(Fault::new("GET", "/reservationBlocks/", Effect::Html));
    assert!(usage_check(&owner.review(TRAIN, "remove=team-evals").await).starts_with("Unknown"));

    app.sim.clear_faults();
    app.reservation(TRAIN, |train| {
        train.blocks[0].sub_blocks[20].occupy(demo::TEAM_EVALS, 0..1, None)
    });
    owner
        .apply(&review)
        .await
        .assert_says("Nothing was sent")
        .assert_says("team-evals has 1 VM");
    assert!(app.writes().is_empty());
}

#[tokio::test]
async fn ending_the_sharing_has_one_verdict_however_it_is_asked_for() {
    let app = TestApp::start().await;
    let owner = app.owner().await;
    for (is_targeted, verdict) in [(false, "Passed"), (true, "Failed")] {
        app.reservation(SERVE, |serve| serve.specifically_targeted = is_targeted);
        for query in ["share=local", "remove=team-ranking,team-translate"] {
            let review = owner.review(SERVE, query).await;
            assert!(usage_check(&review).starts_with(verdict), "{review}");
            assert_eq!(
                review.text().contains("no longer on reserved capacity"),
                !is_targeted
            );
        }
    }
}

/// Google counts 256 chips as in use, as it does for Cloud TPU API nodes, which are not VMs.
fn use_without_vms(app: &TestApp, path: &str) {
    let in_use = json!([{ "accelerator": { "acceleratorCount": 256 } }]);
    app.reservation(path, |reservation| {
        reservation.overrides = json!({ "aggregateReservation": { "inUseResources": in_use } });
    });
}

#[tokio::test]
async fn while_any_use_is_unattributed_zero_is_unknown() {
    let app = pool_shared_with([TEAM_A, TEAM_B]).await;
    app.reservation(POOL, |pool| pool.size = 512);
    use_without_vms(&app, POOL);
    let owner = app.owner().await;

    let overview = owner.get(POOL).await;
    assert_eq!(
        uses(&overview),
        [
            "ml-infra-dev Owner: Unknown",
            "team-a: Unknown",
            "team-b: Unknown",
            "Unattributed: 256 chips"
        ]
    );
    overview.assert_omits("have access and use nothing");
    let sharing = owner.get(POOL_SHARING).await;
    assert_eq!(
        sharing.column("Consumer projects", "In use"),
        ["Unknown"; 2]
    );
    let project = owner.get("/projects/team-a").await;
    assert_eq!(project.column("May use", "This project uses"), ["Unknown"]);
    owner
        .get("/access?q=team-a&show=idle")
        .await
        .assert_says("No project matches");
    for export in [POOL_SHARING, "/projects/team-a", "/access?q=team-a"] {
        assert_eq!(owner.csv(export).await[0]["in_use"], "", "{export}");
    }

    let review = owner.review(POOL, "remove=team-a").await;
    assert!(
        usage_check(&review).starts_with(
            "Unknown No VMs on it No VM of team-a is listed on this reservation, but 256 chips in \
             use cannot be traced to a project."
        ),
        "{review}"
    );
    assert!(review.has_button("Apply"));
    let offboarding = owner.get("/projects/team-a/offboarding").await;
    offboarding
        .assert_says("cannot be traced")
        .assert_omits("Every check passes");
}

#[tokio::test]
async fn blocks_without_vms_prove_nobody_idle_while_google_counts_more() {
    let app = TestApp::start().await;
    app.reservation(DEV, |dev| dev.consumers.insert(demo::TEAM_EVALS));
    use_without_vms(&app, DEV);
    let owner = app.owner().await;

    assert!(uses(&owner.get(DEV).await).contains(&"team-evals: Unknown".to_owned()));
    owner
        .get(&format!("{DEV}/topology?project=team-evals"))
        .await
        .assert_says("No VMs of team-evals were found here")
        .assert_omits("has no VMs here");
}

#[tokio::test]
async fn a_project_is_idle_once_the_others_account_for_all_use() {
    let app = pool_shared_with([TEAM_A, TEAM_B]).await;
    app.reservation(POOL, |pool| *pool = pool.clone().running(TEAM_B, 2, "job"));
    let owner = app.owner().await;

    let project = owner.get("/projects/team-a").await;
    assert_eq!(project.column("May use", "This project uses"), ["Nothing"]);
    assert!(usage_check(&owner.review(POOL, "remove=team-a").await).starts_with("Passed"));
}
