//! A reservation that Google calls shared, without saying with whom.

use serde_json::json;
use sim::{Effect, Fault};

use crate::{
    harness::{TRAIN, TestApp},
    pool::{POOL, TEAM_A, TEAM_B, pool_shared_with},
};

fn hide_the_list(app: &TestApp, path: &str) {
    let without_map = json!({ "shareSettings": { "projectMap": null } });
    app.reservation(path, |reservation| reservation.overrides = without_map);
}

#[tokio::test]
async fn no_page_takes_a_missing_list_for_an_empty_one() {
    let app = TestApp::start().await;
    hide_the_list(&app, TRAIN);
    let owner = app.owner().await;

    for (address, words) in [
        ("/?q=ironwood-train".to_owned(), "Unknown share type"),
        (TRAIN.to_owned(), "team-llm Access unknown"),
        (format!("{TRAIN}/sharing"), "The list is unknown"),
        ("/access?q=team-evals".to_owned(), "Access unknown"),
        ("/projects/team-evals".to_owned(), "Access unknown"),
        (
            "/projects/team-llm/offboarding".to_owned(),
            "cannot tell whether the project may use it",
        ),
    ] {
        let page = owner.get(&address).await;
        page.assert_says(words);
        for claim in ["Not shared with any", "0 of 100", "Not on the list"] {
            page.assert_omits(claim);
        }
    }
    let launch = owner
        .json(&format!("{TRAIN}/launch?project=team-evals"))
        .await;
    assert_eq!(launch["access"], "unknown");
    assert_eq!(owner.csv("/?q=ironwood-train").await[0]["consumers"], "");
}

#[tokio::test]
async fn no_change_is_planned_against_it() {
    let app = TestApp::start().await;
    hide_the_list(&app, TRAIN);
    let owner = app.owner().await;

    for query in [
        "share=local",
        "remove=team-llm",
        "add=team-robotics",
        "replace=team-llm",
    ] {
        let review = owner.review(TRAIN, query).await;
        review
            .assert_says("The list of projects is unknown")
            .assert_omits("already as you ask")
            .assert_omits("not on the list");
        assert!(!review.has_button("Apply"), "{review}");
    }
}

#[tokio::test]
async fn a_removal_is_neither_confirmed_nor_failed_by_it() {
    let app = pool_shared_with([TEAM_A, TEAM_B]).await;
    let owner = app.owner().await;
    let review = owner.review(POOL, "remove=team-a").await;
    app.sim
        .inject(Fault::new("PATCH", "pool", Effect::ApplyNothing));
    app.sim.inject(Fault::new("POST", "/wait", Effect::Hold));
    app.sim.hold_operations();

    let running = owner.submit(&review.form("Apply")).await;
    app.sim.call_held().await;
    hide_the_list(&app, POOL);
    app.sim.release_operations();
    app.sim.release_calls();
    app.changes_finished().await;

    assert_eq!(owner.json(&running.address).await["state"], "interrupted");
}

#[tokio::test]
async fn the_history_does_not_show_access_as_lost() {
    let app = pool_shared_with([TEAM_A]).await;
    let owner = app.owner().await;
    owner.apply(&owner.review(POOL, "add=team-b").await).await;
    hide_the_list(&app, POOL);

    let history = owner.get(&format!("{POOL}/history?refresh=1")).await;

    history
        .assert_says("Unknown share type")
        .assert_omits("lost access");
}
