use serde_json::json;
use sim::demo::{LEGACY_ADS, TEAM_EVALS, TEAM_LLM, TEAM_VISION};

use crate::harness::{DEV, Google, Patch, SERVE, TRAIN, dev, hours_later, reservation};

const IN_USE: &str = "resourceInUseByAnotherResource";

#[tokio::test]
async fn every_change_works_and_reads_give_numbers() {
    let google = Google::start().await;
    let number = TEAM_VISION.to_string();
    assert_eq!(
        google.change(DEV, Patch::share(&["team-vision"])).await["shareSettings"],
        json!({"shareType": "SPECIFIC_PROJECTS", "projectMap": {&number: {"projectId": number}}})
    );
    google
        .change(
            DEV,
            Patch::add(&["example.com:legacy-ads", &TEAM_LLM.to_string()]),
        )
        .await;
    google.change(DEV, Patch::remove(&[TEAM_VISION])).await;
    assert_eq!(
        google.edit(|world| dev(world).consumers.clone()),
        [LEGACY_ADS, TEAM_LLM].into()
    );
    for value in ["ALLOW_ALL", "DISALLOW_ALL"] {
        let after = google.change(DEV, Patch::vertex(value)).await;
        assert_eq!(after["reservationSharingPolicy"]["serviceShareType"], value);
    }
    assert_eq!(
        google.change(DEV, Patch::local()).await["shareSettings"],
        json!({"shareType": "LOCAL"})
    );
}

#[tokio::test]
async fn faulty_masks_and_ineligible_consumers_are_refused() {
    let google = Google::start().await;
    let mixed =
        Patch::add(&["team-robotics"]).and_path(&format!("shareSettings.projectMap.{TEAM_EVALS}"));
    let beta = Patch {
        body: json!({"shareSettings": {"projects": ["team-llm"]}}),
        ..Patch::local()
    };
    for (target, patch, text) in [
        (TRAIN, Patch::remove(&["team-evals"]), "by project number"),
        (TRAIN, mixed, "added and removed"),
        (TRAIN, beta, "Unknown name"),
        (
            TRAIN,
            Patch::local().and_path("description"),
            "cannot be updated",
        ),
        (TRAIN, Patch::vertex("SOME"), "ALLOW_ALL or DISALLOW_ALL"),
        (TRAIN, Patch::add(&["partner-labs"]), "same organization"),
        (TRAIN, Patch::add(&["ml-infra-prod"]), "owner project"),
        (TRAIN, Patch::add(&["no-such-project"]), "not found"),
        (DEV, Patch::add(&["team-llm"]), "SPECIFIC_PROJECTS"),
    ] {
        google
            .patch(target, patch)
            .await
            .refused(400, "invalid", text);
    }
    google
        .patch(
            DEV,
            Patch {
                paths: vec![],
                ..Patch::local()
            },
        )
        .await
        .refused(400, "required", "paths");
}

#[tokio::test]
async fn there_are_1_to_100_consumers() {
    let google = Google::start().await;
    let numbers: Vec<u64> = (1..=101).collect();
    google.edit(|world| {
        numbers
            .iter()
            .for_each(|n| world.add_project(&format!("extra-{n}"), *n))
    });
    google.change(DEV, Patch::share(&numbers[..100])).await;
    google
        .patch(DEV, Patch::add(&[101]))
        .await
        .refused(400, "invalid", "not 101");
    google
        .patch(DEV, Patch::remove(&numbers[..100]))
        .await
        .refused(400, "invalid", "not 0");
}

#[tokio::test]
async fn tpu_v3_cannot_be_shared() {
    let v3 = reservation("ml-infra-dev", "europe-west4-a", "v3-legacy");
    Google::start()
        .await
        .patch(&v3, Patch::share(&["team-llm"]))
        .await
        .refused(400, "invalid", "v4 or later");
}

#[tokio::test]
async fn a_consumer_with_vms_keeps_its_access_unless_consumption_is_automatic() {
    let google = Google::start().await;
    google
        .patch(TRAIN, Patch::remove(&[TEAM_LLM]))
        .await
        .refused(400, IN_USE, &TEAM_LLM.to_string());
    google
        .patch(TRAIN, Patch::local())
        .await
        .refused(400, IN_USE, "instances");
    google.change(TRAIN, Patch::remove(&[TEAM_EVALS])).await;
    google.change(SERVE, Patch::local()).await;
}

#[tokio::test]
async fn vertex_waits_for_the_start_and_for_its_jobs() {
    let google = Google::start().await;
    google
        .patch(TRAIN, Patch::vertex("DISALLOW_ALL"))
        .await
        .refused(400, IN_USE, "Vertex AI");
    let next = reservation("ml-infra-dev", "us-east5-b", "trillium-next");
    google
        .patch(&next, Patch::vertex("ALLOW_ALL"))
        .await
        .refused(400, "invalid", "start time");
    google.set_now(hours_later(21 * 24));
    google.change(&next, Patch::vertex("ALLOW_ALL")).await;
}

#[tokio::test]
async fn calendar_reservations_change_only_after_they_start() {
    let google = Google::start().await;
    google.set_now(hours_later(-50 * 24));
    let booked = reservation("ml-infra-prod", "us-east5-a", "v5p-finetune");
    google
        .patch(&booked, Patch::add(&["team-evals"]))
        .await
        .refused(400, "invalid", "calendar");
}
