//! The top bar, and the parts of pages that are folded or behind a tab.

use crate::harness::{DEV, Page, TRAIN, TestApp};

fn sections(page: &Page) -> Vec<String> {
    page.texts("nav[aria-label=Main] a")
}

#[tokio::test]
async fn an_owner_has_five_sections_and_each_page_belongs_to_one() {
    let app = TestApp::start().await;
    let owner = app.owner().await;

    let home = owner.get("/").await;
    assert_eq!(
        sections(&home),
        ["Monitor", "Share", "Usage", "Run jobs", "Buy"]
    );
    assert_eq!(
        home.texts(".section-tabs a"),
        ["Reservations", "Events", "Calendar"]
    );
    for (address, section) in [
        (TRAIN, "Monitor"),
        ("/events", "Monitor"),
        ("/projects/team-llm", "Share"),
        ("/loans", "Share"),
        ("/usage", "Usage"),
        ("/catalog", "Run jobs"),
        ("/choose/compare", "Buy"),
    ] {
        let page = owner.get(address).await;
        assert_eq!(
            page.texts("nav[aria-label=Main] [aria-current]"),
            [section],
            "{address}"
        );
    }
}

#[tokio::test]
async fn a_borrower_is_offered_no_empty_section() {
    let app = TestApp::start().await;
    let requester = app.requester().await;

    for address in ["/", "/catalog"] {
        let page = requester.get(address).await;
        assert_eq!(
            sections(&page),
            ["Your capacity", "Borrow", "Run jobs", "Buy"]
        );
    }
    requester.get("/access").await.assert_status(200);
}

#[tokio::test]
async fn an_outage_does_not_make_an_owner_a_borrower() {
    let app = TestApp::start().await;
    let owner = app.owner().await;
    app.fail_reads("/reservations");

    assert_eq!(sections(&owner.get("/").await).len(), 5);
}

#[tokio::test]
async fn someone_who_is_signed_out_finds_the_chooser_and_the_glossary() {
    let app = TestApp::start().await;
    let stranger = app.anonymous();
    let page = stranger.get("/auth/signed-out").await;

    stranger
        .click(&page, "Buy capacity")
        .await
        .assert_status(200);
    let glossary = stranger.click(&page, "Glossary").await;
    assert!(glossary.fact("Sub-block").contains("64 chips"));
}

#[tokio::test]
async fn launch_settings_show_one_tool_and_the_form_keeps_it() {
    let app = TestApp::start().await;
    let owner = app.owner().await;

    let first = owner.get(&format!("{TRAIN}/launch")).await;
    first
        .assert_says("gcloud compute")
        .assert_omits("node-pools create");
    let gke = owner.click(&first, "GKE node pool").await;
    let gke = owner
        .submit(&gke.form("Show settings").fill("project", "team-llm"))
        .await;
    gke.assert_says("node-pools create")
        .assert_omits("gcloud compute instances");
}

#[tokio::test]
async fn a_review_folds_the_checks_that_pass() {
    let app = TestApp::start().await;
    let review = app.owner().await.review(DEV, "add=partner-labs").await;

    let leading = review.texts(".panel > .checks .badge");
    let folded = review.texts("details .checks .badge");
    assert!(!leading.is_empty() && leading.iter().all(|badge| badge != "Passed"));
    assert!(folded.iter().all(|badge| badge == "Passed"));
    review.assert_says(&format!("{} checks pass", folded.len()));
}
