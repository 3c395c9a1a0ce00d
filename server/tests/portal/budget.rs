//! Berth's calls have a budget, it makes fewer when Google pushes back, and no page waits long.

use std::time::Duration;

use jiff::SignedDuration;
use sim::{Effect, Fault};

use crate::harness::{Browser, DEV, Launch, PATIENCE, TRAIN, TestApp, eventually};

const MINUTE: SignedDuration = SignedDuration::from_secs(60);
const SOON: Duration = Duration::from_millis(50);
const DEV_BY_NUMBER: &str = "/projects/517308624915/zones/us-central1-c/reservations/ironwood-dev";

fn calls_to_dev(app: &TestApp) -> usize {
    app.calls_to("/compute/v1/projects/ml-infra-dev/").len()
        + app.calls_to("/compute/v1/projects/517308624915/").len()
}

async fn until_fresh(browser: &Browser, address: &str) {
    let is_fresh = async || {
        !browser
            .get(address)
            .await
            .assert_status(200)
            .text()
            .contains("out of date")
    };
    eventually(async || is_fresh().await.then_some(())).await;
}

#[tokio::test]
async fn over_budget_pages_show_what_they_have_and_a_change_still_goes_first() {
    let limit = |limits: &mut gcp::Limits| {
        (limits.calls_per_minute, limits.old_data_after) = (24.try_into().unwrap(), SOON);
    };
    let app = TestApp::builder().limits(limit).start().await;
    let owner = app.owner().await;
    let maps = [DEV_BY_NUMBER, DEV].map(|path| format!("{path}/topology"));
    for map in &maps {
        owner.get(map).await.assert_status(200);
    }

    for map in maps.iter().cycle().take(16) {
        app.advance(MINUTE);
        owner.get(map).await.assert_status(200);
    }

    owner
        .get(&maps[1])
        .await
        .assert_says("This is out of date: it was read")
        .assert_says("over its budget of calls");
    assert!(calls_to_dev(&app) <= 24, "{}", calls_to_dev(&app));
    owner
        .get(&format!("{TRAIN}/topology"))
        .await
        .assert_status(200)
        .assert_omits("out of date");
    let review = owner.review(DEV, "add=team-vision").await;
    owner
        .apply(&review)
        .await
        .assert_says("Google applied the change");
}

#[tokio::test]
async fn a_rate_limit_pauses_that_project_for_everyone_but_not_a_review() {
    let app = TestApp::builder()
        .limits(|limits| limits.first_pause = PATIENCE)
        .start()
        .await;
    let (owner, viewer) = (app.owner().await, app.viewer().await);
    let map = format!("{DEV}/topology");
    owner.get(&map).await.assert_status(200);
    app.sim
        .inject(Fault::new("", "/projects/ml-infra-dev/", Effect::RateLimit));
    app.advance(MINUTE);
    owner.get(&map).await;
    app.sim.clear_calls();

    for _ in 0..10 {
        owner
            .get(&map)
            .await
            .assert_status(200)
            .assert_says("out of date")
            .assert_says("limiting the rate");
        viewer
            .get(&map)
            .await
            .assert_status(502)
            .assert_says("limiting the rate");
    }

    assert_eq!(calls_to_dev(&app), 0);
    viewer.get(TRAIN).await.assert_status(200);
    app.sim.clear_faults();
    assert!(
        owner
            .review(DEV, "add=team-vision")
            .await
            .has_button("Apply")
    );
}

#[tokio::test]
async fn a_pause_ends_by_itself() {
    let app = TestApp::builder()
        .limits(|limits| limits.first_pause = SOON)
        .start()
        .await;
    let owner = app.owner().await;
    let afresh = format!("{DEV}/topology?refresh=1");
    owner.get(&afresh).await;
    app.sim
        .inject(Fault::new("", "/projects/ml-infra-dev/", Effect::RateLimit));
    owner.get(&afresh).await.assert_says("limiting the rate");

    app.sim.clear_faults();

    until_fresh(&owner, &afresh).await;
}

#[tokio::test]
async fn while_google_hangs_every_page_shows_its_last_data_and_the_read_goes_on() {
    let app = TestApp::builder()
        .limits(|limits| limits.old_data_after = SOON)
        .start()
        .await;
    let pages = [
        "/",
        "/access",
        "/fit?shape=4x4x4",
        "/projects/team-llm",
        "/search?q=ironwood-train",
        "/history",
    ]
    .map(str::to_owned);
    let tabs = ["", "/topology", "/sharing", "/fit", "/launch"].map(|tab| format!("{TRAIN}{tab}"));
    let pages = [&pages[..], &tabs].concat();
    // The viewer is refused some of these reads, which must not be waited for either.
    let people = [app.owner().await, app.viewer().await];
    for person in &people {
        for page in &pages {
            person.get(page).await.assert_status(200);
        }
    }
    app.sim.inject(Fault::new("", "/compute/", Effect::Hold));
    app.advance(5 * MINUTE);

    for person in &people {
        for page in &pages {
            let shown = person.get(page).await;
            shown
                .assert_status(200)
                .assert_says("This is out of date: it was read 5 minutes ago");
            shown.assert_says("Google did not answer in time");
        }
        person.get("/").await.assert_says("ironwood-train");
    }

    app.sim.release_calls();
    until_fresh(&people[0], "/").await;
}

#[tokio::test]
async fn with_nothing_cached_a_page_gives_up_at_its_deadline() {
    let limit = |limits: &mut gcp::Limits| {
        (limits.attempt_timeout, limits.deadline) = (10 * PATIENCE, 10 * PATIENCE);
        limits.page_deadline = SOON;
    };
    let app = TestApp::builder().limits(limit).start().await;
    let owner = app.owner().await;
    app.sim.inject(Fault::new("", "/projects", Effect::Hold));

    for tab in [
        "",
        "/topology",
        "/sharing",
        "/fit",
        "/sharing/review?add=team-vision",
    ] {
        let page = tokio::time::timeout(PATIENCE, owner.get(&format!("{DEV}{tab}")))
            .await
            .unwrap();
        page.assert_status(502)
            .assert_says("Google did not answer in time");
    }
    owner
        .get("/")
        .await
        .assert_status(200)
        .assert_omits("No reservations yet");
}

#[tokio::test]
async fn metrics_count_calls_by_the_place_of_the_project_and_name_none() {
    let app = TestApp::start().await;
    let launch = Launch::serve(&app).set("BERTH_PROJECT", "gpu-platform,ml-infra-dev");
    let berth = launch
        .set("BERTH_GOOGLE_CALLS_PER_MINUTE", "100")
        .start()
        .await;
    let owner = berth.app.owner().await;

    owner
        .get(&format!("{DEV}/topology"))
        .await
        .assert_status(200);

    let series = r#"berth_google_budget_calls_total{service="compute",project="2",outcome="ok"}"#;
    assert_eq!(berth.metric(series).await, calls_to_dev(&app) as f64);
    assert!(!berth.metrics().await.contains("ml-infra"));
}
