//! The borrower's view: who has it, what it shows, and when it ends.

use domain::links;
use jiff::SignedDuration;
use sim::{
    Effect, Fault,
    demo::{self, REQUESTER, TEAM_ROBOTICS},
    permission::READ_INSTANCES,
};

use super::{VIEW, list_train, round, set_terms, turn_view_on, with_robotics_on_train};
use crate::harness::{Browser, TRAIN, TestApp};

async fn with_view() -> (TestApp, Browser, Browser) {
    let app = with_robotics_on_train().start().await;
    let (owner, requester) = (app.owner().await, app.requester().await);
    turn_view_on(&owner).await;
    round(&app).await;
    requester.get(VIEW).await.assert_status(200);
    (app, owner, requester)
}

async fn assert_has_no_view(person: &Browser) {
    for format in ["", "?format=json", "?format=csv"] {
        person
            .get(&format!("{VIEW}{format}"))
            .await
            .assert_status(403);
    }
    person.get("/").await.assert_omits("ironwood-train");
    person
        .get("/search?q=ironwood")
        .await
        .assert_omits("ironwood-train");
}

#[tokio::test]
async fn it_is_off_until_an_owner_turns_it_on_and_marks_the_reader_s_own_vms() {
    let app = with_robotics_on_train().start().await;
    let (owner, viewer, requester) = (app.owner().await, app.viewer().await, app.requester().await);
    round(&app).await;
    assert_has_no_view(&requester).await;
    let switch = owner.get(VIEW).await.form("Turn on");
    assert!(!viewer.get(VIEW).await.has_button("Turn on"));
    for other in [&viewer, &requester] {
        other.submit(&switch).await.assert_status(403);
    }

    turn_view_on(&owner).await;
    requester.get(VIEW).await.assert_says("No map yet");
    app.reservation(TRAIN, |train| {
        train.blocks[1].sub_blocks[18].degraded_hosts = 1
    });
    round(&app).await;

    let page = requester
        .click(&requester.get("/").await, "ironwood-train")
        .await;
    page.assert_says("team-robotics runs 8 VMs on 1 sub-block, 1 of them degraded.")
        .assert_says("Block 0002, sub-block 0019, where you have 8 VMs, is degraded.")
        .assert_says("affects 8 VMs of yours")
        .assert_says("--project=team-robotics");
    assert_eq!(page.select(".cells .cell.picked").len(), 1);
    let mut faults = requester.csv(VIEW).await;
    faults.retain(|row| row["kind"] == "degraded");
    let affects: Vec<_> = faults
        .iter()
        .map(|row| row["affects_you"].as_str())
        .collect();
    assert_eq!(affects, ["true", "false", "false"]);
    requester
        .get(&format!("{VIEW}?project=team-llm"))
        .await
        .assert_status(403);
    owner
        .get(&format!("{VIEW}?project=team-robotics"))
        .await
        .assert_says("team-robotics runs 8 VMs");
    assert!(app.writes().is_empty());

    owner.submit(&owner.get(VIEW).await.form("Turn off")).await;
    assert_has_no_view(&requester).await;
}

#[tokio::test]
async fn it_ends_when_berth_removes_the_project() {
    let (app, owner, requester) = with_view().await;
    app.reservation(TRAIN, |train| train.blocks[1].sub_blocks[18].vacate());
    owner
        .apply(&owner.review(TRAIN, "remove=team-robotics").await)
        .await;
    assert_has_no_view(&requester).await;
}

#[tokio::test]
async fn it_ends_when_the_watcher_or_any_reader_sees_the_access_gone() {
    let (app, owner, requester) = with_view().await;
    app.reservation(TRAIN, |train| train.consumers.remove(&TEAM_ROBOTICS));
    round(&app).await;
    assert_has_no_view(&requester).await;

    app.reservation(TRAIN, |train| train.consumers.insert(TEAM_ROBOTICS));
    round(&app).await;
    requester.get(VIEW).await.assert_status(200);
    app.reservation(TRAIN, |train| train.consumers.remove(&TEAM_ROBOTICS));
    owner.get("/?refresh=1").await;
    assert_has_no_view(&requester).await;
}

#[tokio::test]
async fn it_ends_with_the_person_s_role_and_does_not_pass_to_a_namesake() {
    let (app, owner, requester) = with_view().await;
    app.sim
        .edit(|world| world.revoke(REQUESTER, "team-robotics", READ_INSTANCES));
    app.advance(SignedDuration::from_mins(1));
    assert_has_no_view(&requester).await;

    app.sim
        .edit(|world| world.grant(REQUESTER, "team-robotics", READ_INSTANCES));
    round(&app).await;
    requester.get(VIEW).await.assert_status(200);
    app.reservation(TRAIN, |train| train.id += 1_000);
    round(&app).await;
    assert_has_no_view(&requester).await;
    owner
        .get(VIEW)
        .await
        .assert_says("The borrower's view is off.");
}

#[tokio::test]
async fn a_reading_that_failed_or_is_old_says_so_without_google_s_words() {
    let (app, ..) = with_view().await;
    let refusal = Effect::error(403, "forbidden", "Denied to team-llm.");
    app.sim
        .inject(Fault::new("GET", "/reservationBlocks", refusal));
    round(&app).await;
    let requester = app.requester().await;
    requester
        .get(VIEW)
        .await
        .assert_says("The map could not be read")
        .assert_says("Not seen to end")
        .assert_omits("out of date");
    assert!(!requester.json(VIEW).await.to_string().contains("team-llm"));

    app.advance(SignedDuration::from_hours(19));
    app.requester()
        .await
        .get(VIEW)
        .await
        .assert_says("This is out of date: it was read 19 hours ago");
}

#[tokio::test]
async fn no_page_or_export_shows_a_borrower_another_team_a_description_or_a_rate() {
    let app = with_robotics_on_train().start().await;
    let (owner, requester) = (app.owner().await, app.requester().await);
    let listing = list_train(&owner).await;
    set_terms(&owner, "team-robotics", "16", "2026-11-07").await;
    set_terms(&owner, "team-llm", "77", "2026-11-07").await;
    let rate = owner.get(&format!("{TRAIN}/usage")).await.form("Save");
    owner
        .submit(&rate.fill("rate", "7.3519"))
        .await
        .assert_says("7.3519");
    turn_view_on(&owner).await;
    round(&app).await;
    app.reservation(TRAIN, |train| train.consumers.insert(demo::TEAM_RANKING));
    round(&app).await;
    let change = owner
        .apply(&owner.review(TRAIN, "remove=team-evals").await)
        .await;
    let loan = requester.get("/").await.link("Loan");
    let loans = owner.json("/loans").await;
    let ids = loans["loans"]
        .as_array()
        .unwrap()
        .iter()
        .map(|loan| loan["id"].as_str().unwrap());

    let mut addresses: Vec<_> = ids.map(|id| format!("/loans/{id}")).collect();
    addresses.extend([listing, change.address.clone()]);
    addresses.extend(
        [
            "/search?q=ironwood",
            "/search?q=team",
            "/fit?shape=4x4x4",
"/diagnose?project=team-robotics&text=projects/ml-infra-prod/reservations/ironwood-train",
            "/calendar?project=team-robotics",
        ]
        .map(String::from),
    );
    for path in server::page_paths().filter(|path| !path.contains("{id}")) {
        let owner = if path.contains("{zone}") {
            "ml-infra-prod"
        } else {
            "team-robotics"
        };
        let parts = [
            ("{project}", owner),
            ("{zone}", "us-central1-c"),
            ("{name}", "ironwood-train"),
            ("{block}", "ironwood-train-block-0002"),
            ("{sub_block}", "ironwood-train-block-0002-subblock-0019"),
            ("{instance}", "grasp-w8"),
        ];
        addresses.push(parts.iter().fold(path.to_owned(), |path, (name, value)| {
            path.replace(name, value)
        }));
    }

    let mut secrets = app.sim.edit(|world| {
        let teams = world
            .projects
            .iter()
            .filter(|each| each.id.starts_with("team-") && each.number != TEAM_ROBOTICS);
        Vec::from_iter(teams.flat_map(|each| {
            [
                each.id.clone(),
                each.number.to_string(),
                each.display_name.clone(),
            ]
        }))
    });
    secrets.extend(
        [
            "speech-train",
            "llm-train",
            "vision-train",
            "Main training pool",
            "7.3519",
            "77 chips",
            "ironwood-three-year",
        ]
        .map(String::from),
    );
    secrets.push(demo::GOOGLE_TENANT.to_string());
    let mut opened = Vec::new();
    for address in &addresses {
        let joint = if address.contains('?') { '&' } else { '?' };
        for format in ["", "format=json", "format=csv", "format=ics"] {
            let answer = requester.get(&format!("{address}{joint}{format}")).await;
            let leaked: Vec<_> = secrets
                .iter()
                .filter(|secret| answer.body.contains(*secret))
                .collect();
            assert!(leaked.is_empty(), "{leaked:?} in {answer}");
            opened.extend((answer.status == 200).then_some(address.as_str()));
        }
    }
    for address in [links::HOME, links::CATALOG, VIEW, &loan] {
        assert!(opened.contains(&address), "{address}");
    }
    requester
        .get(VIEW)
        .await
        .assert_says("team-robotics uses 32 of 16 chips");
}

#[tokio::test]
async fn a_failed_check_among_many_consumers_is_not_taken_for_no_view() {
    let app = with_robotics_on_train().start().await;
    app.reservation(TRAIN, |train| train.consumers.extend(1_001..1_030));
    turn_view_on(&app.owner().await).await;
    app.sim
        .inject(Fault::new("POST", ":testIamPermissions", Effect::Html));

    let page = app.requester().await.get(VIEW).await;

    page.assert_says("Google did not say which projects you work in");
}
