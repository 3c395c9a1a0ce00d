//! A project has an ID and a number, and not everyone can look one up from the other.

use jiff::SignedDuration;
use serde_json::json;
use sim::{Effect, Fault, Project, demo, permission};

use crate::{
    harness::{Browser, Page, TRAIN, TestApp},
    pool::{POOL, TEAM_A, TEAM_B, consumers, pool_shared_with},
};

const STEALTH: u64 = demo::TEAM_STEALTH;

async fn change(owner: &Browser, query: &str) -> Page {
    owner.apply(&owner.review(POOL, query).await).await
}

async fn history(owner: &Browser) -> Page {
    owner.get(&format!("{POOL}/history")).await
}

#[tokio::test]
async fn projects_added_by_ids_that_cannot_be_read_are_reverted_by_their_numbers() {
    for (before, query) in [
        (vec![TEAM_A], "add=team-stealth"),
        (vec![], "add=team-stealth"),
        (vec![TEAM_A], "add=team-stealth,team-hidden,team-b"),
        (vec![TEAM_A], "replace=team-stealth"),
        (vec![555], "add=team-stealth"),
    ] {
        let app = pool_shared_with(before.clone()).await;
        let hidden = Project::new("team-hidden", 555, Some(demo::ORGANIZATION));
        app.sim.edit(|world| world.projects.push(hidden));
        let owner = app.owner().await;
        change(&owner, query)
            .await
            .assert_says("a fresh read confirmed it");

        app.advance(SignedDuration::from_secs(1));
        let revert = owner.click(&history(&owner).await, "Revert").await;

        assert!(
            revert
                .assert_status(200)
                .address
                .contains(&STEALTH.to_string())
        );
        owner
            .apply(&revert)
            .await
            .assert_says("a fresh read confirmed it");
        assert_eq!(consumers(&app), before, "{query}");
        history(&owner).await.assert_omits("elsewhere");
    }
}

#[tokio::test]
async fn the_record_has_both_names_and_notices_a_swap_made_elsewhere() {
    let app = pool_shared_with([TEAM_A]).await;
    let owner = app.owner().await;
    change(&owner, "add=team-stealth")
        .await
        .assert_says("Gains access team-stealth 943068521637");
    let rows = owner
        .csv(&format!("{POOL}/history?project={STEALTH}"))
        .await;
    assert_eq!(rows[0]["consumers_after"], "222 943068521637");

    app.reservation(POOL, |pool| pool.consumers = [TEAM_A, TEAM_B].into());

    let page = owner.get(&format!("{POOL}/history?refresh=1")).await;
    page.assert_says("team-b gained access and project 943068521637 lost access");
}

#[tokio::test]
async fn an_id_whose_number_is_already_listed_gains_nothing() {
    let app = pool_shared_with([TEAM_A, STEALTH]).await;
    let owner = app.owner().await;
    let review = owner.review(POOL, "add=team-stealth").await;
    review.assert_says("may already be listed by number: the list has 943068521637");

    let outcome = owner.apply(&review).await;

    outcome
        .assert_says("Not confirmed. team-stealth may already be listed")
        .assert_omits("a fresh read confirmed it");
    history(&owner)
        .await
        .assert_omits("elsewhere")
        .assert_omits("Revert");
    let record = &owner.json(&format!("{POOL}/history")).await["changes"][0];
    assert_eq!(record["after"], record["before"]);
}

#[tokio::test]
async fn only_the_projects_that_were_new_are_recorded_as_gaining() {
    let app = pool_shared_with([TEAM_A, STEALTH]).await;
    let owner = app.owner().await;

    let outcome = change(&owner, "add=team-stealth,team-b").await;

    outcome
        .assert_says("could confirm only part of it")
        .assert_says("team-stealth may already be listed");
    let row = &owner.csv(&format!("{POOL}/history")).await[0];
    assert_eq!(
        [&row["gaining"], &row["consumers_after"]],
        ["team-b", "222 333 943068521637"]
    );
    let page = history(&owner).await;
    owner
        .apply(&owner.click(page.assert_omits("elsewhere"), "Revert").await)
        .await;
    assert_eq!(consumers(&app), [TEAM_A, STEALTH]);
}

#[tokio::test]
async fn another_unreadable_project_does_not_confirm_an_addition() {
    let app = pool_shared_with([TEAM_A, demo::FINANCE_QUANT]).await;
    app.sim
        .inject(Fault::new("PATCH", "pool", Effect::ApplyNothing));
    let owner = app.owner().await;

    let outcome = change(&owner, "add=team-stealth").await;

    outcome
        .assert_says("Not confirmed")
        .assert_omits("a fresh read confirmed it");
    assert_eq!(owner.json(&outcome.address).await["state"], json!("failed"));
}

#[tokio::test]
async fn a_refusal_under_one_name_drops_what_was_cached_under_the_other() {
    let by_number = TRAIN.replace("ml-infra-prod", &demo::ML_INFRA_PROD.to_string());
    for (cached, refused) in [(TRAIN, by_number.as_str()), (by_number.as_str(), TRAIN)] {
        let app = TestApp::start().await;
        let (owner, map) = (app.owner().await, format!("{cached}/topology"));
        owner.get(&map).await.assert_status(200);
        app.sim.edit(|world| {
            world.revoke(demo::OWNER, "ml-infra-prod", permission::READ_RESERVATIONS)
        });

        owner
            .review(refused, "vertex=disallow")
            .await
            .assert_status(403);

        owner.get(&map).await.assert_status(403);
    }
}

#[tokio::test]
async fn a_footprint_link_works_for_someone_who_cannot_name_the_project() {
    let serve = "/projects/ml-infra-prod/zones/us-east5-b/reservations/trillium-serve";
    let app = TestApp::start().await;
    let (owner, viewer) = (app.owner().await, app.viewer().await);
    let (map, number) = (
        owner.get(&format!("{serve}/topology")).await,
        demo::TEAM_TRANSLATE.to_string(),
    );
    let link = map.link("team-translate");
    assert_eq!(link, format!("{serve}/topology?project={number}"));
    assert!(owner.get(serve).await.body.contains(&link));

    viewer
        .get(&link)
        .await
        .assert_says(&format!("{number} runs on 2 sub-blocks"));
    for address in [link, format!("{serve}/topology?project=team-translate")] {
        let page = owner.get(&address).await;
        page.assert_says("team-translate runs on 2 sub-blocks")
            .assert_says("Used by team-translate");
        assert_eq!(page.form("Show").values("project"), [&number]);
    }
}

#[tokio::test]
async fn a_look_up_that_fails_is_not_blamed_on_the_spelling() {
    let app = pool_shared_with([TEAM_A, TEAM_B]).await;
    app.sim
        .inject(Fault::new("GET", "/v3/projects", Effect::ApiNotEnabled));
    let owner = app.owner().await;

    for page in [
        owner.review(POOL, "add=team-c").await,
        owner.review(POOL, "remove=team-a").await,
        owner.get("/projects/team-a").await,
    ] {
        page.assert_says("Resource Manager")
            .assert_omits("Check the spelling");
    }
}
