//! A database that the release wrote opens whole.

use std::collections::BTreeSet;

use axum::http::StatusCode;
use jiff::{SignedDuration, Timestamp};
use serde_json::{Map, Value, json};
use sim::{Effect, Fault};
use sqlx::{AnyConnection, AssertSqlSafe, Column, Row};

use super::fixture::{self, A4};
use crate::harness::{Browser, Chat, DEV, TestApp};

/// The rows of `table`. A column that holds JSON is parsed.
async fn rows_of(table: &str, database: &mut AnyConnection) -> Vec<Value> {
    let all = sqlx::query(AssertSqlSafe(format!("SELECT * FROM {table}")));
    let as_json = |row: sqlx::any::AnyRow| {
        let cell = |index| match row.try_get::<Option<String>, _>(index) {
            Ok(Some(text)) if text.starts_with('{') || text == "null" => text.parse().unwrap(),
            Ok(text) => json!(text),
            Err(_) => json!(row.get::<i64, _>(index)),
        };
        let columns = row.columns().iter();
        let cells = columns.map(|column| (column.name().to_owned(), cell(column.ordinal())));
        Value::Object(Map::from_iter(cells))
    };
    let rows = all.fetch_all(database).await.unwrap();
    rows.into_iter().map(as_json).collect()
}

/// Asserts that `shown` has every value of `stored`, in the same place. It may have more fields.
#[track_caller]
fn assert_holds(shown: &Value, stored: &Value, at: &str) {
    match (shown, stored) {
        (Value::Object(shown), Value::Object(stored)) => {
            for (name, value) in stored {
                let at = format!("{at}.{name}");
                assert_holds(shown.get(name).expect(&at), value, &at);
            }
        }
        (Value::Array(shown), Value::Array(stored)) if shown.len() == stored.len() => {
            for (shown, stored) in shown.iter().zip(stored) {
                assert_holds(shown, stored, &format!("{at}[]"));
            }
        }
        _ => assert_eq!(shown, stored, "{at}"),
    }
}

fn time(milliseconds: &Value) -> Timestamp {
    Timestamp::from_millisecond(milliseconds.as_i64().unwrap()).unwrap()
}

fn states(rows: &[Value]) -> BTreeSet<&str> {
    rows.iter()
        .map(|row| row["state"].as_str().unwrap())
        .collect()
}

/// The rows of `table` as the release stored them, and the owner of today's Berth on them.
async fn open(table: &str) -> (Vec<Value>, TestApp, Browser) {
    let (database, mut connection) = fixture::database().await;
    let rows = rows_of(table, &mut connection).await;
    let app = fixture::start(TestApp::builder(), database).await;
    let owner = app.owner().await;
    (rows, app, owner)
}

/// Asserts that the page of a row opens, and that its export holds `stored`.
async fn assert_shows(person: &Browser, pages: &str, row: &Value, stored: Value) {
    let address = format!("{pages}/{}", row["id"].as_str().unwrap());
    person.get(&address).await.assert_status(200);
    assert_holds(&person.json(&address).await, &stored, &address);
}

#[tokio::test]
async fn a_change_in_every_state_opens_with_its_steps() {
    let (changes, _app, owner) = open("changes").await;
    let (steps, ..) = open("change_steps").await;
    let every_state = ["done", "failed", "interrupted", "partial", "running"];
    assert_eq!(states(&changes), every_state.into());

    for row in &changes {
        let mut steps: Vec<_> = steps
            .iter()
            .filter(|step| step["change_id"] == row["id"])
            .collect();
        steps.sort_by_key(|step| step["position"].as_i64());
        let step = |step: &&Value| {
            json!({
                "state": step["state"], "request_id": step["request_id"],
                "operation": step["operation"], "problem": step["problem"],
            })
        };
        let stored = json!({
            "state": row["state"], "reason": row["reason"], "request": row["request"],
            "reservation": {"project": row["owner_project"], "zone": row["zone"], "name": row["reservation_name"]},
            "reservation_id": row["reservation_id"], "owner_number": row["owner_number"],
            "made_by": {"sub": row["person_sub"], "email": row["person_email"]},
            "created_at": time(&row["created_at"]), "proposal": row["proposal"],
            "steps": steps.iter().map(step).collect::<Vec<_>>(),
        });
        assert_shows(&owner, "/changes", row, stored).await;
    }
    assert_eq!(owner.json("/history").await["total"], changes.len());
}

#[tokio::test]
async fn a_request_in_every_state_opens_for_the_person_who_made_it() {
    let (requests, app, _) = open("requests").await;
    let every_state = [
        "approving",
        "declined",
        "ended",
        "granted",
        "lapsed",
        "pending",
        "withdrawn",
    ];
    assert_eq!(states(&requests), every_state.into());

    for row in &requests {
        let requester = app.signed_in(row["person_email"].as_str().unwrap()).await;
        let launch_facts = (row["state"] == "granted").then(|| &row["launch_facts"]);
        let stored = json!({
            "state": row["state"], "reason": row["reason"], "until": row["last_day"],
            "reservation_id": row["reservation_id"], "change": row["change_id"],
            "project": {"number": row["project_number"], "id": row["project_id"]},
            "created_at": time(&row["created_at"]), "decision": row["decision"],
            "launch_facts": launch_facts, "is_mine": true,
        });
        assert_shows(&requester, "/requests", row, stored).await;
    }
}

#[tokio::test]
async fn listings_and_snapshots_open_for_someone_whom_google_refuses() {
    let (listings, app, _) = open("listings").await;
    let requester = app.requester().await;
    assert_eq!(listings.len(), 3);
    for row in &listings {
        let stored =
            json!({"note": row["note"], "contact": row["contact"], "figures": row["figures"]});
        assert_shows(&requester, "/catalog", row, stored).await;
    }

    let (snapshots, ..) = open("snapshots").await;
    assert_eq!(snapshots.len(), 3);
    for row in &snapshots {
        let mut stored = row["frozen"].clone();
        stored["made_by"] = row["person_email"].clone();
        stored["expires_at"] = json!(time(&row["expires_at"]));
        assert_shows(&requester, "/snapshots", row, stored).await;
    }
}

#[tokio::test]
async fn a_sign_in_goes_on_with_its_tokens_and_added_projects() {
    let builder = TestApp::builder().owner_projects(&[]);
    let app = fixture::start(builder, fixture::database().await.0).await;
    // This simulator did not issue the stored tokens, so it is told how to answer their refresh.
    let renewed = r#"{"access_token": "sim-owner", "token_type": "Bearer", "expires_in": 3600}"#;
    app.sim
        .inject(Fault::new("POST", "/token", Effect::raw(200, renewed)));
    let cookie = fixture::noted("The owner's cookie").remove(0);
    let (name, value) = cookie.split_once('=').unwrap();

    let home = app.anonymous().with_cookie(name, value).get("/").await;

    home.assert_status(200).assert_says("owner@example.com");
    assert_eq!(home.link("a4-inference"), A4);
}

#[tokio::test]
async fn unsent_notifications_are_sent() {
    let (database, mut connection) = fixture::database().await;
    let unsent = rows_of("outbox", &mut connection).await;
    let chat = Chat::start(Some(StatusCode::OK)).await;
    let app = fixture::start(chat.told_by(TestApp::builder()), database).await;
    app.advance(SignedDuration::from_mins(1));
    let _restarted = app.replica().await;

    let texts = chat.texts(unsent.len()).await;
    for row in &unsent {
        let link = format!("\nhttps://berth.test{}", row["link"].as_str().unwrap());
        let message = row["message"].as_str().unwrap_or("the sharing of");
        let is_it = |text: &String| text.contains(message) && text.ends_with(&link);
        assert!(texts.iter().any(is_it), "{row} is not in {texts:#?}");
    }
}

#[tokio::test]
async fn what_was_under_way_can_be_finished() {
    let (requests, app, owner) = open("requests").await;
    app.advance(SignedDuration::from_mins(1));
    app.run_jobs().await;

    for state in ["pending", "approving"] {
        let row = requests.iter().find(|row| row["state"] == state).unwrap();
        let address = format!("/requests/{}", row["id"].as_str().unwrap());
        let review = owner.click(&owner.get(&address).await, "Approve").await;
        owner.apply(&review).await;
        assert_eq!(owner.json(&address).await["state"], "granted");
    }
    let sharing = owner.get(&format!("{DEV}/sharing")).await;
    sharing.assert_says("Lent until 1 Dec 2026");
}
