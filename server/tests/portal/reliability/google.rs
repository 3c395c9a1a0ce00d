//! Google fails, with Berth's real deadlines and limits in force.

use sim::{Effect, Fault, demo};

use super::{
    THREE_STEPS, assert_three_steps_applied, begin, begin_and_hold, ended, serving, step_states,
};
use crate::{
    harness::{DEV, TRAIN, eventually},
    pool::parameter,
};

/// Whoever has read the page before gets that, with its age. Anyone else gets the cause.
async fn reads_survive(faults: impl IntoIterator<Item = (Effect, &'static str)>) {
    let (app, berth, owner) = serving().await;
    let (viewer, afresh) = (berth.app.viewer().await, format!("{DEV}?refresh=1"));
    owner.get(DEV).await.assert_status(200);

    for (effect, cause) in faults {
        app.sim.inject(Fault::new("GET", "/ironwood-dev$", effect));
        let (warm, cold) = tokio::join!(owner.get(&afresh), viewer.get(DEV));

        warm.assert_status(200)
            .assert_says("This is out of date: it was read")
            .assert_says(cause)
            .assert_says("Two cubes");
        cold.assert_status(502).assert_says(cause);
        app.sim.clear_faults();
        // A pause, or a call that still hangs, has to end first.
        let is_fresh = async || !owner.get(&afresh).await.text().contains("out of date");
        eventually(async || is_fresh().await.then_some(())).await;
    }
    eventually(async || (viewer.get(DEV).await.status == 200).then_some(())).await;
}

#[tokio::test]
async fn reads_survive_errors_and_rate_limits() {
    reads_survive([
        (
            Effect::error(503, "backendError", "Later."),
            "answered with an error",
        ),
        (
            Effect::error(429, "tooManyRequests", "Later."),
            "limiting the rate",
        ),
        (Effect::RateLimit, "limiting the rate"),
        (Effect::Html, "answered with an error"),
    ])
    .await;
}

#[tokio::test]
async fn reads_survive_broken_replies() {
    reads_survive([
        (
            Effect::raw(200, "<html>Sign in to the proxy"),
            "could not be read",
        ),
        (Effect::TruncatedJson, "could not be read"),
        (Effect::OversizedJson, "too large"),
        (Effect::DropConnection, "connection to Google broke"),
    ])
    .await;
}

#[tokio::test]
async fn reads_survive_a_hang() {
    reads_survive([(Effect::Hang, "did not answer in time")]).await;
}

#[tokio::test]
async fn reads_survive_a_list_that_never_ends() {
    let (app, berth, owner) = serving().await;
    let map = format!("{TRAIN}/topology?refresh=1");
    owner.get(&map).await.assert_status(200);

    let repeat = Fault::new("GET", "/reservationSubBlocks$", Effect::RepeatPageToken);
    app.sim.inject(repeat);

    let (warm, cold) = (
        owner.get(&map).await,
        berth.app.viewer().await.get(&map).await,
    );
    warm.assert_says("out of date")
        .assert_says("list has too many pages");
    cold.assert_omits("out of date")
        .assert_says("list has too many pages");
}

#[tokio::test]
async fn a_change_whose_every_first_reply_is_lost_is_applied_once() {
    let (app, _berth, owner) = serving().await;
    for step in 0..3 {
        // A later fault sees only the calls that the earlier ones let through.
        let lost = Fault::new("PATCH", "", Effect::DropConnection);
        app.sim.inject(lost.skip(step.min(1)).times(1));
    }

    let change = ended(&owner, &begin(&owner, THREE_STEPS).await).await;

    assert_eq!(change["state"], "done");
    assert_three_steps_applied(&app);
    let writes = app.writes();
    let mut ids: Vec<_> = writes.iter().map(|it| parameter(it, "requestId")).collect();
    ids.dedup();
    assert_eq!((writes.len(), ids.len()), (6, 3));
}

#[tokio::test]
async fn a_change_outlasts_its_access_token() {
    let (app, _berth, owner) = serving().await;
    let address = begin_and_hold(&app, &owner, THREE_STEPS).await;

    app.sim.expire_access_tokens();
    app.sim.release_operations();

    assert_eq!(ended(&owner, &address).await["state"], "done");
    assert_three_steps_applied(&app);
}

#[tokio::test]
async fn a_change_stops_when_its_token_is_revoked_and_a_new_sign_in_finishes_it() {
    let (app, berth, owner) = serving().await;
    let viewer = berth.app.viewer().await;
    let address = begin_and_hold(&app, &owner, THREE_STEPS).await;

    app.sim.revoke_grants(demo::OWNER);

    let change = ended(&viewer, &address).await;
    assert_eq!(change["state"], "interrupted");
    assert_eq!(step_states(&change), ["sent", "waiting", "waiting"]);
    assert_eq!(change["steps"][0]["problem"]["kind"], "signed-out");
    assert!(!owner.is_signed_in().await);

    app.sim.release_operations();
    owner.sign_in(demo::OWNER).await;
    let rest = owner
        .click(&owner.get(&address).await, "Review the remaining changes")
        .await;
    assert_eq!(rest.texts(".steps li").len(), 2);
    owner.apply(&rest).await;
    assert_three_steps_applied(&app);
    assert_eq!(app.writes().len(), 3);
}
