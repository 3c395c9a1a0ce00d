//! One stored row that cannot be read stops nothing, and can be removed.

use axum::http::StatusCode;

use super::{Asked, ask_form, id_in, list, run_sql};
use crate::harness::{Chat, DEV, Launch, TRAIN, TestApp};

const PAGES: [&str; 6] = [
    "/",
    "/requests",
    "/catalog",
    "/history",
    "/snapshots",
    "/loans",
];

/// One row in each table.
async fn with_every_row(app: TestApp) -> Asked {
    let asked = Asked::on(app, "2026-11-20").await;
    asked.approve().await;
    let create = asked
        .owner
        .get(&format!("{DEV}/snapshot"))
        .await
        .form("Create");
    asked.owner.submit(&create).await;
    asked
}

#[tokio::test]
async fn it_is_a_marked_gap_that_only_its_owner_can_remove() {
    for (table, damage, page) in [
        ("changes", "changes SET proposal = '{'", "/history"),
        ("changes", "changes SET state = 'paused'", "/history"),
        ("changes", "change_steps SET state = 'paused'", "/history"),
        ("requests", "requests SET decision = '{'", "/requests"),
        ("requests", "requests SET state = 'paused'", "/requests"),
        ("listings", "listings SET figures = '[]'", "/catalog"),
        (
            "listings",
            "listings SET figures = '[]', sort_key = NULL",
            "/catalog",
        ),
        (
            "snapshots",
            "snapshots SET project_names = 'some'",
            "/snapshots",
        ),
        ("loans", "loans SET last_seen = '{'", "/loans"),
        ("loans", "loans SET state = 'paused'", "/loans"),
    ] {
        let Asked {
            app,
            owner,
            requester,
            ..
        } = with_every_row(TestApp::start().await).await;
        run_sql(&app, format!("UPDATE {damage}")).await;
        app.run_jobs().await;
        for address in PAGES.into_iter().chain([format!("{DEV}/sharing").as_str()]) {
            owner
                .get(&format!("{address}?refresh=1"))
                .await
                .assert_status(200);
        }
        for address in PAGES {
            requester.get(address).await.assert_status(200);
        }

        let damaged = owner.json(page).await["damaged"].clone();
        assert_eq!(damaged[0]["table"], table, "{damage}");
        let id = damaged[0]["id"].as_str().unwrap();
        assert!(
            owner
                .csv(page)
                .await
                .iter()
                .any(|row| row["problem"].contains(id)),
            "{damage}"
        );
        let own_page = format!("{}/{id}", page.replace("history", "changes"));
        owner
            .get(&own_page)
            .await
            .assert_status(503)
            .assert_says("cannot be read");

        let remove = owner
            .get(page)
            .await
            .assert_says("1 stored row cannot be read")
            .form("Delete permanently");
        app.viewer().await.submit(&remove).await.assert_status(403);
        owner
            .submit(&remove)
            .await
            .assert_status(200)
            .assert_omits("cannot be read");
        owner.get(&own_page).await.assert_status(404);
    }
}

#[tokio::test]
async fn a_sound_row_cannot_be_removed_as_damaged() {
    let asked = with_every_row(TestApp::start().await).await;
    let change = asked.owner.json(&asked.request).await["change"].clone();
    let form = format!("table=changes&id={}", change.as_str().unwrap());
    asked
        .owner
        .post("/api/remove_damaged_row", &form)
        .await
        .assert_status(409);
    assert_eq!(asked.owner.json("/history").await["total"], 1);
}

#[tokio::test]
async fn a_snapshot_whose_content_is_damaged_can_be_revoked() {
    let Asked { app, owner, .. } = with_every_row(TestApp::start().await).await;
    run_sql(&app, "UPDATE snapshots SET frozen = '{'").await;
    let list = owner.get("/snapshots").await;
    owner
        .click(&list, "ironwood-dev")
        .await
        .assert_says("cannot be read");
    owner
        .submit(&list.form("Revoke"))
        .await
        .assert_says("No snapshots");
}

#[tokio::test]
async fn notifications_go_on_past_it() {
    let (chat, app) = Chat::with_berth(Some(StatusCode::OK)).await;
    let asked = Asked::on(app, "").await;
    chat.texts(1).await;
    let request = id_in(&asked.request);
    let sql = format!(
        "UPDATE requests SET state = 'paused';
         INSERT INTO outbox (id, position, topic, subject, link, attempts, due_at) VALUES
         ('{request}', 8, 'request-made', '{request}', '/', 0, 0), ('odd', 9, 'rumour', NULL, '/', 0, 0)"
    );
    run_sql(&asked.app, sql).await;

    let listing = list(&asked.owner, TRAIN).await;
    asked
        .requester
        .submit(&ask_form(&asked.requester, &listing).await)
        .await;
    assert!(chat.texts(2).await[1].contains("ironwood-train"));
}

#[tokio::test]
async fn it_is_logged_once_with_its_table_and_id() {
    let asked = Asked::start().await;
    run_sql(&asked.app, "UPDATE requests SET state = 'paused'").await;
    let berth = Launch::serve(&asked.app).start().await;
    let owner = berth.app.owner().await;
    for _ in 0..2 {
        owner.get("/requests").await.assert_says("cannot be read");
    }

    let log = berth.log();
    let lines: Vec<_> = log
        .lines()
        .filter(|line| line.contains("A stored row cannot be read"))
        .collect();
    assert_eq!(lines.len(), 1, "{log}");
    assert!(
        lines[0].contains(r#"table="requests""#) && lines[0].contains(id_in(&asked.request)),
        "{log}"
    );
    assert_eq!(
        berth
            .metric(r#"berth_damaged_rows_total{table="requests"}"#)
            .await,
        1.0
    );
}
