//! Launch settings for a reservation, a block and a sub-block.

use serde_json::json;

use crate::harness::{DEV, TRAIN, TestApp};

const BLOCK: &str = "ironwood-train-block-0002";
const SUB_BLOCK: &str = "ironwood-train-block-0002-subblock-0021";
const LOGIN: &str = "/projects/gpu-platform/zones/us-central1-b/reservations/login-nodes";
const PATH: &str = "projects/ml-infra-prod/reservations/ironwood-train";

#[tokio::test]
async fn the_form_narrows_the_path_to_a_block_and_then_a_sub_block() {
    let app = TestApp::start().await;
    let owner = app.owner().await;

    let mut page = owner.get(&format!("{TRAIN}/launch")).await;
    assert_eq!(page.texts(".command code")[0], "ironwood-train");
    let steps = [
        ("project", "318640927153", PATH.to_owned()),
        ("block", BLOCK, format!("{PATH}/reservationBlocks/{BLOCK}")),
        (
            "sub_block",
            SUB_BLOCK,
            format!("{PATH}/reservationBlocks/{BLOCK}/reservationSubBlocks/{SUB_BLOCK}"),
        ),
    ];
    for (field, value, path) in steps {
        page = owner
            .submit(&page.form("Show settings").fill(field, value))
            .await;
        page.assert_says("team-vision may use this reservation")
            .assert_says(&format!("--reservation={path} "));
        assert_eq!(owner.json(&page.address).await["path"], path);
    }
    assert!(app.writes().is_empty());
}

#[tokio::test]
async fn the_pages_of_a_block_and_a_sub_block_lead_to_their_settings() {
    let app = TestApp::start().await;
    let owner = app.owner().await;

    for part in [
        format!("reservationBlocks/{BLOCK}"),
        format!("reservationBlocks/{BLOCK}/reservationSubBlocks/{SUB_BLOCK}"),
    ] {
        let launch = owner
            .click(
                &owner.get(&format!("{TRAIN}/{part}")).await,
                "Launch settings for this place",
            )
            .await;
        assert_eq!(
            launch.texts(".command code")[0],
            format!("ironwood-train/{part}")
        );
    }
}

#[tokio::test]
async fn dense_reservations_and_targeted_tpus_need_reservation_bound_vms_and_others_do_not() {
    let app = TestApp::start().await;
    let owner = app.owner().await;
    let bound = "--provisioning-model=reservation-bound";
    let dense = "/projects/gpu-platform/zones/europe-west4-b/reservations/a4-inference";
    let calendar = "/projects/ml-infra-prod/zones/us-east5-a/reservations/v5p-finetune";
    let not_dense = "/projects/research-sandbox/zones/us-east5-b/reservations/trillium-lab";
    app.reservation(LOGIN, |login| login.specifically_targeted = true);

    for reservation in [dense, calendar, not_dense] {
        owner
            .get(&format!("{reservation}/launch"))
            .await
            .assert_says(bound)
            .assert_says("--instance-termination-action=DELETE");
    }
    owner
        .get(&format!("{LOGIN}/launch"))
        .await
        .assert_says("--reservation=login-nodes")
        .assert_omits(bound);
}

#[tokio::test]
async fn an_automatically_consumed_reservation_is_not_named_and_has_no_command_for_tpus() {
    let app = TestApp::start().await;
    let owner = app.owner().await;
    let serve = "/projects/ml-infra-prod/zones/us-east5-b/reservations/trillium-serve";

    owner
        .get(&format!("{LOGIN}/launch"))
        .await
        .assert_says("These commands name no reservation")
        .assert_says("--reservation-affinity=any");
    for query in ["block=trillium-serve-block-0001", "shape=4x4"] {
        let page = owner
            .get(&format!("{serve}/launch?project=team-ranking&{query}"))
            .await;
        page.assert_status(200)
            .assert_says("Berth has no launch settings for it.")
            .assert_says("Instance groups and GKE need a specifically targeted reservation")
            .assert_says("Use another reservation, or ask this one's owners")
            .assert_omits("Replace the names");
        assert_eq!(page.link("Find another reservation"), "/fit");
        assert!(page.texts(".command code").is_empty());
    }
}

#[tokio::test]
async fn what_a_vm_must_match_is_on_the_overview_and_in_the_command() {
    let app = TestApp::start().await;
    let properties = json!({
        "machineType": "n1-standard-8",
        "minCpuPlatform": "Intel Skylake",
        "guestAccelerators": [{"acceleratorType": "nvidia-tesla-t4", "acceleratorCount": 1}],
        "localSsds": [{"diskSizeGb": "375", "interface": "SCSI"}, {"diskSizeGb": "375"}],
        "locationHint": "near",
    });
    app.reservation(LOGIN, |login| {
        login.placement_policy = Some("close".into());
        login.overrides = json!({"specificReservation": {"instanceProperties": properties}});
    });
    let owner = app.owner().await;

    let (overview, launch) = (
        owner.get(LOGIN).await,
        owner.get(&format!("{LOGIN}/launch")).await,
    );

    let expected = [
        (
            "Accelerator type",
            "nvidia-tesla-t4",
            "--accelerator=type=nvidia-tesla-t4,count=1",
        ),
        (
            "Local SSDs",
            "2 × 375 GB SCSI",
            "--local-ssd=interface=SCSI \\ --local-ssd=interface=SCSI",
        ),
        (
            "Minimum CPU platform",
            "Intel Skylake",
            "--min-cpu-platform='Intel Skylake'",
        ),
        ("Placement policy", "close", "--resource-policies=close"),
        ("Location hint", "near", "--location-hint=near"),
    ];
    for (label, value, flag) in expected {
        assert_eq!(overview.fact(label), value);
        launch.assert_says(flag);
    }
}

#[tokio::test]
async fn the_page_checks_the_very_place_and_size_that_it_aims_at() {
    let app = TestApp::start().await;
    let owner = app.owner().await;
    let in_sub_block =
        |number: &str| format!("{TRAIN}/launch?block={BLOCK}&sub_block={BLOCK}-subblock-{number}");

    let expected = [
        (in_sub_block("0001"), "no", "This sub-block is full."),
        (
            in_sub_block("0020"),
            "no",
            "This sub-block is under maintenance.",
        ),
        (
            in_sub_block("0019") + "&shape=4x4x4",
            "no",
            "This sub-block has 8 usable idle hosts",
        ),
        (
            in_sub_block("0019"),
            "fits",
            "Sub-block 0019 of block 0002: One 2x2x1 slice fits now.",
        ),
        (
            in_sub_block("0021"),
            "fits",
            "Maintenance of sub-block 0021 starts in 9 days",
        ),
        (
            format!("{TRAIN}/launch?block={BLOCK}&shape=5+cubes"),
            "no",
            "this block has 4.",
        ),
        (
            format!("{TRAIN}/launch?shape=5+cubes"),
            "may-fit",
            "degraded optical switch",
        ),
        (
            format!("{DEV}/launch?shape=8x8x8"),
            "no",
            "One 8x8x8 slice does not fit now.",
        ),
        (format!("{LOGIN}/launch?vms=3"), "no", "That is 1 VM short."),
    ];
    for (address, verdict, words) in expected {
        owner
            .get(&address)
            .await
            .assert_status(200)
            .assert_says(words)
            .assert_says("gcloud compute");
        assert_eq!(
            owner.json(&address).await["room"][0]["verdict"],
            verdict,
            "{address}"
        );
    }
    owner
        .get(&format!("{TRAIN}/launch?block=ironwood-train-block-0001"))
        .await
        .assert_omits("Maintenance of");
}

#[tokio::test]
async fn a_place_that_cannot_be_read_is_not_said_to_have_room() {
    let app = TestApp::start().await;
    app.reservation(TRAIN, |train| train.blocks[1].unreadable = true);

    let page = app
        .owner()
        .await
        .get(&format!(
            "{TRAIN}/launch?block={BLOCK}&sub_block={SUB_BLOCK}"
        ))
        .await;

    page.assert_says("Berth cannot tell whether one 2x2x1 slice fits.")
        .assert_says(&format!("/{SUB_BLOCK} "));
}

#[tokio::test]
async fn changing_the_block_clears_the_sub_block() {
    let app = TestApp::start().await;
    let owner = app.owner().await;
    let page = owner
        .get(&format!(
            "{TRAIN}/launch?block={BLOCK}&sub_block={SUB_BLOCK}&shape=2x2x2"
        ))
        .await;

    let other = "ironwood-train-block-0001";
    for (block, path) in [
        (other, format!("ironwood-train/reservationBlocks/{other}")),
        ("", "ironwood-train".into()),
    ] {
        let changed = owner
            .submit(&page.form("Show settings").fill("block", block))
            .await;

        changed
            .assert_status(200)
            .assert_says("Sub-block 0021 was cleared");
        assert_eq!(changed.texts(".command code")[0], path);
        let form = changed.form("Show settings");
        assert_eq!(
            (form.values("sub_block").concat(), form.values("shape")),
            (String::new(), vec!["2x2x2"])
        );
    }
}

#[tokio::test]
async fn a_project_without_access_is_led_to_the_review_that_adds_it() {
    let app = TestApp::start().await;
    let owner = app.owner().await;
    let address = format!("{DEV}/launch?project=team-robotics");

    let page = owner.get(&address).await;
    page.assert_says("team-robotics has no access");
    owner
        .apply(&owner.click(&page, "Review adding team-robotics").await)
        .await;

    owner
        .get(&address)
        .await
        .assert_says("team-robotics may use this reservation")
        .assert_omits("Review adding");
}

#[tokio::test]
async fn a_project_that_cannot_be_looked_up_is_matched_by_number_only() {
    let app = TestApp::start().await;
    let owner = app.owner().await;

    assert_eq!(
        owner
            .json(&format!("{TRAIN}/launch?project=team-stealth"))
            .await["access"],
        "unknown"
    );
    let by_number = owner
        .get(&format!(
            "{TRAIN}/launch?project={}",
            sim::demo::TEAM_STEALTH
        ))
        .await;
    by_number
        .assert_says("may use this reservation")
        .assert_says("could not be looked up");
}

#[tokio::test]
async fn a_mistake_gives_its_cause_and_no_command() {
    let app = TestApp::start().await;
    let owner = app.owner().await;

    let mistakes = [
        (
            "project=a%3Breboot".to_owned(),
            "“a;reboot” is not a project",
        ),
        ("block=elsewhere".to_owned(), "no block elsewhere"),
        ("block=%24(x)".to_owned(), "is not a resource name"),
        (format!("sub_block={SUB_BLOCK}"), "Choose the block"),
        (
            format!("block={BLOCK}&sub_block=elsewhere"),
            "Block 0002 has no sub-block",
        ),
        (
            format!("block={BLOCK}:0&shape=4x4x4"),
            "a whole number from 1 up",
        ),
        (
            format!("block={BLOCK},elsewhere&shape=4x4x4&slices=2"),
            "no block elsewhere",
        ),
        (
            format!("block={BLOCK}&sub_block={SUB_BLOCK}&shape=4x4x8"),
            "A sub-block has 64 chips",
        ),
        ("shape=4x4x6".to_owned(), "multiple of 4"),
    ];
    for (query, cause) in mistakes {
        let page = owner.get(&format!("{TRAIN}/launch?{query}")).await;
        page.assert_status(400)
            .assert_says(cause)
            .assert_omits("gcloud");
    }
}

#[tokio::test]
async fn aiming_at_a_degraded_sub_block_is_warned_of() {
    let app = TestApp::start().await;
    let viewer = app.viewer().await;
    let aim_at = async |number: &str| {
        let block = "ironwood-train-block-0001";
        let page = format!(
            "{TRAIN}/reservationBlocks/{block}/reservationSubBlocks/{block}-subblock-{number}"
        );
        viewer
            .click(&viewer.get(&page).await, "Launch settings for this place")
            .await
    };

    aim_at("0007")
        .await
        .assert_says("Sub-block 0007 is degraded");
    aim_at("0001").await.assert_omits("is degraded");
}
