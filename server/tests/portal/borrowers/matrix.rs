//! The access matrix's totals, and the record of each access in its CSV.

use sim::demo::TEAM_RANKING;

use super::{round, with_robotics_on_train};
use crate::harness::{TRAIN, TestApp};

#[tokio::test]
async fn totals_keep_each_kind_of_hardware_apart() {
    let page = TestApp::start()
        .await
        .owner()
        .await
        .get("/access?q=team-llm")
        .await;
    // 20 sub-blocks of TPU7x and 48 VMs of v5p, and four NVLink domains.
    assert_eq!(
        page.column("Access", "Total"),
        ["288 A4X GPUs, 192 TPU v5p chips and 1,280 TPU7x chips 3 reservations"]
    );
    assert!(
        page.texts("tfoot td")
            .contains(&"192 of 256 chips 2 consumers".to_owned()),
        "{page}"
    );
}

#[tokio::test]
async fn the_csv_says_who_granted_each_access_and_when_it_was_last_used() {
    let app = with_robotics_on_train().start().await;
    let owner = app.owner().await;
    let review = owner
        .review(TRAIN, "add=team-translate&amount=64&until=2026-11-20")
        .await;
    owner
        .submit_and_wait(&review.form("Apply").fill("reason", "=A trial"))
        .await;
    round(&app).await;
    round(&app).await;
    app.reservation(TRAIN, |train| {
        train.blocks[1].sub_blocks[18].vacate();
        train.consumers.insert(TEAM_RANKING);
    });
    for _ in 0..4 {
        round(&app).await;
    }

    let rows = app.owner().await.csv("/access").await;
    let record = |project: &str| {
        let is_it = |row: &&crate::harness::Row| {
            row["project_id"] == project && row["reservation"] == "ironwood-train"
        };
        let row = rows.iter().find(is_it).unwrap();
        ["granted_by", "granted_at", "reason", "until", "last_used"]
            .map(|column| row[column].as_str())
            .join("|")
    };
    assert_eq!(
        record("team-translate"),
        "owner@example.com|2026-11-06T08:00:00Z|'=A trial|2026-11-20|before Berth"
    );
    assert_eq!(
        record("team-robotics"),
        "before Berth|before Berth|before Berth|no last day|2026-11-06"
    );
    assert_eq!(
        record("team-llm"),
        "before Berth|before Berth|before Berth|no last day|2026-11-07"
    );
    assert_eq!(
        record("team-ranking"),
        "outside Berth|2026-11-06T17:03:00Z|outside Berth|no last day|before Berth"
    );
    assert_eq!(record("ml-infra-prod"), "||||");
}
