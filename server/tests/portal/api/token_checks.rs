//! How often Google is asked about a token.

use futures::future::join_all;
use jiff::SignedDuration;
use sim::{Effect, Fault, demo};

use super::{LIST, Script, assert_error, gcloud_token, start, with_tokens};
use crate::harness::{DEV, TestApp};

/// It takes a token, and reads nothing from Google.
const STORED: &str = "/api/v1/changes/none";

fn checks(app: &TestApp) -> usize {
    app.calls_to("/tokeninfo").len()
}

#[tokio::test]
async fn a_check_is_shared_and_stands_for_five_minutes_whichever_way_it_went() {
    let app = start().await;
    let good = Script::new(&app, &gcloud_token(&app, demo::OWNER));
    let bad = Script::new(&app, "ya29.made-up");
    let statuses = async || {
        let replies = join_all([&good, &good, &bad, &bad].map(|script| script.get(STORED))).await;
        Vec::from_iter(replies.iter().map(|reply| reply.status))
    };
    assert_eq!(statuses().await, [404, 404, 401, 401]);
    app.sim.revoke_grants(demo::OWNER);
    app.advance(SignedDuration::from_secs(299));
    assert_eq!(statuses().await, [404, 404, 401, 401]);
    assert_eq!(checks(&app), 2);

    app.advance(SignedDuration::from_secs(1));
    assert_eq!(statuses().await, [401; 4]);
    assert_eq!(checks(&app), 4);
}

#[tokio::test]
async fn a_check_ends_when_the_token_expires_or_google_rejects_it() {
    let app = start().await;
    let expiring = Script::new(&app, &gcloud_token(&app, demo::OWNER));
    app.advance(SignedDuration::from_mins(59));
    expiring.get(STORED).await.assert_status(404);
    app.advance(SignedDuration::from_mins(1));
    assert_error(&expiring.get(STORED).await, 401, "invalid-token");

    let revoked = Script::new(&app, &gcloud_token(&app, demo::OWNER));
    revoked.get(STORED).await.assert_status(404);
    app.sim.revoke_grants(demo::OWNER);
    assert_error(&revoked.get(LIST).await, 401, "invalid-token");
    assert_error(&revoked.get(STORED).await, 401, "invalid-token");
}

#[tokio::test]
async fn what_a_dead_token_could_not_read_is_read_with_the_next() {
    let app = start().await;
    let (dying, usage) = (
        Script::new(&app, &gcloud_token(&app, demo::OWNER)),
        format!("{DEV}/usage"),
    );
    let rejection = Effect::error(401, "authError", "Invalid Credentials");
    app.sim.inject(Fault::new("GET", "/timeSeries", rejection));
    assert_eq!(
        dying.read(&usage).await["gaps"][0]["error"]["code"],
        "invalid-token"
    );

    app.sim.clear_faults();
    let renewed = Script::new(&app, &gcloud_token(&app, demo::OWNER));
    assert_eq!(renewed.read(&usage).await["gaps"], serde_json::json!([]));
}

#[tokio::test]
async fn many_bad_tokens_reach_google_slowly_and_lock_out_no_checked_token() {
    let app = start().await;
    // Good tokens use up nothing.
    for _ in 0..70 {
        let new = Script::new(&app, &gcloud_token(&app, demo::SERVICE_ACCOUNT));
        new.get(STORED).await.assert_status(404);
    }
    let (known, new) = (
        Script::new(&app, "sim-owner"),
        Script::new(&app, "sim-viewer"),
    );
    known.get(STORED).await.assert_status(404);
    app.advance(SignedDuration::from_mins(6));
    app.sim.clear_calls();

    for number in 0..100 {
        let reply = Script::new(&app, &format!("ya29.bad-{number}"))
            .get(STORED)
            .await;
        reply.assert_status(if number < 60 { 401 } else { 429 });
    }
    assert_eq!(checks(&app), 60);
    known.get(STORED).await.assert_status(404);
    let refused = new.get(STORED).await;
    assert_error(&refused, 429, "too-many-requests");
    assert_eq!(refused.header("retry-after"), Some("1"));

    app.advance(SignedDuration::from_secs(1));
    new.get(STORED).await.assert_status(404);
}

#[tokio::test]
async fn a_check_that_google_fails_lets_nobody_in_and_is_soon_made_again() {
    for (method, path) in [("POST", "/tokeninfo"), ("GET", "/userinfo")] {
        let app = start().await;
        let outage = Effect::error(503, "backendError", "Later.");
        app.sim.inject(Fault::new(method, path, outage).times(1));
        let script = Script::new(&app, "sim-owner");
        for _ in 0..2 {
            assert_error(&script.get(STORED).await, 502, "upstream-error");
        }
        app.advance(SignedDuration::from_secs(5));
        script.get(STORED).await.assert_status(404);
    }
}

#[tokio::test]
async fn a_person_has_one_rate_limit_for_all_their_tokens_and_their_browser() {
    let builder =
        TestApp::builder().config(|config| config.requests_per_minute = 2.try_into().unwrap());
    let app = with_tokens(builder).start().await;
    app.owner().await.get(STORED).await.assert_status(404);
    Script::new(&app, "sim-owner")
        .get(STORED)
        .await
        .assert_status(404);

    let another = Script::new(&app, &gcloud_token(&app, demo::OWNER));
    let refused = another.get(STORED).await;
    assert_error(&refused, 429, "too-many-requests");
    assert!(refused.header("retry-after").is_some());
    Script::new(&app, "sim-viewer")
        .get(STORED)
        .await
        .assert_status(404);
}
