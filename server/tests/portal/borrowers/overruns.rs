//! A project that uses more than its loan: the item, the event and the alert.

use axum::http::StatusCode;
use jiff::SignedDuration;
use sim::demo::TEAM_ROBOTICS;

use super::{round, set_terms, with_robotics_on_train};
use crate::harness::{Chat, TRAIN, TestApp};

const EVENTS: &str = "/events?kind=loan-overrun";

async fn alerts(app: &TestApp) -> Vec<String> {
    let sql = "SELECT message FROM outbox WHERE message LIKE '%overrun%' ORDER BY position";
    sqlx::query_scalar(sql)
        .fetch_all(app.database())
        .await
        .unwrap()
}

#[tokio::test]
async fn an_overrun_is_one_event_and_one_alert_and_only_a_reading_ends_it() {
    let chat = Chat::start(Some(StatusCode::OK)).await;
    let app = chat.told_by(with_robotics_on_train()).start().await;
    set_terms(&app.owner().await, "team-robotics", "32", "").await;
    round(&app).await;
    assert_eq!(app.owner().await.json(EVENTS).await["matching"], 0);

    set_terms(&app.owner().await, "team-robotics", "31", "").await;
    round(&app).await;
    app.fail_reads("/reservationBlocks");
    for _ in 0..3 {
        round(&app).await;
    }
    app.sim.clear_faults();
    let events = app.owner().await.json(EVENTS).await["events"].clone();
    assert_eq!(events[0]["summary"], "team-robotics uses 32 of 31 chips");
    assert!(events[0]["ended_at"].is_null() && events[1].is_null());
    let [alert] = &alerts(&app).await[..] else {
        panic!("{:?}", alerts(&app).await)
    };
    assert!(
        alert.contains("Loan overrun. team-robotics uses 32 of 31 chips."),
        "{alert}"
    );

    app.reservation(TRAIN, |train| train.blocks[1].sub_blocks[18].vacate());
    for _ in 0..3 {
        round(&app).await;
    }
    assert!(app.owner().await.json(EVENTS).await["events"][0]["ended_at"].is_string());
    assert!(alerts(&app).await[1].contains("The loan overrun is over"));
    assert!(app.writes().is_empty());
}

#[tokio::test]
async fn an_overrun_needs_attention_until_it_is_acknowledged_and_again_if_it_grows() {
    let app = with_robotics_on_train().start().await;
    let owner = app.owner().await;
    let attention = async || owner.get("/").await.texts("#attention").concat();
    set_terms(&owner, "team-robotics", "16", "").await;
    assert!(
        attention()
            .await
            .contains("team-robotics uses 32 of 16 chips")
    );

    let form = owner
        .get(&format!("{TRAIN}/attention?item=overrun/{TEAM_ROBOTICS}"))
        .await
        .form("Acknowledge");
    owner.submit(&form.fill("note", "Until Friday.")).await;
    assert!(!attention().await.contains("team-robotics uses"));

    app.reservation(TRAIN, |train| {
        train.blocks[1].sub_blocks[23].occupy(TEAM_ROBOTICS, 0..1, None)
    });
    app.advance(SignedDuration::from_mins(1));
    assert!(
        attention()
            .await
            .contains("team-robotics uses 36 of 16 chips")
    );
}

#[tokio::test]
async fn a_loan_whose_use_cannot_be_read_is_not_passed_as_kept() {
    let app = with_robotics_on_train().start().await;
    let owner = app.owner().await;
    set_terms(&owner, "team-robotics", "32", "").await;
    let unchecked = "Loans on ironwood-train were not checked for overruns";
    owner.get("/").await.assert_omits(unchecked);

    app.fail_reads("/reservationBlocks");
    app.advance(SignedDuration::from_mins(2));
    owner.get("/").await.assert_says(unchecked);
    let page = owner.get(&format!("{TRAIN}/attention")).await;
    page.assert_says("Its use could not be read, so a loan may be overrun.");
}
