use reqwest::Method;
use serde_json::{Value, json};
use sim::{Block, Hardware, SubBlock, demo::TEAM_VISION};

use crate::harness::{DEV, Google, Reply, SERVE, TRAIN, dev, items};

const BLOCK: &str = "reservationBlocks/ironwood-train-block-0001";
const CUBE: &str = "reservationSubBlocks/ironwood-train-block-0001-subblock-0007";
const VISION_VMS: &str = "/compute/v1/projects/team-vision/zones/us-central1-c/instances";

#[tokio::test]
async fn every_level_agrees_on_where_a_vm_is() {
    let google = Google::start().await;
    let vm = google
        .get(&format!("{VISION_VMS}/vision-train-0007-w3"))
        .await
        .ok();
    let place = &vm["resourceStatus"]["physicalHostTopology"];

    let cube = google.get(&format!("{TRAIN}/{BLOCK}/{CUBE}")).await.ok()["resource"].take();
    assert_eq!(cube["physicalTopology"]["subBlock"], place["subblock"]);
    assert_eq!(cube["healthInfo"]["degradedHostCount"], 2);

    let block = google.get(&format!("{TRAIN}/{BLOCK}?view=FULL")).await.ok()["resource"].take();
    let listed = block["physicalTopology"]["instances"].as_array().unwrap();
    assert_eq!(block["inUseCount"], listed.len());
    assert!(listed.contains(&json!({
        "instanceId": vm["id"],
        "projectId": TEAM_VISION.to_string(),
        "physicalHostTopology": {"subBlock": place["subblock"], "host": place["host"]},
    })));

    let plain = format!("{TRAIN}/{BLOCK}/{CUBE}/hosts");
    let (zone, _) = TRAIN.split_once("reservations/").unwrap();
    let parent = format!("reservations/ironwood-train/{BLOCK}/{CUBE}").replace('/', "%2F");
    for path in [plain, format!("{zone}{parent}/hosts")] {
        let hosts = google.get(&path).await.ok();
        assert_eq!(
            items(&hosts)[3]["status"]["runningInstances"],
            json!([vm["selfLink"]])
        );
        assert_eq!(items(&hosts)[15]["state"], "UNAVAILABLE");
    }
}

#[tokio::test]
async fn a_full_v6e_pod_has_two_vms_on_each_host() {
    let path = format!("{SERVE}/reservationBlocks/trillium-serve-block-0001/reservationSubBlocks");
    let pods = Google::start().await.get(&path).await.ok();
    let counts = ["count", "inUseCount", "inUseHostCount"].map(|field| &items(&pods)[0][field]);
    assert_eq!(counts, [32, 64, 32]);
}

#[tokio::test]
async fn counts_follow_from_a_layout_made_by_hand_unless_overridden() {
    let google = Google::start().await;
    let cube = || SubBlock::new(Hardware::Tpu7x);
    let cubes = [
        cube().used_by(TEAM_VISION, 0..1).with_degraded_hosts(1),
        cube().with_overrides(json!({"healthInfo": null, "count": 4})),
    ];
    google.edit(|world| dev(world).blocks = vec![Block::new(cubes)]);
    let chips = google.get(DEV).await.ok()["aggregateReservation"].take();
    assert_eq!(
        chips["reservedResources"][0]["accelerator"]["acceleratorCount"],
        128
    );
    assert_eq!(
        chips["inUseResources"][0]["accelerator"]["acceleratorCount"],
        4
    );
    google
        .get(&format!("{VISION_VMS}/ironwood-dev-b1-s1-w0"))
        .await
        .ok();

    let path = format!("{DEV}/reservationBlocks/ironwood-dev-block-0001/reservationSubBlocks");
    let list = google.get(&path).await.ok();
    assert_eq!(
        (items(&list)[1].get("healthInfo"), &items(&list)[1]["count"]),
        (None, &json!(4))
    );

    let first = format!("{path}/ironwood-dev-block-0001-subblock-0001");
    let full = google
        .get(&format!("{first}?view=SUB_BLOCK_VIEW_FULL"))
        .await
        .ok();
    assert_eq!(
        full["resource"]["acceleratorTopologiesInfo"]["acceleratorTopologyInfos"][3],
        json!({"acceleratorTopology": "2x4x4", "infoPerTopologyStates": [
            {"state": "RUNNING", "count": 1}, {"state": "DEGRADED", "count": 1},
        ]})
    );
    google
        .get(&format!("{first}?view=FULL"))
        .await
        .refused(400, "invalid", "view");
}

#[tokio::test]
async fn one_block_or_the_hosts_api_can_be_refused() {
    let google = Google::start().await;
    google.edit(|world| dev(world).blocks[0].unreadable = true);
    assert_eq!(
        items(&google.get(&format!("{DEV}/reservationBlocks")).await.ok()).len(),
        1
    );
    let inside = format!("{DEV}/reservationBlocks/ironwood-dev-block-0001/reservationSubBlocks");
    google
        .get(&inside)
        .await
        .refused(403, "forbidden", "reservationSubBlocks.list");
    assert_ne!(
        google.get(&format!("{DEV}/hosts")).await.ok()["unreachables"],
        Value::Null
    );

    google.configure(|settings| settings.hosts_refusal = Some(404));
    google
        .get(&format!("{TRAIN}/hosts"))
        .await
        .refused(404, "notFound", "hosts");
}

#[tokio::test]
async fn vms_can_be_filtered_by_the_reservation_that_they_use() {
    let google = Google::start().await;
    for (condition, count) in [
        (r#"eq ".*/reservations/ironwood-train""#, 126),
        (r#"= ".*/reservations/ironwood-train""#, 126),
        (
            r#"eq ".*\bus\-central1\-c/reservations/ironwood\-train\b.*""#,
            126,
        ),
        (r#"eq ".*/reservations/ironwood""#, 0),
    ] {
        let filter =
            format!("resourceStatus.reservationConsumptionInfo.consumedReservation {condition}");
        let list = Reply::to(
            google
                .request(Method::GET, VISION_VMS)
                .query(&[("filter", filter)]),
        )
        .await;
        assert_eq!(items(&list.ok()).len(), count, "{condition}");
    }
}
