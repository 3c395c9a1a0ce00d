//! The trip to the issuer and back.

use std::collections::HashSet;

use axum::http::Method;
use jiff::SignedDuration;
use serde_json::json;
use sim::{Effect, Fault, demo::OWNER};
use url::Url;

use crate::harness::{Browser, DEV, NOW, TestApp};

fn parameter(url: &Url, name: &str) -> String {
    let found = url.query_pairs().find(|(key, _)| key == name);
    found
        .map(|(_, value)| value.into_owned())
        .unwrap_or_default()
}

/// The callback of a new sign-in, which has not been opened yet.
async fn callback(browser: &Browser, next: &str) -> String {
    browser
        .consent(&browser.begin_sign_in(next).await, OWNER)
        .await
}

fn parameter_of_callback(callback: &str, name: &str) -> String {
    parameter(
        &format!("https://berth.test{callback}").parse().unwrap(),
        name,
    )
}

#[tokio::test]
async fn a_deep_link_survives_sign_in() {
    let app = TestApp::start().await;
    let browser = app.anonymous();
    let link = format!("{DEV}/sharing/review?add=team-llm,team-vision&reason=50%25+more%26");

    let to_issuer = browser.follow(browser.get(&link).await).await;
    let back = browser
        .consent(&to_issuer.location().parse().unwrap(), OWNER)
        .await;
    let review = browser.follow(browser.get(&back).await).await;

    assert_eq!(review.address, link);
    assert_eq!(review.form("Apply").values("reason"), ["50% more&"]);
}

#[tokio::test]
async fn each_attempt_has_its_own_state_nonce_and_challenge() {
    let app = TestApp::start().await;
    let browser = app.anonymous();
    let attempts = [
        browser.begin_sign_in("/").await,
        browser.begin_sign_in("/").await,
    ];

    let secrets_of = |url| ["state", "nonce", "code_challenge"].map(|name| parameter(url, name));
    let secrets: HashSet<_> = attempts.iter().flat_map(secrets_of).collect();
    assert_eq!(secrets.len(), 6);
    assert!(secrets.iter().all(|secret| secret.len() >= 22));
    assert_eq!(
        ["code_challenge_method", "access_type", "prompt"]
            .map(|name| parameter(&attempts[0], name)),
        ["S256", "offline", "consent"]
    );
}

#[tokio::test]
async fn a_missing_wrong_foreign_or_expired_state_asks_for_no_token() {
    let app = TestApp::start().await;
    let (browser, other, cookieless) = (app.anonymous(), app.anonymous(), app.anonymous());
    let address = callback(&browser, "/").await;
    let without_state = format!(
        "/auth/callback?code={}",
        parameter_of_callback(&address, "code")
    );
    other.begin_sign_in("/").await;

    let mut refusals = vec![
        browser.get(&without_state).await,
        browser.get(&format!("{without_state}&state=guess")).await,
        other.get(&address).await,
        cookieless.get(&address).await,
    ];
    app.advance(SignedDuration::from_mins(10));
    refusals.push(browser.get(&address).await);

    for refusal in refusals {
        refusal.assert_status(401).assert_says("no longer valid");
        assert_eq!(refusal.header("set-cookie"), None);
    }
    assert!(app.calls_to("/token").is_empty());
}

#[tokio::test]
async fn a_callback_works_once_even_when_two_arrive_together() {
    let app = TestApp::start().await;
    let browser = app.anonymous();
    let address = callback(&browser, "/").await;

    let (first, second) = tokio::join!(browser.get(&address), browser.get(&address));

    assert_eq!(
        HashSet::from([first.status, second.status]),
        [303, 401].into()
    );
    assert_eq!(browser.get(&address).await.header("set-cookie"), None);
    assert_eq!(app.calls_to("/token").len(), 1);
}

#[tokio::test]
async fn two_tabs_can_sign_in_side_by_side() {
    let app = TestApp::start().await;
    let browser = app.anonymous();
    let (first, second) = (
        callback(&browser, DEV).await,
        callback(&browser, "/search").await,
    );

    assert_eq!(browser.get(&second).await.location(), "/search");
    assert_eq!(browser.get(&first).await.location(), DEV);
    assert!(browser.is_signed_in().await);
}

#[tokio::test]
async fn abandoned_attempts_are_bounded_and_expire() {
    let app = TestApp::start().await;
    let waiting = async || {
        app.anonymous().begin_sign_in("/").await;
        let count = sqlx::query_scalar::<_, i64>("SELECT COUNT(*) FROM sign_in_attempts");
        count.fetch_one(app.database()).await.unwrap()
    };
    let flood = sqlx::query(
        "WITH RECURSIVE counter (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM counter WHERE n < 6000)
         INSERT INTO sign_in_attempts SELECT CAST(n AS TEXT), '', '', $1 + n FROM counter",
    );
    flood
        .bind(NOW.as_millisecond())
        .execute(app.database())
        .await
        .unwrap();

    assert_eq!(waiting().await, 5_000);
    app.advance(SignedDuration::from_mins(11));
    app.run_jobs().await;
    assert_eq!(waiting().await, 1);
}

#[tokio::test]
async fn a_code_from_another_attempt_fails() {
    let app = TestApp::start().await;
    let browser = app.anonymous();
    let code = parameter_of_callback(&callback(&browser, "/").await, "code");
    let state = parameter(&browser.begin_sign_in("/").await, "state");

    browser
        .get(&format!("/auth/callback?code={code}&state={state}"))
        .await
        .assert_status(401);

    assert_eq!(app.calls_to("/token")[0].status, 400);
    assert!(!browser.is_signed_in().await);
}

#[tokio::test]
async fn every_claim_is_enforced() {
    let app = TestApp::start().await;
    for (claims, message) in [
        (json!({ "iss": "https://issuer.test" }), "another issuer"),
        (json!({ "aud": "another-client" }), "another application"),
        (json!({ "nonce": "stale" }), "another sign-in attempt"),
        (json!({ "nonce": null }), "another sign-in attempt"),
        (json!({ "exp": NOW.as_second() }), "already expired"),
        (json!({ "email_verified": false }), "not verified"),
        (json!({ "hd": null }), "not in a domain"),
        (json!({ "hd": "example.com.test" }), "not in a domain"),
        (json!({ "sub": "nul\u{0}" }), "does not say who you are"),
    ] {
        app.sim
            .configure(|settings| settings.id_token_claims = claims);
        let browser = app.anonymous();

        browser
            .sign_in(OWNER)
            .await
            .assert_status(401)
            .assert_says(message);
        assert!(!browser.is_signed_in().await);
    }
}

#[tokio::test]
async fn an_issuer_named_on_the_callback_must_be_the_right_one() {
    let app = TestApp::start().await;
    for (issuer, status) in [
        (app.sim.origin(), 303),
        ("https://issuer.test".to_owned(), 401),
    ] {
        app.sim
            .configure(|settings| settings.callback_issuer = Some(issuer));
        app.anonymous().sign_in(OWNER).await.assert_status(status);
    }
    assert_eq!(app.calls_to("/token").len(), 1);
}

#[tokio::test]
async fn a_withheld_scope_is_named_and_the_link_is_kept() {
    let app = TestApp::start().await;
    app.sim
        .configure(|settings| settings.withheld_scopes = vec!["compute".into()]);
    let browser = app.anonymous();

    let refusal = browser.get(&callback(&browser, DEV).await).await;

    refusal
        .assert_status(401)
        .assert_says("https://www.googleapis.com/auth/compute");
    assert!(!browser.is_signed_in().await);
    assert_eq!(refusal.link("Sign in"), domain::links::login(DEV));
    assert!(
        !browser
            .secrets()
            .iter()
            .any(|secret| refusal.body.contains(secret))
    );
    assert!(!refusal.body.contains("code%3D"), "a link repeats the code");
}

#[tokio::test]
async fn cancelling_gives_a_page_and_not_another_redirect() {
    let app = TestApp::start().await;
    app.sim.configure(|settings| settings.cancel_sign_in = true);
    app.anonymous()
        .sign_in(OWNER)
        .await
        .assert_status(401)
        .assert_says("Sign-in was cancelled");
}

#[tokio::test]
async fn without_a_refresh_token_a_sign_in_lasts_as_long_as_its_access_token() {
    let app = TestApp::start().await;
    app.sim
        .configure(|settings| settings.omit_refresh_token = true);
    let owner = app.owner().await;
    owner.get(DEV).await.assert_status(200);

    app.advance(SignedDuration::from_hours(1));

    assert_eq!(owner.get(DEV).await.location(), domain::links::login(DEV));
}

#[tokio::test]
async fn an_oauth_client_that_google_refuses_is_the_operators_fault() {
    let app = TestApp::start().await;
    app.sim.inject(Fault::new(
        "POST",
        "/token",
        Effect::error(401, "invalid_client", "No."),
    ));
    app.anonymous()
        .sign_in(OWNER)
        .await
        .assert_status(503)
        .assert_says("--oauth-client-secret");
}

#[tokio::test]
async fn sign_in_never_returns_to_another_site() {
    let app = TestApp::start().await;
    let browser = app.anonymous();
    for next in [
        "//x.test",
        "/\\x.test",
        "/\t/x.test",
        "/\n/x.test",
        "/.//x.test",
        "https://x.test",
        "javascript:1",
    ] {
        assert_eq!(
            browser
                .get(&callback(&browser, next).await)
                .await
                .location(),
            "/",
            "{next:?}"
        );
    }
}

#[tokio::test]
async fn proxy_headers_change_neither_who_is_asking_nor_the_redirect_uri() {
    let app = TestApp::start().await;
    let forged = async |browser: &Browser, address: &str| {
        let request = browser.request(Method::GET, address);
        request
            .header("host", "other.test")
            .header("forwarded", "host=other.test;proto=http")
            .header("x-forwarded-host", "other.test")
            .header("x-forwarded-proto", "http")
            .header("x-forwarded-uri", "/health")
            .header("x-forwarded-email", OWNER)
            .header(
                "x-goog-authenticated-user-email",
                "accounts.google.com:owner@example.com",
            )
            .header("authorization", "Bearer sim-owner")
            .send()
            .await
    };

    let to_issuer = forged(&app.anonymous(), "/auth/login")
        .await
        .location()
        .parse()
        .unwrap();
    assert_eq!(
        parameter(&to_issuer, "redirect_uri"),
        "https://berth.test/auth/callback"
    );
    forged(&app.anonymous(), &format!("{DEV}?format=json"))
        .await
        .assert_status(401);
    forged(&app.requester().await, DEV).await.assert_status(403);
}
