//! Each page and server function, as anonymous, requester, viewer and owner.

use sim::demo::TEAM_ROBOTICS;

use super::Asked;
use crate::harness::{Browser, DEV, Page};

const RESERVATION: &str = "reservation[project]=ml-infra-dev&reservation[zone]=us-central1-c&reservation[name]=ironwood-dev";

struct Scene {
    asked: Asked,
    /// Anonymous, requester, viewer and owner.
    people: [Browser; 4],
    /// The owner's.
    snapshot: String,
}

impl Scene {
    async fn start() -> Self {
        let asked = Asked::start().await;
        let (app, owner) = (&asked.app, &asked.owner);
        let create = owner.get(&format!("{DEV}/snapshot")).await.form("Create");
        Self {
            snapshot: owner.submit(&create).await.address,
            people: [
                app.anonymous(),
                app.requester().await,
                app.viewer().await,
                app.owner().await,
            ],
            asked,
        }
    }

    /// Fills in the IDs of the listing, the request and the snapshot.
    fn arguments(&self, template: &str) -> String {
        let id = |address: &str| address.rsplit('/').next().unwrap().to_owned();
        template
            .replace("LISTING", &id(&self.asked.listing))
            .replace("REQUEST", &id(&self.asked.request))
            .replace("SNAPSHOT", &id(&self.snapshot))
            .replace("RESERVATION", RESERVATION)
    }

    async fn stored(&self) -> Vec<serde_json::Value> {
        let mut stored = Vec::new();
        for list in ["/catalog", "/requests", "/snapshots"] {
            stored.push(self.asked.owner.json(list).await);
        }
        stored
    }
}

#[track_caller]
fn assert_answer(answer: &Page, status: u16) {
    answer.assert_status(status);
    assert!(
        status == 200 || !answer.body.contains("grasping"),
        "{answer}"
    );
}

#[tokio::test]
async fn who_may_read_each_page_its_export_and_its_server_function() {
    let scene = Scene::start().await;
    let (listing, snapshot) = (format!("{DEV}/listing"), format!("{DEV}/snapshot"));
    for (page, function, arguments, statuses) in [
        ("/catalog", "catalog", "", [401, 200, 200, 200]),
        (
            "/catalog/LISTING",
            "listed",
            "id=LISTING",
            [401, 200, 200, 200],
        ),
        (&listing, "listing", "RESERVATION", [401, 403, 200, 200]),
        ("/requests", "requests", "", [401, 200, 200, 200]),
        (
            "/requests/REQUEST",
            "request",
            "id=REQUEST",
            [401, 200, 403, 200],
        ),
        (
            &snapshot,
            "snapshot_preview",
            "RESERVATION",
            [401, 403, 200, 200],
        ),
        ("/snapshots", "snapshots", "", [401, 200, 200, 200]),
        (
            "/snapshots/SNAPSHOT",
            "snapshot",
            "id=SNAPSHOT",
            [401, 200, 200, 200],
        ),
        (
            "/catalog/REQUEST",
            "listed",
            "id=REQUEST",
            [401, 404, 404, 404],
        ),
        (
            "/requests/SNAPSHOT",
            "request",
            "id=SNAPSHOT",
            [401, 404, 404, 404],
        ),
        (
            "/snapshots/LISTING",
            "snapshot",
            "id=LISTING",
            [401, 404, 404, 404],
        ),
    ] {
        let (page, arguments) = (scene.arguments(page), scene.arguments(arguments));
        for (person, status) in scene.people.iter().zip(statuses) {
            assert_answer(
                &person.get(&page).await,
                if status == 401 { 303 } else { status },
            );
            assert_answer(&person.get(&format!("{page}?format=json")).await, status);
            assert_answer(
                &person.post(&format!("/api/{function}"), &arguments).await,
                status,
            );
        }
    }
}

#[tokio::test]
async fn who_may_make_each_write() {
    for (function, arguments, statuses) in [
        (
            "publish_listing",
            "RESERVATION&contact=Me",
            [401, 403, 403, 303],
        ),
        ("remove_listing", "RESERVATION", [401, 403, 403, 303]),
        (
            "decline_request",
            "id=REQUEST&reason=No",
            [401, 403, 403, 303],
        ),
        ("grant_request", "id=REQUEST", [401, 403, 403, 303]),
        ("withdraw_request", "id=REQUEST", [401, 303, 403, 403]),
        ("create_snapshot", "RESERVATION", [401, 403, 303, 303]),
        ("revoke_snapshot", "id=SNAPSHOT", [401, 403, 403, 303]),
        (
            "ask_for_access",
            "listing=LISTING&reason=Why&project=PROJECT",
            [401, 303, 303, 303],
        ),
    ] {
        let scene = Scene::start().await;
        let app = &scene.asked.app;
        app.reservation(DEV, |dev| dev.consumers.insert(TEAM_ROBOTICS));
        app.sim.edit(|world| super::add_robot_projects(world, 4));
        for (number, (person, status)) in (1..).zip(scene.people.iter().zip(statuses)) {
            let arguments = scene
                .arguments(arguments)
                .replace("PROJECT", &format!("robots-{number}"));
            let before = scene.stored().await;

            assert_answer(
                &person.post(&format!("/api/{function}"), &arguments).await,
                status,
            );

            assert_eq!(
                scene.stored().await != before,
                status == 303,
                "{function}, by person {number}"
            );
        }
        assert!(app.writes().is_empty());
    }
}

#[tokio::test]
async fn only_the_owner_can_use_an_approval() {
    let Scene { asked, people, .. } = Scene::start().await;
    let review = asked.review().await;
    for (person, status) in people.iter().zip([303, 403, 403]) {
        assert_answer(&person.get(&review.address).await, status);
        person.press(&review.form("Apply")).send().await;
    }
    asked.app.changes_finished().await;

    assert!(asked.app.writes().is_empty());
    assert_eq!(asked.state().await, "pending");
    assert!(
        !people[2]
            .get(&format!("{DEV}/listing"))
            .await
            .has_button("Save")
    );
    assert!(!people[1].get(&asked.request).await.has_button("Decline"));
}
