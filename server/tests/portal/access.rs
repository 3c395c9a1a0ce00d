//! The matrix of projects by reservations, and the page of one project.

use serde_json::json;
use sim::{Effect, Fault, Hardware, Reservation, demo};

use crate::{
    harness::{Page, TRAIN, TestApp},
    pool::{POOL, TEAM_A, add_pool, pool_shared_with},
};

#[track_caller]
fn cell(page: &Page, project: &str, reservation: &str) -> String {
    let rows = page.table("Access");
    let row = rows.iter().find(|row| row["Project"].starts_with(project));
    let mut cells = row.unwrap().iter();
    let found = cells.find(|(heading, _)| heading.starts_with(reservation));
    found.unwrap().1.clone()
}

fn first_words(page: &Page, selector: &str) -> Vec<String> {
    page.texts(&format!("{selector} a.name"))
}

#[tokio::test]
async fn the_matrix_shows_access_and_use_and_what_it_covers() {
    let app = TestApp::start().await;

    let page = app.owner().await.get("/access").await;

    assert_eq!(cell(&page, "team-llm", "ironwood-train"), "1,280 chips");
    assert_eq!(cell(&page, "team-llm", "a4x-pretrain"), "288 GPUs");
    assert_eq!(cell(&page, "team-llm", "v4-pool"), "No access");
    assert_eq!(cell(&page, "team-evals", "ironwood-train"), "Nothing");
    assert_eq!(
        cell(&page, "ml-infra-prod", "ironwood-train"),
        "72 chips Owner"
    );
    assert_eq!(
        cell(&page, &demo::TEAM_STEALTH.to_string(), "v5p-finetune"),
        "Unknown"
    );
    page.assert_says("Covers 4 owner projects")
        .assert_says("May leave out finance-quant");
    assert_eq!(page.link("team-llm"), "/projects/team-llm");
}

#[tokio::test]
async fn use_that_cannot_be_read_is_unknown_and_never_idle() {
    let app = TestApp::start().await;
    let owner = app.owner().await;
    for path in ["reservations/ironwood-train", "/instances"] {
        app.sim.inject(Fault::new(
            "GET",
            path,
            Effect::error(403, "forbidden", "No."),
        ));
    }

    assert_eq!(
        cell(&owner.get("/access").await, "team-evals", "ironwood-train"),
        "Unknown"
    );
    let rows = owner.csv("/access?q=team-evals").await;
    let row = rows
        .iter()
        .find(|row| row["reservation"] == "ironwood-train")
        .unwrap();
    assert_eq!((&*row["access"], &*row["in_use"]), ("consumer", ""));
    assert!(
        rows.iter()
            .any(|row| row["owner_project"] == "finance-quant" && !row["problem"].is_empty())
    );
}

#[tokio::test]
async fn the_matrix_is_filtered_by_project_owner_kind_and_use() {
    let app = TestApp::start().await;
    let owner = app.owner().await;
    let form = owner.get("/access").await.form("Filter");

    let by_name = owner.submit(&form.fill("q", "Search Rank")).await;
    assert_eq!(first_words(&by_name, "tbody"), ["team-ranking"]);
    assert_eq!(
        first_words(&by_name, "thead"),
        ["a4-inference", "trillium-serve"]
    );
    for (filter, columns) in [
        ("kind=gpu", &["a4-inference", "a4x-pretrain"][..]),
        ("owner=ml-infra-dev", &["v4-pool"]),
        ("owner=research-sandbox&show=all", &["trillium-lab"]),
    ] {
        assert_eq!(
            first_words(&owner.get(&format!("/access?{filter}")).await, "thead"),
            columns
        );
    }
    let idle = owner.get("/access?show=idle&owner=ml-infra-dev").await;
    assert_eq!(
        first_words(&idle, "tbody"),
        ["example.com:legacy-ads", "team-evals"]
    );
    owner
        .get("/access?q=nobody")
        .await
        .assert_says("No project matches");
    owner
        .get("/access?show=most")
        .await
        .assert_status(400)
        .assert_says("Use all or idle");
}

#[tokio::test]
async fn a_hundred_projects_are_rows_and_many_reservations_are_pages() {
    let app = TestApp::with_world(|world| {
        add_pool(world, 1_001..=1_100);
        for index in 10..24 {
            let more = Reservation::new(
                "ml-infra-dev",
                "us-west1-a",
                &format!("more-{index}"),
                Hardware::V5p,
            );
            world.add_reservation(more.with_size(4).shared_with([1_001]));
        }
    })
    .await;
    let owner = app.owner().await;

    let first = owner.get("/access?q=many").await;

    assert_eq!(first.table("Access").len(), 100);
    assert_eq!(first_words(&first, "thead").len(), 12);
    assert!(app.calls_to("more-23").is_empty());
    let second = owner.click(&first, "Next").await;
    assert_eq!(
        first_words(&second, "thead"),
        ["more-21", "more-22", "more-23"]
    );
    assert_eq!(
        owner.json("/access?q=many").await["reservations"]
            .as_array()
            .unwrap()
            .len(),
        15
    );
}

#[tokio::test]
async fn sharing_without_a_list_is_not_shown_as_no_access() {
    let app = pool_shared_with([]).await;
    app.reservation(POOL, |pool| {
        pool.overrides = json!({ "shareSettings": { "shareType": "ORGANIZATION" } })
    });
    let owner = app.owner().await;

    assert_eq!(
        cell(&owner.get("/access").await, "team-llm", "pool"),
        "If in the organization"
    );
    assert!(
        owner
            .csv("/access")
            .await
            .iter()
            .any(|row| row["access"] == "organization")
    );
    let project = owner.get("/projects/team-a").await;
    project
        .assert_says("Shared with the whole organization")
        .assert_omits("Review offboarding");
}

#[tokio::test]
async fn a_project_page_lists_what_it_may_use_with_launch_settings() {
    let app = TestApp::start().await;
    let owner = app.owner().await;

    for from in [TRAIN.to_owned(), format!("{TRAIN}/sharing")] {
        assert_eq!(
            owner.get(&from).await.link("team-llm"),
            "/projects/team-llm"
        );
    }
    let page = owner.get("/projects/team-llm").await;

    page.assert_says("team-llm may use 3 reservations")
        .assert_says("May leave out finance-quant");
    assert_eq!(
        first_words(&page, "tbody"),
        ["a4x-pretrain", "ironwood-train", "v5p-finetune"]
    );
    assert_eq!(
        page.column("May use", "This project uses")[..2],
        ["288 GPUs", "1,280 chips"]
    );
    page.assert_omits("gcloud");
    let link = page.select("a[aria-label='Launch settings for ironwood-train']")[0]
        .attr("href")
        .unwrap();
    let launch = owner.get(link.trim_end_matches("#launch")).await;
    launch
        .assert_says("projects/ml-infra-prod/reservations/ironwood-train")
        .assert_says("--project=team-llm");
    let by_number = owner.json(&format!("/projects/{}", demo::TEAM_LLM)).await;
    assert_eq!(by_number["project"]["id"], "team-llm");
    assert_eq!(by_number["may_use"].as_array().unwrap().len(), 3);
    assert_eq!(owner.csv("/projects/team-llm").await[1]["in_use"], "1280");
    owner
        .get("/projects/team-llm?launch=x")
        .await
        .assert_status(400)
        .assert_says("“x” is not a reservation");
}

#[tokio::test]
async fn a_project_shows_what_it_owns_even_if_it_is_not_a_listed_owner() {
    let app = TestApp::builder()
        .owner_projects(&["ml-infra-dev"])
        .start()
        .await;

    let page = app.viewer().await.get("/projects/gpu-platform").await;

    assert_eq!(page.table("Owns").len(), 3);
    page.assert_says("Covers 1 owner project.")
        .assert_omits("partial");
}

#[tokio::test]
async fn a_project_that_cannot_be_read_opens_only_by_a_number_on_some_list() {
    let app = pool_shared_with([TEAM_A]).await;
    let owner = app.owner().await;

    assert_eq!(
        owner
            .get(&format!("/projects/{}", demo::TEAM_STEALTH))
            .await
            .table("May use")
            .len(),
        2
    );
    for project in ["team-stealth", "team-typo", "987654"] {
        owner
            .get(&format!("/projects/{project}"))
            .await
            .assert_status(403)
            .assert_says("or it does not exist");
    }
}

#[tokio::test]
async fn a_requester_opens_their_own_project_and_learns_of_no_reservation() {
    let app = pool_shared_with([demo::TEAM_ROBOTICS]).await;
    app.owner()
        .await
        .get("/projects/team-robotics")
        .await
        .assert_says("may use 1 reservation");
    let requester = app.requester().await;

    let page = requester.get("/projects/team-robotics").await;

    page.assert_status(200)
        .assert_says("Robotics")
        .assert_says("Covers no owner project in full")
        .assert_omits("pool");
    requester
        .get("/access")
        .await
        .assert_says("No reservations could be read");
}
