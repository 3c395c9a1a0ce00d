//! `berth doctor`, which says what is wrong and changes nothing.

use portal::store::DatabaseUrl;
use serde_json::json;
use sim::{Effect, Fault, demo, permission};

use crate::harness::{DEV, Launch, SECRET_KEY, TRAIN, TestApp};

fn doctor(app: &TestApp, account: &str, projects: &str) -> Launch {
    let credentials = json!({
        "type": "authorized_user",
        "client_id": "gcloud",
        "client_secret": "hunter2",
        "refresh_token": format!("sim-refresh-{account}"),
    });
    Launch::new(app, "doctor")
        .with_file("login.json", credentials)
        .set("BERTH_CREDENTIALS", "login.json")
        .set("BERTH_PROJECT", projects)
}

#[track_caller]
fn assert_says(report: &str, findings: &[&str]) {
    for finding in findings {
        assert!(report.contains(finding), "no “{finding}” in:\n{report}");
    }
}

#[tokio::test]
async fn it_reads_everything_knows_all_of_the_demo_and_writes_nothing() {
    let app = TestApp::start().await;
    let projects = "ml-infra-prod,ml-infra-dev,gpu-platform,research-sandbox";

    let launch = doctor(&app, "owner", projects).set("BERTH_READ_ALL", "1");
    let report = launch.output().await;

    assert_says(
        &report,
        &[
            "is up to date",
            "acting as owner@example.com",
            "ok    list hosts",
            "ironwood-train in us-central1-c: all known, with 2 blocks and 48 sub-blocks",
            "the org policy forbids this project to share",
            "0 failures, 1 warning",
        ],
    );
    assert_eq!(report.matches("all known").count(), 11);
    assert!(app.writes().is_empty());
}

#[tokio::test]
async fn it_names_each_missing_permission_and_api_with_its_remedy() {
    let app = TestApp::with_world(|world| {
        world.revoke(demo::VIEWER, "ml-infra-prod", permission::READ_TOPOLOGY);
    })
    .await;
    app.sim.inject(Fault::new(
        "GET",
        "gpu-platform/aggregated",
        Effect::ApiNotEnabled,
    ));

    let launch = doctor(&app, "viewer", "ml-infra-prod,gpu-platform,finance-quant");

    assert_says(
        &launch.refusal().await,
        &[
            "compute.reservations.update",
            "compute.zoneOperations.get is missing",
            "so there is no map",
            "compute.reservationBlocks.list",
            "gcloud services enable compute.googleapis.com --project=gpu-platform",
            "finance-quant for a role with the permission compute.reservations.list",
            "2 failures",
        ],
    );
}

#[tokio::test]
async fn a_mistyped_project_is_one_failure_and_no_warnings() {
    let app = TestApp::start().await;

    let report = doctor(&app, "owner", "ml-infra-prdo").refusal().await;

    assert_says(
        &report,
        &[
            "there is not a project to try it on",
            "1 failure, 0 warnings",
        ],
    );
}

#[tokio::test]
async fn it_reports_fields_and_values_that_berth_does_not_know() {
    let app = TestApp::start().await;
    app.reservation(DEV, |dev| {
        dev.overrides = json!({
            "quantumMode": true,
            "deleteAtTime": "soon",
            "aggregateReservation": {"vmFamily": "VM_FAMILY_TPU9"},
        });
    });
    app.reservation(TRAIN, |train| {
        train.blocks[1].sub_blocks[5].overrides =
            json!({"healthInfo": {"healthStatus": "ON_FIRE"}});
    });

    let launch = doctor(&app, "owner", "ml-infra-prod,ml-infra-dev").set("BERTH_READ_ALL", "1");

    assert_says(
        &launch.output().await,
        &[
            "unknown field reservation.quantumMode",
            r#"unknown value "soon" of reservation.deleteAtTime"#,
            r#"unknown value "VM_FAMILY_TPU9" of reservation.aggregateReservation.vmFamily"#,
            r#"unknown value "ON_FIRE" of subBlock.healthInfo.healthStatus"#,
            "0 failures, 2 warnings",
        ],
    );
}

#[tokio::test]
async fn it_checks_the_set_up_of_serve_without_credentials_or_creating_a_database() {
    let app = TestApp::start().await;
    let folder = tempfile::tempdir().unwrap();
    let database = format!("sqlite://{}/new/berth.db", folder.path().display());
    let serve = || {
        Launch::new(&app, "doctor")
            .set("BERTH_DATABASE_URL", &database)
            .set("BERTH_PUBLIC_URL", "https://berth.test")
            .set("BERTH_OAUTH_CLIENT_ID", sim::CLIENT_ID)
            .set("BERTH_OAUTH_CLIENT_SECRET", sim::CLIENT_SECRET)
            .set("BERTH_SECRET_KEY", SECRET_KEY)
            .set("BERTH_ALLOWED_DOMAIN", "example.com")
    };

    assert_says(
        &serve().output().await,
        &[
            "redirect URI https://berth.test/auth/callback",
            "is new",
            "skip  projects",
        ],
    );
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);

    let broken = serve()
        .unset("BERTH_SECRET_KEY")
        .with_file(
            "notes.txt",
            "These words are no database, however many there are.",
        )
        .set("BERTH_DATABASE_URL", "sqlite://notes.txt")
        .set(
            "BERTH_OAUTH_ISSUER",
            &format!("{}/nowhere", app.sim.origin()),
        )
        .set("BERTH_READ_ALL", "1");
    assert_says(
        &broken.refusal().await,
        &[
            "--secret-key: it is required",
            "notes.txt cannot be used",
            "OpenID discovery failed",
            "gcloud auth application-default login",
            "4 failures",
        ],
    );
}

#[tokio::test]
async fn it_checks_the_webhook_of_local_too() {
    let app = TestApp::start().await;

    let launch = doctor(&app, "owner", "ml-infra-dev").set("BERTH_WEBHOOK_URL", "our channel");

    assert_says(
        &launch.refusal().await,
        &["FAIL  --webhook-url", "1 failure"],
    );
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_database_that_only_others_may_write_to_is_a_failure() {
    use std::{
        fs::{Permissions, set_permissions},
        os::unix::fs::PermissionsExt,
    };

    let app = TestApp::start().await;
    let folder = tempfile::tempdir().unwrap();
    set_permissions(&folder, Permissions::from_mode(0o575)).unwrap();
    let mut urls = vec![format!("sqlite://{}/new/berth.db", folder.path().display())];
    match app.test_database().url() {
        DatabaseUrl::Postgres(url) => {
            urls.push(format!("{url}?options[default_transaction_read_only]=on"))
        }
        DatabaseUrl::Sqlite(file) => {
            set_permissions(file, Permissions::from_mode(0o464)).unwrap();
            urls.push(app.test_database().flag());
        }
    }

    for url in urls {
        let launch = doctor(&app, "owner", "ml-infra-dev").set("BERTH_DATABASE_URL", &url);
        let report = launch.bound_by_file_modes().refusal().await;
        assert_says(&report, &["cannot be used", "1 failure"]);
    }
}
