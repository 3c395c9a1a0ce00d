//! Maintenance as waves: the order, the cap, what each wave holds, and its progress.

use jiff::SignedDuration;
use serde_json::{Value, json};
use sim::{Effect, Fault, Maintenance, demo};

use crate::harness::{DEV, NOW, TRAIN, TestApp};

const BLOCK: &str = "ironwood-train-block-0002";

fn page() -> String {
    format!("{TRAIN}/maintenance")
}

/// Each wave's projects, and its number of sub-blocks.
fn outline(plan: &Value) -> Value {
    let waves = plan["waves"].as_array().unwrap().iter();
    waves
        .map(|wave| {
            json!([
                wave["projects"],
                wave["sub_blocks"].as_array().unwrap().len()
            ])
        })
        .collect()
}

/// Starts a sub-block's maintenance, as the owner would with gcloud.
async fn start(app: &TestApp, number: usize) -> u16 {
    let path = format!(
        "{TRAIN}/reservationBlocks/{BLOCK}/reservationSubBlocks/{BLOCK}-subblock-{number:04}"
    );
    let client = reqwest::Client::builder().no_proxy().build().unwrap();
    let call = client.post(format!(
        "{}/compute/v1{path}/performMaintenance",
        app.sim.origin()
    ));
    call.bearer_auth("sim-owner")
        .send()
        .await
        .unwrap()
        .status()
        .as_u16()
}

#[tokio::test]
async fn idle_sub_blocks_go_first_and_then_each_team_once() {
    let app = TestApp::start().await;
    let owner = app.owner().await;

    let shown = owner.click(&owner.get(TRAIN).await, "Maintenance").await;

    shown.assert_says(
        "Maintenance is scheduled on 23 sub-blocks, from 15 Nov 2026, 10:00 UTC (in 9 days). \
         The plan has 4 waves, and interrupts 3 teams once each.",
    );
    assert_eq!(
        outline(&owner.json(&page()).await),
        json!([
            [[], 4],
            [["ml-infra-prod"], 2],
            [["team-speech"], 5],
            [["team-llm"], 12]
        ])
    );
    assert_eq!(
        shown.column("Already in progress", "Sub-block"),
        ["Block 0002, sub-block 0020"]
    );
    assert_eq!(owner.csv(&page()).await.len(), 24);
    assert!(app.writes().is_empty());
}

#[tokio::test]
async fn a_wave_names_its_vms_and_has_commands_and_a_notice_for_each_team() {
    let app = TestApp::start().await;
    app.reservation(TRAIN, |train| {
        train.blocks[1].sub_blocks[17].occupy(demo::TEAM_VISION, 4..6, Some("vision-eval"))
    });

    let shown = app.viewer().await.get(&page()).await;

    let vms = shown.texts("#wave-2 .wave-vms li");
    assert_eq!(vms.len(), 19);
    assert_eq!(
        (&*vms[2], &*vms[18]),
        ("infra-train-0041-w2", "vision-eval-w5")
    );
    let [infra, vision, command] = &shown.texts("#wave-2 .command code")[..] else {
        panic!("{shown}")
    };
    assert!(
        infra.contains("17 VMs of ml-infra-prod") && !infra.contains("vision"),
        "{infra}"
    );
    assert!(
        vision.contains("2 VMs of team-vision")
            && vision.ends_with("- vision-eval-w4 - vision-eval-w5"),
        "{vision}"
    );
    assert_eq!(command.matches("sub-blocks perform-maintenance").count(), 2);
    assert!(
        command.ends_with(&format!("--sub-block-name={BLOCK}-subblock-0018")),
        "{command}"
    );
    assert_eq!(app.calls_to("/hosts").len(), 1);
}

#[tokio::test]
async fn without_hosts_the_names_come_from_the_projects_or_are_said_to_be_unknown() {
    let app = TestApp::start().await;
    app.fail_reads("/hosts");

    let named = app.owner().await.get(&page()).await;
    assert_eq!(named.texts("#wave-4 .wave-vms li").len(), 192);
    named.assert_omits("are unknown");

    app.viewer()
        .await
        .get(&page())
        .await
        .assert_says("The names of 192 VMs are unknown.");
}

#[tokio::test]
async fn a_cap_splits_waves_and_one_that_cannot_be_kept_is_explained() {
    let app = TestApp::start().await;
    let owner = app.owner().await;
    let form = owner.get(&page()).await.form("Plan waves");

    for typed in ["512", " 512 chips ", "575"] {
        let shown = owner.submit(&form.clone().fill("cap", typed)).await;
        shown.assert_says("5 waves, and interrupts 3 teams up to 2 times each");
        let waves = outline(&owner.json(&shown.address).await);
        assert_eq!(
            [&waves[3], &waves[4]],
            [&json!([["team-llm"], 8]), &json!([["team-llm"], 4])]
        );
    }
    for (typed, why) in [
        ("63", "enter at least 64 chips"),
        ("lots", "“lots”"),
        ("8 GPUs", "counted in chips"),
    ] {
        let shown = owner.submit(&form.clone().fill("cap", typed)).await;
        shown
            .assert_status(400)
            .assert_says(why)
            .assert_omits("gcloud");
        assert_eq!(shown.form("Plan waves").values("cap"), [typed]);
        owner
            .get(&format!("{}&format=csv", shown.address))
            .await
            .assert_status(400);
    }
    let first = owner.submit(&form.fill("cap", "64")).await;
    assert_eq!(
        owner.click(&first, "Next").await.texts(".wave h3"),
        ["Wave 21", "Wave 22", "Wave 23"]
    );
    for wave in ["2.9-1", "2", "2.1-65535"] {
        owner
            .get(&format!("{}?wave={wave}", page()))
            .await
            .assert_status(400)
            .assert_says("must list sub-blocks");
    }
}

#[tokio::test]
async fn a_tracked_plan_keeps_its_waves_until_they_have_finished() {
    let app = TestApp::start().await;
    let owner = app.owner().await;
    let tracking = owner.get(&page()).await.link("Track progress");
    let progress = async || {
        let shown = owner.get(&format!("{tracking}&refresh=1")).await;
        (shown.texts(".wave-head .badge"), shown)
    };

    progress()
        .await
        .1
        .assert_says("0 of 23 sub-blocks in this plan finished. Maintenance is scheduled");

    for number in [21, 22, 23, 24, 17] {
        assert_eq!(start(&app, number).await, 200);
    }
    assert_eq!(start(&app, 17).await, 400);
    let (stages, shown) = progress().await;
    assert_eq!(
        stages,
        [
            "In progress",
            "1 in progress, 1 scheduled",
            "Scheduled",
            "Scheduled"
        ]
    );
    assert!(
        !shown
            .texts("#wave-2 .command")
            .concat()
            .contains("subblock-0017")
    );

    app.advance(SignedDuration::from_mins(6));
    // A team that stops its VMs ahead of its wave keeps its place.
    app.reservation(TRAIN, |train| train.blocks[1].sub_blocks[0].vacate());
    let (stages, shown) = progress().await;
    assert_eq!(
        stages,
        [
            "Finished",
            "1 finished, 1 scheduled",
            "Scheduled",
            "Scheduled"
        ]
    );
    shown.assert_says("5 of 23 sub-blocks in this plan finished, 18 scheduled.");

    app.reservation(TRAIN, |train| train.blocks[1].unreadable = true);
    let (stages, shown) = progress().await;
    assert_eq!(stages, ["Unknown"; 4]);
    shown.assert_says("could not be read").assert_omits("Idle");
}

#[tokio::test]
async fn sub_blocks_whose_tenants_cannot_be_read_go_last_and_are_not_idle() {
    let app = TestApp::start().await;
    let outage = Effect::error(503, "backendError", "Later.");
    app.sim
        .inject(Fault::new("GET", &format!("/{BLOCK}$"), outage));
    let owner = app.owner().await;

    assert_eq!(
        outline(&owner.json(&page()).await),
        json!([[[], 4], [[], 19]])
    );
    let shown = owner.get(&page()).await;
    assert_eq!(
        shown.texts(".wave-head strong"),
        ["Idle: no VM is interrupted", "Teams unknown"]
    );
    shown.assert_says("interrupts teams that are unknown");
}

#[tokio::test]
async fn there_are_no_commands_unless_google_allows_an_early_start() {
    let app = TestApp::start().await;
    let owner = app.owner().await;
    let fixed = Maintenance {
        can_start_early: false,
        ..Maintenance::pending(NOW + SignedDuration::from_hours(72))
    };
    app.reservation(TRAIN, |train| train.blocks[1].maintenance = Some(fixed));

    let shown = owner.get(&page()).await;
    shown
        .assert_says("Google does not allow an early start of this wave.")
        .assert_omits("gcloud");
    shown
        .assert_says("Google will start it on 9 Nov 2026")
        .assert_omits("start it earlier");
    assert_eq!(start(&app, 1).await, 400);

    app.reservation(DEV, |dev| {
        dev.blocks[0].maintenance = Some(Maintenance::pending(NOW));
        dev.blocks[0].sub_blocks[0].overrides =
            json!({"reservationSubBlockMaintenance": {"upcomingGroupMaintenance": {"canReschedule": null}}});
    });
    let shown = owner.get(&format!("{DEV}/maintenance")).await;
    shown.assert_says("Google does not say that it allows an early start");
    assert_eq!(shown.text().matches("gcloud").count(), 1);
}

#[tokio::test]
async fn a_wave_that_is_a_whole_block_has_one_command() {
    let app = TestApp::start().await;
    app.reservation(DEV, |dev| {
        dev.blocks[0].maintenance = Some(Maintenance::pending(NOW));
        dev.blocks[0].sub_blocks[0].vacate();
    });

    let shown = app.owner().await.get(&format!("{DEV}/maintenance")).await;

    assert_eq!(shown.text().matches("gcloud").count(), 1);
    shown.assert_says("reservations blocks perform-maintenance");
}

#[tokio::test]
async fn none_scheduled_differs_from_none_that_could_be_read() {
    let app = TestApp::start().await;
    let address = format!("{DEV}/maintenance");
    app.owner()
        .await
        .get(&address)
        .await
        .assert_says("No maintenance is scheduled.");

    app.fail_reads("/reservationSubBlocks");
    let shown = app.viewer().await.get(&address).await;
    shown
        .assert_says("in the parts that could be read")
        .assert_omits("Nothing to plan");
}
