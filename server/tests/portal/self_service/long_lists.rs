//! Lists that grow: their calls to Google, their pages and their exports.

use std::collections::BTreeSet;

use jiff::SignedDuration;
use sim::{Effect, Fault, demo, permission::RESERVATIONS_UPDATE};

use super::{Asked, run_sql};
use crate::harness::{DEV, TestApp};

/// Copies the rows of `table` `count` times, each with a new ID. In the values of `changed`
/// columns, `n` counts the copies from 1.
async fn copy(app: &TestApp, table: &str, count: usize, same: &str, changed: &[(&str, &str)]) {
    let (names, values): (Vec<_>, Vec<_>) = changed.iter().copied().unzip();
    let (names, values) = (names.join(", "), values.join(", "));
    let id = if table == "change_steps" {
        "change_id"
    } else {
        "id"
    };
    let sql = format!(
        "INSERT INTO {table} ({id}, {same}, {names})
         WITH RECURSIVE copies (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM copies WHERE n < {count})
         SELECT '00000000-0000-4000-8000-' || CAST(100000000000 + n AS TEXT), {same}, {values} FROM {table}, copies"
    );
    run_sql(app, sql).await;
}

const REQUEST: &str =
    "reservation_id, project_number, project_id, person_sub, person_email, reason, updated_at";
const ELSEWHERE: &str = "'projects/ml-infra-' || CASE n % 2 WHEN 0 THEN 'dev' ELSE 'prod' END || '/zones/us-central1-c/reservations/r' || n";

#[tokio::test]
async fn requests_on_200_reservations_take_a_call_for_each_owner_project() {
    let Asked { app, .. } = Asked::start().await;
    let changed = [
        ("reservation", ELSEWHERE),
        ("state", "state"),
        ("created_at", "created_at"),
    ];
    copy(&app, "requests", 199, REQUEST, &changed).await;
    let app = app.replica().await;

    for (person, count) in [(app.owner().await, "200"), (app.requester().await, "0")] {
        app.sim.clear_calls();
        assert_eq!(person.post("/api/count_waiting", "").await.body, count);
        for page in ["/search", "/requests", "/requests"] {
            person.get(page).await.assert_status(200);
        }
        let paths: Vec<_> = app
            .calls_to("/projects/")
            .into_iter()
            .map(|call| call.path)
            .collect();
        assert_eq!(paths.len(), 2, "{paths:?}");
        assert!(
            paths
                .iter()
                .all(|path| path.ends_with(":testIamPermissions"))
        );
    }
    app.owner()
        .await
        .get("/requests")
        .await
        .assert_says("200 requests are waiting for your decision");

    // A refusal outlasts the usual minute.
    let requester = app.requester().await;
    app.advance(SignedDuration::from_mins(5));
    app.sim.clear_calls();
    requester
        .get("/requests")
        .await
        .assert_omits("For you to decide");
    assert_eq!(app.calls_to("/projects/").len(), 0);
}

#[tokio::test]
async fn a_write_asks_google_afresh_and_a_list_soon_does() {
    let asked = Asked::start().await;
    let (app, owner, decline) = (&asked.app, &asked.owner, asked.decline_form().await);
    owner.get("/requests").await.assert_says("grasping");
    app.sim
        .edit(|world| world.revoke(demo::OWNER, "ml-infra-dev", &[RESERVATIONS_UPDATE]));

    owner.submit(&decline).await.assert_status(403);
    assert_eq!(asked.state().await, "pending");
    app.advance(SignedDuration::from_mins(1));
    owner.get("/requests").await.assert_omits("grasping");
}

#[tokio::test]
async fn a_role_on_one_reservation_finds_its_requests_on_the_sharing_tab() {
    let asked = Asked::start().await;
    asked.app.sim.inject(Fault::new(
        "POST",
        ":testIamPermissions",
        Effect::raw(200, "{}"),
    ));
    let owner = asked.owner.on(&asked.app.replica().await);

    owner.get("/requests").await.assert_omits("grasping");
    let request = owner
        .click(
            &owner.get(&format!("{DEV}/sharing")).await,
            "See the request",
        )
        .await;
    owner
        .submit(&request.form("Decline").fill("reason", "Full."))
        .await;
    assert_eq!(asked.state().await, "declined");
}

/// Asserts that both exports of `address` have `count` different rows, in the same order.
async fn assert_exported_whole(
    app: &TestApp,
    address: &str,
    list: &str,
    count: usize,
) -> Vec<String> {
    let owner = app.owner().await;
    let rows = owner
        .csv(address)
        .await
        .into_iter()
        .filter(|row| row["problem"].is_empty());
    let ids: Vec<_> = rows.map(|row| row["id"].clone()).collect();
    assert_eq!(
        (ids.len(), BTreeSet::from_iter(&ids).len()),
        (count, count),
        "{address}"
    );

    let joint = if address.contains('?') { '&' } else { '?' };
    let (all, page) = (
        owner.json(address).await,
        owner.json(&format!("{address}{joint}page=2")).await,
    );
    let rows = all[list].as_array().unwrap();
    assert!(
        rows.iter().map(|row| row["id"].as_str().unwrap()).eq(&ids),
        "{address}"
    );
    let fields =
        |of: &serde_json::Value| BTreeSet::from_iter(of.as_object().unwrap().keys().cloned());
    assert_eq!(fields(&all), fields(&page));
    let second = page[list].as_array().unwrap();
    assert_eq!(
        rows[second.len()..2 * second.len()],
        second[..],
        "{address}"
    );
    ids
}

#[tokio::test]
async fn a_long_history_is_searched_and_exported_whole() {
    let app = TestApp::start().await;
    let owner = app.owner().await;
    let form = owner.review(DEV, "add=team-vision").await.form("Apply");
    owner.submit_and_wait(&form).await;
    // Many share a millisecond, and none is indexed, as in the database of an earlier release.
    let same = "owner_number, reservation_id, owner_project, zone, reservation_name, person_sub, person_email, request, proposal, state, updated_at";
    let reason = "CASE n % 2 WHEN 0 THEN 'ÉCOLE 100%' ELSE 'other' END";
    copy(
        &app,
        "changes",
        2_100,
        same,
        &[("created_at", "created_at - 1 - n / 7"), ("reason", reason)],
    )
    .await;
    copy(
        &app,
        "change_steps",
        2_100,
        "position, request_id",
        &[("state", "state")],
    )
    .await;

    owner
        .get("/history")
        .await
        .assert_says("2,101 changes")
        .assert_says("1 to 50 of 2,101");
    assert_exported_whole(&app, "/history", "changes", 2_101).await;
    assert_exported_whole(
        &app,
        "/history?q=%C3%A9cole+0%25&project=visi",
        "changes",
        1_050,
    )
    .await;
    for (filter, matching) in [
        ("q=1_0", 0),
        ("q=%00", 0),
        ("project=team-vision", 2_101),
        ("project=name", 0),
        ("to=9999-12-31", 2_101),
    ] {
        assert_eq!(
            owner.json(&format!("{DEV}/history?page=1&{filter}")).await["matching"],
            matching,
            "{filter}"
        );
    }

    // Each copy found the reservation unshared, which the one before it did not leave it.
    let page = owner.json("/history?page=2").await;
    assert!(page["changes"][49]["changed_elsewhere_before"].is_object());
}

#[tokio::test]
async fn requests_listings_snapshots_and_loans_are_paged_and_exported_whole() {
    let asked = Asked::on(TestApp::start().await, "2026-11-20").await;
    asked.approve().await;
    let (app, owner) = (&asked.app, &asked.owner);
    owner
        .submit(&owner.get(&format!("{DEV}/snapshot")).await.form("Create"))
        .await;
    let earlier = ("created_at", "created_at - n / 7");
    copy(
        app,
        "requests",
        600,
        REQUEST,
        &[("reservation", ELSEWHERE), ("state", "'declined'"), earlier],
    )
    .await;
    let elsewhere = (
        "reservation",
        "'projects/far-away/zones/us-central1-c/reservations/r' || n",
    );
    copy(
        app,
        "listings",
        600,
        "reservation_id, person_sub, note, contact, figures",
        &[elsewhere],
    )
    .await;
    copy(
        app,
        "snapshots",
        600,
        "reservation, reservation_id, person_sub, person_email, project_names, expires_at",
        &[("frozen", "''"), earlier],
    )
    .await;
    let same =
        "reservation, reservation_id, project_number, project_id, unit, last_day, updated_at";
    copy(app, "loans", 600, same, &[("state", "'ended'"), earlier]).await;

    for (address, list, count) in [
        ("/requests", "decided", 601),
        ("/catalog", "listings", 601),
        ("/snapshots", "snapshots", 601),
        ("/loans?show=ended", "loans", 600),
    ] {
        assert_exported_whole(app, address, list, count).await;
    }
    assert_eq!(asked.requester.csv("/requests").await.len(), 601);

    let all = owner
        .click(&owner.get("/requests").await, "Show all 601")
        .await;
    owner
        .click(&all, "Next")
        .await
        .assert_says("51 to 100 of 601");
    let last = asked.requester.get("/catalog?page=99").await;
    assert_eq!(
        last.assert_says("577 to 601 of 601")
            .select("article")
            .len(),
        25
    );
}

#[tokio::test]
async fn a_kept_count_serves_only_the_same_filter() {
    let app = TestApp::start().await;
    let owner = app.owner().await;
    owner
        .apply(&owner.review(DEV, "add=team-vision").await)
        .await;
    let same = "owner_number, reservation_id, owner_project, zone, reservation_name, person_sub, person_email, request, proposal, state, updated_at";
    copy(
        &app,
        "changes",
        10_000,
        same,
        &[("created_at", "created_at - 1 - n")],
    )
    .await;

    for (filter, matching) in [
        ("state=done", 10_001),
        ("state=failed", 0),
        ("state=done", 10_001),
    ] {
        let found = owner.json(&format!("/history?page=1&{filter}")).await;
        assert_eq!(found["matching"], matching, "{filter}");
    }
}
