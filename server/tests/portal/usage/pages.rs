//! Periods, rates, small charts, and who may see what.

use jiff::SignedDuration;
use sim::{demo, permission};

use super::{POOL, USAGE, between, hours, save_rate, watched_for_a_day};
use crate::harness::{TRAIN, TestApp};

#[tokio::test]
async fn a_range_that_cannot_be_shown_is_a_400_that_says_why() {
    let app = TestApp::start().await;
    let owner = app.owner().await;
    for (query, why) in [
        ("from=2026-11-02&to=2026-11-01", "backwards"),
        ("from=2026-11-01&to=2026-11-07", "in the future"),
        ("from=9999-12-31", "in the future"),
        (
            "from=2024-10-06&to=2026-11-06",
            "over the limit of 25 months",
        ),
        ("to=-009999-01-01", "cannot be before"),
        ("from=2026-02-30", "must be a date"),
        ("last=7d&from=2026-11-01", "either"),
    ] {
        for page in ["/usage".to_owned(), format!("{TRAIN}/usage")] {
            owner
                .get(&format!("{page}?{query}"))
                .await
                .assert_status(400)
                .assert_says(why);
        }
    }
    owner
        .get(&format!("{TRAIN}/usage?from=2024-10-07&to=2026-11-06"))
        .await
        .assert_status(200);
}

#[tokio::test]
async fn every_preset_is_a_link() {
    let app = TestApp::start().await;
    let owner = app.owner().await;
    let page = owner.get(&format!("{TRAIN}/usage")).await;
    for (link, lead, columns) in [
        ("24 hours", "In the last 24 hours", 24),
        ("7 days", "In the last 7 days", 26),
        ("30 days", "In the last 30 days", 30),
        ("13 months", "In the last 13 months", 13),
        ("October 2026", "In October 2026", 31),
        ("November 2026", "So far in November 2026", 22),
    ] {
        let shown = owner.click(&page, link).await;
        assert_eq!(
            shown.assert_says(lead).table("Use over time").len(),
            columns,
            "{link}"
        );
    }
}

#[tokio::test]
async fn a_later_rate_leaves_the_past_alone_and_can_be_removed() {
    let app = watched_for_a_day().await;
    let owner = app.owner().await;
    let cost = async || between(&owner, "11-07", "11-07").await["idle_cost"].as_f64();

    for _second_click in 0..2 {
        save_rate(&owner, "1,89", "").await;
    }
    assert_eq!(cost().await, Some(7_983.36));
    let page = save_rate(&owner, "5", "").await;
    assert_eq!(
        page.column("Rates", "Applies from"),
        ["The start", "8 Nov 2026"]
    );
    assert_eq!(cost().await, Some(7_983.36));

    let page = owner.submit(&page.form("Remove")).await;
    assert_eq!(page.column("Rates", "Rate"), ["$5.00 per chip-hour"]);
    assert_eq!(cost().await, None);
}

#[tokio::test]
async fn an_ambiguous_rate_gets_a_question_and_nothing_typed_is_lost() {
    let app = watched_for_a_day().await;
    let owner = app.owner().await;
    let form = owner.get(&format!("{USAGE}?last=7d")).await.form("Save");

    let page = owner
        .submit(&form.fill("rate", "1,890").fill("note", "<b>Contract</b>"))
        .await;

    page.assert_status(400)
        .assert_says("Does 1,890 mean 1.89 or 1890?")
        .assert_says("In the last 7 days")
        .assert_omits("$");
    let page = owner.submit(&page.form("Save").fill("rate", "1.890")).await;
    assert_eq!(page.column("Rates", "Source"), ["<b>Contract</b>"]);
    page.assert_says("In the last 7 days");
}

#[tokio::test]
async fn readers_see_use_and_rates_and_only_owners_change_rates() {
    let app = watched_for_a_day().await;
    let (owner, viewer, requester) = (app.owner().await, app.viewer().await, app.requester().await);
    let page = save_rate(&owner, "7.77", "").await;

    assert!(
        !viewer
            .get(USAGE)
            .await
            .assert_says("$7.77")
            .assert_says("team-vision")
            .has_button("Save")
    );
    for person in [&viewer, &requester] {
        for form in [page.form("Save").fill("rate", "1"), page.form("Remove")] {
            person.submit(&form).await.assert_status(403);
        }
    }
    assert_eq!(
        owner.get(USAGE).await.column("Rates", "Rate"),
        ["$7.77 per chip-hour"]
    );
    for format in ["", "?format=json", "?format=csv"] {
        requester
            .get(&format!("{USAGE}{format}"))
            .await
            .assert_status(403);
        let fleet = requester.get(&format!("/usage{format}")).await;
        assert!(
            fleet.status == 200
                && !fleet.body.contains("pool")
                && !fleet.body.contains("team-vision")
        );
        assert_ne!(
            app.anonymous()
                .get(&format!("{USAGE}{format}"))
                .await
                .status,
            200
        );
    }
    let snapshot = owner
        .submit(
            &owner
                .get(&format!("{POOL}/snapshot"))
                .await
                .form("Create snapshot"),
        )
        .await;
    assert!(
        !requester
            .json(&snapshot.address)
            .await
            .to_string()
            .contains("7770000")
    );
    requester.get(&snapshot.address).await.assert_omits("$");
}

#[tokio::test]
async fn what_came_from_blocks_is_only_for_those_who_can_list_them() {
    let app = watched_for_a_day().await;
    app.sim
        .edit(|world| world.revoke(demo::VIEWER, "ml-infra-dev", permission::READ_TOPOLOGY));
    let viewer = app.viewer().await;

    assert_eq!(
        hours(&between(&viewer, "11-07", "11-07").await),
        [6_144.0, 1_920.0, 4_224.0, 100.0]
    );
    viewer
        .get(USAGE)
        .await
        .assert_says("compute.reservationBlocks.list");
    for page in [USAGE, "/usage"] {
        for format in ["json", "csv"] {
            let export = viewer.get(&format!("{page}?format={format}")).await.body;
            let figures = export.split("\"reservation\": {").next().unwrap();
            assert!(
                ["stranded", "team-vision", "318640927153"]
                    .iter()
                    .all(|detail| !figures.contains(detail)),
                "{page} {format}"
            );
        }
    }
}

#[tokio::test]
async fn the_list_the_overview_and_a_project_have_a_small_chart_of_seven_days() {
    let app = watched_for_a_day().await;
    app.advance(SignedDuration::from_hours(1));
    let owner = app.owner().await;

    for (address, own_bars) in [
        ("/", ""),
        (POOL, ""),
        ("/projects/team-vision", "M61 100h8v-25h-8z"),
    ] {
        let page = owner.get(address).await;
        assert_eq!(page.texts(".trend"), ["31%"], "{address}");
        let bars: Vec<_> = page
            .select(".trend path")
            .iter()
            .map(|path| path.attr("d").unwrap())
            .collect();
        assert_eq!(
            bars,
            ["M61 100h8v-100h-8z", "M61 100h8v-31h-8z", own_bars],
            "{address}"
        );
    }
}

#[tokio::test]
async fn the_home_page_has_a_tile_for_each_kind_of_hardware() {
    let app = TestApp::start().await;

    let home = app.owner().await.get("/").await;

    assert_eq!(
        home.texts(".stat-label"),
        [
            "TPU7x",
            "TPU v6e",
            "TPU v5p",
            "TPU v4",
            "TPU v3",
            "A4X",
            "A4",
            "Other VMs"
        ]
    );
}
