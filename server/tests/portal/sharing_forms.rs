//! The sharing page, and what each of its forms sends to Google.

use serde_json::{Value, json};
use sim::{Effect, Fault, demo};

use crate::{
    harness::{Form, Page, TRAIN, TestApp},
    pool::{POOL, POOL_SHARING, TEAM_A, TEAM_B, consumers, parameter, pool_shared_with},
};

const SHARE_TYPE: &str = "shareSettings.shareType";
const VERTEX: &str = "reservationSharingPolicy.serviceShareType";

/// Fills in a form, applies its review, and gives the mask and body of each write.
async fn drive(app: &TestApp, fill: impl FnOnce(Page) -> Form) -> Value {
    let owner = app.owner().await;
    let review = owner.submit(&fill(owner.get(POOL_SHARING).await)).await;
    assert!(app.writes().is_empty());
    owner
        .apply(&review)
        .await
        .assert_says("Google applied the change");

    let describe = |write: sim::Call| {
        assert_eq!(write.method, "PATCH");
        assert_eq!(write.path, format!("/compute/v1{POOL}"));
        assert_eq!(write.account.as_deref(), Some(demo::OWNER));
        assert!(
            write
                .query
                .iter()
                .all(|(name, _)| name == "paths" || name == "requestId")
        );
        json!({ "paths": parameter(&write, "paths"), "body": write.body })
    };
    app.writes().into_iter().map(describe).collect()
}

fn patch(paths: &[&str], field: &str, value: Value) -> Value {
    json!({ "paths": paths, "body": { "name": "pool", "zone": "us-central1-c", field: value } })
}

fn adding(number: &str) -> Value {
    patch(
        &[&format!("shareSettings.projectMap.{number}")],
        "shareSettings",
        json!({ "shareType": "SPECIFIC_PROJECTS", "projectMap": { number: { "projectId": number } } }),
    )
}

fn removing(number: &str) -> Value {
    patch(
        &[&format!("shareSettings.projectMap.{number}")],
        "shareSettings",
        json!({ "shareType": "SPECIFIC_PROJECTS" }),
    )
}

fn making_local() -> Value {
    patch(
        &[SHARE_TYPE],
        "shareSettings",
        json!({ "shareType": "LOCAL" }),
    )
}

fn setting_vertex(setting: &str) -> Value {
    patch(
        &[VERTEX],
        "reservationSharingPolicy",
        json!({ "serviceShareType": setting }),
    )
}

#[tokio::test]
async fn converting_to_shared_sends_the_type_with_the_projects() {
    let app = pool_shared_with([]).await;
    let sent = drive(&app, |page| {
        page.form("Review sharing").fill("add", "team-a 333")
    })
    .await;

    let paths = [
        SHARE_TYPE,
        "shareSettings.projectMap.222",
        "shareSettings.projectMap.333",
    ];
    let settings = json!({
        "shareType": "SPECIFIC_PROJECTS",
        "projectMap": { "222": { "projectId": "222" }, "333": { "projectId": "333" } },
    });
    assert_eq!(sent, json!([patch(&paths, "shareSettings", settings)]));
    assert_eq!(consumers(&app), [TEAM_A, TEAM_B]);
}

#[tokio::test]
async fn converting_to_single_project_sends_the_type_alone() {
    let app = pool_shared_with([TEAM_A, TEAM_B]).await;
    let sent = drive(&app, |page| page.form("Stop sharing…")).await;
    assert_eq!(sent, json!([making_local()]));
    assert!(consumers(&app).is_empty());
}

#[tokio::test]
async fn adding_names_only_the_new_project() {
    let app = pool_shared_with([TEAM_A]).await;
    let sent = drive(&app, |page| {
        page.form("Review addition").fill("add", "team-b")
    })
    .await;
    assert_eq!(sent, json!([adding("333")]));
    assert_eq!(consumers(&app), [TEAM_A, TEAM_B]);
}

#[tokio::test]
async fn removing_names_the_ticked_project_in_the_mask_alone() {
    let app = pool_shared_with([TEAM_A, TEAM_B]).await;
    let sent = drive(&app, |page| {
        page.form("Review removal").tick("remove", "222")
    })
    .await;
    assert_eq!(sent, json!([removing("222")]));
    assert_eq!(consumers(&app), [TEAM_B]);
}

#[tokio::test]
async fn replacing_adds_and_then_removes() {
    let app = pool_shared_with([TEAM_A]).await;
    let sent = drive(&app, |page| {
        page.form("Review replacement").fill("replace", "team-b")
    })
    .await;
    assert_eq!(sent, json!([adding("333"), removing("222")]));
    assert_eq!(consumers(&app), [TEAM_B]);
}

#[tokio::test]
async fn allowing_vertex_ai_leaves_the_projects_alone() {
    let app = pool_shared_with([TEAM_A]).await;
    let sent = drive(&app, |page| page.form("Review allowing Vertex AI")).await;
    assert_eq!(sent, json!([setting_vertex("ALLOW_ALL")]));
    assert!(app.reservation(POOL, |pool| pool.vertex_allowed));
    assert_eq!(consumers(&app), [TEAM_A]);
}

#[tokio::test]
async fn vertex_ai_can_be_disallowed_again() {
    let app = pool_shared_with([]).await;
    app.reservation(POOL, |pool| pool.vertex_allowed = true);
    let sent = drive(&app, |page| page.form("Review disallowing Vertex AI")).await;
    assert_eq!(sent, json!([setting_vertex("DISALLOW_ALL")]));
    assert!(!app.reservation(POOL, |pool| pool.vertex_allowed));
}

#[tokio::test]
async fn removing_the_only_consumer_makes_the_reservation_single_project() {
    let app = pool_shared_with([TEAM_A]).await;
    let review = app.owner().await.review(POOL, "remove=team-a").await;
    review.assert_says("the reservation is no longer shared");

    let sent = drive(&app, |page| {
        page.form("Review removal").tick("remove", "222")
    })
    .await;
    assert_eq!(sent, json!([making_local()]));
}

#[tokio::test]
async fn a_reservation_that_is_wholly_in_use_can_be_edited() {
    let app = pool_shared_with([TEAM_A]).await;
    app.reservation(POOL, |pool| *pool = pool.clone().used_by(TEAM_A, 16));
    app.owner()
        .await
        .get(POOL)
        .await
        .assert_says("64 of 64 chips");

    let sent = drive(&app, |page| {
        page.form("Review addition").fill("add", "team-b")
    })
    .await;
    assert_eq!(sent, json!([adding("333")]));
}

#[tokio::test]
async fn a_project_is_the_same_by_id_and_by_number() {
    let app = pool_shared_with([TEAM_A, TEAM_B]).await;
    let owner = app.owner().await;
    let sharing = owner.get(POOL_SHARING).await;
    assert_eq!(
        sharing.column("Consumer projects", "Project ID"),
        ["team-a", "team-b"]
    );
    assert_eq!(
        sharing.column("Consumer projects", "Number"),
        ["222", "333"]
    );

    let review = owner.review(POOL, "add=team-a").await;
    review
        .assert_says("team-a already has access")
        .assert_says("nothing to send");
    assert!(!review.has_button("Apply"));

    owner
        .apply(&owner.review(POOL, "remove=team-a").await)
        .await;
    let writes = app.writes();
    assert_eq!(writes.len(), 1);
    assert_eq!(
        parameter(&writes[0], "paths"),
        ["shareSettings.projectMap.222"]
    );
}

#[tokio::test]
async fn consumers_show_by_name_id_and_number_with_the_count() {
    let app = TestApp::start().await;
    let sharing = app.owner().await.get(&format!("{TRAIN}/sharing")).await;

    sharing
        .assert_says("5 of 100")
        .assert_says("Vertex AI is allowed");
    let rows = sharing.table("Consumer projects");
    let cells =
        |row: usize| ["Project ID", "Name", "Number"].map(|column| rows[row][column].as_str());
    assert_eq!(cells(0), ["team-evals", "Model Evaluation", "207594816373"]);
    assert_eq!(cells(4), ["Not readable", "", "943068521637"]);
}

#[tokio::test]
async fn without_resource_manager_consumers_show_by_number() {
    let app = pool_shared_with([TEAM_A]).await;
    app.sim
        .inject(Fault::new("GET", "/v3/projects", Effect::ApiNotEnabled));

    let sharing = app.owner().await.get(POOL_SHARING).await;

    assert_eq!(sharing.column("Consumer projects", "Number"), ["222"]);
}

#[tokio::test]
async fn the_replacement_starts_as_the_present_list_and_so_changes_nothing() {
    let app = TestApp::start().await;
    let owner = app.owner().await;
    let form = owner
        .get(&format!("{TRAIN}/sharing"))
        .await
        .form("Review replacement");
    owner.submit(&form).await.assert_says("Change nothing");
}

const FORMS: [&str; 5] = [
    "Review addition",
    "Review removal",
    "Review replacement",
    "Stop sharing…",
    "Review allowing Vertex AI",
];

#[tokio::test]
async fn without_permission_one_line_stands_in_for_the_forms() {
    let app = pool_shared_with([TEAM_A]).await;
    let sharing = app.viewer().await.get(POOL_SHARING).await;

    sharing.assert_says("requires compute.reservations.update on ml-infra-dev");
    for label in FORMS {
        assert!(!sharing.has_button(label), "{label}");
    }
    assert!(sharing.select("main input, main textarea").is_empty());
}

#[tokio::test]
async fn sharing_that_berth_cannot_edit_is_read_only() {
    let app = pool_shared_with([]).await;
    let owner = app.owner().await;
    for (at_google, exported) in [("ORGANIZATION", "organization"), ("GALAXY", "unknown")] {
        app.reservation(POOL, |pool| {
            pool.overrides = json!({ "shareSettings": { "shareType": at_google } })
        });
        let address = format!("{POOL_SHARING}?refresh=1");

        assert_eq!(owner.json(&address).await["share_type"], exported);
        let sharing = owner.get(&address).await;
        sharing.assert_says("Berth only shows it");
        assert!(sharing.select("main form :is(button, input)").is_empty());
        for query in ["add=team-a", "share=local", "vertex=allow"] {
            let review = owner.review(POOL, query).await;
            assert!(
                !review
                    .assert_says("Berth only shows it")
                    .has_button("Apply")
            );
        }
    }
}

#[tokio::test]
async fn suggestions_are_of_projects_that_the_person_can_read() {
    let app = TestApp::start().await;
    let suggest = async |email, typed| {
        let browser = app.signed_in(email).await;
        browser.post("/api/suggest_projects", typed).await.json()
    };
    assert_eq!(
        suggest(demo::OWNER, "typed=Transl").await,
        json!([{ "id": "team-translate", "name": "Translation" }])
    );
    assert_eq!(suggest(demo::VIEWER, "typed=Transl").await, json!([]));
}
