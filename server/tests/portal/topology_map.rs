//! The map of a reservation and of a block: its answer, cells, table and exports.

use serde_json::json;
use sim::{Block, Effect, Fault, Hardware, Reservation, SubBlock, demo, permission};

use crate::harness::{DEV, Page, TRAIN, TestApp, until};

const SERVE: &str = "/projects/ml-infra-prod/zones/us-east5-b/reservations/trillium-serve";
const A4X: &str = "/projects/gpu-platform/zones/us-central1-b/reservations/a4x-pretrain";

async fn map(app: &TestApp, reservation: &str, query: &str) -> Page {
    app.owner()
        .await
        .get(&format!("{reservation}/topology?{query}"))
        .await
}

fn labels(page: &Page, cells: &str) -> Vec<String> {
    let cells = page.select(cells).into_iter();
    cells
        .map(|cell| cell.attr("aria-label").unwrap().to_owned())
        .collect()
}

#[tokio::test]
async fn it_leads_with_what_is_degraded_and_who_is_hit() {
    let app = TestApp::start().await;
    let page = map(&app, TRAIN, "").await;

    assert_eq!(
        page.texts(".lead"),
        ["2 of 48 sub-blocks are degraded, affecting team-vision."]
    );
    assert_eq!(page.select("a.cell").len(), 48);
    assert_eq!(
        labels(&page, "a.cell.degraded"),
        [
            "Sub-block 0007. Has 2 degraded hosts. 14 of 16 hosts in use by team-vision.",
            "Sub-block 0022. Has a degraded optical switch. No host is in use.",
        ]
    );
    assert_eq!(
        page.texts(".degraded-list li"),
        [
            "Block 0001, sub-block 0007 2 degraded hosts team-vision 14 VMs",
            "Block 0001, sub-block 0022 A degraded optical switch No VMs",
        ]
    );
    let props = page
        .select("[data-props]")
        .into_iter()
        .map(|island| island.attr("data-props").unwrap());
    assert!(
        props.map(str::len).sum::<usize>() < 200,
        "cells are not island props"
    );
}

#[tokio::test]
async fn the_url_chooses_a_footprint_marks_or_only_the_degraded() {
    let app = TestApp::start().await;

    let speech = map(&app, TRAIN, "project=team-speech").await;
    speech.assert_says("team-speech runs on 6 sub-blocks: 73 hosts.");
    assert_eq!(
        (
            speech.select("a.picked").len(),
            speech.table("Sub-blocks").len()
        ),
        (6, 6)
    );
    let by_number = map(&app, TRAIN, &format!("project={}", demo::TEAM_SPEECH)).await;
    assert_eq!(labels(&by_number, "a.picked"), labels(&speech, "a.picked"));
    map(&app, TRAIN, "project=team-evals")
        .await
        .assert_says("team-evals has no VMs here.");

    let marked = map(&app, TRAIN, "mark=ironwood-train-block-0002-subblock-0003").await;
    marked.assert_says("1 sub-block marked: block 0002, sub-block 0003.");

    let degraded = map(&app, TRAIN, "only=degraded&show=use").await;
    assert_eq!(degraded.select(".by-use a.cell").len(), 2);
    assert_eq!(
        degraded.column("Sub-blocks", "Sub-block"),
        ["0001 / 0007", "0001 / 0022"]
    );
}

#[tokio::test]
async fn a_bad_parameter_is_named() {
    let app = TestApp::start().await;
    for (query, message) in [
        ("show=heat", "“show” cannot be “heat”. Use health or use."),
        ("only=idle", "“only” cannot be “idle”. Use degraded."),
        ("project=Team+A", "“project” must be a project ID or number"),
        ("page=0", "“page” must be a whole number from 1 up"),
    ] {
        map(&app, TRAIN, query)
            .await
            .assert_status(400)
            .assert_says(message);
    }
}

#[tokio::test]
async fn the_table_sorts_and_pages_and_the_csv_has_every_row() {
    let app = TestApp::start().await;
    let owner = app.owner().await;
    let page = map(&app, TRAIN, "sort=degraded_hosts&order=desc").await;
    assert_eq!(page.column("Sub-blocks", "Degraded hosts")[..2], ["2", "0"]);
    owner
        .click(&page, "Next")
        .await
        .assert_says("25 to 48 of 48");

    let rows = owner.csv(&format!("{TRAIN}/topology")).await;
    let fixed = [
        "block",
        "sub_block",
        "health",
        "hosts",
        "hosts_in_use",
        "degraded_hosts",
        "degraded_infra",
    ];
    assert_eq!(rows.len(), 48);
    assert_eq!(
        fixed.map(|column| rows[6][column].as_str()),
        [
            "ironwood-train-block-0001",
            "ironwood-train-block-0001-subblock-0007",
            "degraded",
            "16",
            "14",
            "2",
            "0"
        ]
    );
    let json = owner.json(&format!("{TRAIN}/topology")).await;
    assert_eq!(
        json["blocks"][0]["sub_blocks"][6]["tenants"]["seen"][0]["project"]["id"],
        "team-vision"
    );
}

#[tokio::test]
async fn the_sub_blocks_of_all_blocks_are_read_at_once() {
    let cubes = || Block::new([SubBlock::new(Hardware::Tpu7x)]);
    let app = TestApp::start().await;
    app.reservation(DEV, |dev| dev.blocks = (0..8).map(|_| cubes()).collect());
    let owner = app.owner().await;
    app.sim
        .inject(Fault::new("GET", "/reservationBlocks/", Effect::Hold).times(16));

    let release = async {
        // A list of sub-blocks and a full view for each block, none answered yet.
        app.sim.calls_held(16).await;
        app.sim.release_calls();
    };
    let address = format!("{DEV}/topology");
    let (page, ()) = tokio::join!(owner.get(&address), release);
    page.assert_says("All 8 sub-blocks are healthy.");
}

#[tokio::test]
async fn names_that_are_slow_do_not_hold_the_map_up_and_fill_in_later() {
    let app = TestApp::builder()
        .limits(|limits| limits.names_grace = std::time::Duration::ZERO)
        .start()
        .await;
    let owner = app.owner().await;
    app.sim
        .inject(Fault::new("GET", "/v3/projects:search", Effect::Hold).times(1));

    let page = owner.get(&format!("{TRAIN}/topology")).await;
    page.assert_says(&format!("affecting {}.", demo::TEAM_VISION));

    app.sim.release_calls();
    until(|| {
        !app.calls_to(&format!("/v3/projects/{}", demo::TEAM_STEALTH))
            .is_empty()
    })
    .await;
    owner
        .get(&format!("{TRAIN}/topology?refresh=1"))
        .await
        .assert_says("affecting team-vision.");
}

#[tokio::test]
async fn an_unreadable_block_is_a_marked_gap() {
    let app = TestApp::start().await;
    app.reservation(TRAIN, |train| train.blocks[1].unreadable = true);

    let page = map(&app, TRAIN, "").await;
    page.assert_status(200)
        .assert_says("1 block could not be read, so this may be incomplete.");
    assert_eq!(page.select("a.cell").len(), 24);
    let gap = page.texts(".map-gap").concat();
    assert!(
        gap.contains("compute.reservationSubBlocks.list") && gap.contains("ml-infra-prod"),
        "{gap}"
    );

    let rows = app.owner().await.csv(&format!("{TRAIN}/topology")).await;
    let last = rows.last().unwrap();
    assert_eq!(
        [&last["block"], &last["health"], &last["hosts"]],
        ["ironwood-train-block-0002", "unknown", ""]
    );
}

#[tokio::test]
async fn blocks_that_cannot_be_listed_leave_the_rest_of_the_reservation() {
    let app = TestApp::with_world(|world| {
        world.revoke(demo::OWNER, "ml-infra-prod", &[permission::BLOCKS_LIST])
    })
    .await;

    let page = map(&app, TRAIN, "").await;
    page.assert_status(200)
        .assert_says("compute.reservationBlocks.list")
        .assert_omits("no topology");
    assert!(page.has_button("Review addition"));
    let owner = app.owner().await;
    owner
        .get(TRAIN)
        .await
        .assert_says("2,164 of 3,072 chips in use.");
    owner
        .get(&format!(
            "{TRAIN}/reservationBlocks/ironwood-train-block-0001"
        ))
        .await
        .assert_status(403);
}

#[tokio::test]
async fn a_reservation_without_topology_says_why() {
    let app = TestApp::start().await;
    for (reservation, why) in [
        (
            "/projects/ml-infra-dev/zones/us-central2-b/reservations/v4-pool",
            "only in All Capacity mode",
        ),
        (
            "/projects/ml-infra-dev/zones/us-east5-b/reservations/trillium-next",
            "This reservation has no capacity yet",
        ),
        (
            "/projects/gpu-platform/zones/us-central1-b/reservations/login-nodes",
            "only for densely deployed",
        ),
    ] {
        map(&app, reservation, "")
            .await
            .assert_status(200)
            .assert_says(why);
    }
}

#[tokio::test]
async fn health_that_is_not_reported_is_never_green() {
    let app = TestApp::start().await;
    app.reservation(DEV, |dev| {
        dev.blocks[0].overrides = json!({"healthInfo": null});
        dev.blocks[0].sub_blocks[0].overrides = json!({"healthInfo": null});
        dev.blocks[0].sub_blocks[1].overrides = json!({"healthInfo": {"healthStatus": "SINGING"}});
    });

    let block = format!("{DEV}/reservationBlocks/ironwood-dev-block-0001");
    let page = app.owner().await.get(&block).await;
    assert_eq!(
        page.texts(".lead"),
        ["The health of 2 sub-blocks is unknown."]
    );
    assert_eq!(page.texts(".heading .badge"), ["Health unknown"]);
    assert_eq!(page.fact("Healthy sub-blocks"), "Not reported");
    assert!(page.select("a.cell.healthy, .badge.healthy").is_empty());
}

#[tokio::test]
async fn degraded_infrastructure_is_named_for_the_hardware() {
    let app = TestApp::start().await;
    map(&app, A4X, "")
        .await
        .assert_says("A degraded NVLink domain")
        .assert_omits("ptical switch");

    let meaningless = json!({"healthInfo": {"degradedInfraCount": 1}});
    app.reservation(SERVE, |serve| {
        serve.blocks[0].sub_blocks[3].overrides = meaningless
    });
    map(&app, SERVE, "")
        .await
        .assert_says("All 4 sub-blocks are healthy.")
        .assert_omits("ptical switch");
}

/// The figures of Google's guide: too many healthy sub-blocks, no count of hosts in use, a hex ID.
#[tokio::test]
async fn totals_that_disagree_show_without_a_negative_number() {
    let block = |overrides| {
        let counted = |vms| json!({"inUseCount": vms, "inUseHostCount": null});
        let cubes =
            [0, 12, 40].map(|vms| SubBlock::new(Hardware::Tpu7x).with_overrides(counted(vms)));
        Block {
            overrides,
            ..Block::new(cubes)
        }
    };
    let blocks = [
        block(
            json!({"id": null, "count": 32, "inUseCount": 12, "inUseHostCount": null, "healthInfo": {"id": "2996501069483632657"}}),
        ),
        block(
            json!({"id": "9a0e671424e45fd480ca172ad7a4e25d", "count": 128, "inUseCount": 64, "inUseHostCount": null,
            "reservationSubBlockCount": 2, "healthInfo": {"healthySubBlockCount": 4}}),
        ),
    ];
    let sample = Reservation::new("ml-infra-dev", "us-central1-c", "sample", Hardware::Tpu7x)
        .with_blocks(blocks)
        .with_overrides(json!({"resourceStatus": {"reservationBlockCount": 1}}));
    let app = TestApp::with_world(|world| world.add_reservation(sample)).await;

    let (owner, sample) = (app.owner().await, DEV.replace("ironwood-dev", "sample"));
    let block = format!("{sample}/reservationBlocks/sample-block-0002");
    let cube = format!("{block}/reservationSubBlocks/sample-block-0002-subblock-0003");
    for (address, figure) in [
        (format!("{sample}/topology"), "76 of 160 hosts"),
        (block, "Healthy sub-blocks 4"),
        (cube, "40 of 16 hosts"),
        (sample, "2 healthy blocks"),
    ] {
        let page = owner.get(&address).await;
        page.assert_status(200)
            .assert_says(figure)
            .assert_omits("18,446,744");
        let is_negative = |word: &str| {
            word.strip_prefix('-')
                .is_some_and(|rest| rest.starts_with(char::is_numeric))
        };
        assert!(!page.text().split(' ').any(is_negative), "{page}");
    }
}

#[tokio::test]
async fn maintenance_has_its_window_counts_projects_and_command() {
    let app = TestApp::start().await;
    let page = map(&app, TRAIN, "").await;

    assert_eq!(
        page.fact("Window starts"),
        "15 Nov 2026, 10:00 UTC (in 9 days)"
    );
    assert_eq!(
        page.fact("Projects affected"),
        "ml-infra-prod team-llm team-speech"
    );
    let counts = page.table("Maintenance counts");
    assert_eq!(
        page.column("Maintenance counts", "Level"),
        ["Whole reservation", "Block 0002"]
    );
    assert_eq!(
        [
            &counts[1]["Hosts scheduled"],
            &counts[1]["Hosts in progress"]
        ],
        ["368", "16"]
    );
    page.assert_says("gcloud compute reservations perform-maintenance ironwood-train");

    let owner = app.owner().await;
    let block = owner.click(&page, "Block 0002").await;
    block
        .assert_says("blocks perform-maintenance")
        .assert_says("--block-name=ironwood-train-block-0002");
    let ongoing = owner.click(&block, "0002 / 0020").await;
    ongoing
        .assert_says("Maintenance in progress.")
        .assert_omits("Start maintenance early");
    owner
        .click(&page, "Block 0001")
        .await
        .assert_says("No maintenance is scheduled at this level, but the reservation has some.");
    assert!(app.writes().is_empty());
}

#[tokio::test]
async fn every_health_page_carries_the_sharing_forms() {
    let app = TestApp::start().await;
    let (owner, viewer) = (app.owner().await, app.viewer().await);
    let block = format!("{TRAIN}/reservationBlocks/ironwood-train-block-0001");
    let sub_block = format!("{block}/reservationSubBlocks/ironwood-train-block-0001-subblock-0007");

    for address in [format!("{TRAIN}/topology"), block, sub_block] {
        let page = owner.get(&address).await;
        page.assert_says("Sharing covers the whole reservation");
        let adding = page.form("Review addition").fill("add", "team-robotics");
        owner
            .submit(&adding)
            .await
            .assert_says("Gains access team-robotics");
        let removing = page
            .form("Review removal")
            .fill("remove", &demo::TEAM_EVALS.to_string());
        owner
            .submit(&removing)
            .await
            .assert_says("Loses access team-evals");

        let locked = viewer.get(&address).await;
        assert!(
            !locked
                .assert_says("compute.reservations.update")
                .has_button("Review")
        );
    }
}

#[tokio::test]
async fn googles_text_stays_text_in_a_cell() {
    let app = TestApp::start().await;
    let hostile = r#""><b id=x>&amp;"#;
    app.reservation(DEV, |dev| {
        dev.blocks[0].sub_blocks[0].status = hostile.to_owned();
    });

    let page = map(&app, DEV, "").await;

    assert!(page.select("#x").is_empty());
    assert!(labels(&page, "a.cell")[0].ends_with(&format!("Status: {hostile}.")));
}
