//! Searching for what is inside reservations.

use sim::{demo, permission};

use crate::harness::{Browser, Page, TRAIN, TestApp};

const BLOCK: &str = "ironwood-train-block-0001";
const SUB_BLOCK: &str = "ironwood-train-block-0001-subblock-0007";

async fn search(browser: &Browser, typed: &str) -> Page {
    let home = browser.get("/search").await;
    browser
        .press(&home.form("Search").fill("q", typed))
        .send()
        .await
}

fn hits(results: &Page) -> Vec<String> {
    let rows = results.table("Results");
    rows.iter()
        .map(|row| format!("{} {}", row["Kind"], row["Name"]))
        .collect()
}

#[tokio::test]
async fn names_and_hashes_find_each_level() {
    let app = TestApp::start().await;
    let owner = app.owner().await;
    let vm = owner
        .json("/projects/team-vision/zones/us-central1-c/instances/vision-train-0007-w3")
        .await;
    let hash = |level: &str| vm["location"][level].as_str().unwrap().to_owned();

    for (typed, hit) in [
        (BLOCK.to_owned(), format!("Block {BLOCK}")),
        (SUB_BLOCK.to_uppercase(), format!("Sub-block {SUB_BLOCK}")),
        (hash("block"), format!("Block {BLOCK}")),
        (
            format!(" '{}' ", &hash("sub_block")[..12]),
            format!("Sub-block {SUB_BLOCK}"),
        ),
        (hash("host"), format!("Host {}", hash("host"))),
        (
            "ironwood-train".to_owned(),
            "TPU7x reservation ironwood-train".to_owned(),
        ),
    ] {
        assert_eq!(hits(&search(&owner, &typed).await), [hit], "{typed}");
    }
    let host = search(&owner, &hash("host")).await.link(&hash("host"));
    assert_eq!(
        host,
        format!("{TRAIN}/reservationBlocks/{BLOCK}/reservationSubBlocks/{SUB_BLOCK}")
    );
    assert_eq!(hits(&search(&owner, &hash("cluster")).await).len(), 2);
}

#[tokio::test]
async fn a_project_is_found_by_id_name_or_number() {
    let app = TestApp::start().await;
    let owner = app.owner().await;
    for typed in [
        "team-speech",
        "Speech Models",
        &demo::TEAM_SPEECH.to_string(),
    ] {
        let found = hits(&search(&owner, typed).await);
        assert!(
            found.iter().any(|hit| hit == "Project team-speech"),
            "{typed}: {found:?}"
        );
    }
}

#[tokio::test]
async fn a_pasted_link_goes_straight_to_its_page() {
    let app = TestApp::start().await;
    let owner = app.owner().await;
    let block = format!("{TRAIN}/reservationBlocks/{BLOCK}");
    let sub_block = format!("{block}/reservationSubBlocks/{SUB_BLOCK}");
    let vm = "/projects/team-vision/zones/us-central1-c/instances/vision-train-0007-w3";
    let console = "https://console.cloud.google.com/compute";

    for (pasted, page) in [
        (
            format!("https://www.googleapis.com/compute/v1{sub_block}"),
            sub_block.as_str(),
        ),
        (format!("ironwood-train/reservationBlocks/{BLOCK}"), &block),
        (
            format!(
                "{console}/reservations/detail/us-central1-c/ironwood-train?project=ml-infra-prod"
            ),
            TRAIN,
        ),
        (
            format!(
                "{console}/instancesDetail/zones/us-central1-c/instances/vision-train-0007-w3?project=team-vision"
            ),
            vm,
        ),
    ] {
        let found = owner
            .get(&format!("/search?q={}", pasted.replace('?', "%3F")))
            .await;
        let is_there =
            found.header("location") == Some(page) || found.link("ironwood-train") == page;
        assert!(is_there, "{pasted}: {found}");
    }
}

#[tokio::test]
async fn blocks_that_could_not_be_searched_are_named() {
    let app = TestApp::with_world(|world| {
        world.revoke(demo::OWNER, "ml-infra-prod", &[permission::BLOCKS_LIST])
    })
    .await;
    let results = search(&app.owner().await, BLOCK).await;
    results
        .assert_says("Nothing that you can read matches")
        .assert_says("compute.reservationBlocks.list");
}
