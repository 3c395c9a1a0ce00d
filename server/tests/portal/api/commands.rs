//! The flags for tokens and figures, on the real binary.

use std::collections::BTreeSet;

use sim::{Effect, Fault, demo};

use super::{CLOUD_PLATFORM, LIST, Script, gcloud_token};
use crate::harness::{Launch, Process, SECRET_KEY, TestApp, eventually};

#[tokio::test]
async fn the_flags_say_whose_tokens_are_accepted_and_none_is_logged() {
    let app = TestApp::start().await;
    let launch = || {
        Launch::serve(&app)
            .set("BERTH_ALLOW_BEARER", "true")
            .set("BERTH_PROJECT", "ml-infra-dev")
    };
    let usual = launch().set("BERTH_LOG", "trace").start().await;
    let listed = launch()
        .set("BERTH_ALLOWED_AUDIENCE", "our-tool, our-other-tool")
        .set(
            "BERTH_ALLOWED_SERVICE_ACCOUNT",
            &format!(" serviceAccount:{}", demo::SERVICE_ACCOUNT),
        );
    let listed = listed.start().await;

    let from = |client| {
        app.sim
            .issue_access_token(demo::OWNER, client, &["email", CLOUD_PLATFORM])
    };
    for (token, statuses) in [
        (gcloud_token(&app, demo::OWNER), [200, 401]),
        (from(sim::CLIENT_ID), [200, 401]),
        (from("our-other-tool"), [401, 200]),
        (gcloud_token(&app, demo::SERVICE_ACCOUNT), [403, 200]),
    ] {
        for (berth, status) in [&usual, &listed].into_iter().zip(statuses) {
            Script::new(&berth.app, &token)
                .get(LIST)
                .await
                .assert_status(status);
        }
    }
    assert!(usual.log().contains(LIST));
    assert!(!usual.log().contains("ya29."));
}

#[tokio::test]
async fn a_flag_that_would_do_nothing_is_refused() {
    let app = TestApp::start().await;
    for (variable, value, words) in [
        (
            "BERTH_ALLOWED_AUDIENCE",
            "our-tool",
            "--allow-bearer: it is required",
        ),
        (
            "BERTH_ALLOWED_SERVICE_ACCOUNT",
            demo::OWNER,
            "one account's address",
        ),
        ("BERTH_METRICS_CAPACITY", "true", "turns the watcher on"),
    ] {
        let said = Launch::serve(&app).set(variable, value).refusal().await;
        assert!(said.contains(words), "{said}");
    }
}

#[tokio::test]
async fn doctor_checks_that_tokens_can_be_checked() {
    let app = TestApp::start().await;
    let doctor = || {
        Launch::new(&app, "doctor")
            .set("BERTH_PUBLIC_URL", "http://127.0.0.1:8080")
            .set("BERTH_OAUTH_CLIENT_ID", sim::CLIENT_ID)
            .set("BERTH_OAUTH_CLIENT_SECRET", sim::CLIENT_SECRET)
            .set("BERTH_SECRET_KEY", SECRET_KEY)
            .set("BERTH_ALLOW_BEARER", "true")
    };
    assert!(doctor().output().await.contains("/tokeninfo checks tokens"));
    app.sim
        .inject(Fault::new("POST", "/tokeninfo", Effect::Html));
    assert!(
        doctor()
            .refusal()
            .await
            .contains("did not refuse a made-up token")
    );
}

/// Its series about reservations, apart from the time of the reading.
async fn figures(berth: &Process) -> BTreeSet<String> {
    let metrics = berth.metrics().await;
    let series = metrics
        .lines()
        .filter(|line| line.starts_with("berth_reservation_"));
    series
        .filter(|line| !line.contains("last_observed"))
        .map(str::to_owned)
        .collect()
}

#[tokio::test]
async fn every_replica_with_the_flag_gives_the_figures_and_drops_those_that_are_gone() {
    let app = TestApp::start().await;
    let launch = |capacity| {
        Launch::serve(&app)
            .set("BERTH_PROJECT", "ml-infra-dev")
            .set("BERTH_WATCH_ATTACHED", "true")
            .set("BERTH_WATCH_SECONDS", "1")
            .set("BERTH_METRICS_CAPACITY", capacity)
    };
    let watching = launch("true").start().await;
    let given =
        eventually(async || Some(figures(&watching).await).filter(|all| !all.is_empty())).await;
    let labels = r#"owner_project="ml-infra-dev",zone="us-central1-c",reservation="ironwood-dev",hardware="TPU7x""#;
    for series in [
        format!("reserved_chips{{{labels}}} 128"),
        format!(r#"used_chips{{{labels},project="ml-infra-dev"}} 8"#),
        format!(r#"idle_chips{{{labels},cause="stranded"}} 56"#),
        format!("degraded_sub_blocks{{{labels}}} 0"),
        format!("largest_slice_chips{{{labels}}} 64"),
    ] {
        assert!(
            given.contains(&format!("berth_reservation_{series}")),
            "no {series} in {given:#?}"
        );
    }

    let (other, private) = (launch("true").start().await, launch("false").start().await);
    assert_eq!(figures(&other).await, given);
    assert!(!private.metrics().await.contains("ml-infra"));

    app.sim
        .edit(|world| world.remove_reservation("ml-infra-dev", "us-central1-c", "ironwood-dev"));
    eventually(async || (!other.metrics().await.contains("ironwood-dev")).then_some(())).await;
    assert!(other.metrics().await.contains("v4-pool"));
}
