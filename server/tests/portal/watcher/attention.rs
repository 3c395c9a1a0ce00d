//! What needs attention, ranked by whom it affects, and acknowledging it.

use sim::{Block, Hardware, Maintenance, Reservation, Size, SubBlock, World, demo::TEAM_LLM};

use super::{DAY, POOL, Watched, one_pool};
use crate::harness::{Browser, NOW, Page, TestApp};

fn item(row: &str) -> &str {
    row.split(" ml-infra")
        .next()
        .unwrap()
        .split(" gpu-platform ·")
        .next()
        .unwrap()
}

#[tokio::test]
async fn without_a_watcher_it_counts_sub_blocks_and_teams_and_ranks_by_them() {
    let builder = TestApp::builder().world(|world| *world = World::demo(Size::Large, NOW));
    let app = builder
        .owner_projects(&["ml-infra-prod", "ml-infra-dev", "gpu-platform"])
        .start()
        .await;

    let rows = app.viewer().await.get("/").await.texts("#attention li");

    assert_eq!(
        Vec::from_iter(rows.iter().map(|row| item(row))),
        [
            "Degraded ironwood-fleet 12 of 1,152 sub-blocks, 3 teams affected",
            "Degraded ironwood-train 2 of 48 sub-blocks, 1 team affected",
            "Maintenance ironwood-train 1 sub-block in progress, 23 sub-blocks scheduled for 15 Nov 2026 (in 9 days), 3 teams affected",
            "Ending soon v5p-finetune Ends in 12 days, on 18 Nov 2026",
            "Commitment a4-inference a4-one-year ends in 61 days, on 6 Jan 2027, and Google then deletes the reservation",
            "Idle capacity ironwood-fleet 17,992 of 73,728 chips idle",
            "Mostly idle ironwood-dev 8 of 128 chips in use",
            "Mostly idle a4-inference 3 of 16 VMs (24 of 128 GPUs) in use",
            "Degraded a4x-pretrain 1 of 6 sub-blocks, no VM affected",
        ]
    );
}

#[tokio::test]
async fn maintenance_needs_attention_from_14_days_before() {
    let window = Maintenance::pending(NOW + DAY * 15);
    let app = one_pool()
        .world(|world| world.reservations[0].blocks[1].maintenance = Some(window))
        .start()
        .await;
    assert!(
        app.viewer()
            .await
            .get("/")
            .await
            .texts("#attention li")
            .is_empty()
    );

    app.advance(DAY);

    app.viewer()
        .await
        .get("/")
        .await
        .assert_says("2 sub-blocks scheduled for 21 Nov 2026 (in 14 days), 1 team affected");
}

#[tokio::test]
async fn a_fault_whose_teams_cannot_be_read_is_not_taken_for_harmless() {
    let app = one_pool()
        .world(|world| world.reservations[0].blocks[0].sub_blocks[0].degraded_hosts = 1)
        .start()
        .await;
    let first = async || {
        let export = app.viewer().await.json("/?refresh=1").await;
        format!(
            "{} {}",
            export["attention"][0]["impact"]["urgency"], export["attention"][0]["reason"]
        )
    };

    app.fail_reads("/reservationBlocks$");
    assert_eq!(first().await, r#""now" "A fault in 1 of 2 blocks""#);
    app.sim.clear_faults();
    app.fail_reads("pool-block-0001");
    assert_eq!(
        first().await,
        r#""now" "1 of 5 sub-blocks, teams affected unknown""#
    );
}

#[tokio::test]
async fn the_closer_look_is_bounded_however_much_is_degraded() {
    let app = one_pool()
        .world(|world| {
            let block = || {
                Block::new([SubBlock::new(Hardware::Tpu7x)
                    .used_by(TEAM_LLM, 0..8)
                    .with_degraded_hosts(1)])
            };
            let pool = |number| {
                Reservation::new(
                    "ml-infra-dev",
                    "us-central1-c",
                    &format!("pool-{number}"),
                    Hardware::Tpu7x,
                )
                .with_blocks([block(), block(), block()])
            };
            world.reservations = (10..50).map(pool).collect();
        })
        .start()
        .await;

    let export = app.viewer().await.json("/").await;

    assert_eq!(export["attention"].as_array().unwrap().len(), 40);
    // The blocks of 12 reservations are listed, and 24 blocks are opened.
    assert_eq!(app.calls_to("/reservationBlocks").len(), 12 + 24 * 2);
}

async fn acknowledge(owner: &Browser, note: &str, until: &str) -> Page {
    let form = owner
        .click(&owner.get("/").await, "Acknowledge…")
        .await
        .form("Acknowledge");
    owner
        .submit(&form.fill("note", note).fill("until", until))
        .await
}

async fn listed(berth: &Watched) -> Vec<String> {
    berth
        .app
        .viewer()
        .await
        .get("/")
        .await
        .texts("#attention li")
}

#[tokio::test]
async fn an_acknowledged_item_leaves_the_list_and_the_alerts_for_everyone_until_its_day() {
    let berth = Watched::start_with(one_pool(), &["team-vision"]).await;
    berth.degrade(1, 1, 1);
    let note = "Ticket <b>42</b> is open.";

    acknowledge(&berth.app.owner().await, note, "2026-11-07")
        .await
        .assert_says("All items are acknowledged.");

    assert_eq!(berth.rounds(6).await, [""; 0]);
    assert_eq!(listed(&berth).await, [""; 0]);
    let home = berth.app.viewer().await.get("/").await;
    home.assert_says("1 is degraded").assert_says(&format!(
        "Acknowledged by owner@example.com until 7 Nov 2026: “{note}”"
    ));
    assert_eq!(berth.events().await.len(), 1);

    assert_eq!(berth.rounds(1).await.len(), 2);
    assert_eq!(listed(&berth).await.len(), 1);
}

#[tokio::test]
async fn it_comes_back_when_it_gets_worse() {
    // More hosts of the same sub-block, or another sub-block while the first is repaired.
    for hosts in [[2, 0], [0, 1]] {
        let berth = Watched::start().await;
        berth.degrade(1, 1, 1);
        berth.rounds(1).await;
        acknowledge(&berth.app.owner().await, "Known.", "2026-12-01").await;

        berth.degrade(1, 1, hosts[0]);
        berth.degrade(1, 2, hosts[1]);
        let told = berth.rounds(2).await;

        assert!(
            told.len() == 1
                && told[0].contains("worse since it was acknowledged.\n1 sub-block is degraded"),
            "{told:?}"
        );
        assert!(
            listed(&berth).await[0]
                .contains("Worse than when owner@example.com acknowledged it: “Known.”")
        );
    }
}

#[tokio::test]
async fn only_an_owner_acknowledges_or_takes_that_back() {
    let berth = Watched::start().await;
    berth.degrade(1, 1, 1);
    let (app, page) = (&berth.app, format!("{POOL}/attention"));
    let (owner, viewer, borrower) = (app.owner().await, app.viewer().await, app.requester().await);
    let form = owner
        .get(&page)
        .await
        .form("Acknowledge")
        .fill("note", "Known.");

    assert!(
        !viewer
            .get(&page)
            .await
            .assert_says("compute.reservations.update")
            .has_button("Acknowledge")
    );
    for other in [&viewer, &borrower] {
        other.submit(&form).await.assert_status(403);
    }
    assert_eq!(listed(&berth).await.len(), 1);

    let removal = owner.submit(&form).await.form("Remove acknowledgement");
    for other in [&viewer, &borrower] {
        other.submit(&removal).await.assert_status(403);
    }
    assert_eq!(listed(&berth).await.len(), 0);
    owner
        .submit(&removal)
        .await
        .assert_says("1 item needs attention.");
}

#[tokio::test]
async fn a_mistake_is_named_and_nothing_typed_is_lost() {
    let berth = Watched::start().await;
    berth.degrade(1, 1, 1);
    let (owner, long) = (berth.app.owner().await, "x".repeat(201));

    for (note, until, message) in [
        (" ", "2026-11-07", "Enter a note"),
        (&long, "2026-11-07", "the limit is 200"),
        (
            "Known.",
            "Friday",
            "“Friday” is not a date such as 2026-11-06.",
        ),
        ("Known.", "2026-11-05", "5 Nov 2026 has passed."),
        (
            "Known.",
            "2027-02-05",
            "The limit is 90 days, which is 4 Feb 2027.",
        ),
    ] {
        let page = acknowledge(&owner, note, until).await;
        page.assert_status(400).assert_says(message);
        assert_eq!(
            [note, until],
            ["#note", "#until"].map(|field| page.select(field)[0].attr("value").unwrap())
        );
    }

    let form = owner
        .get(&format!("{POOL}/attention"))
        .await
        .form("Acknowledge")
        .fill("note", "Known.");
    berth.degrade(1, 1, 0);
    berth.app.advance(jiff::SignedDuration::from_mins(2));
    owner
        .submit(&form)
        .await
        .assert_says("Nothing was saved")
        .assert_says("no longer needs attention");
}
