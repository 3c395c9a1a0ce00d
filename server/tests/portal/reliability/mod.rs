//! The promises of docs/reliability.md, held against the real binary.

mod crashes;
mod database;
mod google;
mod jobs;
mod limits;
mod monitoring;
mod replicas;
#[cfg(unix)]
mod shutdown;

use serde_json::Value;

use crate::{
    harness::{Browser, Launch, Process, TestApp, eventually, until},
    pool::{POOL, TEAM_A, TEAM_B, consumers, pool_shared_with},
};

/// Allows Vertex AI, adds a project, and removes one.
const THREE_STEPS: &str = "replace=team-b&vertex=allow";

/// A running `berth serve`, and its owner, with a pool that is shared with team A.
async fn serving() -> (TestApp, Process, Browser) {
    let app = pool_shared_with([TEAM_A]).await;
    let berth = Launch::serve(&app).start().await;
    let owner = berth.app.owner().await;
    (app, berth, owner)
}

/// Reviews and applies a change to the pool, and gives its address without waiting for it.
async fn begin(owner: &Browser, query: &str) -> String {
    let form = owner.review(POOL, query).await.form("Apply");
    let address = owner.press(&form).send().await.location().to_owned();
    assert!(address.starts_with("/changes/"), "{address}");
    address
}

/// As [`begin`], and then waits until Google is working on the first step, which it holds.
async fn begin_and_hold(app: &TestApp, owner: &Browser, query: &str) -> String {
    app.sim.hold_operations();
    let address = begin(owner, query).await;
    until(|| !app.calls_to("/wait").is_empty()).await;
    address
}

/// The change at `address`, once it is no longer running.
async fn ended(browser: &Browser, address: &str) -> Value {
    eventually(async || Some(browser.json(address).await).filter(|it| it["state"] != "running"))
        .await
}

fn step_states(change: &Value) -> Vec<&str> {
    let steps = change["steps"].as_array().unwrap().iter();
    steps.map(|step| step["state"].as_str().unwrap()).collect()
}

#[track_caller]
fn assert_three_steps_applied(app: &TestApp) {
    assert_eq!(consumers(app), [TEAM_B]);
    assert!(app.reservation(POOL, |pool| pool.vertex_allowed));
}
