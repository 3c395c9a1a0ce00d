//! Each cause, with its fix.

use jiff::SignedDuration;
use serde_json::json;

use super::{BLOCK, PATH, address, causes, command, error, outcomes, paste};
use crate::harness::{NOW, TRAIN, TestApp};

#[tokio::test]
async fn a_command_that_works_passes_every_check() {
    let app = TestApp::start().await;
    let owner = app.owner().await;

    let page = paste(&owner, &command(&[])).await;

    assert_eq!(
        page.texts(".lead"),
        ["All checks pass. This launch matches the reservation."]
    );
    let diagnosis = owner.json(&page.address).await;
    assert_eq!(
        (outcomes(&diagnosis), &diagnosis["causes"]),
        (vec!["passed"; 9], &json!([]))
    );
    assert_eq!(
        owner.csv(&page.address).await[3]["finding"],
        "Both are in us-central1-c."
    );
    assert!(app.writes().is_empty());
}

#[tokio::test]
async fn each_mistake_is_named_and_its_corrected_command_passes() {
    let app = TestApp::start().await;
    let owner = app.owner().await;
    let (no_block, full) = (
        format!("{PATH}/reservationBlocks/gone"),
        format!("{PATH}/{BLOCK}/reservationSubBlocks/ironwood-train-block-0001-subblock-0001"),
    );
    for (change, cause, lead) in [
        (
            ("-train", "-trian"),
            "not-found",
            "ml-infra-prod has no reservation named ironwood-trian.",
        ),
        (
            (PATH, no_block.as_str()),
            "not-found",
            "ironwood-train has no block gone.",
        ),
        (
            (PATH, "ironwood-train"),
            "missing-owner",
            "Google looked for ironwood-train in team-llm.",
        ),
        (
            (PATH, &TRAIN[1..]),
            "wrong-path",
            "The reservation path has a zone",
        ),
        (
            ("central1-c", "east5-a"),
            "wrong-zone",
            "is in us-central1-c, but the launch was in us-east5-a.",
        ),
        (
            ("tpu7x-", "ct6e-"),
            "wrong-machine",
            "is for TPU7x, but the launch asked for ct6e-standard-4t.",
        ),
        (
            ("--provisioning-model=reservation-bound", ""),
            "wrong-provisioning",
            "but the launch used standard.",
        ),
        (
            ("reservation-bound", "SPOT"),
            "wrong-provisioning",
            "Spot VMs cannot use a reservation.",
        ),
        (
            (PATH, full.as_str()),
            "no-room",
            "Sub-block 0001 of block 0001: One 2x2x1 slice does not fit now.",
        ),
    ] {
        let page = paste(&owner, &command(&[change])).await;

        assert!(page.texts(".lead")[0].contains(lead), "{page}");
        assert_eq!(
            owner.json(&page.address).await["causes"],
            json!([cause]),
            "{page}"
        );
        let corrected = owner.json(&address(&page.texts("#fix code")[0])).await;
        assert_eq!(corrected["causes"], json!([]), "{page}");
        assert_eq!(corrected["reservation"]["name"], "ironwood-train");
    }
}

#[tokio::test]
async fn a_project_without_access_is_sent_to_the_review() {
    let app = TestApp::start().await;
    let owner = app.owner().await;

    let page = paste(
        &owner,
        &command(&[("team-llm", "team-robotics"), ("central1-c", "east5-a")]),
    )
    .await;

    assert_eq!(
        page.texts(".lead"),
        ["ironwood-train is not shared with team-robotics. 1 other check also failed."]
    );
    assert_eq!(
        owner.json(&page.address).await["causes"],
        json!(["not-shared", "wrong-zone"])
    );
    owner
        .click(&page, "Review sharing")
        .await
        .assert_says("Gains access team-robotics");
}

#[tokio::test]
async fn dates_properties_and_automatic_reservations_are_checked() {
    let app = TestApp::start().await;
    let (owner, login) = (
        app.owner().await,
        "/projects/gpu-platform/zones/us-central1-b/reservations/login-nodes",
    );
    app.reservation(TRAIN, |train| {
        train.ends = Some(NOW - SignedDuration::from_hours(1))
    });
    let properties = json!({"machineType": "n2-standard-8", "minCpuPlatform": "Intel Ice Lake"});
    app.reservation(login, |it| {
        it.overrides = json!({"specificReservation": {"instanceProperties": properties}})
    });

    paste(&owner, &command(&[]))
        .await
        .assert_says("ironwood-train ended on 6 Nov 2026, 07:00 UTC.");
    assert_eq!(causes(&owner, &command(&[])).await, json!(["ended"]));

    let early = [
        (PATH, "trillium-next"),
        ("team-llm", "ml-infra-dev"),
        ("central1-c", "east5-b"),
        ("tpu7x-", "ct6e-"),
    ];
    paste(&owner, &command(&early))
        .await
        .assert_says("trillium-next has not started. It starts on 26 Nov 2026");
    assert_eq!(
        causes(&owner, &command(&early)).await,
        json!(["not-started"])
    );

    let named = "gcloud compute instances create x --project=gpu-platform --zone=us-central1-b \
                 --machine-type=n2-standard-8 --reservation=login-nodes";
    assert_eq!(
        causes(&owner, named).await,
        json!(["not-targetable", "wrong-machine"])
    );
    paste(&owner, named)
        .await
        .assert_says(
            "Minimum CPU platform: login-nodes has Intel Ice Lake, but the launch had automatic.",
        )
        .assert_says("--reservation-affinity=any");
}

#[tokio::test]
async fn the_fix_is_for_the_tool_and_the_size_that_were_used() {
    let app = TestApp::start().await;
    let owner = app.owner().await;
    for (text, expected) in [
        (
            "xpk cluster create --tpu-type=tpu7x-4x4x8 --project=team-llm --reservation=ironwood-train",
            "--tpu-type=tpu7x-4x4x8",
        ),
        (
            "gcloud container node-pools create p --project=team-llm --num-nodes=16 --reservation=ironwood-train",
            "--num-nodes=16",
        ),
        (
            "project_id: team-llm specific_reservations: - name: ironwood-train",
            "project: \"ml-infra-prod\"",
        ),
        (
            "googleapi: Error 404: reservation \"ironwood-train\" not found in 'team-llm'",
            "\"RESERVATION_BOUND\"",
        ),
    ] {
        let page = paste(&owner, text).await;
        assert!(
            page.texts("#fix code").concat().contains(expected),
            "{page}"
        );
        assert_eq!(
            causes(&owner, text).await,
            json!(["missing-owner"]),
            "{text}"
        );
    }
}

#[tokio::test]
async fn an_error_alone_gives_its_cause_and_the_form_adds_what_is_missing() {
    let app = TestApp::start().await;
    let owner = app.owner().await;

    let page = paste(
        &owner,
        &error(
            "ironwood-train",
            "The machine type does not match the reservation.",
        ),
    )
    .await;
    page.assert_says("The error says that the machine does not match the reservation.")
        .assert_says("Enter the project of the VMs below");

    let form = page
        .form("Check these details")
        .fill("project", " Team-LLM ");
    let page = owner.submit(&form).await;
    page.assert_says("--machine-type=tpu7x-standard-4t")
        .assert_says(&format!("--reservation={PATH}"));
    assert_eq!(
        owner.json(&page.address).await["causes"],
        json!(["wrong-machine"])
    );

    let wrong = owner
        .submit(
            &page
                .form("Check these details")
                .fill("zone", "us central")
                .fill("shape", "4x"),
        )
        .await;
    wrong
        .assert_status(400)
        .assert_says("“zone” must be a zone")
        .assert_says("“4x” is not a shape");
    assert_eq!(
        wrong.form("Check these details").values("zone"),
        ["us central"]
    );
    paste(&owner, "It did not work.")
        .await
        .assert_status(200)
        .assert_says("found no reservation or known error");
    assert_eq!(causes(&owner, "It did not work.").await, json!([]));
}

#[tokio::test]
async fn what_google_fails_to_answer_is_unknown_and_not_a_cause() {
    let app = TestApp::start().await;
    let owner = app.owner().await;
    app.fail_reads("/reservationBlocks$");
    let diagnosis = owner.json(&address(&command(&[]))).await;
    assert_eq!(
        (outcomes(&diagnosis)[8], &diagnosis["causes"]),
        ("unknown", &json!([]))
    );

    app.fail_reads("ml-infra-prod/aggregated/reservations");
    let viewer = app.viewer().await;
    let page = paste(&viewer, &command(&[])).await;
    page.assert_says("No cause found. 9 of 9 checks could not be completed.")
        .assert_says("may leave out reservations of ml-infra-prod");
}

#[tokio::test]
async fn tpus_that_cannot_be_named_are_not_sent_to_on_demand_capacity() {
    let app = TestApp::start().await;
    app.reservation(TRAIN, |train| train.specifically_targeted = false);

    paste(&app.owner().await, &command(&[]))
        .await
        .assert_says("Use a specifically targeted reservation.")
        .assert_omits("affinity to any");
}
