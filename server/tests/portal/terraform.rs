//! The `share_settings` block that matches a reservation, or a change to it.

use serde_json::json;
use sim::{Hardware, demo};

use crate::{
    harness::{Page, TestApp},
    pool::{POOL, POOL_SHARING, TEAM_A, TEAM_B, pool_shared_with},
};

async fn gpus_shared_with(consumers: impl IntoIterator<Item = u64>) -> TestApp {
    let app = pool_shared_with(consumers).await;
    app.reservation(POOL, |pool| pool.hardware = Hardware::A4);
    app
}

fn blocks(page: &Page) -> String {
    page.assert_status(200).texts(".terraform pre").concat()
}

#[tokio::test]
async fn the_sharing_page_gives_every_consumer_by_id_or_else_by_number() {
    let app = gpus_shared_with([TEAM_A, demo::TEAM_STEALTH]).await;

    let page = app.viewer().await.get(POOL_SHARING).await;

    let exact: String = page.select(".terraform pre")[0].text().collect();
    assert_eq!(
        exact,
        r#"share_settings {
  share_type = "SPECIFIC_PROJECTS"

  project_map {
    id         = "team-a"
    project_id = "team-a"
  }

  project_map {
    id         = "943068521637"
    project_id = "943068521637"
  }
}"#
    );
}

#[tokio::test]
async fn the_review_gives_what_the_sharing_page_will_give_once_it_is_applied() {
    let app = gpus_shared_with([TEAM_A, TEAM_B]).await;
    let owner = app.owner().await;
    for (query, expected) in [
        ("add=team-c", r#"id = "team-c""#),
        ("remove=team-a", r#"id = "team-b""#),
        ("vertex=allow", r#"service_share_type = "ALLOW_ALL""#),
        ("share=local", r#"share_settings { share_type = "LOCAL" }"#),
    ] {
        let review = owner.review(POOL, query).await;
        assert!(blocks(&review).contains(expected), "{review}");
        owner.apply(&review).await;
        assert_eq!(blocks(&review), blocks(&owner.get(POOL_SHARING).await));
    }
    assert!(blocks(&owner.review(POOL, "vertex=disallow").await).contains("DISALLOW_ALL"));
}

#[tokio::test]
async fn sharing_that_terraform_cannot_express_gets_no_block() {
    let app = gpus_shared_with([]).await;
    app.reservation(POOL, |pool| {
        pool.overrides = json!({ "shareSettings": { "shareType": "ORGANIZATION" } })
    });
    let owner = app.owner().await;

    assert_eq!(blocks(&owner.get(POOL_SHARING).await), "");
    assert_eq!(blocks(&owner.review(POOL, "add=team-a").await), "");
}

#[tokio::test]
async fn a_tpu_reservation_has_no_terraform_panel() {
    let app = pool_shared_with([TEAM_A]).await;
    let owner = app.owner().await;

    for page in [
        owner.get(POOL_SHARING).await,
        owner.review(POOL, "add=team-b").await,
    ] {
        page.assert_status(200).assert_omits("Terraform");
    }
}

#[tokio::test]
async fn adding_and_removing_take_separate_applies() {
    let app = gpus_shared_with([TEAM_A]).await;

    let review = app
        .owner()
        .await
        .review(POOL, "replace=team-b&vertex=allow")
        .await;

    review.assert_says("Add and remove projects in separate applies");
    let applies = review.texts(".terraform pre");
    let holds = |words| {
        applies
            .iter()
            .map(|hcl| hcl.contains(words))
            .collect::<Vec<_>>()
    };
    assert_eq!(holds("team-a"), [true, false]);
    assert_eq!(holds("team-b"), [true, true]);
    assert_eq!(holds("ALLOW_ALL"), [true, true]);
}
