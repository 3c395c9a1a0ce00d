//! Who changed what, for those who may know, and the way back.

use jiff::SignedDuration;
use sim::{Effect, Fault, demo, permission::READ_RESERVATIONS};

use crate::{
    harness::{Browser, DEV, Launch, Page, SECRET_KEY, TRAIN, TestApp, until},
    pool::{POOL, TEAM_A, TEAM_B, TEAM_C, consumers, pool_shared_with},
};

const POOL_HISTORY: &str = "/projects/ml-infra-dev/zones/us-central1-c/reservations/pool/history";

/// Applies a change a minute after the last, so that their order is certain.
async fn change(app: &TestApp, person: &Browser, path: &str, query: &str, reason: &str) -> Page {
    app.advance(SignedDuration::from_mins(1));
    let form = person.review(path, query).await.form("Apply");
    person.submit_and_wait(&form.fill("reason", reason)).await
}

async fn reasons(person: &Browser, address: &str) -> Vec<String> {
    let rows = person.csv(address).await;
    let changes = rows.iter().filter(|row| row["problem"].is_empty());
    changes.map(|row| row["reason"].clone()).collect()
}

#[tokio::test]
async fn it_says_who_changed_what_when_and_why() {
    let app = pool_shared_with([TEAM_A]).await;
    let owner = app.owner().await;
    owner.get(POOL_HISTORY).await.assert_says("No changes yet");
    let made = change(
        &app,
        &owner,
        POOL,
        "add=team-b&vertex=allow",
        "=Launch week",
    )
    .await;
    let steps = owner.json(&made.address).await["steps"].clone();
    let operations = [0, 1].map(|step| steps[step]["operation"].as_str().unwrap());
    let operations = operations.join(" ");

    let page = owner.get(POOL_HISTORY).await;

    let row = &page.table("Changes")[0];
    assert_eq!(
        row["Change"],
        "Share with team-b; allow Vertex AI =Launch week"
    );
    assert_eq!(row["Made by"], "owner@example.com 6 Nov 2026, 08:01 UTC");
    assert_eq!(
        row["Before and after"],
        "1 project → 2 projects + Vertex AI"
    );
    assert_eq!(row["Outcome"], format!("Done {operations}"));
    assert_eq!(
        page.link("Share with team-b; allow Vertex AI"),
        made.address
    );
    let row = &owner.csv(POOL_HISTORY).await[0];
    assert_eq!(row["reason"], "'=Launch week");
    assert_eq!(row["consumers_before"], "222");
    assert_eq!(row["consumers_after"], "222 333");
    assert_eq!(row["operations"], operations);
}

#[tokio::test]
async fn revert_reviews_the_opposite_of_every_kind_of_change() {
    let app = pool_shared_with([TEAM_A]).await;
    let owner = app.owner().await;
    for query in [
        "add=team-b",
        "replace=team-b,team-c",
        "share=local",
        "vertex=allow",
    ] {
        change(&app, &owner, POOL, query, "").await;
        let sent = app.writes().len();

        let review = owner.click(&owner.get(POOL_HISTORY).await, "Revert").await;

        assert_eq!(app.writes().len(), sent);
        owner
            .apply(&review)
            .await
            .assert_says("Reverts the change of 6 Nov 2026");
        assert_eq!(consumers(&app), [TEAM_A], "{query}");
        assert!(!app.reservation(POOL, |pool| pool.vertex_allowed));
    }
}

#[tokio::test]
async fn only_what_was_applied_can_be_reverted() {
    let app = pool_shared_with([TEAM_A]).await;
    let owner = app.owner().await;
    app.sim
        .inject(Fault::new("PATCH", "", Effect::error(400, "invalid", "No.")).skip(1));
    change(&app, &owner, POOL, "replace=team-b", "").await;
    change(&app, &owner, POOL, "add=team-c", "").await;

    let page = owner.get(POOL_HISTORY).await;

    assert_eq!(page.column("Changes", "Undo"), ["", "Revert"]);
    page.assert_omits("elsewhere");
    assert_eq!(
        owner.click(&page, "Revert").await.texts(".steps li"),
        ["Remove team-b"]
    );
}

#[tokio::test]
async fn a_change_made_elsewhere_is_named_and_stays_on_record() {
    let app = pool_shared_with([TEAM_A]).await;
    let owner = app.owner().await;
    change(&app, &owner, POOL, "add=team-b", "").await;
    owner.get(POOL_HISTORY).await.assert_omits("elsewhere");
    app.reservation(POOL, |pool| pool.consumers = [TEAM_A, TEAM_C].into());
    let drift = "team-c gained access and team-b lost access";

    for address in [POOL_HISTORY, "/history"] {
        let page = owner.get(&format!("{address}?refresh=1")).await;
        page.assert_says("The sharing of pool was changed elsewhere")
            .assert_says(drift);
    }

    change(&app, &owner, POOL, "vertex=allow", "").await;
    let page = owner.get(POOL_HISTORY).await;
    page.assert_omits("was changed elsewhere")
        .assert_says(&format!("Changed elsewhere before this: {drift}"));
}

#[tokio::test]
async fn a_project_added_by_an_id_that_google_turns_into_a_number_is_no_outside_change() {
    let app = pool_shared_with([TEAM_A]).await;
    let owner = app.owner().await;
    change(&app, &owner, POOL, "add=team-stealth", "").await;

    assert_eq!(consumers(&app), [TEAM_A, demo::TEAM_STEALTH]);
    owner
        .get(POOL_HISTORY)
        .await
        .assert_says("1 change")
        .assert_omits("elsewhere");
}

#[tokio::test]
async fn it_outlives_the_reservation_and_a_namesake_inherits_none_of_it() {
    let app = pool_shared_with([TEAM_A]).await;
    let owner = app.owner().await;
    change(&app, &owner, POOL, "add=team-b", "For the old pool").await;
    let mut pool = app.reservation(POOL, |pool| pool.clone());
    app.sim
        .edit(|world| world.remove_reservation("ml-infra-dev", "us-central1-c", "pool"));

    let page = app.viewer().await.get(POOL_HISTORY).await;
    page.assert_status(200)
        .assert_says("no longer exists")
        .assert_says("For the old pool")
        .assert_omits("Revert");
    app.requester()
        .await
        .get(POOL_HISTORY)
        .await
        .assert_status(403);
    owner
        .get(&format!("{POOL}-2/history"))
        .await
        .assert_status(404);

    pool.id += 1;
    app.sim.edit(|world| world.add_reservation(pool));
    owner
        .get(&format!("{POOL_HISTORY}?refresh=1"))
        .await
        .assert_says("No changes yet");
    let all = owner.get("/history").await;
    all.assert_says("For the old pool")
        .assert_says("no longer listed")
        .assert_omits("Revert");
}

#[tokio::test]
async fn each_person_sees_the_changes_to_what_they_can_read() {
    let app =
        TestApp::with_world(|world| world.revoke(demo::VIEWER, "ml-infra-prod", READ_RESERVATIONS))
            .await;
    let (owner, viewer, requester) = (app.owner().await, app.viewer().await, app.requester().await);
    change(&app, &owner, DEV, "add=team-llm", "in dev").await;
    change(&app, &owner, TRAIN, "add=team-ranking", "in prod").await;

    assert_eq!(reasons(&owner, "/history").await, ["in prod", "in dev"]);
    assert_eq!(reasons(&viewer, "/history").await, ["in dev"]);
    viewer
        .get("/history")
        .await
        .assert_says("May leave out finance-quant and ml-infra-prod");
    viewer
        .get(&format!("{TRAIN}/history"))
        .await
        .assert_status(403);
    requester
        .get("/history")
        .await
        .assert_says("no changes")
        .assert_omits("ironwood");
    assert_eq!(requester.csv("/history").await.len(), 5);
    assert!(reasons(&requester, "/history").await.is_empty());
}

#[tokio::test]
async fn it_is_filtered_by_words_project_outcome_and_day() {
    let app = pool_shared_with([TEAM_A]).await;
    let owner = app.owner().await;
    change(&app, &owner, POOL, "add=team-b", "first").await;
    app.advance(SignedDuration::from_hours(16));
    let owner = app.owner().await;
    change(&app, &owner, DEV, "add=team-c", "second").await;
    app.sim
        .inject(Fault::new("PATCH", "", Effect::ApplyNothing));
    change(&app, &owner, POOL, "remove=team-b", "third").await;

    for (filter, expected) in [
        ("q=OWNER%40+ironwood", &["second"][..]),
        ("q=%25", &[]),
        ("project=team-b", &["third", "first"]),
        ("project=444", &["second"]),
        ("project=team-a", &[]),
        ("state=failed", &["third"]),
        ("to=2026-11-06", &["first"]),
        ("from=2026-11-07&state=done", &["second"]),
    ] {
        assert_eq!(
            reasons(&owner, &format!("/history?{filter}")).await,
            expected,
            "{filter}"
        );
    }
    let form = owner.get(POOL_HISTORY).await.form("Filter");
    owner
        .submit(&form.fill("q", "second"))
        .await
        .assert_says("No change matches");
    owner
        .get("/history?from=Friday")
        .await
        .assert_status(400)
        .assert_says("“from” must be a date");
    owner
        .get("/history?from=2026-11-07&to=2026-11-06")
        .await
        .assert_status(200)
        .assert_says("“From” is after “To”");
}

#[tokio::test]
async fn a_long_history_is_paged_and_exported_whole() {
    let app = pool_shared_with([TEAM_A]).await;
    let owner = app.owner().await;
    for number in 1_001..=1_051 {
        change(&app, &owner, POOL, &format!("add={number}"), "").await;
        app.sim.clear_calls();
    }

    let first = owner.get(POOL_HISTORY).await;

    assert_eq!(first.table("Changes").len(), 50);
    assert_eq!(
        owner
            .click(&first, "Next")
            .await
            .column("Changes", "Change"),
        ["Share with many-1001"]
    );
    assert_eq!(owner.click(&first, "CSV").await.csv().len(), 51);
}

#[tokio::test]
async fn a_change_whose_process_went_silent_shows_as_interrupted() {
    let app = pool_shared_with([TEAM_A]).await;
    let owner = app.owner().await;
    change(&app, &owner, POOL, "add=team-b", "").await;
    for statement in [
        "UPDATE changes SET state = 'running'",
        "UPDATE change_steps SET state = 'sent'",
    ] {
        sqlx::query(statement)
            .execute(app.database())
            .await
            .unwrap();
    }
    app.advance(SignedDuration::from_mins(1));
    app.run_jobs().await;

    let page = owner.get(POOL_HISTORY).await;

    page.assert_says("→ Unknown Interrupted")
        .assert_omits("elsewhere");
    assert_eq!(consumers(&app), [TEAM_A, TEAM_B]);
}

#[tokio::test]
async fn each_change_is_one_line_in_the_log() {
    let app = TestApp::start().await;
    let berth = Launch::new(&app, "serve")
        .set("BERTH_PUBLIC_URL", &app.public_url.to_string())
        .set("BERTH_OAUTH_CLIENT_ID", sim::CLIENT_ID)
        .set("BERTH_OAUTH_CLIENT_SECRET", sim::CLIENT_SECRET)
        .set("BERTH_SECRET_KEY", SECRET_KEY)
        .set("BERTH_ALLOWED_DOMAIN", "example.com")
        .start()
        .await;
    let owner = berth.app.owner().await;
    let form = owner.review(DEV, "add=team-llm").await.form("Apply");

    let made = owner
        .submit_and_wait(&form.fill("reason", "a\" state=\"failed\nb"))
        .await;

    until(|| berth.log().contains("A change to sharing ended")).await;
    let (log, id) = (berth.log(), made.address.replace("/changes/", "change="));
    let lines: Vec<_> = log.lines().filter(|line| line.contains(&id)).collect();
    assert_eq!(lines.len(), 1, "{log}");
    for field in [
        &DEV[1..],
        demo::OWNER,
        "add=team-llm",
        r#"a\" state=\"failed b"#,
        r#"state="done""#,
    ] {
        assert!(lines[0].contains(field), "{field} in {log}");
    }
}
