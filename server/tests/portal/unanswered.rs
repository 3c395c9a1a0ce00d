//! Pages that rest on many owner projects, when Google fails to list them.

use crate::harness::{TRAIN, TestApp};

#[tokio::test]
async fn silence_is_never_shown_as_there_being_nothing() {
    let app = TestApp::builder()
        .owner_projects(&["ml-infra-prod"])
        .start()
        .await;
    let owner = app.owner().await;
    app.fail_reads("/aggregated/reservations");

    for (page, untruth) in [
        ("/history", "no changes"),
        ("/access", "is shared"),
        ("/projects/team-llm", "shows no reservation"),
        ("/projects/team-llm/offboarding", "Nothing to remove"),
        ("/search?q=ironwood", "No match"),
        ("/fit", "No reservation to check"),
        ("/fit?shape=4x4x4", "fits in nothing"),
    ] {
        owner
            .get(page)
            .await
            .assert_says("Google gave no answer for ml-infra-prod, so Berth cannot tell yet.")
            .assert_says("Unknown")
            .assert_says("No reservation was read from Google")
            .assert_omits(untruth);
    }
}

#[tokio::test]
async fn an_answer_from_the_other_projects_says_that_there_may_be_more() {
    let app = TestApp::start().await;
    let (owner, viewer) = (app.owner().await, app.viewer().await);
    owner
        .apply(&owner.review(TRAIN, "remove=team-evals").await)
        .await;
    app.fail_reads("/ml-infra-dev/aggregated/reservations");

    for page in [
        "/history",
        "/access",
        "/projects/team-llm",
        "/projects/team-llm/offboarding",
        "/search?q=ironwood",
        "/fit",
    ] {
        // Google refuses finance-quant to everyone, which is an answer.
        viewer
            .get(page)
            .await
            .assert_says("Google gave no answer for ml-infra-dev, so there may be more.")
            .assert_says("Read from Google just now");
    }
}
