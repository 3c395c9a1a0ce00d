//! Giving a project the same access as another.

use sim::{
    Effect, Fault,
    demo::{TEAM_EVALS, TEAM_ROBOTICS},
};

use super::set_terms;
use crate::harness::{TRAIN, TestApp};

const REVIEW: &str = "/projects/team-robotics/onboarding?like=team-llm";
const FINETUNE: &str = "/projects/ml-infra-prod/zones/us-east5-a/reservations/v5p-finetune";
const RACKS: &str = "/projects/gpu-platform/zones/us-central1-b/reservations/a4x-pretrain";

fn has_access(app: &TestApp) -> [bool; 3] {
    [TRAIN, FINETUNE, RACKS]
        .map(|path| app.reservation(path, |it| it.consumers.contains(&TEAM_ROBOTICS)))
}

#[tokio::test]
async fn one_review_adds_the_project_wherever_it_lacks_the_other_s_access() {
    let app = TestApp::start().await;
    let owner = app.owner().await;
    app.reservation(RACKS, |racks| racks.consumers.insert(TEAM_ROBOTICS));
    set_terms(&owner, "team-llm", "2048", "").await;
    let start = owner.get("/access").await.form("Review onboarding");
    let review = owner
        .submit(
            &start
                .fill("project", " Team-Robotics ")
                .fill("like", "team-llm"),
        )
        .await;
    review
        .assert_says("Add team-robotics to 2 of the 3 reservations that team-llm may use.")
        .assert_says("team-llm has 2,048 chips with no last day. These terms are not copied");
    assert!(app.writes().is_empty());

    let form = review
        .form("Apply 2 additions")
        .fill("reason", "A new team.");
    let outcome = owner.submit_and_wait(&form).await;
    outcome
        .assert_says("team-robotics was added to 2 of 3 reservations.")
        .assert_says("already has access")
        .assert_omits("Review the remaining changes");
    owner.submit_and_wait(&form).await;
    assert_eq!((has_access(&app), app.writes().len()), ([true; 3], 2));
    assert!(
        !owner
            .get(REVIEW)
            .await
            .assert_says("already has access to the 3 reservations")
            .has_button("Apply")
    );
}

#[tokio::test]
async fn an_addition_that_fails_or_went_stale_stops_no_other() {
    let app = TestApp::start().await;
    let owner = app.owner().await;
    let review = owner.get(REVIEW).await;
    app.reservation(RACKS, |racks| racks.consumers.insert(TEAM_EVALS));
    app.sim.inject(Fault::new(
        "PATCH",
        "v5p-finetune",
        Effect::error(400, "invalid", "No."),
    ));

    let outcome = owner.apply(&review).await;

    outcome
        .assert_says("added to 1 of 3 reservations")
        .assert_says("the sharing changed after you reviewed it");
    assert_eq!(has_access(&app), [true, false, false]);
    owner
        .click(&outcome, "Review the remaining changes")
        .await
        .assert_says("Add team-robotics to 2 of the 3");
}

#[tokio::test]
async fn it_takes_the_permission_and_another_project_that_exists() {
    let app = TestApp::start().await;
    let (owner, viewer) = (app.owner().await, app.viewer().await);
    assert!(!viewer.get(REVIEW).await.has_button("Apply"));
    viewer
        .submit_and_wait(&owner.get(REVIEW).await.form("Apply"))
        .await
        .assert_says("added to 0 of 3");
    for (like, status) in [
        ("", 200),
        ("team-robotics", 400),
        ("a%20b!", 400),
        ("team-nobody", 403),
    ] {
        owner
            .get(&format!("/projects/team-robotics/onboarding?like={like}"))
            .await
            .assert_status(status);
    }
    assert!(app.writes().is_empty());
}
