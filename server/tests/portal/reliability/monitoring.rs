//! What an operator sees: the log and the metrics.

use axum::http::Method;
use serde_json::Value;
use sim::{Effect, Fault, demo};

use super::{THREE_STEPS, begin_and_hold, ended, serving};
use crate::{
    harness::{DEV, Launch, Page, Process, TestApp, eventually, until},
    pool::POOL,
};

/// Fails if anything but the announcement on standard output is not JSON.
fn events(berth: &Process) -> Vec<Value> {
    let log = berth.log();
    let lines = log
        .lines()
        .filter(|line| !line.starts_with("Berth is ready"));
    lines
        .map(|line| serde_json::from_str(line).expect(line))
        .collect()
}

/// The events of the request whose ID is on `page`.
fn events_of(berth: &Process, page: &Page) -> Vec<Value> {
    let id = page.header("x-request-id").unwrap();
    page.assert_says(&format!("Request ID {id}"));
    let mut events = events(berth);
    events.retain(|event| event["span"]["request_id"] == id);
    events
}

async fn logging_json(app: &TestApp) -> Process {
    Launch::serve(app)
        .set("BERTH_LOG_FORMAT", "json")
        .start()
        .await
}

#[tokio::test]
async fn the_id_on_an_error_page_finds_its_cause_in_the_log() {
    let app = TestApp::start().await;
    let berth = logging_json(&app).await;
    let owner = berth.app.owner().await;
    app.sim
        .inject(Fault::new("GET", "/ironwood-dev$", Effect::OversizedJson));

    let failed = events_of(&berth, owner.get(DEV).await.assert_status(502));
    let missing = events_of(
        &berth,
        owner.get("/nowhere?q=private").await.assert_status(404),
    );

    assert!(
        failed.iter().any(|event| event["cause"] == "Oversized"),
        "{failed:?}"
    );
    let answered = failed.last().unwrap();
    assert!(answered["level"] == "WARN" && answered["status"] == 502 && answered["path"] == DEV);
    assert!(
        missing.len() == 1 && missing[0]["path"] == "/nowhere",
        "{missing:?}"
    );
}

#[tokio::test]
async fn a_read_on_a_task_of_its_own_is_logged_under_its_requests_id() {
    let app = TestApp::start().await;
    let berth = logging_json(&app).await;
    let owner = berth.app.owner().await;
    app.sim
        .inject(Fault::new("GET", "/aggregated/", Effect::OversizedJson));

    let page = owner.get("/projects/ml-infra-dev").await;

    let is_failure = |event: &Value| event["cause"] == "Oversized";
    let failure = eventually(async || events(&berth).into_iter().find(is_failure)).await;
    assert_eq!(
        failure["span"]["request_id"],
        page.header("x-request-id").unwrap()
    );
}

#[tokio::test]
async fn a_request_cannot_choose_its_id() {
    let app = TestApp::start().await;
    let browser = app.anonymous();
    let first = browser.get("/health").await;
    let id = first.header("x-request-id").unwrap();

    let second = browser
        .request(Method::GET, "/health")
        .header("x-request-id", id);

    assert_ne!(second.send().await.header("x-request-id").unwrap(), id);
}

#[tokio::test]
async fn only_audit_events_name_a_person_and_a_change_is_one_of_them() {
    let app = TestApp::start().await;
    let berth = logging_json(&app).await;
    let owner = berth.app.owner().await;
    let form = owner.review(DEV, "add=team-llm").await.form("Apply");
    owner.submit_and_wait(&form.fill("reason", "\"Q4\"")).await;
    owner.get("/nowhere").await;
    until(|| berth.log().contains("A change to sharing ended")).await;

    let mut named = events(&berth);
    named.retain(|event| event.to_string().contains(demo::OWNER));

    assert!(
        named.iter().all(|event| event["target"] == "audit"),
        "{named:?}"
    );
    let [_signed_in, change] = named.as_slice() else {
        panic!("{named:?}");
    };
    assert!(
        change["state"] == "done" && change["reason"] == "\"Q4\"",
        "{change}"
    );
}

#[tokio::test]
async fn metrics_count_requests_calls_and_changes_and_name_nobody() {
    let (app, berth, owner) = serving().await;
    app.sim
        .inject(Fault::new("PATCH", "", Effect::RateLimit).times(1));
    let address = begin_and_hold(&app, &owner, THREE_STEPS).await;
    assert_eq!(berth.metric("berth_changes_running").await, 1.);
    app.sim.release_operations();
    ended(&owner, &address).await;
    eventually(async || (berth.metric("berth_changes_running").await == 0.).then_some(())).await;
    owner.get(POOL).await.assert_status(200);
    owner.json(POOL).await;
    owner.get("/metrics").await.assert_status(404);

    let route = r#"route="/projects/{project}/zones/{zone}/reservations/{name}""#;
    let patches = r#"berth_google_calls_total{service="compute",method="PATCH""#;
    for (series, value) in [
        (
            format!(r#"berth_requests_total{{{route},status="200"}}"#),
            2.,
        ),
        (
            format!("berth_request_duration_seconds_count{{{route}}}"),
            2.,
        ),
        (
            r#"berth_requests_total{route="/auth/callback",status="303"}"#.to_owned(),
            1.,
        ),
        (
            r#"berth_requests_total{route="none",status="404"}"#.to_owned(),
            1.,
        ),
        (format!(r#"{patches},outcome="ok"}}"#), 3.),
        (format!(r#"{patches},outcome="rate_limited"}}"#), 1.),
        (
            r#"berth_google_calls_total{service="sign_in",method="POST",outcome="ok"}"#.to_owned(),
            1.,
        ),
        (r#"berth_changes_total{state="done"}"#.to_owned(), 1.),
        (r#"berth_changes_total{state="interrupted"}"#.to_owned(), 0.),
    ] {
        assert_eq!(berth.metric(&series).await, value, "{series}");
    }
    for result in ["hit", "miss"] {
        let series = format!(r#"berth_cache_reads_total{{result="{result}"}}"#);
        assert!(berth.metric(&series).await > 0., "{series}");
    }
    let metrics = berth.metrics().await;
    let names = ["example.com", "ml-infra", "team-", &address].map(String::from);
    for private in owner.secrets().iter().chain(&names) {
        assert!(!metrics.contains(private), "{private} in {metrics}");
    }
}
