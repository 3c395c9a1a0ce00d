//! Whether a job fits in one reservation.

use jiff::SignedDuration;
use serde_json::{Value, json};
use sim::{
    Block, Effect, Fault,
    Hardware::{self, Tpu7x, V6e},
    Maintenance, Reservation, SubBlock,
    demo::TEAM_SPEECH,
};

use crate::harness::{Browser, NOW, TRAIN, TestApp};

const POOL: &str = "/projects/ml-infra-prod/zones/us-central1-c/reservations/pool";
const A4X: &str = "/projects/gpu-platform/zones/us-central1-b/reservations/a4x-pretrain";
const V5P: &str = "/projects/ml-infra-prod/zones/us-east5-a/reservations/v5p-finetune";

fn cube() -> SubBlock {
    SubBlock::new(Tpu7x)
}

async fn pool(hardware: Hardware, blocks: Vec<Block>) -> (TestApp, Browser) {
    let pool = Reservation::new("ml-infra-prod", "us-central1-c", "pool", hardware)
        .with_blocks(blocks)
        .shared_with([TEAM_SPEECH]);
    let app = TestApp::with_world(|world| world.add_reservation(pool)).await;
    let owner = app.owner().await;
    (app, owner)
}

async fn one_block(cubes: impl IntoIterator<Item = SubBlock>) -> (TestApp, Browser) {
    pool(Tpu7x, vec![Block::new(cubes)]).await
}

async fn fit(browser: &Browser, query: &str) -> Value {
    browser.json(&format!("{POOL}/fit?{query}")).await
}

fn outline(fit: &Value) -> (&str, Option<u64>) {
    (
        fit["verdict"].as_str().unwrap(),
        fit["largest_chips"].as_u64(),
    )
}

#[tokio::test]
async fn whole_cubes_in_different_blocks_do_not_make_one_slice() {
    let first = [
        cube(),
        cube().used_by(TEAM_SPEECH, 0..1),
        cube().with_degraded_hosts(1),
    ];
    let (app, owner) = pool(Tpu7x, vec![Block::new(first), Block::new([cube()])]).await;

    let answer = fit(&owner, "shape=4x4x8").await;
    assert_eq!(outline(&answer), ("no", Some(64)));
    assert_eq!(
        (&answer["idle"], &answer["stranded"]),
        (&json!(248), &json!(120))
    );
    let page = owner.get(&format!("{POOL}/fit?shape=4x4x8")).await;
    page.assert_status(200)
        .assert_says("One 4x4x8 slice does not fit now.")
        .assert_says("needs 2 whole sub-blocks in one block, and no block has more than 1")
        .assert_says("Largest slice now 4x4x4")
        .assert_says(
            "Free 1 host in sub-block 0002 of block 0001, used by team-speech. Then it fits.",
        );
    assert_eq!(
        page.column("Changes", "Sub-block"),
        ["pool-block-0001-subblock-0002"]
    );
    assert_eq!(owner.csv(&page.address).await[0]["free_hosts"], "1");

    app.reservation(POOL, |pool| pool.blocks[0].sub_blocks[1].vacate());
    assert_eq!(
        outline(&fit(&owner, "shape=4x4x8&refresh=1").await),
        ("fits", Some(128))
    );
}

#[tokio::test]
async fn a_cube_with_a_degraded_switch_may_fit_and_is_never_the_largest() {
    let (_app, owner) = one_block([cube().with_degraded_infra()]).await;

    for shape in ["4x4x4", "2x2x2"] {
        let answer = fit(&owner, &format!("shape={shape}")).await;
        assert_eq!(outline(&answer), ("may-fit", Some(0)));
        assert!(
            answer["reason"]
                .as_str()
                .unwrap()
                .contains("slower interconnect")
        );
    }
}

#[tokio::test]
async fn cubes_that_are_not_ready_or_under_maintenance_are_not_counted() {
    let (_app, owner) = one_block([
        cube().with_status("CREATING"),
        cube().with_maintenance(Maintenance::ongoing(NOW)),
    ])
    .await;

    assert_eq!(outline(&fit(&owner, "shape=2x2x1").await), ("no", Some(0)));
    let page = owner.get(&format!("{POOL}/fit?shape=4x4x8")).await;
    assert_eq!(
        page.column("Changes", "Wait for"),
        ["It to be ready", "Its maintenance to end"]
    );
}

#[tokio::test]
async fn pending_maintenance_and_a_near_end_are_warnings() {
    let in_days = |days: i64| NOW + SignedDuration::from_hours(24 * days);
    let (app, owner) = one_block([cube().with_maintenance(Maintenance::pending(in_days(9)))]).await;
    app.reservation(POOL, |pool| pool.ends = Some(in_days(12)));

    let page = owner.get(&format!("{POOL}/fit?shape=4x4x4")).await;

    page.assert_says("fits now")
        .assert_says("Maintenance of sub-block 0001 starts in 9 days")
        .assert_says("Ends in 12 days");
}

#[tokio::test]
async fn two_idle_cubes_hold_two_small_slices_or_one_large() {
    let (_app, owner) = one_block([cube(), cube()]).await;

    let asked = [
        ("4x4x4", 2, "fits"),
        ("4x4x8", 1, "fits"),
        ("4x4x4", 3, "no"),
        ("4x4x8", 2, "no"),
        ("2x4x4", 4, "fits"),
        ("2x4x4", 5, "no"),
    ];
    for (shape, slices, verdict) in asked {
        assert_eq!(
            fit(&owner, &format!("shape={shape}&slices={slices}")).await["verdict"],
            verdict,
            "{slices} of {shape}"
        );
    }
    assert_eq!(fit(&owner, "").await["largest_chips"], 128);
}

#[tokio::test]
async fn the_overview_shows_the_largest_slice_beside_the_free_count() {
    let (_app, owner) = one_block([
        cube().used_by(TEAM_SPEECH, 0..1),
        cube().used_by(TEAM_SPEECH, 0..1),
    ])
    .await;

    let overview = owner.get(POOL).await;

    overview.assert_says("120 chips free · largest slice 2x4x4");
    owner
        .click(&overview, "largest slice 2x4x4")
        .await
        .assert_says("the most that fits now is one 2x4x4 slice");
}

#[tokio::test]
async fn the_tightest_block_is_marked_on_the_map_and_leads_to_its_launch_settings() {
    let (_app, owner) = pool(
        Tpu7x,
        vec![Block::new(vec![cube(); 3]), Block::new(vec![cube(); 2])],
    )
    .await;

    let form = owner
        .get(&format!("{POOL}/fit?project=team-speech"))
        .await
        .form("Check the fit");
    let page = owner.submit(&form.fill("shape", "tpu7x-256")).await;

    let proposed = [
        "pool-block-0002-subblock-0001",
        "pool-block-0002-subblock-0002",
    ];
    assert_eq!(page.column("Proposed sub-blocks", "Sub-block"), proposed);
    let marked = page.select("a.picked");
    assert_eq!(
        marked
            .iter()
            .map(|cell| cell.attr("href").unwrap().rsplit('/').next().unwrap())
            .collect::<Vec<_>>(),
        proposed
    );
    let launch = owner.click(&page, "Launch settings").await;
    launch.assert_says("--reservation=projects/ml-infra-prod/reservations/pool/reservationBlocks/pool-block-0002 ").assert_says("--size=32");
}

#[tokio::test]
async fn googles_count_of_shapes_proves_a_small_slice_and_spares_the_whole_cube() {
    let (_app, owner) = one_block([cube(), cube().used_by(TEAM_SPEECH, 0..4)]).await;

    let answer = fit(&owner, "shape=2x4x4").await;

    assert_eq!(answer["verdict"], "fits");
    assert_eq!(
        answer["spots"],
        json!([{"block": "pool-block-0001", "sub_block": "pool-block-0001-subblock-0002", "takes": 32, "basis": "reported"}])
    );
}

#[tokio::test]
async fn idle_hosts_that_are_not_adjacent_may_fit_until_google_says_otherwise() {
    let (app, owner) = one_block([cube().used_by(TEAM_SPEECH, 7..9)]).await;

    app.sim
        .inject(Fault::new("GET", "subblock-0001$", Effect::raw(404, "{}")));
    assert_eq!(
        outline(&fit(&owner, "shape=2x4x4").await),
        ("may-fit", Some(0))
    );

    app.sim.clear_faults();
    let answer = fit(&owner, "shape=2x4x4").await;
    assert_eq!(outline(&answer), ("no", Some(16)));
    assert_eq!(answer["remedy"]["leads_to"], "may-fit");
}

#[tokio::test]
async fn what_google_does_not_report_is_never_taken_for_idle_or_healthy() {
    let no_health = cube().with_overrides(json!({"healthInfo": null}));
    let no_use = cube().with_overrides(
        json!({"inUseCount": null, "inUseHostCount": null, "acceleratorTopologiesInfo": null}),
    );
    let (_app, owner) = one_block([no_health, no_use]).await;

    assert_eq!(fit(&owner, "shape=4x4x8").await["verdict"], "unknown");
    assert_eq!(fit(&owner, "shape=4x4x12").await["verdict"], "no");
}

#[tokio::test]
async fn an_unreadable_block_makes_a_no_unknown_and_names_the_permission() {
    let hidden = Block {
        unreadable: true,
        ..Block::new(vec![cube(); 2])
    };
    let (_app, owner) = pool(Tpu7x, vec![Block::new([cube()]), hidden]).await;

    assert_eq!(fit(&owner, "shape=4x4x4").await["verdict"], "fits");
    let page = owner.get(&format!("{POOL}/fit?shape=4x4x8")).await;
    page.assert_says("Berth cannot tell whether one 4x4x8 slice fits.")
        .assert_says("compute.reservationSubBlocks.list");
}

#[tokio::test]
async fn a_v6e_slice_stays_in_one_pod_whose_hosts_have_eight_chips() {
    let half_used = || SubBlock::new(V6e).used_by(TEAM_SPEECH, 0..16);
    let (_app, owner) = pool(V6e, vec![Block::new([half_used(), half_used()])]).await;

    assert_eq!(
        fit(&owner, "shape=v6e-128&slices=2").await["verdict"],
        "may-fit"
    );
    let answer = fit(&owner, "shape=16x16").await;
    assert_eq!(
        (
            &answer["verdict"],
            &answer["remedy"]["steps"][0]["free_hosts"]
        ),
        (&json!("no"), &json!(16))
    );
    let answer = fit(&owner, "shape=1x1&slices=265").await;
    assert_eq!(
        answer["remedy"]["steps"]
            .as_array()
            .unwrap()
            .iter()
            .map(|step| step["free_hosts"].as_u64().unwrap())
            .sum::<u64>(),
        2
    );
}

#[tokio::test]
async fn gpu_vms_fit_by_nvlink_domain() {
    let app = TestApp::start().await;
    let owner = app.owner().await;

    let asked = [
        ("vms=72+GPUs&within=sub-block", "fits"),
        ("vms=19&within=sub-block", "no"),
        ("vms=19&within=block", "may-fit"),
        ("vms=37", "no"),
    ];
    for (query, verdict) in asked {
        assert_eq!(
            owner.json(&format!("{A4X}/fit?{query}")).await["verdict"],
            verdict,
            "{query}"
        );
    }
}

#[tokio::test]
async fn without_a_topology_the_most_is_may_fit() {
    let app = TestApp::start().await;
    let owner = app.owner().await;

    assert_eq!(
        outline(&owner.json(&format!("{V5P}/fit?shape=v5p-128")).await),
        ("may-fit", None)
    );
    owner
        .get(&format!("{V5P}/fit?shape=4x4x8"))
        .await
        .assert_says("does not fit")
        .assert_says("64 chips short");
}

#[tokio::test]
async fn a_refused_shape_is_kept_as_typed_with_its_rule_and_a_way_on() {
    let app = TestApp::start().await;
    let owner = app.owner().await;

    let page = owner
        .get(&format!("{TRAIN}/fit?shape=4X8X4&slices=2"))
        .await;
    page.assert_status(400)
        .assert_says("from shortest to longest");
    assert_eq!(page.form("Check the fit").values("shape"), ["4X8X4"]);
    owner
        .click(&page, "4x4x8")
        .await
        .assert_says("2 slices of 4x4x8 fit now.");

    for format in ["json", "csv"] {
        let export = owner
            .get(&format!(
                "{TRAIN}/fit?shape=18446744073709551615x4x4&format={format}"
            ))
            .await;
        assert!(
            export.assert_status(400).json()["mistake"]["message"]
                .as_str()
                .unwrap()
                .contains("far larger")
        );
    }
    assert_eq!(
        owner
            .json(&format!("{TRAIN}/fit?shape=16x24x24&slices=1000000"))
            .await["verdict"],
        "no"
    );
}

#[tokio::test]
async fn a_healthy_cube_is_preferred_to_a_degraded_one_with_as_much_room() {
    let (_app, owner) = one_block([
        cube().with_degraded_hosts(2),
        cube().used_by(TEAM_SPEECH, 0..2),
    ])
    .await;

    let page = owner.get(&format!("{POOL}/fit?shape=2x2x1")).await;

    assert_eq!(
        page.column("Proposed sub-blocks", "Sub-block"),
        ["pool-block-0001-subblock-0002"]
    );
    owner
        .click(&page, "Launch settings")
        .await
        .assert_says("fits now")
        .assert_omits("degraded");
}

#[tokio::test]
async fn a_cube_with_a_degraded_switch_is_never_counted_as_whole() {
    let app = TestApp::start().await;
    let owner = app.owner().await;

    owner
        .get(&format!("{TRAIN}/fit?shape=6+cubes"))
        .await
        .assert_says("needs 6 whole sub-blocks in one block, and no block has more than 4.")
        .assert_says("This excludes 1 idle sub-block not known to be healthy")
        .assert_says("Largest slice now 4x8x8");
    owner
        .get(&format!("{TRAIN}/fit?shape=1+cube&slices=10"))
        .await
        .assert_says("there is room for 8 at most")
        .assert_says("Whole 8 sub-blocks");
    owner
        .get(&format!("{TRAIN}/topology"))
        .await
        .assert_says("8 whole sub-blocks free");
}

#[tokio::test]
async fn two_slices_in_two_blocks_lead_to_a_command_for_each() {
    let (_app, owner) = pool(Tpu7x, vec![Block::new([cube()]), Block::new([cube()])]).await;

    let fit = owner.get(&format!("{POOL}/fit?shape=4x4x4&slices=2")).await;
    let launch = owner.click(&fit, "Launch settings").await;
    let again = owner
        .submit(&launch.form("Show settings").fill("project", "team-speech"))
        .await;

    for page in [&launch, &again] {
        let mut groups = page.texts(".command code");
        groups.retain(|command| command.contains("instance-groups"));
        assert_eq!(groups.len(), 2);
        assert!(groups[0].contains("pool/reservationBlocks/pool-block-0001 "));
        assert!(groups[1].contains("pool/reservationBlocks/pool-block-0002 "));
        page.assert_says("Block 0002: One 4x4x4 slice fits now.");
    }
    owner
        .submit(&launch.form("Show settings").fill("slices", "3"))
        .await
        .assert_status(400)
        .assert_says("Those blocks were chosen for 2 slices");
}

#[tokio::test]
async fn a_shape_is_held_to_its_versions_rule_or_said_to_be_unchecked() {
    let (app, owner) = pool(V6e, Vec::new()).await;
    let become_a = |family: &str| {
        let overrides =
            json!({"aggregateReservation": {"vmFamily": format!("VM_FAMILY_CLOUD_TPU_{family}")}});
        app.reservation(POOL, |pool| {
            (pool.size, pool.overrides) = (1_024, overrides)
        });
    };

    become_a("LITE_POD_SLICE_CT5LP");
    for (shape, rule) in [
        ("2x8", "2x8 is not a TPU v5e shape"),
        ("v5litepod-512", "No TPU v5e slice has 512 chips"),
    ] {
        owner
            .get(&format!("{POOL}/fit?shape={shape}"))
            .await
            .assert_status(400)
            .assert_says(rule);
    }
    owner
        .get(&format!("{POOL}/fit?shape=4x4"))
        .await
        .assert_says("may fit")
        .assert_omits("not checked");

    for family in ["POD_SLICE_CT3P", "POD_SLICE_TPU9"] {
        become_a(family);
        app.advance(SignedDuration::from_mins(5));
        owner
            .get(&format!("{POOL}/fit?shape=2x8&refresh=1"))
            .await
            .assert_says("The shape was not checked");
    }
}
