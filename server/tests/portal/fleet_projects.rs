//! The owner projects that a person adds to their own list.

use serde_json::json;
use sim::demo;

use crate::harness::{Browser, Page, TestApp};

async fn with_no_projects() -> TestApp {
    TestApp::builder().owner_projects(&[]).start().await
}

async fn add(browser: &Browser, typed: &str) -> Page {
    let form = browser.get("/").await.form("Add to my list");
    browser.submit(&form.fill("add_project", typed)).await
}

async fn listed(browser: &Browser) -> Vec<String> {
    browser
        .get("/")
        .await
        .assert_status(200)
        .texts("#owner-projects li a")
}

#[tokio::test]
async fn an_added_project_is_remembered_for_that_person_until_they_remove_it() {
    let app = with_no_projects().await;

    let fleet = add(&app.owner().await, "274856913047, Research-Sandbox").await;

    assert_eq!(
        fleet.column("Reservations", "Reservation"),
        ["trillium-lab"]
    );
    assert!(listed(&app.viewer().await).await.is_empty());
    let elsewhere = app.owner().await;
    assert_eq!(listed(&elsewhere).await, ["research-sandbox"]);
    elsewhere
        .submit(&fleet.form("Remove"))
        .await
        .assert_says("No owner projects yet");
}

#[tokio::test]
async fn a_list_that_adds_nothing_says_why_and_the_text_is_kept() {
    let app = with_no_projects().await;
    let owner = app.owner().await;
    let too_many: String = (1_000..=1_100).map(|number| format!("{number} ")).collect();
    for (typed, message) in [
        (
            "Finance-Quant",
            "You do not have access to project finance-quant",
        ),
        ("gpu-platform\n<what?>", "“<what?>” is not a project"),
        ("", "Enter a project ID or number"),
        (&too_many, "You can add up to 100 projects"),
    ] {
        let again = add(&owner, typed).await;
        again.assert_says(message);
        assert_eq!(again.form("Add to my list").values("add_project"), [typed]);
    }
    assert!(listed(&owner).await.is_empty());
}

#[tokio::test]
async fn the_projects_that_can_be_read_are_added_and_the_rest_are_named() {
    let app = with_no_projects().await;
    let owner = app.owner().await;
    let readable = [
        "gpu-platform",
        "ml-infra-dev",
        "ml-infra-prod",
        "research-sandbox",
    ];
    let mut others: Vec<_> = (1..=8).map(|number| format!("no-such-{number}")).collect();
    others.push("finance-quant".to_owned());

    let again = add(
        &owner,
        &format!("{}\n{}", others.join("\n"), readable.join("\n")),
    )
    .await;

    assert_eq!(again.texts("#owner-projects li a"), readable);
    assert_eq!(again.texts(".mistake").len(), 9);
    for project in &others {
        again.assert_says(&format!("{project} was not added."));
    }
    assert_eq!(
        again.form("Add to my list").values("add_project"),
        [others.join(",")]
    );
}

#[tokio::test]
async fn a_link_shows_a_project_without_adding_it() {
    let app = with_no_projects().await;
    let owner = app.owner().await;

    owner
        .get("/?project=gpu-platform")
        .await
        .assert_says("a4x-pretrain");
    owner
        .get("/?add_project=gpu-platform")
        .await
        .assert_status(200);

    assert!(listed(&owner).await.is_empty());
}

#[tokio::test]
async fn a_project_configured_by_id_and_by_number_is_counted_once() {
    let app = TestApp::builder()
        .owner_projects(&["research-sandbox", "274856913047"])
        .start()
        .await;
    let fleet = app.owner().await.get("/").await;
    assert_eq!(
        fleet.column("Reservations", "Reservation"),
        ["trillium-lab"]
    );
}

#[tokio::test]
async fn a_person_is_their_sub_and_not_their_email() {
    let app = with_no_projects().await;
    add(&app.owner().await, "gpu-platform").await;

    app.sim
        .configure(|settings| settings.id_token_claims = json!({ "email": "renamed@example.com" }));
    assert_eq!(listed(&app.owner().await).await, ["gpu-platform"]);

    app.sim
        .configure(|settings| settings.id_token_claims = json!({ "sub": "a-successor" }));
    let successor = app.owner().await;
    successor.get("/").await.assert_says(demo::OWNER);
    assert!(listed(&successor).await.is_empty());
}
