//! `berth local`, with credentials that only the simulator knows.

use aws_lc_rs::{
    encoding::{AsDer, Pkcs8V1Der},
    rsa::{KeyPair, KeySize},
};
use axum::http::Method;
use base64::{Engine, prelude::BASE64_STANDARD};
use serde_json::{Value, json};
use sim::demo::{OWNER, SERVICE_ACCOUNT};

use crate::harness::{Browser, DEV, Launch, TestApp};

const GCLOUD_FILE: &str = ".config/gcloud/application_default_credentials.json";

fn user(name: &str) -> Value {
    json!({
        "type": "authorized_user",
        "client_id": "gcloud",
        "client_secret": "hunter2",
        "refresh_token": format!("sim-refresh-{name}"),
        "quota_project_id": "ml-infra-dev",
    })
}

/// `berth local` for someone who has run `gcloud auth application-default login` as the owner.
fn local(app: &TestApp) -> Launch {
    Launch::new(app, "local").with_file(GCLOUD_FILE, user("owner"))
}

async fn maker_of_a_change(browser: &Browser) -> String {
    let change = browser
        .apply(&browser.review(DEV, "add=team-llm").await)
        .await;
    change
        .assert_says("Google applied the change")
        .fact("Made by")
}

#[tokio::test]
async fn it_uses_gclouds_login_and_has_no_sign_in() {
    let app = TestApp::start().await;
    let berth = local(&app).start().await;
    let browser = berth.app.anonymous();

    assert_eq!(maker_of_a_change(&browser).await, OWNER);

    assert!(!browser.get(DEV).await.has_button("Sign out"));
    assert_eq!(
        browser.get(&domain::links::login(DEV)).await.location(),
        DEV
    );
    assert_eq!(
        app.calls_to("/v3/")[0].headers["x-goog-user-project"],
        "ml-infra-dev"
    );
}

#[tokio::test]
async fn a_rejected_token_is_renewed_and_a_dead_login_says_how_to_renew_it() {
    let app = TestApp::start().await;
    let berth = local(&app).start().await;
    let (browser, raw) = (berth.app.anonymous(), format!("{DEV}/raw"));
    let advice = "gcloud auth application-default login";

    app.sim.expire_access_tokens();
    browser.get(&raw).await.assert_status(200);

    app.sim.revoke_grants_with_subtype(OWNER, "invalid_rapt");
    browser
        .get(&raw)
        .await
        .assert_status(503)
        .assert_says(advice);
    assert!(local(&app).refusal().await.contains(advice));
}

#[tokio::test]
async fn it_uses_a_service_account_key() {
    let app = TestApp::start().await;
    let key: Pkcs8V1Der = KeyPair::generate(KeySize::Rsa2048)
        .unwrap()
        .as_der()
        .unwrap();
    let key = BASE64_STANDARD.encode(key.as_ref());
    let file = json!({
        "type": "service_account",
        "project_id": "ml-infra-prod",
        "client_email": SERVICE_ACCOUNT,
        "private_key": format!("-----BEGIN PRIVATE KEY-----\n{key}\n-----END PRIVATE KEY-----\n"),
        "token_uri": format!("{}/token", app.sim.origin()),
    });
    let launch = local(&app)
        .with_file("key.json", file)
        .set("GOOGLE_APPLICATION_CREDENTIALS", "key.json");

    let berth = launch.start().await;

    assert_eq!(
        maker_of_a_change(&berth.app.anonymous()).await,
        SERVICE_ACCOUNT
    );
    assert_eq!(app.writes()[0].account.as_deref(), Some(SERVICE_ACCOUNT));
}

#[cfg(unix)]
#[tokio::test]
async fn it_uses_the_gcloud_command_and_then_names_the_system_user() {
    let app = TestApp::start().await;
    let with_gcloud = || {
        Launch::new(&app, "local")
            .set("BERTH_USE_GCLOUD", "true")
            .set("USER", "ada")
    };
    assert!(with_gcloud().refusal().await.contains("--use-gcloud"));

    let berth = with_gcloud()
        .with_program("gcloud", "echo sim-owner")
        .start()
        .await;

    assert_eq!(maker_of_a_change(&berth.app.anonymous()).await, "ada");
}

#[tokio::test]
async fn credentials_that_are_missing_or_unusable_are_an_error_with_no_fallback() {
    let app = TestApp::start().await;
    let named = |file: Value| {
        local(&app)
            .with_file("named.json", file)
            .set("BERTH_CREDENTIALS", "named.json")
    };
    for (launch, cause) in [
        (Launch::new(&app, "local"), "none were found"),
        (
            local(&app).set("CLOUDSDK_CONFIG", "elsewhere"),
            "none were found",
        ),
        (
            local(&app).set("BERTH_CREDENTIALS", "gone.json"),
            "cannot read gone.json",
        ),
        (
            local(&app).set("GOOGLE_APPLICATION_CREDENTIALS", "gone.json"),
            "cannot read gone.json",
        ),
        (named(json!("hunter2")), "is not a Google credentials file"),
        (
            named(json!({ "type": "external_account" })),
            "“external_account”",
        ),
        (
            named(json!({ "type": "service_account", "private_key": "hunter2" })),
            "unusable",
        ),
        // With no token in the file, nothing could be sent there even if the check broke.
        (
            named(json!({ "type": "authorized_user", "token_uri": "http://berth.invalid" })),
            "loopback only",
        ),
    ] {
        let refusal = launch.refusal().await;
        assert!(
            refusal.contains("--credentials") && refusal.contains(cause),
            "{refusal}"
        );
        assert!(!refusal.contains("hunter2"), "{refusal}");
    }
    assert!(app.sim.calls().is_empty());
}

#[tokio::test]
async fn it_will_not_listen_beyond_loopback() {
    let app = TestApp::start().await;
    // Without credentials it stops before it binds, even if the check broke.
    let refusal = Launch::new(&app, "local")
        .set("BERTH_LISTEN", "0.0.0.0:0")
        .refusal()
        .await;
    assert!(
        refusal.contains("--listen") && refusal.contains("not a loopback address"),
        "{refusal}"
    );
}

#[tokio::test]
async fn it_resists_dns_rebinding_and_other_local_ports() {
    let app = TestApp::start().await;
    let berth = local(&app).start().await;
    let browser = berth.app.anonymous();
    for (host, status) in [
        ("other.test", 403),
        ("localhost.other.test", 403),
        ("127.0.0.1.other.test", 403),
        ("localhost:8080", 200),
    ] {
        browser
            .request(Method::GET, DEV)
            .header("host", host)
            .send()
            .await
            .assert_status(status);
    }

    let form = browser.review(DEV, "add=team-llm").await.form("Apply");
    for site in ["same-site", ""] {
        let request = browser.press(&form).header("origin", "http://127.0.0.1:1");
        request
            .header("sec-fetch-site", site)
            .send()
            .await
            .assert_status(403);
    }
    assert!(app.writes().is_empty());
}
