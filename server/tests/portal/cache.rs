//! How often Berth asks Google, and what it shows meanwhile.

use std::time::Duration;

use futures::future::join_all;
use jiff::SignedDuration;
use sim::{Effect, Fault, World, demo, permission};

use crate::harness::{DEV, NOW, TRAIN, TestApp};

fn api_calls(app: &TestApp) -> Vec<String> {
    let mut paths: Vec<_> = app.sim.calls().into_iter().map(|call| call.path).collect();
    paths.retain(|path| path != "/token");
    paths.sort();
    paths
}

#[tokio::test]
async fn a_warm_map_makes_no_call_until_it_is_refreshed_or_a_minute_old() {
    let app = TestApp::start().await;
    let (owner, map) = (app.owner().await, format!("{TRAIN}/topology"));
    let lists_of_blocks = || {
        let calls = api_calls(&app);
        let lists = calls
            .iter()
            .filter(|path| path.ends_with("/reservationBlocks"));
        lists.count()
    };
    owner.get(&map).await.assert_status(200);
    app.sim.clear_calls();

    owner.get(&map).await.assert_status(200);
    assert_eq!(api_calls(&app), [""; 0]);

    owner.get(&format!("{map}?refresh=1")).await;
    assert_eq!(lists_of_blocks(), 1);

    app.advance(SignedDuration::from_secs(60));
    owner.get(&map).await;
    assert_eq!(lists_of_blocks(), 2);
}

#[tokio::test]
async fn twenty_tabs_make_the_calls_of_one() {
    let mut calls = Vec::new();
    for tabs in [1, 20] {
        let app = TestApp::start().await;
        let (owner, map) = (app.owner().await, format!("{TRAIN}/topology"));
        for page in join_all((0..tabs).map(|_| owner.get(&map))).await {
            page.assert_status(200);
        }
        calls.push(api_calls(&app));
    }
    assert_eq!(calls[0], calls[1]);
}

#[tokio::test]
async fn a_refusal_drops_all_that_the_person_read_in_that_project() {
    let app = TestApp::start().await;
    let owner = app.owner().await;
    let map = format!("{TRAIN}/topology");
    owner.get("/").await.assert_says("ironwood-train");
    owner.get(&map).await.assert_status(200);
    owner.get(DEV).await.assert_status(200);

    app.sim
        .edit(|world| world.revoke(demo::OWNER, "ml-infra-prod", permission::READ_RESERVATIONS));
    owner
        .review(TRAIN, "vertex=disallow")
        .await
        .assert_status(403);
    app.sim.clear_calls();

    owner.get(&map).await.assert_status(403);
    owner.get("/").await.assert_omits("ironwood-train");
    owner.get(DEV).await.assert_status(200);
    assert_eq!(app.calls_to("/projects/ml-infra-dev/").len(), 0);
}

#[tokio::test]
async fn a_slow_owner_project_is_still_loading_and_arrives_for_the_next_load() {
    let app = TestApp::builder()
        .owner_projects(&["ml-infra-dev", "gpu-platform"])
        .limits(|limits| limits.slow_project_after = Duration::from_millis(100))
        .start()
        .await;
    let owner = app.owner().await;
    app.sim
        .inject(Fault::new("GET", "gpu-platform/aggregated", Effect::Hold));
    // On a busy machine either project may take more than one load.
    let first_load_with = async |name| {
        for _ in 0..500 {
            let fleet = owner.get("/").await;
            if fleet.text().contains(name) {
                return fleet;
            }
        }
        panic!("{name} never showed");
    };

    first_load_with("ironwood-dev")
        .await
        .assert_says("gpu-platform is still loading")
        .assert_says("partial total")
        .assert_omits("Unreadable");

    app.sim.call_held().await;
    app.sim.release_calls();
    first_load_with("a4x-pretrain")
        .await
        .assert_omits("still loading");
    assert_eq!(
        app.calls_to("gpu-platform/aggregated/reservations").len(),
        1
    );
}

#[tokio::test]
async fn a_review_of_a_hundred_projects_asks_resource_manager_once_a_folder() {
    let app = TestApp::with_world(|world| *world = World::benchmark(1, NOW)).await;
    let owner = app.owner().await;
    let teams: Vec<_> = (0..100)
        .map(|team| format!("bench-team-{team:02}"))
        .collect();
    let query = format!("replace={}", teams.join(","));

    assert!(owner.review(DEV, &query).await.has_button("Apply"));
    assert_eq!(app.calls_to("/v3/projects").len(), 1);
    assert_eq!(app.calls_to(":getAncestry").len(), 11);

    app.sim.clear_calls();
    owner.review(DEV, &query).await.assert_status(200);
    assert_eq!(app.calls_to("/v3/projects").len(), 0);
    assert_eq!(app.calls_to(":getAncestry").len(), 0);
}

#[tokio::test]
async fn a_change_outdates_only_its_own_project_under_both_names() {
    let app = TestApp::builder()
        .owner_projects(&["ml-infra-dev", "gpu-platform"])
        .start()
        .await;
    let (owner, viewer) = (app.owner().await, app.viewer().await);
    let by_number = format!("{}/sharing", DEV.replace("ml-infra-dev", "517308624915"));
    viewer.get("/").await;
    viewer.get(&by_number).await.assert_says("0 of 100");

    owner
        .apply(&owner.review(DEV, "add=team-vision").await)
        .await;
    app.sim.clear_calls();

    viewer.get("/").await;
    assert_eq!(app.calls_to("ml-infra-dev/aggregated").len(), 1);
    assert_eq!(app.calls_to("gpu-platform").len(), 0);
    viewer.get(&by_number).await.assert_says("1 of 100");
}
