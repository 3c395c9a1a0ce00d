//! Blocks name projects by number, and people by ID. Resource Manager may not join the two.

use std::time::Duration;

use sim::{Effect, Fault, demo, permission};

use crate::harness::{Browser, PATIENCE, Row, TRAIN, TestApp, eventually};

/// Each project with its access and amount, from the overview's CSV.
async fn uses(person: &Browser) -> Vec<String> {
    let rows = person.csv(TRAIN).await;
    let in_words = |row: &Row| {
        ["project", "access", "in_use"]
            .map(|name| row[name].as_str())
            .join(" ")
    };
    rows.iter().map(in_words).collect()
}

#[tokio::test]
async fn one_slow_name_does_not_make_the_other_consumers_look_idle() {
    let app = TestApp::builder()
        .limits(|limits| limits.names_grace = Duration::from_millis(50))
        .start()
        .await;
    let viewer = app.viewer().await;
    let stealth = format!("/v3/projects/{}", demo::TEAM_STEALTH);
    app.sim.inject(Fault::new("GET", &stealth, Effect::Hold));

    let is_named = |uses: &Vec<String>| uses.iter().any(|each| each.starts_with("team-"));
    let uses = eventually(async || Some(uses(&viewer).await).filter(is_named)).await;

    assert_eq!(uses[0], "team-llm consumer 1280");
    let by_number = demo::TEAM_LLM.to_string();
    assert!(!uses.concat().contains(&by_number), "{uses:?}");
}

#[tokio::test]
async fn a_project_that_cannot_be_named_is_not_said_to_run_nothing() {
    let app = TestApp::with_world(|world| {
        world.revoke(demo::VIEWER, "team-vision", &[permission::PROJECTS_GET]);
    })
    .await;
    let (viewer, footprint) = (
        app.viewer().await,
        format!("{TRAIN}/topology?project=team-vision"),
    );

    viewer
        .get(&footprint)
        .await
        .assert_says("No VMs of team-vision were found here, but some VMs could not be read.");
    let rows = viewer.csv(&footprint).await;
    assert_eq!(rows.len(), 1);
    assert!(rows[0]["problem"].starts_with("team-vision may run on more than is shown"));
}

#[tokio::test]
async fn the_vms_of_an_owner_that_cannot_be_named_are_counted_once() {
    let app = TestApp::with_world(|world| {
        world.revoke(demo::OWNER, "ml-infra-prod", &[permission::PROJECTS_GET]);
    })
    .await;

    let uses = uses(&app.owner().await).await;

    assert!(
        uses.contains(&format!("{} unlisted 72", demo::ML_INFRA_PROD)),
        "{uses:?}"
    );
    assert!(
        uses.contains(&"ml-infra-prod owner ".to_owned()),
        "{uses:?}"
    );
}

#[tokio::test]
async fn pages_that_match_ids_to_numbers_give_up_on_a_resource_manager_that_hangs() {
    let app = TestApp::builder()
        .limits(|limits| {
            limits.slow_project_after = Duration::from_millis(200);
            limits.names_grace = Duration::ZERO;
            // A page that waited for the names would never come.
            (limits.attempt_timeout, limits.deadline) =
                (Duration::from_hours(1), Duration::from_hours(1));
        })
        .start()
        .await;
    let viewer = app.viewer().await;
    app.sim
        .inject(Fault::new("GET", "/v3/projects", Effect::Hold));

    for page in [
        "/access",
        "/history?project=team-llm",
        &format!("{TRAIN}/launch"),
    ] {
        let answer = tokio::time::timeout(PATIENCE, viewer.get(page)).await;
        answer.expect(page).assert_status(200);
    }
}
