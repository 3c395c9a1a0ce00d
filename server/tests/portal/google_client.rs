//! How Berth calls Google: paging, limits, retries, and what it makes of each error.

use std::time::Duration;

use jiff::SignedDuration;
use sim::{Effect, Fault, Hardware, Reservation, Simulator, World};

use crate::{
    harness::{DEV, TRAIN, TestApp},
    pool::parameter,
};

const READ_DEV: &str = "/reservations/ironwood-dev$";

fn reads_of_dev(app: &TestApp) -> usize {
    app.sim
        .calls()
        .iter()
        .filter(|call| call.path.ends_with(DEV))
        .count()
}

#[tokio::test]
async fn every_page_of_a_list_is_read() {
    let app = TestApp::start().await;
    app.sim.configure(|settings| settings.page_size = 1);

    let fleet = app.owner().await.get("/").await;

    assert_eq!(fleet.table("Reservations").len(), 11);
    assert!(app.calls_to("ml-infra-dev/aggregated/reservations").len() >= 4);
}

#[tokio::test]
async fn an_empty_page_is_not_the_end_of_a_list() {
    let app = TestApp::builder()
        .owner_projects(&["ml-infra-dev"])
        .start()
        .await;
    let last = r#"{"items": {"zones/us-east5-b": {"reservations": [{"name": "late"}]}}}"#;
    for body in [r#"{"nextPageToken": "more"}"#, last] {
        app.sim
            .inject(Fault::new("GET", "aggregated/reservations", Effect::raw(200, body)).times(1));
    }

    let fleet = app.owner().await.get("/").await;

    assert_eq!(fleet.column("Reservations", "Reservation"), ["late"]);
    assert_eq!(
        parameter(&app.calls_to("aggregated/reservations")[1], "pageToken"),
        ["more"]
    );
}

#[tokio::test]
async fn a_list_that_never_ends_is_a_gap() {
    let app = TestApp::start().await;
    app.sim.inject(Fault::new(
        "GET",
        "gpu-platform/aggregated/reservations",
        Effect::RepeatPageToken,
    ));

    let fleet = app.owner().await.get("/").await;

    fleet
        .assert_says("Google's list has too many pages")
        .assert_says("ironwood-train");
    assert_eq!(
        app.calls_to("gpu-platform/aggregated/reservations").len(),
        2
    );
}

#[tokio::test]
async fn a_partial_list_shows_what_it_has_and_names_the_zone_that_it_lacks() {
    let app = TestApp::builder()
        .owner_projects(&["gpu-platform"])
        .start()
        .await;
    app.sim
        .configure(|settings| settings.unreachable_zones = ["us-central1-b".to_owned()].into());

    let fleet = app.owner().await.get("/").await;

    assert_eq!(
        fleet.column("Reservations", "Reservation"),
        ["a4-inference"]
    );
    fleet
        .assert_says("Reservations in us-central1-b may be missing")
        .assert_says("partial total");
}

#[tokio::test]
async fn one_reservation_that_cannot_be_decoded_hides_no_other() {
    let app = TestApp::builder()
        .owner_projects(&["ml-infra-dev"])
        .start()
        .await;
    app.reservation(DEV, |dev| {
        dev.overrides = serde_json::json!({ "shareSettings": "none" })
    });

    let fleet = app.owner().await.get("/").await;

    assert_eq!(fleet.table("Reservations").len(), 3);
    fleet.assert_says("Reservations in us-central1-c may be missing");
}

#[tokio::test]
async fn a_project_that_hangs_times_out_and_the_others_show() {
    let app = TestApp::builder()
        .limits(|limits| limits.deadline = Duration::from_secs(2))
        .owner_projects(&["gpu-platform", "research-sandbox"])
        .start()
        .await;
    app.sim
        .inject(Fault::new("GET", "gpu-platform/aggregated", Effect::Hang));

    let fleet = app.owner().await.get("/").await;

    fleet
        .assert_says("Google did not answer in time")
        .assert_says("trillium-lab");
}

#[tokio::test]
async fn an_attempt_that_hangs_is_given_up_and_made_again() {
    let app = TestApp::builder()
        .limits(|limits| limits.attempt_timeout = Duration::from_secs(2))
        .start()
        .await;
    let owner = app.owner().await;
    app.sim
        .inject(Fault::new("GET", READ_DEV, Effect::Hang).times(1));

    owner.get(DEV).await.assert_status(200);
}

#[tokio::test]
async fn calls_run_side_by_side_up_to_the_limit() {
    let app = TestApp::builder()
        .limits(|limits| limits.concurrent_calls = 3)
        .start()
        .await;
    let owner = app.owner().await;
    app.sim
        .inject(Fault::new("GET", "aggregated", Effect::Hold));
    app.sim
        .configure(|settings| settings.latency = Duration::from_millis(20));

    let release = async {
        app.sim.calls_held(3).await;
        app.sim.release_calls();
    };
    // Each priority has a limit of its own, and an export makes calls of only one.
    let (fleet, ()) = tokio::join!(owner.csv("/"), release);

    let names = fleet.iter().filter(|row| !row["name"].is_empty());
    assert_eq!(names.count(), 11);
    assert_eq!(app.sim.peak_concurrency(), 3);
}

#[tokio::test]
async fn a_failure_that_may_pass_is_tried_again() {
    let app = TestApp::start().await;
    let owner = app.owner().await;
    for effect in [
        Effect::RateLimit,
        Effect::error(503, "backendError", "Later."),
        Effect::Html,
        Effect::TruncatedJson,
        Effect::DropConnection,
    ] {
        app.sim.clear_calls();
        app.sim
            .inject(Fault::new("GET", READ_DEV, effect.clone()).times(3));

        owner
            .get(&format!("{DEV}?refresh=1"))
            .await
            .assert_status(200)
            .assert_omits("out of date");
        assert_eq!(reads_of_dev(&app), 4, "{effect:?}");
    }
}

#[tokio::test]
async fn each_error_is_classed_by_its_reason_and_says_what_to_do() {
    let app = TestApp::builder()
        .limits(|limits| limits.reply_bytes = 1 << 20)
        .start()
        .await;
    let owner = app.owner().await;
    let error = |status, reason| Effect::error(status, reason, "Google's words.");
    for (effect, status, calls, advice) in [
        (
            error(403, "forbidden"),
            403,
            1,
            "a role with the permission compute.reservations.get",
        ),
        (
            Effect::ApiNotEnabled,
            403,
            1,
            "gcloud services enable compute.googleapis.com --project=ml-infra-dev",
        ),
        (
            error(403, "insufficientPermissions"),
            403,
            1,
            "select every permission",
        ),
        (
            error(412, "conditionNotMet"),
            403,
            1,
            "compute.sharedReservationsOwnerProjects",
        ),
        (error(429, "quotaExceeded"), 403, 1, "Waiting will not help"),
        (
            error(400, "invalid"),
            400,
            1,
            "Google said: Google's words.",
        ),
        (
            Effect::RateLimit,
            502,
            4,
            "Google is limiting the rate of calls",
        ),
        (Effect::Html, 502, 4, "Google answered with an error"),
        (
            Effect::raw(200, "{}"),
            502,
            1,
            "Google's reply could not be read",
        ),
        (
            Effect::OversizedJson,
            502,
            1,
            "Google's reply was too large",
        ),
    ] {
        app.sim.clear_faults();
        app.sim.clear_calls();
        app.sim.inject(Fault::new("GET", READ_DEV, effect));

        owner
            .get(DEV)
            .await
            .assert_status(status)
            .assert_says(advice);
        assert_eq!(reads_of_dev(&app), calls, "{advice}");
    }
}

#[tokio::test]
async fn old_data_stands_in_when_google_fails_but_not_once_it_refuses() {
    let app = TestApp::start().await;
    let owner = app.owner().await;
    owner.get(DEV).await.assert_status(200);
    app.advance(SignedDuration::from_mins(5));

    app.sim
        .inject(Fault::new("GET", READ_DEV, Effect::Html).times(4));
    owner
        .get(DEV)
        .await
        .assert_says("out of date: it was read 5 minutes ago")
        .assert_says("Two cubes");

    app.sim
        .inject(Fault::new("GET", READ_DEV, Effect::error(403, "forbidden", "No.")).times(1));
    owner.get(DEV).await.assert_status(403);
    app.sim.inject(Fault::new("GET", READ_DEV, Effect::Html));
    owner.get(DEV).await.assert_status(502);
}

#[tokio::test]
async fn project_names_are_kept_for_hours() {
    let app = TestApp::start().await;
    let (owner, sharing) = (app.owner().await, format!("{TRAIN}/sharing"));
    owner.get(&sharing).await.assert_says("Vision Research");
    app.advance(SignedDuration::from_hours(2));
    app.sim.clear_calls();

    owner.get(&sharing).await.assert_says("Vision Research");

    assert!(app.calls_to("/v3/projects").is_empty());
}

#[tokio::test]
async fn a_token_follows_no_redirect_and_no_link_in_a_reply() {
    let app = TestApp::start().await;
    let owner = app.owner().await;
    let other = Simulator::start(World::default(), ([127, 0, 0, 1], 0).into())
        .await
        .unwrap();
    let link = format!("{}/compute/v1{DEV}", other.origin());

    app.sim
        .inject(Fault::new("GET", READ_DEV, Effect::Redirect { url: link.clone() }).times(1));
    owner
        .get(DEV)
        .await
        .assert_status(502)
        .assert_says("Google answered with a redirect");

    let planted = Reservation::new(
        "ml-infra-dev",
        "us-central1-c",
        "ironwood-dev",
        Hardware::V5p,
    );
    app.reservation(DEV, |dev| {
        *dev = planted.with_overrides(serde_json::json!({ "selfLink": link }))
    });
    let change = owner.apply(&owner.review(DEV, "add=team-llm").await).await;
    change.assert_says("Google applied the change");

    let url = format!("{}/token", other.origin());
    app.sim
        .inject(Fault::new("POST", "/token", Effect::Redirect { url }));
    app.anonymous()
        .sign_in(sim::demo::OWNER)
        .await
        .assert_status(502);

    assert!(other.calls().is_empty());
}
