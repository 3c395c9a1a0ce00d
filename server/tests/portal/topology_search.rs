//! Searching for what is inside reservations.

use serde_json::json;
use sim::{Hardware, Reservation, demo, permission};

use crate::harness::{Browser, Page, TRAIN, TestApp};

const BLOCK: &str = "ironwood-train-block-0001";
const SUB_BLOCK: &str = "ironwood-train-block-0001-subblock-0007";
const VM: &str = "/projects/team-vision/zones/us-central1-c/instances/vision-train-0007-w3";

async fn search(browser: &Browser, typed: &str) -> Page {
    let home = browser.get("/search").await;
    let sent = browser
        .press(&home.form("Search").fill("q", typed))
        .send()
        .await;
    browser.get(sent.location()).await
}

fn hits(results: &Page) -> Vec<String> {
    let rows = results.table("Results");
    rows.iter()
        .map(|row| format!("{} {}", row["Kind"], row["Name"]))
        .collect()
}

#[tokio::test]
async fn names_and_hashes_find_each_level() {
    let app = TestApp::start().await;
    let owner = app.owner().await;
    let vm = owner
        .json("/projects/team-vision/zones/us-central1-c/instances/vision-train-0007-w3")
        .await;
    let hash = |level: &str| vm["location"][level].as_str().unwrap().to_owned();

    for (typed, hit) in [
        (BLOCK.to_owned(), format!("Block {BLOCK}")),
        (SUB_BLOCK.to_uppercase(), format!("Sub-block {SUB_BLOCK}")),
        (hash("block"), format!("Block {BLOCK}")),
        (
            format!(" '{}' ", &hash("sub_block")[..12]),
            format!("Sub-block {SUB_BLOCK}"),
        ),
        (hash("host"), format!("Host {}", hash("host"))),
        (
            "ironwood-train".to_owned(),
            "TPU7x reservation ironwood-train".to_owned(),
        ),
    ] {
        assert_eq!(hits(&search(&owner, &typed).await), [hit], "{typed}");
    }
    let host = search(&owner, &hash("host")).await.link(&hash("host"));
    assert_eq!(
        host,
        format!("{TRAIN}/reservationBlocks/{BLOCK}/reservationSubBlocks/{SUB_BLOCK}")
    );
    assert_eq!(hits(&search(&owner, &hash("cluster")).await).len(), 2);
}

#[tokio::test]
async fn a_project_is_found_by_id_name_or_number() {
    let app = TestApp::start().await;
    let owner = app.owner().await;
    for typed in [
        "team-speech",
        "Speech Models",
        &demo::TEAM_SPEECH.to_string(),
    ] {
        let found = hits(&search(&owner, typed).await);
        assert!(
            found.iter().any(|hit| hit == "Project team-speech"),
            "{typed}: {found:?}"
        );
    }
}

#[tokio::test]
async fn a_pasted_link_goes_straight_to_its_page() {
    let app = TestApp::start().await;
    let owner = app.owner().await;
    let block = format!("{TRAIN}/reservationBlocks/{BLOCK}");
    let sub_block = format!("{block}/reservationSubBlocks/{SUB_BLOCK}");
    let vm = "/projects/team-vision/zones/us-central1-c/instances/vision-train-0007-w3";
    let console = "https://console.cloud.google.com/compute";

    for (pasted, page) in [
        (
            format!("https://www.googleapis.com/compute/v1{sub_block}"),
            sub_block.as_str(),
        ),
        (format!("ironwood-train/reservationBlocks/{BLOCK}"), &block),
        (
            format!(
                "{console}/reservations/detail/us-central1-c/ironwood-train?project=ml-infra-prod"
            ),
            TRAIN,
        ),
        (
            format!(
                "{console}/instancesDetail/zones/us-central1-c/instances/vision-train-0007-w3?project=team-vision"
            ),
            vm,
        ),
    ] {
        let found = owner
            .get(&format!("/search?q={}", pasted.replace('?', "%3F")))
            .await;
        let is_there =
            found.header("location") == Some(page) || found.link("ironwood-train") == page;
        assert!(is_there, "{pasted}: {found}");
    }
}

#[tokio::test]
async fn blocks_that_could_not_be_searched_are_named() {
    let app = TestApp::with_world(|world| {
        world.revoke(demo::OWNER, "ml-infra-prod", &[permission::BLOCKS_LIST])
    })
    .await;
    let results = search(&app.owner().await, BLOCK).await;
    results
        .assert_says("Nothing that you can read matches")
        .assert_says("compute.reservationBlocks.list");
}

#[tokio::test]
async fn a_vm_is_found_by_name_with_or_without_its_project() {
    let app = TestApp::start().await;
    let owner = app.owner().await;
    for typed in [
        "Vision-Train-0007-w3",
        "team-vision/vision-train-0007-w3",
        "name: vision-train-0007-w3",
    ] {
        let results = search(&owner, typed).await;
        assert_eq!(hits(&results), ["VM vision-train-0007-w3"], "{typed}");
        assert_eq!(results.link("vision-train-0007-w3"), VM);
    }
    let exact = search(&owner, "team-vision/us-central1-c/vision-train-0007-w3").await;
    assert_eq!(exact.location(), VM);
}

#[tokio::test]
async fn a_search_for_a_vm_says_where_it_did_not_look() {
    let app = TestApp::start().await;
    let owner = app.owner().await;
    search(&owner, "no-such-vm")
        .await
        .assert_says("The VMs of 943068521637 were not searched");
    search(&owner, "team-vision/no-such-vm")
        .await
        .assert_says("Only the zones of reservations that you can read were searched");

    app.fail_reads("/instances/");
    search(&owner, "vision-train-0007-w3")
        .await
        .assert_says("so Berth cannot tell yet")
        .assert_omits("Nothing that you can read matches");
}

#[tokio::test]
async fn the_calls_for_vms_have_a_limit() {
    let app = TestApp::with_world(|world| {
        for number in 1..=70 {
            let zone = format!("us-east{number}-a");
            world.add_reservation(Reservation::new(
                "gpu-platform",
                &zone,
                "spare",
                Hardware::V5p,
            ));
        }
    })
    .await;
    search(&app.owner().await, "no-such-vm")
        .await
        .assert_says("No result in the part that was searched matches")
        .assert_says("VMs were looked for in only 64 of");
    assert_eq!(app.calls_to("/instances/").len(), 64);
}

#[tokio::test]
async fn an_idle_host_is_found_by_its_hash() {
    let app = TestApp::start().await;
    let owner = app.owner().await;
    let page =
        format!("{TRAIN}/reservationBlocks/{BLOCK}/reservationSubBlocks/{BLOCK}-subblock-0020");
    let idle = &owner.json(&page).await["hosts"][5];
    assert_eq!(idle["state"], "idle");
    let hash = idle["hash"].as_str().unwrap();
    app.sim.clear_calls();

    let results = search(&owner, hash).await;

    assert_eq!(hits(&results), [format!("Host {hash}")]);
    assert_eq!(results.link(hash), page);
    assert!(app.calls_to("/hosts").len() <= 64);
}

#[tokio::test]
async fn names_are_found_as_pages_and_tools_write_them() {
    let app = TestApp::start().await;
    let owner = app.owner().await;
    let place = &owner.json(VM).await["location"];
    let (block, sub_block) = (
        place["block"].as_str().unwrap(),
        place["sub_block"].as_str().unwrap(),
    );
    let (in_block, in_sub_block) = (format!("Block {BLOCK}"), format!("Sub-block {SUB_BLOCK}"));

    for (typed, expected) in [
        (
            "ironwood-train, block 1".to_owned(),
            vec![in_block.as_str()],
        ),
        (
            "sub-block 0007 of block 0001 of ironwood-train".to_owned(),
            vec![&in_sub_block],
        ),
        (format!("{SUB_BLOCK}-host-0004"), vec![&in_sub_block]),
        (
            format!("cloud.google.com/gce-topology-block={block}"),
            vec![&in_block],
        ),
        (
            format!("physicalHost: /{block}/{sub_block}"),
            vec![&in_block, &in_sub_block],
        ),
        (
            "ml-infra-prod/ironwood-train".to_owned(),
            vec!["TPU7x reservation ironwood-train"],
        ),
    ] {
        assert_eq!(hits(&search(&owner, &typed).await), expected, "{typed}");
    }
    for (typed, hit) in [
        ("Block 0002", "Block ironwood-train-block-0002"),
        ("projects/team-vision", "Project team-vision"),
    ] {
        let found = hits(&search(&owner, typed).await);
        assert!(found.iter().any(|each| each == hit), "{typed}: {found:?}");
    }
}

#[tokio::test]
async fn a_link_amid_other_text_leads_to_its_page_with_its_filters() {
    let app = TestApp::start().await;
    let owner = app.owner().await;
    let created = |path: &str| format!("Created [https://www.googleapis.com/compute/v1{path}].");
    let map = format!("{TRAIN}/topology?only=degraded&show=use");

    assert_eq!(search(&owner, &created(TRAIN)).await.location(), TRAIN);
    let pasted = format!("https://berth.example.com{map}");
    assert_eq!(search(&owner, &pasted).await.location(), map);
    let both = search(&owner, &format!("{} {}", created(TRAIN), created(VM))).await;
    assert_eq!(
        hits(&both),
        ["Link ironwood-train", "Link vision-train-0007-w3"]
    );
}

#[tokio::test]
async fn a_vm_that_reports_only_hashes_has_its_place_named_for_those_who_can_read_it() {
    let app = TestApp::start().await;
    app.reservation(TRAIN, |train| {
        for name in ["vision-train-0007-w3", "vision-train-0001-w0"] {
            let names =
                json!({"consumedReservationBlock": null, "consumedReservationSubBlock": null});
            train.instance_mut(name).unwrap().overrides =
                json!({"resourceStatus": {"reservationConsumptionInfo": names}});
        }
    });
    let owner = app.owner().await;
    let block = format!("{TRAIN}/reservationBlocks/{BLOCK}");

    let alone = owner.get(VM).await;
    alone.assert_says("This VM runs on sub-block 0007 of block 0001 of ironwood-train");
    assert_eq!(alone.link(BLOCK), block);
    assert_eq!(
        alone.link(SUB_BLOCK),
        format!("{block}/reservationSubBlocks/{SUB_BLOCK}")
    );
    let tree = owner
        .get(&format!("{VM}?with=vision-train-0001-w0"))
        .await
        .texts(".tree a");
    for name in [BLOCK, SUB_BLOCK, "ironwood-train-block-0001-subblock-0001"] {
        assert!(tree.iter().any(|link| link == name), "{name}: {tree:?}");
    }

    app.sim
        .edit(|world| world.revoke(demo::OWNER, "ml-infra-prod", &[permission::BLOCKS_LIST]));
    let unnamed = owner.get(&format!("{VM}?refresh=1")).await;
    unnamed.assert_status(200).assert_omits(BLOCK);
    assert_eq!(unnamed.fact("Block").len(), 32);
}
