//! Whose token goes to Google, and how it is kept alive.

use futures::future::join_all;
use jiff::SignedDuration;
use sim::{Effect, Fault, demo};

use crate::harness::{Browser, DEV, TRAIN, TestApp, until};

/// An owner whose access token has just expired.
async fn owner_at_expiry() -> (TestApp, Browser) {
    let app = TestApp::start().await;
    let owner = app.owner().await;
    app.advance(SignedDuration::from_hours(1));
    app.sim.clear_calls();
    (app, owner)
}

#[tokio::test]
async fn each_call_carries_the_token_of_the_person_who_asked() {
    let app = TestApp::start().await;
    let (owner, viewer) = (app.owner().await, app.viewer().await);
    let [dev, train] = [DEV, TRAIN].map(|path| format!("{path}/sharing/review?add=team-robotics"));

    join_all((0..6).flat_map(|_| [owner.get(&dev), viewer.get(&train)])).await;

    for (project, account) in [
        ("ml-infra-dev", demo::OWNER),
        ("ml-infra-prod", demo::VIEWER),
    ] {
        let calls = app.calls_to(project);
        assert!(calls.len() >= 6);
        assert!(
            calls
                .iter()
                .all(|call| call.account.as_deref() == Some(account))
        );
    }
}

#[tokio::test]
async fn what_one_person_has_read_or_is_reading_is_not_given_to_another() {
    let app = TestApp::start().await;
    let (owner, viewer, requester) = (app.owner().await, app.viewer().await, app.requester().await);
    app.sim
        .inject(Fault::new("GET", "ironwood-dev$", Effect::Hold).account(demo::OWNER));
    let meanwhile = async {
        app.sim.call_held().await;
        requester.get(DEV).await.assert_status(403);
        app.sim.release_calls();
    };
    tokio::join!(owner.get(DEV), meanwhile).0.assert_status(200);
    requester.get(DEV).await.assert_status(403);

    owner.get("/").await.assert_says("ironwood-train");
    requester.get("/").await.assert_omits("ironwood-train");

    let sharing = "/projects/ml-infra-prod/zones/us-east5-b/reservations/trillium-serve/sharing";
    owner.get(sharing).await.assert_says("team-translate");
    viewer
        .get(sharing)
        .await
        .assert_status(200)
        .assert_omits("team-translate");
}

#[tokio::test]
async fn twenty_requests_at_expiry_share_one_refresh() {
    let (app, owner) = owner_at_expiry().await;
    app.sim
        .configure(|settings| settings.rotate_refresh_tokens = true);
    let address = format!("{DEV}/raw");

    for answer in join_all((0..20).map(|_| owner.get(&address))).await {
        answer.assert_status(200);
    }

    assert_eq!(app.calls_to("/token").len(), 1);
}

#[tokio::test]
async fn the_refresh_token_is_kept_or_replaced_as_google_chooses() {
    let (app, owner) = owner_at_expiry().await;
    for rotates in [false, true, true, false] {
        app.sim
            .configure(|settings| settings.rotate_refresh_tokens = rotates);
        owner.get(DEV).await.assert_status(200);
        app.advance(SignedDuration::from_hours(1));
    }
    assert_eq!(app.calls_to("/token").len(), 4);
}

#[tokio::test]
async fn a_dead_grant_is_tried_once_and_then_asks_for_sign_in() {
    for subtype in [None, Some("invalid_rapt")] {
        let (app, owner) = owner_at_expiry().await;
        match subtype {
            Some(subtype) => app.sim.revoke_grants_with_subtype(demo::OWNER, subtype),
            None => app.sim.revoke_grants(demo::OWNER),
        }

        assert_eq!(owner.get("/").await.location(), domain::links::login("/"));

        assert!(!owner.is_signed_in().await);
        assert_eq!(app.calls_to("/token").len(), 1);
    }
}

#[tokio::test]
async fn a_failure_of_the_issuer_signs_nobody_out() {
    let (app, owner) = owner_at_expiry().await;
    for (effect, status) in [
        (Effect::Html, 502),
        (Effect::DropConnection, 502),
        (Effect::TruncatedJson, 502),
        (Effect::error(500, "invalid_grant", "Confused."), 502),
        (Effect::error(401, "invalid_client", "No."), 503),
    ] {
        app.sim.inject(Fault::new("POST", "/token", effect));
        owner.get(DEV).await.assert_status(status);
        app.sim.clear_faults();
    }
    owner.get(DEV).await.assert_status(200);
}

#[tokio::test]
async fn an_issuer_that_hangs_signs_nobody_out() {
    let app = TestApp::builder()
        .limits(|limits| limits.attempt_timeout = std::time::Duration::from_secs(2))
        .start()
        .await;
    let owner = app.owner().await;
    app.advance(SignedDuration::from_hours(1));
    app.sim.inject(Fault::new("POST", "/token", Effect::Hang));

    owner.get(DEV).await.assert_status(502);

    app.sim.clear_faults();
    owner.get(DEV).await.assert_status(200);
}

#[tokio::test]
async fn a_failure_of_the_database_signs_nobody_out() {
    let app = TestApp::start().await;
    let owner = app.owner().await;
    let alter = async |statement: &'static str| {
        sqlx::query(statement)
            .execute(app.database())
            .await
            .unwrap()
    };

    alter("ALTER TABLE grants RENAME TO away").await;
    owner
        .get(DEV)
        .await
        .assert_status(503)
        .assert_says("cannot use its database")
        .assert_omits("grants");

    alter("ALTER TABLE away RENAME TO grants").await;
    owner.get(DEV).await.assert_status(200);
}

#[tokio::test]
async fn a_401_earns_one_refresh_and_a_403_none() {
    let app = TestApp::start().await;
    let (owner, requester) = (app.owner().await, app.requester().await);
    app.sim.clear_calls();
    requester.get(DEV).await.assert_status(403);
    assert!(requester.is_signed_in().await);
    assert!(app.calls_to("/token").is_empty());

    app.sim.expire_access_tokens();
    owner.get("/").await.assert_says("ironwood-train");
    assert_eq!(app.calls_to("/token").len(), 1);
}

#[tokio::test]
async fn when_even_a_new_token_is_rejected_there_is_a_page_and_no_loop() {
    let app = TestApp::start().await;
    let owner = app.owner().await;
    app.sim.clear_calls();
    app.sim.inject(Fault::new(
        "GET",
        "/compute/",
        Effect::error(401, "authError", "No."),
    ));

    owner
        .get("/")
        .await
        .assert_status(401)
        .assert_says("Google did not accept your sign-in");

    assert_eq!(app.calls_to("/token").len(), 1);
}

#[tokio::test]
async fn a_change_outlasts_the_token_that_it_began_with() {
    let app = TestApp::start().await;
    let owner = app.owner().await;
    let review = owner.review(DEV, "add=team-llm&vertex=allow").await;
    app.sim.hold_operations();
    let progress = owner.submit(&review.form("Apply")).await;
    until(|| !app.calls_to("/wait").is_empty()).await;

    app.sim.expire_access_tokens();
    app.sim.release_operations();
    app.changes_finished().await;

    assert_eq!(owner.json(&progress.address).await["state"], "done");
}
