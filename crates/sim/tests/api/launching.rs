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

const GPU_ZONE: &str = "/compute/v1/projects/gpu-platform/zones/us-central1-b";

/// Gives `login-nodes`, which has room for two more VMs, every property that a VM must match.
async fn particular_reservation(specifically_targeted: bool) -> Google {
    let google = Google::start().await.with_token("sim-admin");
    let properties = json!({
        "machineType": "n1-standard-8",
        "minCpuPlatform": "Intel Skylake",
        "guestAccelerators": [{"acceleratorType": "nvidia-tesla-t4", "acceleratorCount": 1}],
        "localSsds": [{"diskSizeGb": "375", "interface": "NVME"}],
        "locationHint": "near",
    });
    google.edit(|world| {
        let reservation = world
            .reservation_mut("gpu-platform", "us-central1-b", "login-nodes")
            .unwrap();
        reservation.specifically_targeted = specifically_targeted;
        reservation.placement_policy = Some("close".into());
        reservation.overrides = json!({"specificReservation": {"instanceProperties": properties}});
    });
    google
}

fn matching_vm(name: &str) -> Value {
    json!({
        "name": name,
        "machineType": "zones/us-central1-b/machineTypes/n1-standard-8",
        "minCpuPlatform": "Intel Skylake",
        "guestAccelerators": [{"acceleratorType": "acceleratorTypes/nvidia-tesla-t4", "acceleratorCount": 1}],
        "disks": [{"type": "PERSISTENT"}, {"type": "SCRATCH", "interface": "NVME"}],
        "resourcePolicies": ["regions/us-central1/resourcePolicies/close"],
        "scheduling": {"onHostMaintenance": "TERMINATE", "locationHint": "near"},
    })
}

#[tokio::test]
async fn a_targeted_reservation_refuses_a_vm_that_differs_in_any_property() {
    let google = particular_reservation(true).await;
    let address = format!("{GPU_ZONE}/instances");
    let mut matching = matching_vm("probe");
    matching["reservationAffinity"] = vm("login-nodes", "STANDARD")["reservationAffinity"].take();

    let differences = [
        ("/machineType", json!("n1-standard-4"), "machine type"),
        ("/minCpuPlatform", Value::Null, "minimum CPU platform"),
        ("/guestAccelerators", json!([]), "GPU type and count"),
        (
            "/guestAccelerators/0/acceleratorCount",
            json!(2),
            "GPU type and count",
        ),
        ("/disks", json!([]), "Local SSD"),
        ("/disks/1/interface", json!("SCSI"), "Local SSD"),
        ("/resourcePolicies", json!([]), "placement policy"),
        ("/scheduling/locationHint", Value::Null, "location hint"),
        (
            "/scheduling/onHostMaintenance",
            json!("MIGRATE"),
            "TERMINATE",
        ),
    ];
    for (field, value, why) in differences {
        let mut different = matching.clone();
        *different.pointer_mut(field).unwrap() = value;
        google
            .post(&address, different)
            .await
            .refused(400, "invalid", why);
    }
    google.post(&address, matching).await.ok();
}

#[tokio::test]
async fn an_automatic_reservation_takes_matching_vms_until_it_is_full_and_the_rest_are_on_demand() {
    let google = particular_reservation(false).await;
    let mut without_gpu = matching_vm("without-gpu");
    without_gpu["guestAccelerators"] = json!([]);

    let vms = [
        (without_gpu, false),
        (matching_vm("first"), true),
        (matching_vm("second"), true),
        (matching_vm("third"), false),
    ];
    for (vm, consumes) in vms {
        let name = vm["name"].as_str().unwrap().to_owned();
        google.post(&format!("{GPU_ZONE}/instances"), vm).await.ok();
        let created = google
            .get(&format!("{GPU_ZONE}/instances/{name}"))
            .await
            .ok();
        let consumed =
            &created["resourceStatus"]["reservationConsumptionInfo"]["consumedReservation"];
        assert_eq!(consumed.is_string(), consumes, "{name}");
    }
}

#[tokio::test]
async fn a_tpu_reservation_that_is_not_dense_still_needs_reservation_bound_vms() {
    let google = Google::start().await;
    let calendar = google
        .get(&format!(
            "{PROD}/zones/us-east5-a/reservations/v5p-finetune"
        ))
        .await
        .ok();
    assert_eq!(calendar.get("deploymentType"), None);

    let mut standard = vm("trillium-lab", "STANDARD");
    standard["machineType"] = json!("ct6e-standard-4t");
    google
        .with_token("sim-admin")
        .post(
            "/compute/v1/projects/research-sandbox/zones/us-east5-b/instances",
            standard,
        )
        .await
        .refused(400, "invalid", "RESERVATION_BOUND");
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
