//! What someone learns who cannot read the reservation.

use jiff::SignedDuration;
use serde_json::json;

use super::{BLOCK, PATH, address, causes, command, error, outcomes, paste};
use crate::{
    harness::{DEV, NOW, TRAIN, TestApp},
    watcher::watching,
};

const DEV_PATH: &str = "projects/ml-infra-dev/reservations/ironwood-dev";

#[tokio::test]
async fn a_stranger_gets_the_same_answer_whether_or_not_a_reservation_exists() {
    let app = TestApp::start().await;
    let requester = app.requester().await;
    let not_shared = error(PATH, "The reservation is not shared with this project.");
    for text in [
        command(&[("team-llm", "team-robotics")]),
        command(&[]),
        not_shared.clone(),
    ] {
        let real = paste(&requester, &text).await;
        let invented = paste(
            &requester,
            &text.replace("ironwood-train", "ironwood-trait"),
        )
        .await;
        assert_eq!(
            real.text(),
            invented.text().replace("ironwood-trait", "ironwood-train")
        );
        assert!(requester.json(&real.address).await["reservation"].is_null());
    }
    assert_eq!(causes(&requester, &not_shared).await, json!(["not-shared"]));
}

#[tokio::test]
async fn a_borrower_is_checked_against_the_catalog_and_their_loan() {
    let app = TestApp::start().await;
    let (owner, requester) = (app.owner().await, app.requester().await);
    for path in [DEV, TRAIN] {
        owner
            .submit(
                &owner
                    .get(&format!("{path}/listing"))
                    .await
                    .form("List in the catalog"),
            )
            .await;
    }
    // Whether another team has access is not for them to learn.
    for other in ["team-llm", "team-ranking", &sim::demo::TEAM_LLM.to_string()] {
        let diagnosis = requester
            .json(&address(&command(&[("team-llm", other)])))
            .await;
        assert_eq!(
            outcomes(&diagnosis)[..3],
            ["passed", "passed", "unknown"],
            "{other}"
        );
    }

    let own = command(&[("team-llm", "team-robotics"), (PATH, DEV_PATH)]);
    let page = paste(&requester, &own).await;
    page.assert_says("ironwood-dev is not shared with team-robotics. (Last seen")
        .assert_omits("Review sharing");
    assert_eq!(
        requester
            .click(&page, "Request access")
            .await
            .form("Send request")
            .values("project"),
        ["team-robotics"]
    );

    owner
        .apply(
            &owner
                .review(DEV, "add=team-robotics&amount=16&until=2026-11-20")
                .await,
        )
        .await;
    let page = paste(&requester, &own.replace("central1-c", "east5-a")).await;
    page.assert_says("Launch in us-central1-c.")
        .assert_says(&format!("--reservation={DEV_PATH}"));
    let diagnosis = requester.json(&address(&own)).await;
    assert_eq!(outcomes(&diagnosis)[..8], ["passed"; 8]);
    assert_eq!(
        outcomes(&diagnosis)[8],
        "unknown",
        "a count never proves room"
    );
    assert_eq!(
        causes(&requester, &format!("{own} --count=32")).await,
        json!(["no-room"])
    );
}

#[tokio::test]
async fn a_borrower_s_view_shows_room_at_a_place_and_names_no_other_team() {
    let app = watching(TestApp::builder())
        .owner_projects(&["ml-infra-prod"])
        .start()
        .await;
    app.reservation(TRAIN, |train| {
        train.consumers.insert(sim::demo::TEAM_ROBOTICS)
    });
    let (owner, requester) = (app.owner().await, app.requester().await);
    let full =
        format!("{PATH}/{BLOCK}/reservationSubBlocks/ironwood-train-block-0001-subblock-0001");
    let text = command(&[("team-llm", "team-robotics"), (PATH, &full)]);
    assert_eq!(
        outcomes(&requester.json(&address(&text)).await),
        ["unknown"; 9]
    );

    owner
        .submit(
            &owner
                .get(&format!("{TRAIN}/borrowed"))
                .await
                .form("Turn on"),
        )
        .await;
    portal::watcher::round(app.portal.clone()).await.unwrap();

    let diagnosis = requester.json(&address(&text)).await;
    assert_eq!(diagnosis["causes"], json!(["no-room"]));
    for other in ["team-vision", &sim::demo::TEAM_VISION.to_string()] {
        assert!(!diagnosis.to_string().contains(other), "{diagnosis}");
    }
    let corrected = requester
        .json(&address(
            diagnosis["fix"]["snippets"][0]["text"].as_str().unwrap(),
        ))
        .await;
    assert_eq!(
        outcomes(&corrected),
        [["passed"; 8].as_slice(), &["unknown"]].concat()
    );
}

#[tokio::test]
async fn a_deleted_reservation_has_ended_for_those_who_knew_it() {
    let app = watching(TestApp::builder())
        .owner_projects(&["ml-infra-dev"])
        .start()
        .await;
    let gone = |name: &str, zone: &str| {
        format!(
            "ERROR: The resource 'projects/ml-infra-dev/zones/{zone}/reservations/{name}' was not found"
        )
    };
    let (lent, unlent) = (
        gone("ironwood-dev", "us-central1-c"),
        gone("v3-legacy", "europe-west4-a"),
    );
    app.reservation(DEV, |dev| {
        dev.ends = Some(NOW + SignedDuration::from_hours(5))
    });
    let owner = app.owner().await;
    owner
        .apply(&owner.review(DEV, "add=team-robotics&amount=16").await)
        .await;
    portal::watcher::round(app.portal.clone()).await.unwrap();

    app.sim.edit(|world| {
        world
            .reservations
            .retain(|each| !["ironwood-dev", "v3-legacy"].contains(&each.name.as_str()))
    });
    for _ in 0..2 {
        app.advance(SignedDuration::from_hours(6));
        portal::watcher::round(app.portal.clone()).await.unwrap();
    }
    app.run_jobs().await;

    let (viewer, requester) = (app.viewer().await, app.requester().await);
    assert_eq!(causes(&viewer, &lent).await, json!(["ended"]));
    assert_eq!(causes(&viewer, &unlent).await, json!(["ended"]));
    paste(&requester, &lent)
        .await
        .assert_says("ironwood-dev ended on 6 Nov 2026, 13:00 UTC.");
    assert_eq!(causes(&requester, &unlent).await, json!(["not-found"]));
}
