//! Find my owner projects.

use crate::harness::TestApp;

#[tokio::test]
async fn the_scan_goes_in_steps_and_offers_the_projects_that_own_reservations() {
    let builder = TestApp::builder().owner_projects(&[]).world(|world| {
        for number in 1..=60 {
            world.add_project(&format!("lab-{number:02}"), 7_000 + number);
        }
    });
    let app = builder.start().await;
    let owner = app.owner().await;
    let home = owner.get("/").await;
    home.assert_says("Berth does not know your owner projects yet.");
    app.fail_reads("/projects/lab-01/");

    let first = owner.click(&home, "Find my owner projects").await;
    first.assert_says("Checked 50 of 73 projects, and found 1 owner project so far. Google gave no full answer for 1 project.");
    assert!(app.calls_to("/projects/ml-infra-prod/").is_empty());
    assert_eq!(
        first.header("refresh"),
        Some(format!("1; url={}", first.link("Continue")).as_str())
    );

    app.sim.clear_faults();
    let last = owner.click(&first, "Continue").await;
    assert_eq!(last.assert_omits("no full answer").header("refresh"), None);
    assert_eq!(
        last.column("Owner projects", "Project"),
        [
            "gpu-platform",
            "ml-infra-dev",
            "ml-infra-prod",
            "research-sandbox"
        ]
    );
    owner
        .submit(&last.form("Add all"))
        .await
        .assert_says("ironwood-train");
    owner
        .get("/owner-projects?checked=50")
        .await
        .assert_says("found no new owner project");
}

#[tokio::test]
async fn a_scan_that_cannot_list_projects_does_not_say_that_there_are_none() {
    let app = TestApp::start().await;
    let owner = app.owner().await;
    for query in ["checked=x", "kept=a%20b"] {
        owner
            .get(&format!("/owner-projects?{query}"))
            .await
            .assert_status(400);
    }
    app.fail_reads("projects:search");
    owner.get("/owner-projects").await.assert_status(502);
}
