//! Tables pasted into the sharing forms, and names typed into filters.

use crate::harness::{DEV, TestApp};

#[tokio::test]
async fn a_name_that_is_another_projects_id_never_gives_that_project_access() {
    let app = TestApp::with_world(|world| {
        world.add_project("lab-481516", 600_000_000_003);
        world.add_project("lab-2024", 600_000_000_004);
    })
    .await;
    let owner = app.owner().await;
    let form = owner
        .get(&format!("{DEV}/sharing"))
        .await
        .form("Review sharing");
    let row = "lab-481516  lab-2024  600000000003";

    let refused = owner.submit(&form.clone().fill("add", row)).await;
    refused
        .assert_status(400)
        .assert_says("Line 1")
        .assert_says("may be a row of a table");
    assert_eq!(refused.form("Review sharing").values("add"), [row]);

    for (typed, project) in [
        (
            format!("PROJECT_ID  NAME  PROJECT_NUMBER\n{row}"),
            "lab-481516",
        ),
        ("team-llm\tLanguage Models".to_owned(), "team-llm"),
    ] {
        let review = owner.submit(&form.clone().fill("add", &typed)).await;
        let steps = review.texts(".steps li").concat();
        assert!(
            steps.ends_with(&format!(" {project}")) && !steps.contains(" and "),
            "{steps}"
        );
    }
}

#[tokio::test]
async fn the_history_is_filtered_by_any_part_of_a_project_and_a_mistake_keeps_the_form() {
    let app = TestApp::start().await;
    let owner = app.owner().await;
    for change in ["add=team-vision", "add=team-llm"] {
        owner.apply(&owner.review(DEV, change).await).await;
    }
    let form = owner.get("/history").await.form("Filter");

    for typed in [
        "Team-Vision",
        "vision",
        "Vision Research",
        "projects/team-vision",
        "3186409",
    ] {
        let changes = owner
            .submit(&form.clone().fill("project", typed))
            .await
            .column("Changes", "Change");
        assert!(
            changes.len() == 1 && changes[0].contains("team-vision"),
            "{typed}: {changes:?}"
        );
    }

    for page in ["/history".to_owned(), format!("{DEV}/history")] {
        let address = format!("{page}?project=Vision&from=Friday");
        let again = owner.get(&address).await;
        again
            .assert_status(400)
            .assert_says("“from” must be a date");
        assert_eq!(again.form("Filter").values("project"), ["Vision"]);
        assert_eq!(again.table("Changes").len(), 1);
        owner
            .get(&format!("{address}&format=json"))
            .await
            .assert_status(400);
    }
}

#[tokio::test]
async fn one_row_of_an_id_and_its_name_is_not_taken_for_a_list() {
    let app = TestApp::with_world(|world| {
        world.add_project("lab-481516", 600_000_000_003);
        world.add_project("lab-2024", 600_000_000_004);
        let mut projects = world.projects.iter_mut();
        let lab = projects.find(|each| each.id == "lab-481516").unwrap();
        lab.display_name = "lab-2024".to_owned();
        world.grant(
            sim::demo::OWNER,
            "lab-481516",
            sim::permission::READ_PROJECT,
        );
    })
    .await;

    let review = app
        .owner()
        .await
        .review(DEV, "add=lab-481516,lab-2024")
        .await;

    review
        .assert_status(400)
        .assert_says("“lab-2024” is the name of lab-481516");
}

#[tokio::test]
async fn a_repeated_parameter_is_several_lists_and_not_a_table() {
    let owner = TestApp::start().await.owner().await;
    let link = format!("{DEV}/sharing/review?add=team-llm,team-vision&add=team-speech,team-evals");

    let review = owner.json(&link).await;

    assert_eq!(review["gaining"].as_array().unwrap().len(), 4);
}
