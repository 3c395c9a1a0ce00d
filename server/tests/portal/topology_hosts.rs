//! The page of a sub-block, with its hosts; and where a VM is.

use serde_json::json;
use sim::{demo, permission};

use crate::harness::{Page, TRAIN, TestApp};

const SERVE: &str = "/projects/ml-infra-prod/zones/us-east5-b/reservations/trillium-serve";
const VISION: &str = "/projects/team-vision/zones/us-central1-c/instances";

fn in_first_block(reservation: &str, number: &str) -> String {
    let name = reservation.rsplit('/').next().unwrap();
    format!(
        "{reservation}/reservationBlocks/{name}-block-0001/reservationSubBlocks/{name}-block-0001-subblock-{number}"
    )
}

async fn open(app: &TestApp, address: &str) -> Page {
    app.owner().await.get(address).await
}

/// How many hosts are drawn in use, idle, unavailable and unknown.
fn states(page: &Page) -> [usize; 4] {
    ["in-use", "idle", "unavailable", "unknown"]
        .map(|state| page.select(&format!(".host.{state}")).len())
}

#[tokio::test]
async fn every_host_is_drawn_and_none_is_guessed_to_be_degraded() {
    let app = TestApp::start().await;
    let page = open(&app, &in_first_block(TRAIN, "0007")).await;

    assert_eq!(states(&page), [14, 0, 2, 0]);
    assert_eq!(
        page.texts(".host-vm")[0],
        "vision-train-0007-w0 team-vision"
    );
    page.assert_says(
        "2 of these hosts are degraded Google reports the number, but not which hosts.",
    );
    assert!(!page.texts(".host").concat().contains("egraded"));
    assert!(page.fact("Optical switch").starts_with("Healthy"));
    assert_eq!(page.fact("Sub-block hash").len(), 32);
    assert!(
        app.calls_to("/hosts")[0]
            .path
            .contains("reservations%2Fironwood-train%2F")
    );

    assert_eq!(
        states(&open(&app, &in_first_block(TRAIN, "0018")).await),
        [1, 15, 0, 0]
    );
    let switch = open(&app, &in_first_block(TRAIN, "0022")).await;
    assert!(switch.fact("Optical switch").starts_with("Degraded"));
    assert_eq!(switch.fact("Degraded hosts"), "0");
}

#[tokio::test]
async fn the_full_block_view_stands_in_when_hosts_are_refused() {
    let app = TestApp::start().await;
    let owner = app.owner().await;
    for status in [400, 403, 404] {
        app.sim
            .configure(|settings| settings.hosts_refusal = Some(status));
        let page = owner
            .get(&(in_first_block(TRAIN, "0018") + "?refresh=1"))
            .await;

        page.assert_says("Host and VM names are not available")
            .assert_says("in use by team-speech.");
        assert_eq!(states(&page), [1, 15, 0, 0]);
        let by_id = page.select(".host-vm a")[0]
            .attr("href")
            .unwrap()
            .to_owned();
        assert_eq!(
            owner.get(&by_id).await.texts("h1"),
            ["speech-train-0018-w0"]
        );
    }
}

#[tokio::test]
async fn with_counts_alone_the_hosts_are_drawn_and_their_users_are_unknown() {
    let refused = [permission::HOSTS_LIST, permission::BLOCKS_GET];
    let app =
        TestApp::with_world(|world| world.revoke(demo::OWNER, "ml-infra-prod", &refused)).await;

    let page = open(&app, &in_first_block(TRAIN, "0007")).await;
    page.assert_says("compute.reservationBlocks.get");
    assert_eq!(
        (states(&page), page.fact("Projects").as_str()),
        ([14, 2, 0, 0], "Unknown")
    );
    open(&app, &format!("{TRAIN}/topology"))
        .await
        .assert_says("the affected projects are unknown.");
}

#[tokio::test]
async fn hosts_are_not_called_idle_while_google_hides_some_vms() {
    let app = TestApp::start().await;
    let more_than_listed = json!({"inUseCount": 5, "inUseHostCount": 5});
    app.reservation(TRAIN, |train| {
        train.blocks[0].sub_blocks[17].overrides = more_than_listed
    });

    let page = open(&app, &in_first_block(TRAIN, "0018")).await;
    assert_eq!(states(&page), [1, 0, 0, 15]);
    page.assert_says("by team-speech and unknown projects.");

    // A host in use carries a VM, even if Google counts none.
    app.reservation(TRAIN, |train| {
        train.blocks[0].sub_blocks[17].overrides = json!({"inUseCount": 0, "inUseHostCount": 5})
    });
    let page = open(&app, &(in_first_block(TRAIN, "0018") + "?refresh=1")).await;
    page.assert_says("by team-speech and unknown projects.");
}

#[tokio::test]
async fn a_full_v6e_pod_has_two_vms_on_each_host() {
    let app = TestApp::start().await;
    let page = open(&app, &in_first_block(SERVE, "0001")).await;

    assert_eq!(page.fact("In use"), "32 of 32 hosts, 64 VMs");
    assert_eq!(
        (states(&page), page.select(".host-vm").len()),
        ([32, 0, 0, 0], 64)
    );
    assert_eq!(
        app.owner()
            .await
            .csv(&in_first_block(SERVE, "0001"))
            .await
            .len(),
        64
    );

    app.reservation(SERVE, |serve| {
        serve.blocks[0].sub_blocks[0].overrides = json!({"inUseHostCount": null})
    });
    let older = open(&app, &(in_first_block(SERVE, "0001") + "?refresh=1")).await;
    assert_eq!(older.fact("In use"), "Hosts not reported, 64 VMs");
}

#[tokio::test]
async fn a_faulty_host_is_reported_through_a_vm_that_the_reader_chooses() {
    let app = TestApp::start().await;
    let owner = app.owner().await;
    let page = owner.get(&in_first_block(TRAIN, "0007")).await;
    page.assert_omits("report-host-as-faulty");

    let form = page
        .form("Show the command")
        .fill("report", "team-vision/vision-train-0007-w3");
    let command = "gcloud compute instances report-host-as-faulty vision-train-0007-w3 \\ --project=team-vision";
    owner.submit(&form).await.assert_says(command);
    assert!(app.writes().is_empty());
}

#[tokio::test]
async fn what_does_not_exist_is_not_found() {
    let app = TestApp::start().await;
    for address in [
        in_first_block(TRAIN, "0099"),
        format!("{TRAIN}/reservationBlocks/other"),
        format!("{VISION}/gone"),
    ] {
        open(&app, &address).await.assert_status(404);
    }
    open(&app, &format!("{TRAIN}/reservationBlocks/No%20Name"))
        .await
        .assert_status(400)
        .assert_says("“No Name”");
}

#[tokio::test]
async fn a_vm_links_to_its_place_on_the_map() {
    let app = TestApp::start().await;
    let owner = app.owner().await;
    let page = owner.get(&format!("{VISION}/vision-train-0007-w3")).await;

    page.assert_says("This VM runs on sub-block 0007 of block 0001 of ironwood-train, in cluster us-central1-cluster-");
    owner
        .click(&page, "Show the VM on the map")
        .await
        .assert_says("1 sub-block marked: block 0001, sub-block 0007.");
    let host = page.fact("Host");
    let drawn = owner
        .click(&page, &host)
        .await
        .texts(&format!("#host-{host} .host-vm"));
    assert_eq!(drawn, ["vision-train-0007-w3 team-vision"]);
}

#[tokio::test]
async fn a_level_that_a_vm_leaves_out_is_not_reported() {
    let app = TestApp::start().await;
    let owner = app.owner().await;
    for (status, missing) in [
        (json!(null), &["Cluster", "Block", "Sub-block", "Host"][..]),
        (
            json!({"physicalHostTopology": null}),
            &["Cluster", "Block", "Sub-block", "Host"],
        ),
        (
            json!({"physicalHostTopology": {"subblock": null}}),
            &["Sub-block"],
        ),
    ] {
        let overrides = json!({"resourceStatus": status});
        app.reservation(TRAIN, |train| {
            train
                .instance_mut("vision-train-0007-w3")
                .unwrap()
                .overrides = overrides
        });
        let page = owner
            .get(&format!("{VISION}/vision-train-0007-w3?refresh=1"))
            .await;

        let mut levels = vec!["Cluster", "Block", "Sub-block", "Host"];
        levels.retain(|level| page.fact(level) == "Not reported");
        assert_eq!(levels, missing);
    }
}

#[tokio::test]
async fn several_vms_are_as_close_as_the_farthest_two() {
    let app = TestApp::start().await;
    let owner = app.owner().await;
    let alone = owner.get(&format!("{VISION}/vision-train-0007-w3")).await;
    let elsewhere = "https://www.googleapis.com/compute/v1/projects/team-llm/zones/us-central1-b/instances/llm-pretrain-0001-w0";

    for (others, answer) in [
        (
            "vision-train-0007-w4",
            "These 2 VMs are in the same sub-block, and no closer.",
        ),
        (
            "vision-train-0007-w4,\r\nVision-Train-0001-w0",
            "These 3 VMs are in the same block, and no closer.",
        ),
        (
            "team-llm/llm-train-0025-w0",
            "These 2 VMs are in the same cluster, and no closer.",
        ),
        (elsewhere, "These 2 VMs are in different clusters."),
    ] {
        let page = owner
            .submit(&alone.form("Compare").fill("with", others))
            .await;
        assert_eq!(page.texts(".lead"), [answer]);
        assert_eq!(
            page.select(".tree a.name").len(),
            others.split(',').count() + 1
        );
    }
    let pair = "/projects/team-ranking/zones/us-east5-b/instances/ranking-serve-0001-w0?with=ranking-serve-0001-w1";
    owner
        .get(pair)
        .await
        .assert_says("These 2 VMs are on the same host.");
}

#[tokio::test]
async fn a_comparison_claims_no_more_than_is_known() {
    let app = TestApp::start().await;
    let owner = app.owner().await;
    let unplaced =
        json!({"resourceStatus": {"physicalHostTopology": {"subblock": null, "host": null}}});
    app.reservation(TRAIN, |train| {
        train
            .instance_mut("vision-train-0007-w4")
            .unwrap()
            .overrides = unplaced
    });

    let page = owner
        .get(&format!(
            "{VISION}/vision-train-0007-w3?with=vision-train-0007-w4,gone"
        ))
        .await;
    page.assert_says(
        "These 2 VMs are in the same block. Google does not report enough to say more.",
    );
    page.assert_says("gone could not be read");

    let mistaken = owner
        .get(&format!("{VISION}/vision-train-0007-w3?with=fine,%3Cb%3E"))
        .await;
    mistaken
        .assert_status(400)
        .assert_says("“<b>” is not the name of a VM");
    assert_eq!(mistaken.form("Compare").values("with"), ["fine,<b>"]);
}
