//! From a slow job to its fault, the teams on it and a spare, and a team's own page.

use jiff::SignedDuration;
use sim::{Block, Hardware, SubBlock, demo, permission};

use crate::{
    harness::{DEV, TRAIN, TestApp},
    watcher::watching,
};

const SLOW_VM: &str = "/projects/team-vision/zones/us-central1-c/instances/vision-train-0007-w0";

fn sub_block(reservation: &str, block: u8, number: u8) -> String {
    let block = format!(
        "{}-block-{block:04}",
        reservation.rsplit('/').next().unwrap()
    );
    format!(
        "{reservation}/reservationBlocks/{block}/reservationSubBlocks/{block}-subblock-{number:04}"
    )
}

fn used(project: u64, hosts: usize) -> SubBlock {
    SubBlock::new(Hardware::Tpu7x).used_by(project, 0..hosts)
}

#[tokio::test]
async fn a_vm_on_a_degraded_sub_block_leads_to_the_spare_s_launch_command() {
    let app = TestApp::start().await;
    let owner = app.owner().await;

    let vm = owner.get(SLOW_VM).await;
    assert!(
        vm.texts(".lead")[0].ends_with("The sub-block is degraded."),
        "{vm}"
    );
    vm.assert_says("Sub-block 0007 has 2 degraded hosts")
        .assert_says("Start time unknown");

    let page = owner
        .click(&vm, "See who is affected, and the nearest spare")
        .await;
    assert_eq!(
        page.texts(".lead"),
        ["team-vision is affected, with 14 VMs here. This sub-block has 2 degraded hosts."]
    );
    page.assert_says("Nearest spare: sub-block 0020 of block 0001. It is idle and healthy, and in the same block.");
    assert_eq!(page.texts("a.primary"), ["Launch settings for the spare"]);
    assert_eq!(page.select("details:not([open]) #sharing").len(), 1);
    let notice = page.texts(".notice-to-copy code").concat();
    for part in [
        "team-vision has 14 VMs there: vision-train-0007-w0",
        "ironwood-train-block-0001-subblock-0020",
    ] {
        assert!(notice.contains(part), "{notice}");
    }

    owner
        .click(&page, "Launch settings for the spare")
        .await
        .assert_says("One 4x4x4 slice fits now")
        .assert_says("--project=team-vision")
        .assert_says("reservationSubBlocks/ironwood-train-block-0001-subblock-0020");
}

#[tokio::test]
async fn a_vm_s_page_says_since_when() {
    let app = watching(TestApp::builder())
        .owner_projects(&["ml-infra-prod"])
        .start()
        .await;
    app.reservation(TRAIN, |train| {
        train.blocks[1].sub_blocks[19].occupy(demo::TEAM_LLM, 0..1, Some("late"))
    });
    portal::watcher::round(app.portal.clone()).await.unwrap();
    app.advance(SignedDuration::from_mins(47));
    let owner = app.owner().await;
    let of_llm = async |name| {
        owner
            .get(&format!(
                "/projects/team-llm/zones/us-central1-c/instances/{name}"
            ))
            .await
    };

    owner
        .get(SLOW_VM)
        .await
        .assert_says("Degraded since at least 08:00 UTC (47 min;");
    of_llm("late-w0")
        .await
        .assert_says("The sub-block is in maintenance.")
        .assert_says("Maintenance in progress since 6 Nov 2026, 07:00 UTC");
    of_llm("llm-train-0025-w0")
        .await
        .assert_says("Maintenance scheduled for 15 Nov 2026, 10:00 UTC");
    of_llm("llm-train-0009-w0")
        .await
        .assert_says("Sub-block 0009 is healthy")
        .assert_omits("Maintenance");
}

#[tokio::test]
async fn health_that_cannot_be_read_is_unknown_on_a_vm_s_page() {
    let app = TestApp::with_world(|world| {
        world.revoke(demo::OWNER, "ml-infra-prod", &[permission::BLOCKS_LIST])
    })
    .await;
    let page = app.owner().await.get(SLOW_VM).await;
    page.assert_status(200)
        .assert_says("The health of the sub-block is unknown")
        .assert_omits("is healthy");
}

#[tokio::test]
async fn the_spare_is_in_another_block_only_when_it_must_be_and_is_never_guessed() {
    let app = TestApp::start().await;
    let shared = used(demo::TEAM_LLM, 8)
        .used_by(demo::TEAM_SPEECH, 8..10)
        .with_degraded_hosts(1);
    let blocks = [
        Block::new([shared]),
        Block::new([used(demo::TEAM_LLM, 1), SubBlock::new(Hardware::Tpu7x)]),
    ];
    app.reservation(DEV, |dev| dev.blocks = blocks.into());
    let (owner, address) = (
        app.owner().await,
        format!("{}?refresh=1", sub_block(DEV, 1, 1)),
    );

    let page = owner.get(&address).await;
    page.assert_says("team-llm and team-speech are affected, with 10 VMs here.")
        .assert_says("Nearest spare: sub-block 0002 of block 0002. It is idle and healthy, but in another block");
    assert!(
        page.link("Launch settings for team-speech")
            .contains("project=team-speech&shape=8&")
    );
    let notices = page.texts(".notice-to-copy code");
    assert!(
        !notices[0].contains("team-speech") && !notices[1].contains("team-llm"),
        "{notices:?}"
    );

    app.reservation(DEV, |dev| dev.blocks[1].sub_blocks[1].degraded_infra = true);
    owner
        .get(&address)
        .await
        .assert_says("No spare: no other sub-block")
        .assert_omits("To move");
    app.reservation(DEV, |dev| dev.blocks[1].unreadable = true);
    let page = app.viewer().await.get(&address).await;
    page.assert_says("No spare was found, but some sub-blocks could not be read.");
}

#[tokio::test]
async fn the_map_puts_faults_first_filters_them_by_project_and_folds_its_table() {
    let app = TestApp::start().await;
    let owner = app.owner().await;
    let map = async |query| owner.get(&format!("{TRAIN}/topology?{query}")).await;

    let page = map("").await;
    let order = page
        .select("#degraded, #map, #table")
        .into_iter()
        .map(|each| each.attr("id").unwrap());
    assert_eq!(order.collect::<Vec<_>>(), ["degraded", "map", "table"]);
    assert!(page.select("#table[open]").is_empty());
    assert_eq!(map("sort=health").await.select("#table[open]").len(), 1);
    assert_eq!(page.texts(".heading a.tag"), ["Preview"]);
    assert_eq!(
        page.link("Plan the maintenance"),
        format!("{TRAIN}/maintenance")
    );

    let vision = map("project=team-vision").await;
    vision.assert_says("1 of the 2 is team-vision's");
    assert_eq!(
        vision.texts("#degraded li > a"),
        ["Block 0001, sub-block 0007"]
    );
    let llm = map("project=team-llm").await;
    assert!(
        llm.assert_says("None of the 2 is team-llm's")
            .select("#degraded li")
            .is_empty()
    );
}

#[tokio::test]
async fn the_use_view_gives_each_project_a_colour_that_the_legend_names() {
    let app = TestApp::start().await;
    let page = app
        .owner()
        .await
        .get(&format!("{TRAIN}/topology?show=use"))
        .await;

    for (class, project, cells) in [
        ("project-1", "team-llm", 20),
        ("project-2", "team-vision", 8),
        ("project-3", "team-speech", 6),
    ] {
        assert_eq!(page.texts(&format!(".legend li:has(.{class})")), [project]);
        let coloured = page.select(&format!("a.cell.{class}"));
        assert_eq!(coloured.len(), cells);
        assert!(
            coloured
                .iter()
                .all(|cell| cell.attr("aria-label").unwrap().contains(project))
        );
    }
}

#[tokio::test]
async fn a_project_s_page_has_its_own_use_faults_maintenance_and_loans() {
    let app = TestApp::start().await;
    let owner = app.owner().await;
    let terms = owner
        .get(&format!("{TRAIN}/sharing/loan?project=team-vision"))
        .await
        .form("Save terms");
    owner
        .submit(&terms.fill("amount", "256").fill("until", "2026-11-20"))
        .await;

    let vision = owner.get("/projects/team-vision").await;
    vision
        .assert_says("It uses 504 TPU7x chips. 1 degraded sub-block affects it.")
        .assert_omits("gcloud");
    assert_eq!(
        vision.texts("#attention li"),
        [
            "Degraded ironwood-train 2 degraded hosts in block 0001, sub-block 0007, where it has 14 VMs."
        ]
    );
    let loan = &vision.table("Loans")[0];
    assert_eq!(
        [&loan["Amount"], &loan["In use"], &loan["Last day"]],
        ["256 chips", "504 chips Over the amount", "20 Nov 2026"]
    );

    let llm = owner.get("/projects/team-llm").await;
    llm.assert_says("No degraded sub-block affects it.")
        .assert_says("Maintenance scheduled for 15 Nov 2026, 10:00 UTC (in 9 days). It affects 192 VMs of this project.")
        .assert_omits("Over the amount");

    app.reservation(TRAIN, |train| train.blocks[0].unreadable = true);
    let page = app.viewer().await.get("/projects/team-vision").await;
    page.assert_says("Not every reservation could be checked for faults.")
        .assert_omits("No degraded");
}
