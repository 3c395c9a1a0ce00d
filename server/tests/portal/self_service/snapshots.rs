//! What a snapshot holds, who can open it, and how it ends.

use domain::snapshots::MAX_SNAPSHOTS_PER_PERSON;
use jiff::SignedDuration;
use sim::{Effect, Fault, demo::VIEWER, permission::READ_RESERVATIONS};

use super::DAY;
use crate::harness::{Browser, DEV, Form, TRAIN, TestApp};

async fn create_form(person: &Browser, path: &str, query: &str) -> Form {
    person
        .get(&format!("{path}/snapshot?{query}"))
        .await
        .form("Create")
}

async fn create(person: &Browser, path: &str, query: &str) -> String {
    person
        .submit(&create_form(person, path, query).await)
        .await
        .address
}

#[tokio::test]
async fn someone_without_access_sees_what_was_previewed_and_it_never_changes() {
    let app = TestApp::start().await;
    let (viewer, requester) = (app.viewer().await, app.requester().await);
    let preview = viewer
        .click(&viewer.get(TRAIN).await, "Make a snapshot")
        .await;
    let preview = viewer.submit(&preview.form("Shown")).await;
    let link = viewer.submit(&preview.form("Create")).await.address;
    app.reservation(TRAIN, |train| train.blocks.clear());
    app.advance(SignedDuration::from_hours(2));
    app.sim.clear_calls();

    let snapshot = requester.get(&link).await;

    snapshot
        .assert_says("A snapshot made by viewer@example.com on 6 Nov 2026, 08:00 UTC, 2 hours ago")
        .assert_says("until 13 Nov 2026, 08:00 UTC")
        .assert_says("team-vision");
    assert_eq!(snapshot.select(".cells .cell").len(), 48);
    assert_eq!(
        snapshot.texts(".map, .halves"),
        preview.texts(".map, .halves")
    );
    assert!(snapshot.select("main a[href^='/projects']").is_empty());
    assert_eq!(requester.csv(&link).await[0]["unit"], "chips");
    assert!(app.calls_to("/projects").is_empty());
}

#[tokio::test]
async fn by_default_it_holds_no_project_s_id_number_or_name() {
    let app = TestApp::start().await;
    let (owner, requester) = (app.owner().await, app.requester().await);
    let names: Vec<_> = app.sim.edit(|world| {
        let names = |each: &sim::Project| {
            [
                each.id.clone(),
                each.number.to_string(),
                each.display_name.clone(),
            ]
        };
        world.projects.iter().flat_map(names).collect()
    });
    let refusal = Effect::error(403, "forbidden", "Denied on ml-infra-prod.");
    app.sim.inject(Fault::new(
        "GET",
        "block-0002/reservationSubBlocks",
        refusal,
    ));

    for path in [
        TRAIN,
        "/projects/ml-infra-prod/zones/us-east5-a/reservations/v5p-finetune",
    ] {
        let link = create(&owner, path, "").await;
        for format in ["", "?format=json", "?format=csv"] {
            let body = requester.get(&format!("{link}{format}")).await.body;
            assert!(body.contains("project-1"), "{body}");
            for name in names
                .iter()
                .map(String::as_str)
                .chain(["llm-finetune", "three-year"])
            {
                assert!(!body.contains(name), "{path}{format} names {name}");
            }
        }
    }
}

#[tokio::test]
async fn it_expires_when_its_maker_chose() {
    let app = TestApp::start().await;
    let owner = app.owner().await;
    let week = create(&owner, DEV, "").await;
    let month = owner
        .submit(&create_form(&owner, DEV, "").await.fill("days", "30"))
        .await
        .address;
    owner
        .submit(&create_form(&owner, DEV, "").await.fill("days", "9999"))
        .await
        .assert_status(400);

    app.advance(DAY * 7);

    let owner = app.owner().await;
    owner
        .get(&week)
        .await
        .assert_status(404)
        .assert_says("expired or been revoked");
    owner.get(&month).await.assert_status(200);
    assert_eq!(owner.csv("/snapshots").await.len(), 1);
}

#[tokio::test]
async fn it_is_listed_and_revoked_by_its_maker_and_by_whoever_may_update() {
    let app = TestApp::start().await;
    let (owner, viewer) = (app.owner().await, app.viewer().await);
    let (first, second) = (
        create(&viewer, DEV, "").await,
        create(&viewer, DEV, "").await,
    );
    let owners = create(&owner, DEV, "").await;
    assert_eq!(
        viewer
            .get("/snapshots")
            .await
            .column("Snapshots", "Made by"),
        [VIEWER; 2]
    );
    assert_eq!(owner.csv("/snapshots").await.len(), 3);
    assert!(app.requester().await.csv("/snapshots").await.is_empty());

    let revoke = viewer.get(&first).await.form("Revoke");
    let of = |link: &str| {
        revoke
            .clone()
            .fill("id", link.strip_prefix("/snapshots/").unwrap())
    };
    let revoked = viewer.submit(&revoke).await;
    revoked.assert_says("The snapshot is revoked");
    owner.submit(&of(&second)).await.assert_status(200);
    viewer.submit(&of(&owners)).await.assert_status(403);

    for (link, status) in [(first, 404), (second, 404), (owners, 200)] {
        viewer.get(&link).await.assert_status(status);
    }
}

#[tokio::test]
async fn one_cannot_be_made_from_the_cache_after_access_is_lost() {
    let app = TestApp::start().await;
    let viewer = app.viewer().await;
    let form = create_form(&viewer, DEV, "").await;
    app.sim
        .edit(|world| world.revoke(VIEWER, "ml-infra-dev", READ_RESERVATIONS));

    viewer.submit(&form).await.assert_status(403);
}

#[tokio::test]
async fn a_person_can_have_only_so_many() {
    let app = TestApp::start().await;
    let owner = app.owner().await;
    let form = create_form(&owner, DEV, "").await;
    for _ in 0..MAX_SNAPSHOTS_PER_PERSON {
        create(&owner, DEV, "").await;
    }

    owner
        .submit(&form)
        .await
        .assert_says("You have 20 snapshots, which is the limit.");
    assert_eq!(
        owner.csv("/snapshots").await.len(),
        MAX_SNAPSHOTS_PER_PERSON
    );
}

#[tokio::test]
async fn turning_them_off_closes_old_ones_too() {
    let app = TestApp::start().await;
    let owner = app.owner().await;
    let (form, link) = (
        create_form(&owner, DEV, "").await,
        create(&owner, DEV, "").await,
    );

    let owner = owner.on(&app
        .replica_with(|config| config.options.no_snapshots = true)
        .await);

    for address in [&link, "/snapshots", &format!("{DEV}/snapshot")] {
        owner
            .get(address)
            .await
            .assert_status(404)
            .assert_says("Snapshots are turned off");
        owner
            .get(&format!("{address}?format=json"))
            .await
            .assert_status(404);
    }
    owner.submit(&form).await.assert_status(404);
    owner
        .get(DEV)
        .await
        .assert_status(200)
        .assert_omits("snapshot");
}

#[tokio::test]
async fn showing_the_names_keeps_the_lifetime_and_a_double_click_makes_one() {
    let owner = TestApp::start().await.owner().await;
    let hidden = owner.get(&format!("{DEV}/snapshot")).await;
    let shown = owner.submit(&hidden.form("Shown").fill("days", "1")).await;
    let form = shown.form("Create");

    let (first, second) = tokio::join!(owner.submit(&form), owner.submit(&form));

    assert_eq!(first.address, second.address);
    first.assert_says("until 7 Nov 2026");
    let snapshots = owner.get("/snapshots").await;
    assert_eq!(snapshots.column("Snapshots", "Project names"), ["Shown"]);
}
