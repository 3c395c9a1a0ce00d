//! Launch settings for a reservation, a block and a sub-block.

use crate::harness::{DEV, TRAIN, TestApp};

const BLOCK: &str = "ironwood-train-block-0002";
const SUB_BLOCK: &str = "ironwood-train-block-0002-subblock-0021";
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
                "Settings that aim a job here",
            )
            .await;
        assert_eq!(
            launch.texts(".command code")[0],
            format!("ironwood-train/{part}")
        );
    }
}

#[tokio::test]
async fn dense_and_calendar_reservations_need_reservation_bound_vms_and_others_do_not() {
    let app = TestApp::start().await;
    let owner = app.owner().await;
    let bound = "--provisioning-model=reservation-bound";
    let dense = "/projects/gpu-platform/zones/europe-west4-b/reservations/a4-inference";
    let calendar = "/projects/ml-infra-prod/zones/us-east5-a/reservations/v5p-finetune";
    let ordinary = "/projects/research-sandbox/zones/us-east5-b/reservations/trillium-lab";

    for reservation in [dense, calendar] {
        owner
            .get(&format!("{reservation}/launch"))
            .await
            .assert_says(bound)
            .assert_says("--instance-termination-action=DELETE");
    }
    owner
        .get(&format!("{ordinary}/launch"))
        .await
        .assert_says("--reservation=trillium-lab")
        .assert_omits(bound);
}

#[tokio::test]
async fn an_automatically_consumed_reservation_is_not_named_and_the_page_says_why() {
    let app = TestApp::start().await;
    let serve = "/projects/ml-infra-prod/zones/us-east5-b/reservations/trillium-serve";

    let page = app
        .owner()
        .await
        .get(&format!(
            "{serve}/launch?project=team-ranking&block=trillium-serve-block-0001"
        ))
        .await;

    page.assert_says("because this one is consumed automatically")
        .assert_says("GKE supports All Capacity mode on TPU7x only");
    let commands = page.texts(".command code").concat();
    assert!(
        commands.contains("instances create")
            && !commands.contains("trillium")
            && !commands.contains("reservation-bound"),
        "{commands}"
    );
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
            format!("block=ironwood-train-block-0001&sub_block={SUB_BLOCK}"),
            "Block 0001 has no sub-block",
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
            .click(&viewer.get(&page).await, "Settings that aim a job here")
            .await
    };

    aim_at("0007")
        .await
        .assert_says("Sub-block 0007 is degraded");
    aim_at("0001").await.assert_omits("is degraded");
}
