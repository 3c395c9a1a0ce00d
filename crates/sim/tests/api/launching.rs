use serde_json::{Value, json};

use crate::harness::{Google, PROD, Patch, TRAIN, hours_later, items};

const VMS: &str = "/compute/v1/projects/team-robotics/zones/us-central1-c/instances";
const TARGET: &str = "projects/ml-infra-prod/reservations/ironwood-train";

fn vm(target: &str, model: &str) -> Value {
    json!({
        "name": "probe",
        "machineType": "zones/us-central1-c/machineTypes/tpu7x-standard-4t",
        "scheduling": {"provisioningModel": model, "onHostMaintenance": "TERMINATE"},
        "reservationAffinity": {
            "consumeReservationType": "SPECIFIC_RESERVATION",
            "key": "compute.googleapis.com/reservation-name",
            "values": [target],
        },
    })
}

#[tokio::test]
async fn a_vm_needs_access_the_right_path_and_the_right_model() {
    let google = Google::start().await;
    let requester = google.with_token("sim-requester");
    let launch = |target: &str| requester.post(VMS, vm(target, "RESERVATION_BOUND"));
    launch(TARGET).await.refused(400, "invalid", "not shared");
    google.change(TRAIN, Patch::add(&["team-robotics"])).await;

    launch("ironwood-train")
        .await
        .refused(404, "notFound", "team-robotics");
    launch(&format!("{TARGET}/reservationBlocks/other"))
        .await
        .refused(400, "invalid", "block");
    requester
        .post(VMS, vm(TARGET, "STANDARD"))
        .await
        .refused(400, "invalid", "RESERVATION_BOUND");
    let block = format!("{TARGET}/reservationBlocks/ironwood-train-block-0002");
    assert_eq!(launch(&block).await.ok()["status"], "DONE");
    requester.get(&format!("{VMS}/probe")).await.ok();
}

#[tokio::test]
async fn calendar_advice_keeps_to_the_limits() {
    let google = Google::start().await;
    let path = format!("{PROD}/regions/us-east5/advice/calendarMode");
    let ask = |chips: &str, days: i64, within_hours| {
        let duration = format!("{}s", days * 86_400);
        google.post(
            &path,
            json!({"futureResourcesSpecs": {"spec": {
                "targetResources": {"aggregateResources": {
                    "acceleratorCount": chips,
                    "vmFamily": "VM_FAMILY_CLOUD_TPU_LITE_POD_SLICE_CT6E",
                }},
                "timeRangeSpec": {
                    "minDuration": duration,
                    "maxDuration": duration,
                    "startTimeNotLaterThan": hours_later(within_hours),
                },
            }}}),
        )
    };
    let offer =
        |mut reply: Value| reply["recommendations"][0]["recommendationsPerSpec"]["spec"].take();
    assert_eq!(
        offer(ask("64", 7, 48).await.ok())["endTime"],
        "2027-01-12T18:00:00Z"
    );
    assert_eq!(offer(ask("1024", 7, 48).await.ok()).get("location"), None);
    ask("48", 7, 48)
        .await
        .refused(400, "invalid", "acceleratorCount");
    ask("64", 91, 48).await.refused(400, "invalid", "90 days");
    ask("64", 7, 5).await.refused(400, "invalid", "6 hours");
}

#[tokio::test]
async fn a_reservation_is_empty_until_its_future_reservation_starts() {
    let google = Google::start().await;
    let zone = "/compute/v1/projects/ml-infra-dev/zones/us-east5-b";
    let next = google
        .get(&format!("{zone}/reservations/trillium-next"))
        .await
        .ok();
    assert_eq!(
        next["aggregateReservation"]["reservedResources"][0]["accelerator"]["acceleratorCount"],
        0
    );
    let requests = google.get(&format!("{zone}/futureReservations")).await.ok();
    assert_eq!(
        items(&requests)[0]["status"]["autoCreatedReservations"][0],
        next["selfLink"]
    );
    assert_eq!(
        items(&requests)[0]["timeWindow"]["startTime"],
        "2027-01-24T14:00:00Z"
    );
}
