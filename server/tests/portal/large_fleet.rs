//! Pages about the whole fleet cost no more at 2,000 reservations than at 50.

use std::collections::BTreeSet;

use futures::future::join_all;
use serde_json::Value;
use sim::{Effect, Fault, World};

use crate::harness::{NOW, TRAIN, TestApp};

/// The benchmark's world, with `count` owner projects of 40 reservations each.
async fn with_owners(count: usize) -> TestApp {
    let owners: Vec<_> = (0..count)
        .map(|index| format!("bench-owner-{index:02}"))
        .collect();
    let owners: Vec<_> = owners.iter().map(String::as_str).collect();
    let builder = TestApp::builder().world(|world| *world = World::benchmark(1, NOW));
    builder.owner_projects(&owners).start().await
}

/// How many calls there have been, lists of reservations aside, since this was last asked.
fn calls_beyond_the_list(app: &TestApp) -> usize {
    let calls = app.sim.calls().len() - app.calls_to("/aggregated/reservations").len();
    app.sim.clear_calls();
    calls
}

fn read_count(fit: &Value) -> usize {
    let candidates = fit["reservations"].as_array().unwrap().iter();
    candidates.filter(|each| each["is_read"] == true).count()
}

#[tokio::test]
async fn fit_reads_the_best_candidates_and_goes_on_when_asked() {
    let app = with_owners(50).await;
    app.sim.edit(|world| {
        for each in &mut world.reservations {
            each.commitment = Some("term".to_owned());
        }
    });
    let owner = app.owner().await;
    app.sim.clear_calls();

    let page = owner.get("/fit?vms=14").await;
    assert!(calls_beyond_the_list(&app) <= 200);
    page.assert_says("has not been read yet")
        .assert_says("The best 100 of 500 reservations");

    let mut read = 0;
    for _ in 0..2 {
        let fit = owner.json(&page.link("Read more")).await;
        assert!((1..=200).contains(&calls_beyond_the_list(&app)));
        assert!(read_count(&fit) > read);
        read = read_count(&fit);
        // Two in five have 12 or 13 VMs free, so the list rules them out.
        let candidates = fit["reservations"].as_array().unwrap();
        let ruled_out: Vec<_> = candidates
            .iter()
            .filter(|each| each["verdict"] == "no")
            .collect();
        assert_eq!(ruled_out.len(), 200);
        assert!(ruled_out.iter().all(|each| each["is_read"] == false));
    }
}

#[tokio::test]
async fn fit_makes_no_call_for_what_the_list_rules_out() {
    let app = with_owners(20).await;
    let owner = app.owner().await;
    app.sim.clear_calls();

    owner
        .get("/fit?vms=17")
        .await
        .assert_says("It does not fit anywhere now")
        .assert_omits("Read more");

    assert_eq!(calls_beyond_the_list(&app), 0);
}

#[tokio::test]
async fn a_project_and_its_offboarding_are_paged() {
    let app = with_owners(50).await;
    let owner = app.owner().await;
    app.sim.clear_calls();

    let first = owner.get("/projects/team-llm").await;
    assert!(calls_beyond_the_list(&app) <= 200);
    first
        .assert_says("may use 2,000 reservations")
        .assert_says("1 to 20 of 2,000");
    let second = owner.click(&first, "Next").await;
    assert_eq!(second.table("May use").len(), 20);
    assert_ne!(
        first.column("May use", "Reservation"),
        second.column("May use", "Reservation")
    );

    app.sim.clear_calls();
    let review = owner.get("/projects/team-vision/offboarding?page=2").await;
    assert!(calls_beyond_the_list(&app) <= 400);
    review
        .assert_says("from 50 of 2,000 reservations")
        .assert_says("51 to 100 of 2,000");
    assert!(review.has_button("Apply 50 removals"));
}

#[tokio::test]
async fn an_export_has_every_row_marks_what_was_not_read_and_is_completed_in_steps() {
    let app = with_owners(3).await;
    let owner = app.owner().await;
    // A refusal must not be asked for again at each step, or the steps would get nowhere.
    let refusal = Effect::error(403, "forbidden", "No.");
    app.sim
        .inject(Fault::new("GET", "/projects/team-vision/zones", refusal));

    for (export, rows_each) in [("/projects/team-llm?refresh=1", 1), ("/access", 4)] {
        let mut unread = Vec::new();
        let mut address = export;
        while unread.last() != Some(&0) {
            app.sim.clear_calls();
            let mut rows = owner.csv(address).await;
            rows.retain(|row| !row["reservation"].is_empty());
            assert!(calls_beyond_the_list(&app) <= 200);
            assert_eq!(rows.len(), 120 * rows_each);
            let marked = rows
                .iter()
                .filter(|row| row["problem"].starts_with("Not read yet"));
            let marked: BTreeSet<_> = marked
                .inspect(|row| assert_eq!(row["in_use"], ""))
                .map(|row| (&row["owner_project"], &row["reservation"]))
                .collect();
            assert!(
                unread.last().is_none_or(|last| marked.len() < *last),
                "{export}: {unread:?}"
            );
            unread.push(marked.len());
            address = export.split('?').next().unwrap();
        }
        assert!(unread.len() > 1, "{export}");
    }
}

#[tokio::test]
async fn projects_that_hang_under_three_fit_pages_do_not_hold_up_a_map() {
    let app = with_owners(20).await;
    app.sim
        .inject(Fault::new("GET", "/reservations/pool-", Effect::Hold));
    let ask = async |index| {
        let person = app
            .signed_in(&format!("person-00{index}@example.com"))
            .await;
        person.get("/fit?shape=2x2x1").await;
    };
    let (bystander, map) = (app.owner().await, format!("{TRAIN}/topology"));
    let open_map = async {
        app.sim.calls_held(128).await;
        bystander.get(&map).await
    };

    tokio::select! {
        _ = join_all((0..3).map(ask)) => panic!("the map waited for the pages that hang"),
        map = open_map => { map.assert_status(200).assert_says("sub-blocks are degraded"); }
    }

    assert!(app.sim.peak_concurrency() < 150);
}

#[tokio::test]
async fn the_lists_charts_are_read_in_steps() {
    let app = with_owners(20).await;
    let owner = app.owner().await;
    let asked_about = || {
        BTreeSet::from_iter(
            app.calls_to("/timeSeries")
                .into_iter()
                .map(|call| call.path),
        )
        .len()
    };

    owner.get("/").await.assert_status(200);
    assert!((1..=48).contains(&app.calls_to("/timeSeries").len()));
    let at_first = asked_about();

    owner.get("/").await.assert_status(200);
    assert!(asked_about() > at_first);
}
