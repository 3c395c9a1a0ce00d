//! Whose tokens are accepted, and where.

use axum::http::Method;
use domain::signin::GCLOUD_AUDIENCES;
use serde_json::json;
use sim::{Account, Effect, Fault, demo};

use super::{CLOUD_PLATFORM, LIST, Script, assert_error, gcloud_token, start, with_tokens};
use crate::harness::{DEV, TRAIN, TestApp};

#[tokio::test]
async fn a_token_acts_as_its_holder_on_the_api_and_on_exports() {
    let app = start().await;
    let (owner, requester) = (
        Script::new(&app, "sim-owner"),
        Script::new(&app, "sim-requester"),
    );

    assert_eq!(owner.read(TRAIN).await["name"], "ironwood-train");
    let csv = owner.get("/?format=csv").await;
    assert!(
        csv.assert_status(200)
            .csv()
            .iter()
            .any(|row| row["name"] == "ironwood-train")
    );
    assert_eq!(csv.header("set-cookie"), None);
    let export = owner
        .get(&format!("{TRAIN}/sharing?format=json"))
        .await
        .json();
    let in_browser = app.owner().await.json(&format!("{TRAIN}/sharing")).await;
    assert_eq!(export["consumers"], in_browser["consumers"]);

    assert_error(
        &requester.get(&format!("/api/v1{TRAIN}")).await,
        403,
        "permission-denied",
    );
    requester
        .get(&format!("{TRAIN}?format=json"))
        .await
        .assert_status(403);
    requester
        .get("/catalog?format=json")
        .await
        .assert_status(200);
    let last = app.calls_to("/reservations/ironwood-train").pop().unwrap();
    assert_eq!(last.account.as_deref(), Some(demo::REQUESTER));
    assert!(
        app.sim
            .calls()
            .iter()
            .all(|call| !format!("{:?}", call.query).contains("sim-owner"))
    );
}

#[tokio::test]
async fn a_token_opens_no_page_and_no_form() {
    let app = start().await;
    let script = Script::new(&app, "sim-owner");
    for (method, address) in [
        (Method::GET, "/"),
        (Method::GET, "/calendar?format=ics"),
        (Method::POST, "/api/fleet"),
        (Method::POST, "/api/apply_change?format=json"),
    ] {
        let reply = script.send(method, address, None).await;
        assert!(
            reply
                .assert_status(401)
                .body
                .contains("This address takes no token")
        );
    }
    assert!(app.sim.calls().is_empty());
}

#[tokio::test]
async fn each_rule_refuses_a_token_before_anything_is_read() {
    const CONSUMER: &str = "lookalike@example.com";
    let builder = TestApp::builder().world(|world| {
        world.accounts.push(Account::new("guest@elsewhere.test"));
        world.accounts.push(Account {
            hosted_domain: None,
            ..Account::new(CONSUMER)
        });
    });
    let app = with_tokens(builder).start().await;
    let issue = |client, scopes: &[&str]| app.sim.issue_access_token(demo::OWNER, client, scopes);
    let (gcloud, website) = (
        GCLOUD_AUDIENCES[0],
        "some-website.apps.googleusercontent.com",
    );
    let reads_projects = format!("{CLOUD_PLATFORM}.read-only");
    let of = |email| gcloud_token(&app, email);

    for (token, status, code, words) in [
        (
            issue(website, &["openid", "email"]),
            403,
            "missing-scope",
            "compute",
        ),
        (
            issue(website, &["email", CLOUD_PLATFORM]),
            401,
            "invalid-token",
            "another application",
        ),
        (
            issue(gcloud, &["email", &reads_projects]),
            403,
            "missing-scope",
            "compute",
        ),
        (
            issue(gcloud, &[CLOUD_PLATFORM]),
            403,
            "missing-scope",
            "userinfo.email",
        ),
        (
            of("guest@elsewhere.test"),
            403,
            "permission-denied",
            "domain",
        ),
        (of(CONSUMER), 403, "permission-denied", "domain"),
        (
            of(demo::WATCHER),
            403,
            "permission-denied",
            "--allowed-service-account",
        ),
        ("ya29.made-up".to_owned(), 401, "invalid-token", "expired"),
        (
            "\"sim-owner\"".to_owned(),
            401,
            "invalid-token",
            "no quotes",
        ),
        (
            "a".repeat(5_000),
            401,
            "invalid-token",
            "not an access token",
        ),
        (String::new(), 401, "invalid-token", "empty"),
    ] {
        let script = Script::new(&app, &token);
        let reply = script.get(LIST).await;
        assert!(
            assert_error(&reply, status, code).contains(words),
            "{}",
            reply.body
        );
        assert_eq!(reply.header("www-authenticate").is_some(), status == 401);
        assert!(token.is_empty() || !reply.body.contains(&token));
        for export in ["/catalog?format=json", "/requests?format=csv"] {
            script.get(export).await.assert_status(status);
        }
    }
    assert!(app.calls_to("/compute/").is_empty());
}

#[tokio::test]
async fn what_tokeninfo_says_is_held_to_every_rule() {
    let app = start().await;
    let sound = json!({
        "aud": GCLOUD_AUDIENCES[1], "sub": "1", "scope": CLOUD_PLATFORM, "expires_in": 60,
        "email": demo::OWNER, "email_verified": true,
    });
    for (field, value, status) in [
        ("sub", json!("1"), 200),
        ("email_verified", json!("false"), 403),
        ("azp", json!("some-website"), 401),
        ("expires_in", json!("0"), 401),
        ("expires_in", json!(null), 401),
        ("exp", json!("1000"), 401),
        ("exp", json!(i64::MAX), 200),
        ("sub", json!(""), 403),
        ("scope", json!(7), 502),
    ] {
        let mut info = sound.clone();
        info[field] = value;
        let reply = Effect::Raw {
            status: 200,
            body: info.to_string(),
        };
        app.sim
            .inject(Fault::new("POST", "/tokeninfo", reply).times(1));
        let script = Script::new(&app, &gcloud_token(&app, demo::OWNER));
        assert_eq!(
            script.get("/catalog?format=json").await.status,
            status,
            "{info}"
        );
    }
}

#[tokio::test]
async fn a_token_never_falls_back_to_a_cookie() {
    let app = start().await;
    let with_cookie = async |token: &str| Script {
        client: app.owner().await,
        token: token.to_owned(),
    };
    let bad = with_cookie("ya29.made-up").await;
    for address in [LIST, "/?format=json", "/", "/choose?format=json"] {
        bad.get(address).await.assert_status(401);
    }
    let requester = with_cookie("sim-requester").await;
    requester
        .get(&format!("/api/v1{DEV}"))
        .await
        .assert_status(403);

    // Without a token, the cookie serves, and only from Berth's own origin.
    let owner = app.owner().await;
    owner.get(LIST).await.assert_status(200);
    let write = owner.request(Method::POST, &format!("/api/v1{DEV}/sharing/apply"));
    let write = write
        .header("sec-fetch-site", "cross-site")
        .header("origin", "https://elsewhere.test");
    assert_error(
        &write.json(&json!({})).send().await,
        403,
        "permission-denied",
    );
}

#[tokio::test]
async fn tokens_are_refused_unless_the_operator_allows_them() {
    let app = TestApp::start().await;
    let mut script = Script::new(&app, "sim-owner");
    assert!(assert_error(&script.get(LIST).await, 401, "invalid-token").contains("--allow-bearer"));
    assert!(
        script
            .get("/?format=csv")
            .await
            .assert_status(401)
            .body
            .contains("--allow-bearer")
    );
    let in_url = app
        .anonymous()
        .get(&format!("{LIST}?access_token=sim-owner"))
        .await;
    assert_error(&in_url, 401, "signed-out");
    assert!(app.sim.calls().is_empty());

    // A proxy in front of Berth may add a header of its own to each page.
    script.client = app.owner().await;
    script.get("/").await.assert_status(200);
    script.get(LIST).await.assert_status(401);
}
