//! The flags that turn the watcher on, in the real binary.

use axum::http::StatusCode;
use serde_json::{Value, json};
use sim::{Effect, Fault, demo, permission};

use super::{POOL, one_pool};
use crate::harness::{Chat, Launch, Process, eventually};

fn login(name: &str) -> Value {
    json!({"type": "authorized_user", "client_id": "gcloud", "client_secret": "hunter2", "refresh_token": format!("sim-refresh-{name}")})
}

fn quickly(launch: Launch) -> Launch {
    launch
        .set("BERTH_PROJECT", "ml-infra-dev")
        .set("BERTH_WATCH_SECONDS", "1")
        .set("BERTH_METRICS_LISTEN", "127.0.0.1:0")
}

async fn after_rounds(berth: &Process, count: f64) {
    eventually(async || (berth.metric("berth_watcher_rounds_total").await >= count).then_some(()))
        .await;
}

#[tokio::test]
async fn the_attached_account_watches_with_read_only_scopes_and_one_replica_at_a_time() {
    let (app, owners, vision) = (
        one_pool().start().await,
        Chat::start(Some(StatusCode::OK)).await,
        Chat::start(Some(StatusCode::OK)).await,
    );
    let launch = || {
        quickly(Launch::serve(&app))
            .set("BERTH_WATCH_ATTACHED", "true")
            .set("BERTH_WEBHOOK_URL", &owners.url)
            .set(
                "BERTH_PROJECT_WEBHOOK",
                &format!("team-vision={}", vision.url),
            )
    };
    let mut first = launch().start().await;
    after_rounds(&first, 1.).await;
    let second = launch().start().await;

    app.reservation(POOL, |pool| pool.blocks[0].sub_blocks[0].degraded_hosts = 1);

    assert!(owners.texts(2).await[1].ends_with(&format!("https://berth.test{POOL}/topology")));
    assert!(vision.texts(1).await[0].contains("Projects affected: team-vision."));
    assert_eq!(second.metric("berth_watcher_rounds_total").await, 0.);
    assert_eq!(first.metric("berth_watcher_reservations").await, 1.);
    assert!(first.metric("berth_watcher_round_seconds").await > 0.);
    let scopes = &app.calls_to("/default/token")[0].query[0].1;
    assert!(
        scopes
            .split(',')
            .all(|scope| scope.ends_with("readonly") || scope.ends_with("read-only")),
        "{scopes}"
    );
    assert!(
        first.log().contains(demo::WATCHER)
            && !first.log().contains("hunter2")
            && !first.log().contains("ya29")
    );

    #[cfg(unix)]
    {
        first.terminate();
        first.exit_status().await;
        app.sim.expire_access_tokens();
        after_rounds(&second, 2.).await;
        assert_eq!(second.metric("berth_watcher_unreadable_projects").await, 0.);
        assert_eq!(owners.texts(2).await.len(), 2);
    }
}

#[tokio::test]
async fn a_credentials_file_or_your_own_login_can_watch() {
    for (flag, value, account) in [
        ("BERTH_WATCH_CREDENTIALS", "watcher.json", demo::WATCHER),
        ("BERTH_WATCH", "1", demo::OWNER),
    ] {
        let app = one_pool().start().await;
        let launch = quickly(Launch::new(&app, "local"))
            .with_file("own.json", login("owner"))
            .with_file("watcher.json", login("berth-watcher"));

        let berth = launch
            .set("BERTH_CREDENTIALS", "own.json")
            .set(flag, value)
            .start()
            .await;

        after_rounds(&berth, 1.).await;
        assert_eq!(
            app.calls_to("/aggregated/reservations")[0]
                .account
                .as_deref(),
            Some(account)
        );
    }
}

#[tokio::test]
async fn a_flag_that_cannot_work_is_named_at_start_up() {
    let app = one_pool().start().await;
    app.sim.inject(Fault::new(
        "GET",
        "/computeMetadata/",
        Effect::error(404, "notFound", "No account."),
    ));
    let url = format!("{}/hook?key=hunter2", app.sim.origin());

    for (variable, value, message) in [
        (
            "BERTH_WATCH_ATTACHED",
            "1".to_owned(),
            "--watch-attached: The attached service account gave no token",
        ),
        (
            "BERTH_WATCH_CREDENTIALS",
            "none.json".to_owned(),
            "--watch-credentials: cannot read none.json",
        ),
        ("BERTH_WATCH_SECONDS", "0".to_owned(), "--watch-seconds"),
        (
            "BERTH_PROJECT_WEBHOOK",
            url.clone(),
            "--project-webhook: each must be PROJECT=URL",
        ),
        (
            "BERTH_PROJECT_WEBHOOK",
            "team-llm=hunter2".to_owned(),
            "--project-webhook: for team-llm, it is not an http",
        ),
        (
            "BERTH_PROJECT_WEBHOOK",
            format!("team-llm={url}, team-llm={url}"),
            "team-llm is given twice",
        ),
    ] {
        let refusal = Launch::serve(&app).set(variable, &value).refusal().await;
        assert!(
            refusal.contains(message) && !refusal.contains("hunter2"),
            "{refusal}"
        );
    }
}

#[tokio::test]
async fn the_doctor_checks_the_watcher_s_identity_and_permissions() {
    let app = one_pool().start().await;
    let doctor = || {
        Launch::new(&app, "doctor")
            .with_file("own.json", login("owner"))
            .set("BERTH_CREDENTIALS", "own.json")
            .set("BERTH_PROJECT", "ml-infra-dev")
    };
    let assert_says = |report: String, findings: &[&str]| {
        for finding in findings {
            assert!(report.contains(finding), "no “{finding}” in:\n{report}");
        }
    };

    let report = doctor().set("BERTH_WATCH_ATTACHED", "1").output().await;
    assert_says(
        report,
        &[
            &format!("watching as {}", demo::WATCHER),
            "ok    list commitments\n  ok    ask about its permissions",
            "ok    list operations",
            "0 failures, 0 warnings",
        ],
    );

    let report = doctor()
        .set("BERTH_WATCH_CREDENTIALS", "own.json")
        .output()
        .await;
    assert_says(
        report,
        &["it has compute.reservations.update, which it never uses"],
    );

    app.sim.edit(|world| {
        world.revoke(
            demo::WATCHER,
            "ml-infra-dev",
            &[permission::BLOCKS_LIST, permission::OPERATIONS_LIST],
        )
    });
    let launch = doctor()
        .set("BERTH_WATCH_ATTACHED", "1")
        .set("BERTH_PROJECT", "ml-infra-dev,finance-quant");
    let report = launch
        .set(
            "BERTH_PROJECT_WEBHOOK",
            &format!("team-stealth={}/hook", app.sim.origin()),
        )
        .refusal()
        .await;
    assert_says(
        report,
        &[
            "so faults of sub-blocks are not seen",
            "compute.zoneOperations.list",
            "Watcher in finance-quant\n  FAIL",
            "the watcher cannot look up team-stealth",
        ],
    );
    assert!(app.writes().is_empty());
}
