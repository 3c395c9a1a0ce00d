//! `plan` and `apply`.

use axum::http::Method;
use domain::signin::GCLOUD_AUDIENCES;
use jiff::SignedDuration;
use serde_json::{Value, json};
use sim::{
    Effect, Fault,
    demo::{self, TEAM_EVALS, TEAM_SPEECH, TEAM_VISION},
};

use super::{Script, assert_error, start};
use crate::harness::{DEV, Page, TRAIN, TestApp, eventually};

impl Script {
    async fn post(&self, path: &str, action: &str, body: &Value) -> Page {
        let address = format!("/api/v1{path}/sharing/{action}");
        self.send(Method::POST, &address, Some(body)).await
    }

    /// `body` with the fingerprint of its plan.
    async fn planned(&self, path: &str, mut body: Value) -> Value {
        let plan = self
            .post(path, "plan", &body)
            .await
            .assert_status(200)
            .json();
        body["fingerprint"] = plan["fingerprint"].clone();
        body
    }

    /// Applies `body` to [`DEV`], and gives the change once it has ended.
    async fn apply(&self, body: &Value) -> Value {
        let started = self
            .post(DEV, "apply", body)
            .await
            .assert_status(200)
            .json();
        let path = format!("/changes/{}", started["id"].as_str().unwrap());
        eventually(async || Some(self.read(&path).await).filter(|it| it["state"] != "running"))
            .await
    }

    async fn change(&self, body: Value) -> Value {
        self.apply(&self.planned(DEV, body).await).await
    }
}

fn consumers(app: &TestApp) -> Vec<u64> {
    app.reservation(DEV, |dev| dev.consumers.iter().copied().collect())
}

#[tokio::test]
async fn a_service_account_plans_and_applies_and_the_history_names_it() {
    let app = start().await;
    let script = Script::new(&app, "sim-berth-ci");
    let body = json!({"add": [" Team-Vision ", TEAM_SPEECH], "amount": 64, "until": "2026-12-01", "reason": "Launch"});

    let plan = script.post(DEV, "plan", &body).await.json();
    assert_eq!(plan["summary"], "Share with team-speech and team-vision");
    assert_eq!(plan["can_apply"], true);
    assert_eq!(
        plan["changes"]["gaining"][1],
        json!({"id": "team-vision", "number": TEAM_VISION.to_string()})
    );
    assert_eq!(plan["steps"][0]["action"], "share");
    assert!(
        plan["checks"]
            .as_array()
            .unwrap()
            .iter()
            .any(|check| check["rule"] == "permission" && check["outcome"] == "passed")
    );
    assert_eq!(plan, script.post(DEV, "plan", &body).await.json());
    assert!(app.writes().is_empty());

    let change = script.change(body).await;
    assert_eq!(
        (&change["state"], &change["reason"]),
        (&json!("done"), &json!("Launch"))
    );
    assert_eq!(consumers(&app), [TEAM_VISION, TEAM_SPEECH]);
    assert_eq!(
        app.writes()[0].account.as_deref(),
        Some(demo::SERVICE_ACCOUNT)
    );
    // The loan starts just after the change is marked as done.
    app.changes_finished().await;
    let sharing = script.read(&format!("{DEV}/sharing")).await;
    assert_eq!(
        sharing["consumers"][0]["loan"],
        json!({"amount": 64, "unit": "chips", "until": "2026-12-01"})
    );
    app.owner()
        .await
        .get("/history")
        .await
        .assert_says(demo::SERVICE_ACCOUNT);
    let id = change["id"].as_str().unwrap();
    let stranger = Script::new(&app, "sim-requester");
    assert_error(
        &stranger.get(&format!("/api/v1/changes/{id}")).await,
        403,
        "permission-denied",
    );
    assert_eq!(stranger.read("/changes").await["changes"], json!([]));
}

#[tokio::test]
async fn a_repeat_returns_the_same_change_on_any_replica_and_even_after_an_undo() {
    let app = start().await;
    let (script, other) = (
        Script::new(&app, "sim-owner"),
        Script::new(&app.replica().await, "sim-owner"),
    );
    let add = json!({"add": ["team-vision"]});
    let body = script.planned(DEV, add.clone()).await;

    let (first, second) = tokio::join!(script.apply(&body), other.apply(&body));
    assert_eq!(first["id"], second["id"]);
    assert_eq!(app.writes().len(), 1);

    script.change(json!({"share": "local"})).await;
    assert_eq!(script.apply(&body).await["id"], first["id"]);
    assert!(consumers(&app).is_empty());

    // The same change, planned again, is a new one.
    assert_ne!(script.change(add).await["id"], first["id"]);
    assert_eq!(consumers(&app), [TEAM_VISION]);
}

#[tokio::test]
async fn a_failed_change_is_tried_again_only_by_a_new_plan() {
    let app = start().await;
    let script = Script::new(&app, "sim-owner");
    let refusal = Effect::error(400, "invalid", "Not today.");
    app.sim
        .inject(Fault::new("PATCH", "ironwood-dev", refusal).times(1));
    let add = json!({"add": ["team-vision"]});
    let body = script.planned(DEV, add.clone()).await;

    let failed = script.apply(&body).await;
    assert_eq!(failed["state"], "failed");
    assert_eq!(failed["steps"][0]["error"]["detail"], "Not today.");
    assert_eq!(script.apply(&body).await, failed);
    assert_eq!(script.change(add).await["state"], "done");
}

#[tokio::test]
async fn replacing_the_list_with_itself_succeeds_and_leaves_no_trace() {
    let app = start().await;
    app.reservation(DEV, |dev| dev.consumers = [TEAM_VISION, TEAM_EVALS].into());
    let script = Script::new(&app, "sim-owner");
    let list = json!({"replace": ["team-vision", "team-speech"]});
    assert_eq!(script.change(list.clone()).await["state"], "done");
    assert_eq!(consumers(&app), [TEAM_VISION, TEAM_SPEECH]);
    app.sim.clear_calls();

    let again = script
        .post(DEV, "apply", &script.planned(DEV, list).await)
        .await;
    let again = again.assert_status(200).json();
    assert_eq!(
        [&again["id"], &again["state"], &again["steps"]],
        [&Value::Null, &json!("done"), &json!([])]
    );
    assert!(app.writes().is_empty());
    assert_eq!(
        script.read("/changes").await["changes"]
            .as_array()
            .unwrap()
            .len(),
        1
    );
}

#[tokio::test]
async fn apply_answers_409_unless_all_is_as_planned() {
    let app = start().await;
    let script = Script::new(&app, "sim-owner");
    let body = script.planned(DEV, json!({"add": ["team-vision"]})).await;
    let mut other = body.clone();
    other["add"] = json!(["team-speech"]);
    assert_error(&script.post(DEV, "apply", &other).await, 409, "conflict");

    app.reservation(DEV, |dev| dev.consumers = [TEAM_EVALS].into());
    assert_error(&script.post(DEV, "apply", &body).await, 409, "conflict");
    assert!(app.writes().is_empty());

    let (first, second) = (
        script.planned(DEV, body).await,
        script.planned(DEV, other).await,
    );
    app.sim
        .inject(Fault::new("PATCH", "ironwood-dev", Effect::Hold));
    assert_eq!(
        script.post(DEV, "apply", &first).await.json()["state"],
        "running"
    );
    app.sim.call_held().await;
    assert_error(&script.post(DEV, "apply", &second).await, 409, "busy");
    app.sim.release_calls();
    app.changes_finished().await;
}

#[tokio::test]
async fn apply_answers_422_when_a_check_fails_and_403_to_a_read_only_token() {
    let app = start().await;
    for (token, path, body, finding) in [
        (
            "sim-owner",
            TRAIN,
            json!({"remove": ["team-vision"]}),
            "team-vision",
        ),
        (
            "sim-viewer",
            DEV,
            json!({"add": ["team-vision"]}),
            "compute.reservations.update",
        ),
    ] {
        let script = Script::new(&app, token);
        assert_eq!(
            script.post(path, "plan", &body).await.json()["can_apply"],
            false
        );
        let refused = script
            .post(path, "apply", &script.planned(path, body).await)
            .await;
        assert!(
            assert_error(&refused, 422, "check-failed").contains(finding),
            "{}",
            refused.body
        );
    }

    let scopes = ["email", "https://www.googleapis.com/auth/compute.readonly"];
    let token = app
        .sim
        .issue_access_token(demo::OWNER, GCLOUD_AUDIENCES[0], &scopes);
    let reader = Script::new(&app, &token);
    let body = reader.planned(DEV, json!({"add": [TEAM_VISION]})).await;
    assert_error(
        &reader.post(DEV, "apply", &body).await,
        403,
        "missing-scope",
    );
    assert!(app.writes().is_empty());

    // What the narrow token could not read is not held against the same person's browser.
    reader.read(&format!("{TRAIN}/sharing")).await;
    app.owner()
        .await
        .get(&format!("{TRAIN}/sharing"))
        .await
        .assert_says("team-vision");
}

#[tokio::test]
async fn a_mistake_in_the_body_is_named() {
    let app = start().await;
    let script = Script::new(&app, "sim-owner");
    let team = ["team-vision"];
    let too_long = script
        .planned(DEV, json!({"add": team, "reason": "x".repeat(501)}))
        .await;
    let mut bad_terms = script.planned(DEV, json!({"add": team})).await;
    bad_terms["until"] = json!("2020-01-01");
    for (action, body, words) in [
        ("plan", json!([]), "JSON object"),
        ("plan", json!({}), "no change"),
        ("plan", json!({"ad": team}), "unknown field `ad`"),
        ("plan", json!({"add": "team-vision"}), "add: invalid type"),
        ("plan", json!({"add": ["no_such!"]}), "no_such!"),
        (
            "plan",
            json!({"replace": [], "vertex": "allow"}),
            "“replace” is empty",
        ),
        (
            "plan",
            json!({"replace": team, "add": team}),
            "cannot be combined",
        ),
        ("plan", json!({"add": team, "amount": "lots"}), "lots"),
        ("apply", json!({"add": team}), "“fingerprint” is required"),
        ("apply", too_long, "the limit is 500"),
        ("apply", bad_terms, "passed"),
    ] {
        let reply = script.post(DEV, action, &body).await;
        assert!(
            assert_error(&reply, 400, "invalid-request").contains(words),
            "{}",
            reply.body
        );
    }
    let huge = json!({"reason": "x".repeat(200_000)});
    assert_error(
        &script.post(DEV, "plan", &huge).await,
        413,
        "body-too-large",
    );
    assert!(app.writes().is_empty());
}

#[tokio::test]
async fn a_cursor_misses_and_repeats_no_change_while_more_are_made() {
    let app = start().await;
    let script = Script::new(&app, "sim-owner");
    // Two have the same time.
    for (team, seconds) in [("team-vision", 0), ("team-speech", 1), ("team-evals", 1)] {
        script.change(json!({"add": [team]})).await;
        app.advance(SignedDuration::from_secs(seconds));
    }
    let all = script.read("/changes").await["changes"].take();
    assert_eq!(all[0]["summary"], "Share with team-evals");
    assert_eq!(
        json!(script.read_all("/changes?limit=1", "changes").await),
        all
    );

    let first = script.read("/changes?limit=1").await;
    script.change(json!({"remove": ["team-evals"]})).await;
    let cursor = first["next_cursor"].as_str().unwrap();
    let rest = script
        .read(&format!("/changes?limit=2&cursor={cursor}"))
        .await;
    assert_eq!(
        (&rest["changes"], &rest["next_cursor"]),
        (&json!([all[1], all[2]]), &Value::Null)
    );
    assert_eq!(
        script
            .read_all("/changes?limit=1&project=team-evals", "changes")
            .await
            .len(),
        2
    );
}
