//! Removing one project from every reservation, with a true outcome for each.

use std::time::Duration;

use serde_json::json;
use sim::{Effect, Fault, Hardware, Reservation, World, demo, permission};

use crate::{
    harness::{Page, TestApp},
    pool::{POOL, TEAM_A, TEAM_B, TEAM_C, add_pool, consumers},
};

const REVIEW: &str = "/projects/team-a/offboarding";
const SOLO: &str = "/projects/ml-infra-prod/zones/us-west1-a/reservations/solo";

fn shared_with_team_a(name: &str) -> Reservation {
    let reservation = Reservation::new("ml-infra-prod", "us-west1-a", name, Hardware::V5p);
    reservation.with_size(16).shared_with([TEAM_A])
}

/// `team-a` is one of two consumers of `pool`, and the only one of `solo`.
fn two_loans(world: &mut World) {
    add_pool(world, [TEAM_A, TEAM_B]);
    world.add_reservation(shared_with_team_a("solo"));
}

#[track_caller]
fn assert_row(page: &Page, reservation: &str, badge: &str, words: &str) {
    let start = format!("{badge} {reservation} ");
    let is_it = |row: &String| row.starts_with(&start) && row.contains(words);
    assert!(
        page.texts(".removals > li").iter().any(is_it),
        "expected “{start}… {words}”, but {page}"
    );
}

#[tokio::test]
async fn it_is_reviewed_and_then_applied_to_each_reservation_once() {
    let app = TestApp::with_world(two_loans).await;
    let owner = app.owner().await;
    let review = owner
        .click(&owner.get("/projects/team-a").await, "Review offboarding")
        .await;
    review
        .assert_says("Remove team-a from 2 reservations.")
        .assert_says("Google does not show you those");
    assert_row(&review, "pool", "Loses access", "Every check passes");
    assert_row(&review, "solo", "Loses access", "is no longer shared");
    assert!(app.writes().is_empty());
    let form = review
        .form("Apply 2 removals")
        .fill("reason", "Team wound down");

    let outcome = owner.submit_and_wait(&form).await;

    outcome
        .assert_says("team-a was removed from 2 of 2 reservations.")
        .assert_omits("Review the remaining changes");
    assert_eq!(consumers(&app), [TEAM_B]);
    assert!(app.reservation(SOLO, |solo| solo.consumers.is_empty()));
    assert_eq!(owner.submit_and_wait(&form).await.address, outcome.address);
    let writers: Vec<_> = app
        .writes()
        .into_iter()
        .map(|call| call.account.unwrap())
        .collect();
    assert_eq!(writers, [demo::OWNER; 2]);
    let history = owner.click(&outcome, "History of its access").await;
    assert_eq!(history.text().matches("Team wound down").count(), 2);
    owner.get(REVIEW).await.assert_says("Nothing to remove");
}

#[tokio::test]
async fn each_reservation_has_its_own_outcome() {
    let app = TestApp::with_world(|world| {
        two_loans(world);
        world.add_reservation(shared_with_team_a("busy").running(TEAM_A, 1, "job"));
        world.add_reservation(shared_with_team_a("refusing"));
        let everyone =
            json!({ "shareSettings": { "shareType": "ORGANIZATION", "projectMap": null } });
        world.add_reservation(
            shared_with_team_a("open")
                .shared_with([])
                .with_overrides(everyone),
        );
    })
    .await;
    let owner = app.owner().await;
    let review = owner.get(REVIEW).await;
    review.assert_says("from 3 of 5 reservations");
    assert_row(&review, "busy", "Blocked", "team-a has 1 VM");
    assert_row(&review, "open", "Left out", "whole organization");
    app.reservation(POOL, |pool| pool.consumers.insert(TEAM_C));
    app.sim.inject(Fault::new(
        "PATCH",
        "refusing",
        Effect::fail_operation("QUOTA_EXCEEDED", "No."),
    ));

    let outcome = owner.apply(&review).await;

    outcome.assert_says("removed from 1 of 5 reservations");
    assert_row(&outcome, "solo", "Done", "Removed");
    assert_row(&outcome, "refusing", "Failed", "out of quota");
    assert_row(
        &outcome,
        "pool",
        "Not sent",
        "the sharing changed after you reviewed it",
    );
    assert_row(
        &outcome,
        "busy",
        "Not sent",
        "Not removed. It was blocked at the review, because the project had VMs on it.",
    );
    assert_row(&outcome, "open", "Not sent", "whole organization");
    assert_eq!(consumers(&app), [TEAM_A, TEAM_B, TEAM_C]);
    owner
        .click(&outcome, "Review the remaining changes")
        .await
        .assert_says("from 2 of 4 reservations");
}

#[tokio::test]
async fn it_warns_when_and_only_when_an_owner_project_was_not_read() {
    let app = TestApp::builder()
        .world(two_loans)
        .owner_projects(&["ml-infra-dev", "ml-infra-prod"])
        .start()
        .await;
    let owner = app.owner().await;
    owner.get(REVIEW).await.assert_omits("may be incomplete");
    app.sim.inject(Fault::new(
        "GET",
        "ml-infra-prod/aggregated",
        Effect::error(403, "forbidden", "No."),
    ));
    let warning =
        "The reservations of ml-infra-prod were not read in full, so team-a may keep access there.";

    let review = owner.get(REVIEW).await;

    review.assert_says(warning);
    owner
        .apply(&review)
        .await
        .assert_says("1 of 1 reservation")
        .assert_says(warning);
}

#[tokio::test]
async fn nobody_without_the_permission_can_apply_it_even_with_the_owners_form() {
    let app = TestApp::with_world(two_loans).await;
    let form = app.owner().await.get(REVIEW).await.form("Apply");
    let viewer = app.viewer().await;

    let review = viewer.get(REVIEW).await;

    assert_row(
        &review,
        "pool",
        "Blocked",
        "You do not have compute.reservations.update",
    );
    assert!(!review.has_button("Apply"));
    viewer
        .submit_and_wait(&form)
        .await
        .assert_says("removed from 0 of 2");
    app.requester()
        .await
        .submit_and_wait(&form)
        .await
        .assert_says("removed from 0 of 2");
    app.anonymous()
        .post(&form.action, &form.encoded())
        .await
        .assert_status(401);
    assert!(app.writes().is_empty());
}

#[tokio::test]
async fn a_project_known_only_by_number_can_be_offboarded() {
    let app = TestApp::start().await;
    let owner = app.owner().await;
    let review = owner
        .get(&format!("/projects/{}/offboarding", demo::TEAM_STEALTH))
        .await;
    assert_row(&review, "v5p-finetune", "Loses access", "could not be read");

    owner
        .apply(&review)
        .await
        .assert_says("removed from 2 of 2 reservations");
}

#[tokio::test]
async fn a_long_reason_comes_back_as_typed_and_nothing_is_sent() {
    let app = TestApp::with_world(two_loans).await;
    let (owner, reason) = (app.owner().await, "é".repeat(501));
    let form = owner.get(REVIEW).await.form("Apply");

    let again = owner.submit_and_wait(&form.fill("reason", &reason)).await;

    again.assert_says("The reason has 501 characters");
    assert_eq!(again.form("Apply").values("reason"), [reason]);
    assert!(app.writes().is_empty());
}

#[tokio::test]
async fn the_outcome_follows_running_changes_and_cannot_be_forged() {
    let app = TestApp::with_world(two_loans).await;
    let owner = app.owner().await;
    app.sim.hold_operations();

    let running = owner.submit(&owner.get(REVIEW).await.form("Apply")).await;

    assert!(
        running
            .assert_says("Google is applying")
            .header("refresh")
            .is_some()
    );
    app.sim.release_operations();
    app.changes_finished().await;
    app.reservation(POOL, |pool| pool.consumers.insert(TEAM_A));
    let later = owner.get(&format!("{}&refresh=1", running.address)).await;
    assert_row(&later, "pool", "Done", "on the list again");
    later.assert_says("removed from 1 of 2");
    let forged = owner.get(&running.address.replace("/222/", "/333/")).await;
    forged.assert_status(400).assert_says("does not remove");
    owner
        .get(&format!("{REVIEW}/outcome?changes=1"))
        .await
        .assert_status(400);
}

#[tokio::test]
async fn more_reservations_than_one_click_takes_are_left_for_a_second() {
    let app = TestApp::with_world(|world| {
        add_pool(world, [TEAM_A]);
        for index in 0..50 {
            world.add_reservation(shared_with_team_a(&format!("loan-{index}")));
        }
    })
    .await;
    let owner = app.owner().await;
    let review = owner.get(REVIEW).await;
    review.assert_says("1 to 50 of 51");
    let last = owner.click(&review, "Next").await;
    assert!(last.has_button("Apply 1 removal"));

    let outcome = owner.apply(&review).await;

    outcome.assert_says("removed from 50 of 51");
    owner
        .apply(&owner.click(&outcome, "Review the remaining changes").await)
        .await
        .assert_says("removed from 1 of 1");
}

#[tokio::test]
async fn an_owner_project_that_is_still_loading_makes_it_incomplete() {
    let app = TestApp::builder()
        .world(two_loans)
        .owner_projects(&["ml-infra-prod"])
        .limits(|limits| limits.slow_project_after = Duration::from_millis(50))
        .start()
        .await;
    app.sim
        .inject(Fault::new("GET", "ml-infra-prod/aggregated", Effect::Hold));

    let review = app.owner().await.get(REVIEW).await;

    review
        .assert_says("This offboarding may be incomplete")
        .assert_says("ml-infra-prod is still loading");
}

/// Besides its two loans, `team-a` runs on `busy`, and owns `own`.
fn blocked_and_owned(world: &mut World) {
    two_loans(world);
    world.add_reservation(shared_with_team_a("busy").running(TEAM_A, 1, "job"));
    world.add_reservation(
        Reservation::new("team-a", "us-west1-a", "own", Hardware::N2).with_size(1),
    );
    world.grant(demo::OWNER, "team-a", permission::READ_RESERVATIONS);
}

#[tokio::test]
async fn an_unreachable_zone_leaves_access_unknown_and_every_row_in_place() {
    let app = TestApp::with_world(blocked_and_owned).await;
    let owner = app.owner().await;
    let review = owner.get(REVIEW).await;
    assert_row(&review, "own", "Keeps access", "The project owns it");
    app.sim
        .configure(|settings| settings.unreachable_zones = ["us-west1-a".to_owned()].into());

    let outcome = owner.apply(&review).await;

    outcome
        .assert_says("removed from 1 of 3")
        .assert_omits("do not show the project");
    assert_row(&outcome, "pool", "Done", "Removed");
    assert_row(
        &outcome,
        "solo",
        "Not sent",
        "Unknown: the project may still have access.",
    );
    assert_row(
        &outcome,
        "busy",
        "Not sent",
        "may still have access. It was blocked at the review",
    );
    assert_row(&outcome, "own", "Keeps access", "The project owns it");
    let busy = &owner.json(&outcome.address).await["reservations"][1];
    assert_eq!(
        [
            &busy["reservation"]["name"],
            &busy["presence"],
            &busy["still_listed"]
        ],
        [&json!("busy"), &json!("unknown"), &json!(true)]
    );
}

#[tokio::test]
async fn a_list_that_is_slow_or_fails_does_not_say_that_the_project_has_gone() {
    let outage = Effect::error(503, "backendError", "Later.");
    for fault in [
        Fault::new("GET", "ml-infra-prod/aggregated", Effect::Hold),
        Fault::new("GET", "projects/ml-infra-prod/", outage),
    ] {
        let app = TestApp::builder()
            .world(blocked_and_owned)
            .limits(|limits| limits.slow_project_after = Duration::from_secs(3))
            .start()
            .await;
        let owner = app.owner().await;
        let address = owner.apply(&owner.get(REVIEW).await).await.address;
        app.sim.inject(fault);

        let outcome = owner.on(&app.replica().await).get(&address).await;

        assert_row(
            &outcome,
            "solo",
            "Done",
            "Removed at the time. Its access now is unknown.",
        );
        assert_row(
            &outcome,
            "busy",
            "Not sent",
            "Unknown: the project may still have access.",
        );
    }
}
