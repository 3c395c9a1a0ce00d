//! The timeline, the last 24 hours and a sub-block's history, and who may see them.

use jiff::SignedDuration;
use serde_json::json;
use sim::{
    Block, Hardware, SubBlock,
    demo::{self, TEAM_TRANSLATE},
    permission,
};

use super::{DAY, FIRST_CUBE, POOL, Watched, events, one_pool};
use crate::harness::NOW;

/// On 8 November at 08:00, cube 1.1 has failed for the second time, and team-translate has gained access.
async fn after_two_days() -> Watched {
    let berth = Watched::start().await;
    for (hosts, rounds) in [(1, 1), (0, 6)] {
        berth.degrade(1, 1, hosts);
        berth.rounds(rounds).await;
    }
    berth.degrade(1, 1, 2);
    berth
        .app
        .reservation(POOL, |pool| pool.consumers.insert(TEAM_TRANSLATE));
    berth.rounds(1).await;
    berth
}

const REPAIRED: &str = "degraded cube 1.1 [team-vision] 11-06 14..11-06 20";
const FAULT: &str = "degraded cube 1.1 [team-vision] 11-08 08..";
const SHARED: &str = "sharing-changed pool [team-translate] 11-08 08..11-08 08";

#[tokio::test]
async fn each_role_sees_what_google_lets_it() {
    let berth = after_two_days().await;
    let app = &berth.app;
    let pages = [
        "/events".to_owned(),
        format!("{POOL}/events"),
        format!("{POOL}/attention"),
        format!("{POOL}{FIRST_CUBE}"),
    ];
    let (owner, viewer, borrower) = (app.owner().await, app.viewer().await, app.requester().await);

    for page in &pages {
        assert!(
            app.anonymous()
                .get(page)
                .await
                .location()
                .starts_with("/auth/login")
        );
        app.anonymous()
            .get(&format!("{page}?format=json"))
            .await
            .assert_status(401);
        owner
            .get(page)
            .await
            .assert_status(200)
            .assert_says("Degraded");
        viewer
            .get(page)
            .await
            .assert_status(200)
            .assert_says("Degraded");
        borrower
            .get(page)
            .await
            .assert_status(if page == "/events" { 200 } else { 403 });
    }
    for page in pages.iter().map(String::as_str).chain(["/"]) {
        for suffix in [
            "",
            "?format=json",
            "?format=csv",
            "?kind=degraded&format=json",
        ] {
            let body = borrower.get(&format!("{page}{suffix}")).await.body;
            assert!(
                !body.contains("team-vision") && !body.contains("degraded host"),
                "{page}{suffix}"
            );
        }
    }
    for page in &pages[..2] {
        assert_eq!(events(&owner, page).await, [REPAIRED, SHARED, FAULT]);
        // The watcher can name team-translate, and the viewer cannot.
        assert_eq!(
            events(&viewer, page).await[1],
            SHARED.replace("team-translate", &TEAM_TRANSLATE.to_string())
        );
        viewer.get(page).await.assert_omits("team-translate");
    }
}

#[tokio::test]
async fn what_came_from_blocks_is_only_for_those_who_can_list_blocks() {
    let berth = after_two_days().await;
    berth
        .app
        .sim
        .edit(|world| world.revoke(demo::OWNER, "ml-infra-dev", permission::READ_TOPOLOGY));
    let reader = berth.app.owner().await;

    for page in ["/events".to_owned(), format!("{POOL}/events")] {
        assert_eq!(events(&reader, &page).await, [SHARED]);
        reader
            .get(&page)
            .await
            .assert_says("recorded 1 event")
            .assert_says("compute.reservationBlocks.list");
        assert!(reader.csv(&page).await[1]["problem"].contains("compute.reservationBlocks.list"));
    }
    reader
        .get("/")
        .await
        .assert_says("are left out for ml-infra-dev")
        .assert_omits("team-vision");

    berth.app.sim.edit(|world| world.reservations.clear());
    berth.rounds(1).await;
    assert!(
        events(&berth.app.owner().await, "/events?kind=degraded")
            .await
            .is_empty()
    );
    assert_eq!(
        events(&berth.app.viewer().await, "/events?kind=degraded")
            .await
            .len(),
        2
    );
}

#[tokio::test]
async fn filters_combine_and_a_mistake_is_named() {
    let berth = after_two_days().await;
    let owner = berth.app.owner().await;

    for (query, expected) in [
        ("kind=degraded", &[REPAIRED, FAULT][..]),
        ("project=team-translate", &[SHARED]),
        ("project=+318640927153+", &[REPAIRED, FAULT]),
        ("project=ml-infra-dev&kind=sharing-changed", &[SHARED]),
        ("project=team-llm", &[]),
        ("to=2026-11-06", &[REPAIRED]),
        ("from=2026-11-07&to=2026-11-07", &[]),
        ("from=2026-11-09&to=9999-12-31", &[FAULT]),
    ] {
        assert_eq!(
            events(&owner, &format!("/events?{query}")).await,
            expected,
            "{query}"
        );
    }
    for (query, message) in [
        ("kind=storm", "“kind” cannot be “storm”"),
        ("from=soon", "“from” must be a date"),
        ("project=a%25b", "“project” must be a project ID or number"),
        ("from=2026-11-08&to=2026-11-07", "which is after “to”"),
    ] {
        let page = owner.get(&format!("/events?{query}")).await;
        assert!(
            page.assert_status(400)
                .assert_says(message)
                .has_button("Filter")
        );
        owner
            .get(&format!("/events?{query}&format=csv"))
            .await
            .assert_status(400);
    }
    let row = &owner.csv("/events?kind=degraded").await[1];
    let cells = [
        "reservation",
        "sub_block",
        "projects",
        "started_at",
        "ended_at",
    ]
    .map(|name| row[name].as_str());
    assert_eq!(
        cells,
        [
            "pool",
            "pool-block-0001-subblock-0001",
            "team-vision",
            "2026-11-06T14:00:00Z",
            "2026-11-06T20:00:00Z"
        ]
    );
}

#[tokio::test]
async fn many_faults_are_one_message_and_a_paged_timeline() {
    let cubes = || {
        Block::new(vec![
            SubBlock::new(Hardware::Tpu7x)
                .used_by(demo::TEAM_LLM, 0..8);
            60
        ])
    };
    let berth = Watched::start_with(
        one_pool().world(|world| world.reservations[0].blocks = vec![cubes()]),
        &[],
    )
    .await;
    (1..=60).for_each(|cube| berth.degrade(1, cube, 1));

    let told = berth.rounds(1).await;

    assert!(
        told.len() == 1
            && told[0].contains("60 sub-blocks are degraded")
            && told[0].contains("; and 55 more."),
        "{told:?}"
    );
    assert!(told[0].contains("No sub-block is known to be idle and healthy."));
    let owner = berth.app.owner().await;
    let second = owner.click(&owner.get("/events").await, "Next").await;
    assert_eq!(
        second.assert_says("51 to 60 of 60").table("Events").len(),
        10
    );
    assert_eq!(owner.click(&second, "CSV").await.csv().len(), 60);
}

#[tokio::test]
async fn a_degraded_sub_block_says_since_when_on_its_page_the_map_and_the_list() {
    const SINCE: &str = "Degraded since 08:00 UTC (47 min); second time in 30 days";
    let berth = after_two_days().await;
    berth.app.advance(SignedDuration::from_mins(47));
    let viewer = berth.app.viewer().await;

    let map = viewer.get(&format!("{POOL}/topology")).await;

    assert!(map.texts("#degraded li")[0].contains(SINCE));
    assert!(
        map.select("a.cell.degraded")[0]
            .attr("aria-label")
            .unwrap()
            .contains(SINCE)
    );
    let lead = viewer
        .get(&format!("{POOL}{FIRST_CUBE}"))
        .await
        .texts(".lead")
        .concat();
    assert!(
        lead.starts_with("team-vision is affected") && lead.ends_with(&format!(". {SINCE}.")),
        "{lead}"
    );

    // With no round for a day, it may have been repaired and have failed again.
    berth.app.advance(DAY);
    berth
        .app
        .viewer()
        .await
        .get(&format!("{POOL}/topology"))
        .await
        .assert_omits("Degraded since");
}

#[tokio::test]
async fn a_fault_that_was_there_when_watching_began_says_so() {
    let builder = one_pool()
        .world(|world| world.reservations[0].blocks[0].sub_blocks[0].degraded_infra = true);
    let berth = Watched::start_with(builder, &[]).await;
    berth.rounds(1).await;
    let viewer = berth.app.viewer().await;

    let cube = viewer.get(&format!("{POOL}{FIRST_CUBE}")).await;

    cube.assert_says("Degraded since at least 08:00 UTC (6 h; already there when watching began).");
    viewer
        .get("/events")
        .await
        .assert_says("Already there when watching began");
    viewer
        .get("/")
        .await
        .assert_says("The watcher has recorded no change. Watching began 6 hours ago.");
}

#[tokio::test]
async fn the_strip_shows_time_without_a_reading_as_unobserved() {
    let berth = after_two_days().await;
    berth.rounds(3).await;
    berth.app.fail_reads("/reservationBlocks$");
    berth.rounds(2).await;
    berth.app.sim.clear_faults();
    berth.degrade(1, 1, 0);
    berth.rounds(8).await;
    berth.app.advance(DAY * 2);

    let page = berth
        .app
        .viewer()
        .await
        .get(&format!("{POOL}{FIRST_CUBE}"))
        .await;

    let days = page.column("Health by day", "Health");
    assert_eq!(
        days[..9],
        [
            "Unobserved",
            "Unobserved",
            "No fault seen, unobserved for 10 h",
            "Healthy",
            "Degraded for 8 h, unobserved for 12 h",
            "Degraded for 16 h",
            "Healthy",
            "Degraded for 6 h, unobserved for 8 h",
            "Unobserved",
        ]
    );
    assert_eq!(
        (days.len(), page.select(".days .day.degraded").len()),
        (30, 3)
    );
}

#[tokio::test]
async fn the_home_page_opens_with_the_last_24_hours() {
    let berth = after_two_days().await;
    berth.degrade(1, 1, 0);
    berth.rounds(2).await;
    berth
        .app
        .owner()
        .await
        .get("/events")
        .await
        .assert_says("Confirming Clear since 8 Nov 2026, 14:00 UTC");
    berth.rounds(1).await;
    let home = berth.app.owner().await.get("/").await;

    assert_eq!(
        home.texts("#recent li"),
        [
            "Repaired pool Block 0001, sub-block 0001: 2 degraded hosts, affecting team-vision Ended 12 hours ago",
            "Sharing changed pool Changed outside Berth: team-translate gained access 18 hours ago",
        ]
    );
    berth.app.advance(DAY);
    let late = berth.app.owner().await.get("/").await;
    late.assert_says("The watcher has no full, current reading of gpu-platform and ml-infra-dev.");
}

#[tokio::test]
async fn without_a_watcher_each_page_says_how_to_turn_it_on() {
    let app = one_pool()
        .world(|world| world.reservations[0].ends = Some(NOW + DAY))
        .start()
        .await;
    app.run_jobs().await;
    assert!(app.sim.calls().is_empty());
    let owner = app.owner().await;

    for page in [
        "/".to_owned(),
        "/events".to_owned(),
        format!("{POOL}/events"),
        format!("{POOL}{FIRST_CUBE}"),
    ] {
        owner
            .get(&page)
            .await
            .assert_status(200)
            .assert_says("turn the watcher on: start Berth with --watch-credentials");
    }
    assert_eq!(owner.json("/events").await["events"], json!([]));
}

#[tokio::test]
async fn a_project_is_named_by_the_reader_s_token_or_else_said_to_be_a_number() {
    let berth = Watched::start_with(one_pool().owner_projects(&["517308624915"]), &[]).await;
    berth
        .app
        .reservation(POOL, |pool| pool.consumers.insert(demo::TEAM_STEALTH));
    let words = format!("project {} gained access", demo::TEAM_STEALTH);

    assert!(berth.rounds(1).await[0].contains(&words));
    berth
        .app
        .viewer()
        .await
        .get("/events")
        .await
        .assert_says(&words);
    berth.app.advance(DAY * 2);
    let late = berth.app.viewer().await.get("/events").await;
    late.assert_says("no full, current reading of ml-infra-dev.");

    let unlisted = super::watching(one_pool().owner_projects(&["517308624915"]));
    let berth = Watched {
        app: unlisted.start().await,
    };
    berth
        .app
        .sim
        .edit(|world| world.revoke(demo::WATCHER, "ml-infra-dev", permission::READ_RESERVATIONS));
    berth.rounds(3).await;

    let page = berth.app.viewer().await.get("/events").await;
    page.assert_says("The watcher could not read ml-infra-dev");
}
