//! Being signed in: cookies, limits, signing out, and what the database holds of it.

use axum::http::Method;
use jiff::SignedDuration;
use server::{Config, Identity};
use sim::{
    Effect, Fault,
    demo::{OWNER, REQUESTER},
};

use crate::harness::{Browser, DEV, Page, TestApp};

const NEW_KEY: &str = "YW5vdGhlciB0aGlydHktdHdvIGJ5dGVzIHRvIHRlc3Q=";

async fn still_works(app: &TestApp, cookies: &str) -> bool {
    let browser = app.anonymous();
    let request = browser
        .request(Method::GET, "/search")
        .header("cookie", cookies);
    request.send().await.status == 200
}

async fn sign_out(browser: &Browser) -> Page {
    let form = browser.get("/search").await.form("Sign out");
    browser.press(&form).send().await
}

async fn grants(app: &TestApp) -> Vec<(String, String)> {
    let rows = sqlx::query_as("SELECT id, sealed FROM grants");
    rows.fetch_all(app.database()).await.unwrap()
}

#[tokio::test]
async fn cookies_are_as_strict_as_the_public_url_allows() {
    for (public_url, prefix, secure) in [
        ("https://berth.test", "__Host-", "Secure; "),
        ("http://127.0.0.1:8080", "", ""),
    ] {
        let app = TestApp::builder()
            .config(|config| config.public_url = public_url.parse().unwrap())
            .start()
            .await;
        let browser = app.anonymous();
        let answers = [
            (browser.get("/auth/login").await, "berth_browser", 600),
            (browser.sign_in(OWNER).await, "berth_session", 604_800),
            (sign_out(&browser).await, "berth_session", 0),
        ];
        for (answer, name, seconds) in answers {
            let (pair, attributes) = answer
                .header("set-cookie")
                .unwrap()
                .split_once("; ")
                .unwrap();
            assert!(pair.starts_with(&format!("{prefix}{name}=")), "{pair}");
            assert_eq!(
                attributes,
                format!("HttpOnly; SameSite=Lax; {secure}Path=/; Max-Age={seconds}")
            );
        }
    }
}

#[tokio::test]
async fn signing_in_over_someone_else_leaves_nothing_of_them() {
    let app = TestApp::start().await;
    let browser = app.owner().await;
    browser.get(DEV).await.assert_status(200);
    let earlier = browser.cookies();
    assert!(still_works(&app, &earlier).await);

    browser.sign_in(REQUESTER).await;

    assert!(!still_works(&app, &earlier).await);
    browser
        .get(DEV)
        .await
        .assert_status(403)
        .assert_omits(OWNER);
    assert_eq!(grants(&app).await.len(), 1);
}

#[tokio::test]
async fn a_cookie_that_berth_did_not_make_signs_nobody_in() {
    let app = TestApp::start().await;
    let without_prefix = app.owner().await.cookies().replace("__Host-", "");
    for cookies in [
        "__Host-berth_session=AAAAAAAAAAAAAAAAAAAAAA",
        "__Host-berth_session=é; =;;",
        &without_prefix,
    ] {
        let browser = app.anonymous();
        browser
            .request(Method::GET, "/")
            .header("cookie", cookies)
            .send()
            .await
            .assert_status(303);
    }
}

#[tokio::test]
async fn signing_out_is_final_and_affects_this_browser_alone() {
    let app = TestApp::start().await;
    let (laptop, phone) = (app.owner().await, app.owner().await);
    let cookies = laptop.cookies();
    app.sim
        .inject(Fault::new("GET", "ironwood-dev$", Effect::Hold));

    let meanwhile = async {
        app.sim.call_held().await;
        laptop
            .follow(sign_out(&laptop).await)
            .await
            .assert_status(200)
            .assert_says("signed out");
        app.sim.release_calls();
    };
    tokio::join!(laptop.get(DEV), meanwhile);

    assert!(!still_works(&app, &cookies).await);
    assert!(phone.is_signed_in().await);
    assert!(app.calls_to("/revoke").is_empty());
}

#[tokio::test]
async fn a_refresh_that_ends_after_signing_out_restores_nothing() {
    let app = TestApp::start().await;
    let owner = app.owner().await;
    let cookies = owner.cookies();
    app.advance(SignedDuration::from_hours(2));
    app.sim.inject(Fault::new("POST", "/token", Effect::Hold));

    let meanwhile = async {
        app.sim.call_held().await;
        sign_out(&owner).await;
        app.sim.release_calls();
    };
    let (held, ()) = tokio::join!(owner.get(DEV), meanwhile);

    held.assert_status(303);
    assert!(!still_works(&app, &cookies).await);
    assert!(grants(&app).await.is_empty());
}

#[tokio::test]
async fn activity_extends_the_idle_limit_and_never_the_absolute_one() {
    let app = TestApp::start().await;
    let (busy, idle) = (app.owner().await, app.viewer().await);
    for hours in (11..7 * 24).step_by(11) {
        app.advance(SignedDuration::from_hours(11));
        assert!(busy.is_signed_in().await, "after {hours} hours");
        if hours == 22 {
            assert!(!idle.is_signed_in().await);
        }
    }
    app.advance(SignedDuration::from_hours(3));
    assert!(!busy.is_signed_in().await);

    app.requester().await;
    app.run_jobs().await;
    assert_eq!(
        grants(&app).await.len(),
        1,
        "a job clears expired ones away"
    );
}

#[tokio::test]
async fn tokens_that_are_moved_to_another_row_open_nothing() {
    let app = TestApp::start().await;
    let (owner, requester) = (app.owner().await, app.requester().await);
    let rows = grants(&app).await;

    for ((id, _), (_, sealed)) in rows.iter().zip(rows.iter().rev()) {
        let swap = sqlx::query("UPDATE grants SET sealed = $1 WHERE id = $2");
        swap.bind(sealed)
            .bind(id)
            .execute(app.database())
            .await
            .unwrap();
    }

    assert!(!owner.is_signed_in().await);
    assert!(!requester.is_signed_in().await);
}

#[tokio::test]
async fn a_new_key_signs_everyone_out_unless_the_old_one_is_kept_as_retired() {
    let with_new_key = |keeps_old| {
        move |config: &mut Config| {
            let Identity::SignIn(sign_in) = &mut config.identity else {
                unreachable!()
            };
            let old = std::mem::replace(&mut sign_in.secret_key, NEW_KEY.parse().unwrap());
            if keeps_old {
                sign_in.retired_keys.push(old);
            }
        }
    };
    let app = TestApp::start().await;
    let owner = app.owner().await;
    let rotating = owner.on(&app.replica_with(with_new_key(true)).await);
    let rotated = owner.on(&app.replica_with(with_new_key(false)).await);
    assert!(!rotated.is_signed_in().await);

    app.advance(SignedDuration::from_hours(2));
    rotating.get(DEV).await.assert_status(200);

    assert!(
        rotated.is_signed_in().await,
        "a refresh encrypts with the new key"
    );
}
