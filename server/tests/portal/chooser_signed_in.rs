//! Signed in, the chooser looks at idle reservations and, on request, at Google's advice.

use serde_json::json;
use sim::{Effect, Fault};

use crate::harness::{Browser, Page, TestApp};

const CALENDAR: &str = "/choose?high_assurance=yes&reserved=yes&days=14";
const ADVICE: &str = "/advice/calendarMode";

async fn ask(browser: &Browser, needs: &str) -> Page {
    let form = browser
        .get(&format!("{CALENDAR}&{needs}"))
        .await
        .form("Ask Google");
    browser
        .submit(
            &form
                .fill("project", "ml-infra-dev")
                .fill("region", "us-east5"),
        )
        .await
}

#[tokio::test]
async fn idle_reservations_of_the_machine_show_to_those_who_can_read_them() {
    let app = TestApp::start().await;
    let page = app.owner().await.get("/choose?machine=a4&size=20").await;
    assert_eq!(page.texts("#idle .name"), ["a4-inference"]);
    page.assert_says("13 VMs idle · 7 short")
        .assert_says("This may leave out reservations of finance-quant");

    let page = app.requester().await.get("/choose?machine=a4").await;
    page.assert_says("No A4 reservation that you can read")
        .assert_omits("a4-inference");
    let page = app.anonymous().get("/choose?machine=a4").await;
    page.assert_says("Sign in to see whether")
        .assert_omits("a4-inference");
}

#[tokio::test]
async fn a_reservation_that_has_not_started_is_not_idle() {
    let page = TestApp::start()
        .await
        .owner()
        .await
        .get("/choose?machine=v6e")
        .await;
    assert_eq!(
        page.texts("#idle .name"),
        ["trillium-serve", "trillium-lab"]
    );
}

#[tokio::test]
async fn a_reservation_that_is_being_deleted_is_not_idle() {
    let app = TestApp::start().await;
    let a4 = "/projects/gpu-platform/zones/europe-west4-b/reservations/a4-inference";
    app.reservation(a4, |a4| a4.status = "DELETING".to_owned());

    let page = app.owner().await.get("/choose?machine=a4").await;
    page.assert_says("No A4 reservation that you can read");
}

#[tokio::test]
async fn google_is_asked_for_advice_on_request_and_nothing_is_booked() {
    let app = TestApp::start().await;
    let owner = app.owner().await;
    let page = ask(&owner, "machine=v6e&size=64&start=2026-12-01").await;

    let [call] = &app.calls_to(ADVICE)[..] else {
        panic!("expected one call")
    };
    assert_eq!(
        call.path,
        format!("/compute/v1/projects/ml-infra-dev/regions/us-east5{ADVICE}")
    );
    assert_eq!(
        call.body["futureResourcesSpecs"]["spec"],
        json!({
            "deploymentType": "DENSE",
            "targetResources": {"aggregateResources": {
                "acceleratorCount": "64",
                "vmFamily": "VM_FAMILY_CLOUD_TPU_LITE_POD_SLICE_CT6E",
                "workloadType": "BATCH",
            }},
            "timeRangeSpec": {
                "minDuration": "1209600s",
                "maxDuration": "1209600s",
                "startTimeNotEarlierThan": "2026-12-01T00:00:00Z",
                "startTimeNotLaterThan": "2026-12-31T00:00:00Z",
            },
        })
    );
    page.assert_says("from 1 Dec 2026, 00:00 UTC to 15 Dec 2026, 00:00 UTC")
        .assert_says("No capacity");
    page.assert_says("--tpu-version=V6E")
        .assert_says("--end-time=2026-12-15T00:00:00Z");

    owner.submit(&page.form("Update")).await;
    assert_eq!(app.calls_to(ADVICE).len(), 1);
    assert!(app.writes().is_empty());
}

#[tokio::test]
async fn every_calendar_machine_gets_an_offer_and_a_command() {
    let owner = TestApp::start().await.owner().await;
    for (machine, words) in [
        ("a4", "--machine-type=a4-highgpu-8g"),
        ("a3-ultra", "--machine-type=a3-ultragpu-8g"),
        ("a3-mega", "--machine-type=a3-megagpu-8g"),
        ("v6e", "--tpu-version=V6E"),
        ("v5p", "--tpu-version=V5P"),
        ("tpu7x", "--tpu-version=TPU7X"),
    ] {
        let page = ask(&owner, &format!("machine={machine}&size=8")).await;
        page.assert_says("Google suggests us-east5-")
            .assert_says(words);
    }
}

#[tokio::test]
async fn a_request_beyond_the_limits_is_not_sent() {
    let app = TestApp::start().await;
    let address = format!("{CALENDAR}&machine=v6e&size=100&project=ml-infra-dev&region=us-east5");
    let page = app.owner().await.get(&address).await;

    page.assert_says("The next size up is 128")
        .assert_says("Other ways to get TPU v6e");
    assert!(app.calls_to(ADVICE).is_empty());
}

#[tokio::test]
async fn a_refusal_or_an_outage_leaves_the_result_in_place() {
    let app = TestApp::start().await;
    let page = ask(&app.viewer().await, "machine=a4&size=8").await;
    page.assert_status(200)
        .assert_says("compute.advice.calendarMode")
        .assert_says("Use Calendar mode for A4.");

    let owner = app.owner().await;
    app.sim.inject(Fault::new(
        "*",
        "/compute/",
        Effect::error(503, "backendError", "Try later"),
    ));
    let page = ask(&owner, "machine=a4&size=8").await;
    page.assert_status(200)
        .assert_says("This may leave out reservations of finance-quant, gpu-platform");
    assert!(page.texts("#availability")[0].contains("Google answered with an error"));
    assert_eq!(page.fact("Quota"), "None is charged");
}

#[tokio::test]
async fn no_offer_and_an_unreadable_offer_are_told_apart() {
    let app = TestApp::start().await;
    let owner = app.owner().await;
    for (spec, words) in [
        (json!({}), "Google has no capacity for this request"),
        (
            json!({"location": "zones/us-east5-a"}),
            "Google's reply could not be read",
        ),
    ] {
        let reply = json!({"recommendations": [{"recommendationsPerSpec": {"spec": spec}}]});
        app.sim
            .inject(Fault::new("POST", ADVICE, Effect::raw(200, &reply.to_string())).times(1));
        ask(&owner, "machine=a4&size=8")
            .await
            .assert_says(words)
            .assert_omits("gcloud");
    }
}

#[tokio::test]
async fn asking_google_takes_what_was_just_typed_and_the_place_stays_in_the_form() {
    let app = TestApp::start().await;
    let owner = app.owner().await;
    let page = ask(&owner, "machine=a4&size=8").await;

    let page = owner
        .submit(&page.form("Ask Google").fill("size", "16"))
        .await;
    page.assert_says("--total-count=16");

    let too_many = owner.submit(&page.form("Update").fill("size", "81")).await;
    let page = owner
        .submit(&too_many.form("Update").fill("size", "4"))
        .await;
    assert_eq!(page.form("Ask Google").values("region"), ["us-east5"]);
    assert_eq!(app.calls_to(ADVICE).len(), 2);

    // Enter in the field presses Update.
    let page = owner
        .submit(&page.form("Update").fill("region", "us-west4"))
        .await;
    page.assert_says("Google suggests us-west4-");
}

#[tokio::test]
async fn only_gpus_are_booked_with_a_deployment_type() {
    let owner = TestApp::start().await.owner().await;

    ask(&owner, "machine=v6e&size=8")
        .await
        .assert_says("--chip-count=8")
        .assert_omits("--deployment-type")
        .assert_omits("--workload-type");
    ask(&owner, "machine=a4&size=8")
        .await
        .assert_says("--deployment-type=DENSE");
}

#[tokio::test]
async fn gpus_can_be_booked_60_days_ahead_and_no_further() {
    let app = TestApp::start().await;
    let owner = app.owner().await;
    let starting = |day| {
        format!("{CALENDAR}&machine=a4&size=8&project=ml-infra-dev&region=us-east5&start={day}")
    };

    let late = owner.get(&starting("2027-01-15")).await;
    late.assert_says("Calendar mode shows GPUs 60 days ahead, so the latest start is 5 Jan 2027.");
    assert!(app.calls_to(ADVICE).is_empty());

    let last = owner.json(&starting("2027-01-05")).await;
    assert_eq!(
        last["availability"]["starts"],
        json!(["2027-01-05T00:00:00Z", "2027-01-05T08:00:00Z"])
    );
}
