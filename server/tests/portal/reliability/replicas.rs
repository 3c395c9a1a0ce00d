//! Two processes and one database. `scripts/test postgres` is the run that counts.

use std::time::Duration;

use axum::http::Method;
use futures::future::join_all;
use sim::{Effect, Fault, demo::OWNER};

use super::{begin, begin_and_hold, ended, serving};
use crate::{
    harness::{Browser, DEV, Database, Launch, Process, TestApp},
    pool::{POOL, POOL_SHARING, TEAM_A, TEAM_B},
};

/// Two replicas, and one browser as it reaches each.
async fn two_replicas() -> (TestApp, [Process; 2], [Browser; 2]) {
    let (app, first, owner) = serving().await;
    let second = Launch::serve(&app).start().await;
    let on_second = owner.on(&second.app);
    (app, [first, second], [owner, on_second])
}

/// The consumers that the sharing page lists.
async fn listed(browser: &Browser) -> Vec<u64> {
    let sharing = browser.json(POOL_SHARING).await;
    let consumers = sharing["consumers"].as_array().unwrap().iter();
    consumers
        .map(|it| it["number"].as_str().unwrap().parse().unwrap())
        .collect()
}

#[tokio::test]
async fn several_start_at_once_on_an_empty_database() {
    let (app, empty) = (TestApp::start().await, Database::create().await);

    let launch = |_| {
        Launch::serve(&app)
            .set("BERTH_DATABASE_URL", &empty.flag())
            .start()
    };

    let replicas = join_all((0..4).map(launch)).await;

    let owner = replicas[0].app.owner().await;
    for replica in &replicas {
        assert!(owner.on(&replica.app).is_signed_in().await);
    }
}

#[tokio::test]
async fn a_sign_in_begins_on_one_and_ends_on_the_other() {
    let (_app, [first, second], _) = two_replicas().await;
    let browser = first.app.anonymous();
    let callback = browser
        .consent(&browser.begin_sign_in(DEV).await, OWNER)
        .await;

    assert_eq!(browser.on(&second.app).get(&callback).await.location(), DEV);

    browser.get(DEV).await.assert_status(200);
}

#[tokio::test]
async fn a_callback_that_reaches_both_works_once() {
    let (app, [first, second], _) = two_replicas().await;
    let browser = first.app.anonymous();
    let on_second = browser.on(&second.app);
    let callback = browser
        .consent(&browser.begin_sign_in(DEV).await, OWNER)
        .await;
    app.sim.clear_calls();

    let (one, other) = tokio::join!(browser.get(&callback), on_second.get(&callback));

    let mut statuses = [one.status, other.status];
    statuses.sort_unstable();
    assert_eq!((statuses, app.calls_to("/token").len()), ([303, 401], 1));
}

#[tokio::test]
async fn signing_out_on_one_is_final_on_both_even_during_a_refresh() {
    let (app, replicas, [here, there]) = two_replicas().await;
    let (cookies, phone) = (here.cookies(), replicas[1].app.owner().await);
    app.sim.expire_access_tokens();
    app.sim.inject(Fault::new("POST", "/token", Effect::Hold));

    let meanwhile = async {
        app.sim.call_held().await;
        here.post("/auth/logout", "").await.assert_status(303);
        app.sim.release_calls();
    };
    tokio::join!(there.get(DEV), meanwhile).0.assert_status(303);

    for replica in &replicas {
        let browser = replica.app.anonymous();
        let request = browser.request(Method::GET, DEV);
        request
            .header("cookie", &cookies)
            .send()
            .await
            .assert_status(303);
    }
    phone.get(DEV).await.assert_status(200);
    assert!(app.calls_to("/revoke").is_empty());
}

#[tokio::test]
async fn twenty_requests_at_expiry_make_one_refresh_on_each() {
    let (app, _replicas, browsers) = two_replicas().await;
    app.sim.expire_access_tokens();
    app.sim.clear_calls();
    app.sim.inject(Fault::new("POST", "/token", Effect::Hold));
    let raw = format!("{DEV}/raw");

    let requests = join_all((0..20).map(|turn| browsers[turn % 2].get(&raw)));
    let race = async {
        app.sim.calls_held(2).await;
        app.sim.release_calls();
    };

    for answer in tokio::join!(requests, race).0 {
        answer.assert_status(200);
    }
    assert_eq!(app.calls_to("/token").len(), 2);
}

#[tokio::test]
async fn a_replica_with_another_key_admits_nobody_and_says_why() {
    let (app, _berth, owner) = serving().await;
    let key = "YW5vdGhlciB0aGlydHktdHdvIGJ5dGVzIHRvIHRlc3Q=";
    let odd = Launch::serve(&app)
        .set("BERTH_SECRET_KEY", key)
        .start()
        .await;

    assert!(!owner.on(&odd.app).is_signed_in().await);

    assert!(
        odd.log()
            .contains("Every replica needs the same --secret-key")
    );
    assert!(owner.is_signed_in().await);
}

#[tokio::test]
async fn of_many_changes_applied_at_once_one_runs() {
    let (app, _replicas, browsers) = two_replicas().await;
    let mut forms = Vec::new();
    for number in 1_001..=1_008 {
        let review = browsers[0].review(POOL, &format!("add={number}")).await;
        forms.push(review.form("Apply"));
    }
    app.sim.hold_operations();
    app.sim.inject(Fault::new("GET", "/pool$", Effect::Hold));

    let presses = (0..8).map(|turn| browsers[turn % 2].press(&forms[turn]).send());
    let race = async {
        app.sim.calls_held(8).await;
        app.sim.release_calls();
    };
    let (answers, ()) = tokio::join!(join_all(presses), race);

    let (started, refused): (Vec<_>, Vec<_>) =
        (answers.iter().map(|it| it.location())).partition(|to| to.starts_with("/changes/"));
    assert_eq!(started.len(), 1);
    assert!(
        refused.iter().all(|to| to.contains("not_applied=busy")),
        "{refused:?}"
    );
    app.sim.release_operations();
    assert_eq!(ended(&browsers[1], started[0]).await["state"], "done");
    assert_eq!(app.writes().len(), 1);
}

#[tokio::test]
async fn a_double_click_that_reaches_both_makes_one_change() {
    let (app, _replicas, [here, there]) = two_replicas().await;
    let form = here.review(POOL, "add=team-b").await.form("Apply");
    app.sim
        .configure(|settings| settings.latency = Duration::from_millis(20));

    let (one, other) = tokio::join!(here.press(&form).send(), there.press(&form).send());

    assert_eq!(one.location(), other.location());
    assert_eq!(ended(&there, one.location()).await["state"], "done");
    assert_eq!(app.writes().len(), 1);
}

#[tokio::test]
async fn whoever_made_a_change_sees_the_new_list_on_both() {
    let (app, _replicas, browsers) = two_replicas().await;
    let all_list = async |expected: &[u64]| {
        for browser in &browsers {
            assert_eq!(listed(browser).await, expected);
        }
    };
    all_list(&[TEAM_A]).await;
    let address = begin_and_hold(&app, &browsers[0], "add=team-b").await;
    all_list(&[TEAM_A]).await;

    app.sim.release_operations();
    ended(&browsers[1], &address).await;
    all_list(&[TEAM_A, TEAM_B]).await;

    ended(&browsers[0], &begin(&browsers[1], "remove=team-a").await).await;
    all_list(&[TEAM_B]).await;
}

#[tokio::test]
async fn the_list_from_before_a_change_does_not_stand_in_when_google_fails() {
    let (app, _replicas, [here, there]) = two_replicas().await;
    assert_eq!(listed(&there).await, [TEAM_A]);
    ended(&here, &begin(&here, "replace=team-b").await).await;

    app.sim.inject(Fault::new("GET", "/pool$", Effect::Html));

    there.get(POOL_SHARING).await.assert_status(502);
}

#[tokio::test]
async fn the_change_itself_and_other_reservations_still_show_when_google_fails() {
    let (app, _berth, owner) = serving().await;
    for page in [DEV, POOL] {
        owner.get(page).await.assert_status(200);
    }
    let address = begin_and_hold(&app, &owner, "replace=team-b").await;

    for read in ["/pool$", "/ironwood-dev$"] {
        app.sim.inject(Fault::new("GET", read, Effect::Html));
    }

    owner.get(POOL).await.assert_status(502);
    owner.get(DEV).await.assert_status(200);
    owner.get(&address).await.assert_says("Google is applying");
}

/// The only test that waits out the real lease.
#[tokio::test]
async fn when_one_is_killed_the_other_notices_and_shows_what_google_went_on_to_do() {
    let (app, [mut doomed, survivor], [here, there]) = two_replicas().await;
    let address = begin_and_hold(&app, &here, "replace=team-b").await;
    doomed.kill();
    assert_eq!(listed(&there).await, [TEAM_A]);
    app.sim.release_operations();

    assert_eq!(ended(&there, &address).await["state"], "interrupted");

    assert_eq!(listed(&there).await, [TEAM_A, TEAM_B]);
    assert_eq!(
        survivor
            .metric(r#"berth_changes_total{state="interrupted"}"#)
            .await,
        1.
    );
    ended(&there, &begin(&there, "replace=team-b").await).await;
    assert_eq!(listed(&there).await, [TEAM_B]);
}
