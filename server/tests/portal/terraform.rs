//! The `share_settings` block that matches a reservation, or a change to it.

use serde_json::json;
use sim::demo;

use crate::{
    harness::Page,
    pool::{POOL, POOL_SHARING, TEAM_A, TEAM_B, pool_shared_with},
};

fn blocks(page: &Page) -> String {
    page.assert_status(200).texts(".terraform pre").concat()
}

#[tokio::test]
async fn the_sharing_page_gives_every_consumer_by_id_or_else_by_number() {
    let app = pool_shared_with([TEAM_A, demo::TEAM_STEALTH]).await;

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
    let app = pool_shared_with([TEAM_A, TEAM_B]).await;
    let owner = app.owner().await;
    for (query, expected) in [
        ("add=team-c&remove=team-a", r#"id = "team-c""#),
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
    let app = pool_shared_with([]).await;
    app.reservation(POOL, |pool| {
        pool.overrides = json!({ "shareSettings": { "shareType": "ORGANIZATION" } })
    });
    let owner = app.owner().await;

    assert_eq!(blocks(&owner.get(POOL_SHARING).await), "");
    assert_eq!(blocks(&owner.review(POOL, "add=team-a").await), "");
}
