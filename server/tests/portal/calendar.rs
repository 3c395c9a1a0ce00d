//! The calendar, commitments, future reservations, and what a reservation's end means.

use jiff::{SignedDuration, Timestamp};
use serde_json::json;
use sim::{Block, Hardware, Maintenance, SubBlock, World, demo, permission};

use crate::harness::{Browser, NOW, TRAIN, TestApp};

const A4: &str = "/projects/gpu-platform/zones/europe-west4-b/reservations/a4-inference";
const V5P: &str = "/projects/ml-infra-prod/zones/us-east5-a/reservations/v5p-finetune";

fn in_days(days: i64) -> Timestamp {
    NOW + SignedDuration::from_hours(24 * days)
}

async fn titles(browser: &Browser, query: &str) -> Vec<String> {
    browser
        .get(&format!("/calendar?{query}"))
        .await
        .texts(".dates tbody th a")
}

async fn end_in_list(browser: &Browser) -> String {
    browser
        .get("/?q=a4-inference&refresh=1")
        .await
        .column("Reservations", "Ends")
        .remove(0)
}

async fn lend(owner: &Browser, project: &str, until: &str) {
    let review = owner
        .review(TRAIN, &format!("add={project}&until={until}"))
        .await;
    owner.apply(&review).await;
}

#[tokio::test]
async fn every_kind_of_date_is_listed_soonest_first_with_a_link_that_opens() {
    let app = TestApp::start().await;
    let owner = app.owner().await;
    lend(&owner, "team-robotics", "2026-11-10").await;

    let page = owner.get("/calendar").await;

    assert_eq!(
        page.texts(".dates tbody th a")[..8],
        [
            "Last day of team-robotics on ironwood-train",
            "Maintenance on ironwood-train",
            "v5p-finetune ends",
            "trillium-next starts",
            "Last time to cancel a4-expansion",
            "a4-inference ends",
            "Commitment a4-one-year ends",
            "a4-expansion starts",
        ]
    );
    page.assert_says(
        "In the next 90 days: 1 maintenance window, 2 reservations start, 2 reservations end",
    )
    .assert_says("Next: Last day of team-robotics on ironwood-train (in 4 days).")
    .assert_says("finance-quant")
    .assert_omits("Some dates may be missing");
    assert_eq!(page.select(".timeline-row").len(), 5);
    for link in &page.select(".dates tbody th a")[..8] {
        let address = link.attr("href").unwrap().split('#').next().unwrap();
        owner.get(address).await.assert_status(200);
    }
    assert_eq!(
        titles(&owner, "kind=lock").await,
        ["Last time to cancel a4-expansion"]
    );

    app.advance(SignedDuration::from_hours(5 * 24));
    let later = app.owner().await.get("/calendar?kind=loan").await;
    later.assert_says("No dates in the next 90 days. 1 item is overdue.");
}

#[tokio::test]
async fn a_project_sees_what_it_owns_or_may_use_and_only_its_own_loans() {
    let app = TestApp::start().await;
    let owner = app.owner().await;
    lend(&owner, "team-robotics", "2026-11-10").await;
    let form = owner.get("/calendar").await.form("Filter");

    for typed in ["team-vision", " projects/team-vision ", "318640927153"] {
        let page = owner.submit(&form.clone().fill("project", typed)).await;
        page.assert_says("Maintenance on ironwood-train")
            .assert_says("a4-expansion starts");
        page.assert_omits("v5p-finetune")
            .assert_omits("Last day of");
    }
    assert_eq!(
        titles(&owner, "project=ml-infra-prod&kind=loan")
            .await
            .len(),
        1
    );
    owner
        .get("/calendar?project=team-typo")
        .await
        .assert_says("team-typo could not be looked up");
    owner
        .get("/calendar?project=a+b/c")
        .await
        .assert_status(400);
}

#[tokio::test]
async fn a_borrower_sees_only_the_dates_of_their_own_loans() {
    let app = TestApp::start().await;
    let owner = app.owner().await;
    lend(&owner, "team-robotics", "2026-11-10").await;
    lend(&owner, "team-ranking", "2026-11-11").await;
    let requester = app.requester().await;

    assert_eq!(
        titles(&requester, "").await,
        [
            "Last day of team-robotics on ironwood-train",
            "Maintenance on ironwood-train",
            "ironwood-train ends"
        ]
    );
    for format in ["json", "ics"] {
        let body = requester
            .get(&format!("/calendar?format={format}"))
            .await
            .body
            .replace("\r\n ", "");
        for hidden in ["team-ranking", "Main training pool", "three-year", "hosts"] {
            assert!(!body.contains(hidden), "{hidden} in {body}");
        }
    }
}

#[tokio::test]
async fn a_second_download_has_the_same_uids_and_a_higher_sequence() {
    let app = TestApp::start().await;
    let owner = app.owner().await;
    let download = async || {
        let file = owner.get("/calendar?format=ics").await;
        assert_eq!(
            file.header("content-type"),
            Some("text/calendar; charset=utf-8")
        );
        file.body.replace("\r\n ", "")
    };
    let values = |file: &str, key: &str| {
        let mut found: Vec<_> = file
            .lines()
            .filter_map(|line| line.strip_prefix(key))
            .map(str::to_owned)
            .collect();
        found.sort();
        found
    };
    let first = download().await;

    app.advance(SignedDuration::from_mins(11));
    app.reservation(TRAIN, |train| {
        train.blocks[1].maintenance = Some(Maintenance::pending(in_days(11)))
    });
    // Google makes the reservation that was asked for.
    app.sim.edit(|world| {
        let made = world.future_reservations.remove(0).wanted;
        world.add_reservation(made);
    });
    let second = download().await;

    assert_eq!(values(&first, "UID:"), values(&second, "UID:"));
    assert!(values(&first, "SEQUENCE:")[0] < values(&second, "SEQUENCE:")[0]);
    assert!(second.contains("DTSTART:20261117T080000Z") && !first.contains("DTSTART:20261117"));
    assert!(first.contains(&format!("URL:https://berth.test{TRAIN}/maintenance\r\n")));
    assert!(values(&first, "X-WR-CALDESC:")[0].contains("finance-quant"));
}

#[tokio::test]
async fn a_block_with_its_own_window_gets_an_entry_and_one_with_no_date_is_named() {
    let app = TestApp::start().await;
    app.reservation(TRAIN, |train| {
        train.blocks[0].maintenance = Some(Maintenance::pending(in_days(3)))
    });
    app.reservation(A4, |a4| a4.overrides = json!({"resourceStatus": {"reservationMaintenance": {"maintenancePendingCount": 2}}}));

    let page = app.owner().await.get("/calendar?kind=maintenance").await;

    assert_eq!(
        page.texts(".dates tbody th a"),
        [
            "Maintenance on ironwood-train",
            "Maintenance on ironwood-train, block 0002"
        ]
    );
    page.assert_says("Google gives no date for the maintenance of a4-inference");
}

#[tokio::test]
async fn the_calls_depend_on_the_owner_projects_and_not_on_2_000_reservations() {
    let owners: Vec<_> = (0..50)
        .map(|index| format!("bench-owner-{index:02}"))
        .collect();
    let world = |world: &mut World| {
        *world = World::benchmark(1, NOW);
        let block = Block::new([SubBlock::new(Hardware::A4)])
            .with_maintenance(Maintenance::pending(in_days(5)));
        for (index, each) in world.reservations.iter_mut().enumerate() {
            (each.ends, each.commitment) = (Some(in_days(40)), Some("term".to_owned()));
            each.blocks = vec![block.clone(); if index % 40 == 0 { 2 } else { 0 }];
        }
    };
    let builder = TestApp::builder()
        .world(world)
        .owner_projects(&Vec::from_iter(owners.iter().map(String::as_str)));
    let app = builder.start().await;
    let owner = app.owner().await;
    app.sim.clear_calls();

    let page = owner.get("/calendar").await;

    assert_eq!(app.sim.calls().len(), 3 * 50 + 20);
    page.assert_says("1 to 50 of 2,050")
        .assert_says("The blocks were not read for");
    assert_eq!(page.select(".timeline-row").len(), 20);
}

#[tokio::test]
async fn a_gpu_commitment_ends_its_reservation_unless_it_renews() {
    let app = TestApp::start().await;
    let owner = app.owner().await;

    assert_eq!(end_in_list(&owner).await, "6 Jan 2027 with commitment");
    let overview = owner.get(A4).await;
    overview
        .assert_says("Ends 6 Jan 2027")
        .assert_says("3 VMs of team-ranking will be deleted on 6 Jan 2027");
    assert_eq!(
        overview.fact("Commitments"),
        "a4-one-year Plan: 1 year. Ends 6 Jan 2027 (in 61 days). Does not renew."
    );
    owner.get("/").await.assert_says(
        "a4-one-year ends in 61 days, on 6 Jan 2027, and Google then deletes the reservation",
    );

    app.sim.edit(|world| {
        world
            .commitments
            .iter_mut()
            .for_each(|each| each.auto_renew = true)
    });
    assert_eq!(end_in_list(&owner).await, "30 May 2027");
    owner
        .get(A4)
        .await
        .assert_says("Renews automatically")
        .assert_omits("will be deleted");
    owner
        .get("/")
        .await
        .assert_says("a4-one-year renews in 61 days");
}

#[tokio::test]
async fn a_commitment_needs_attention_from_90_days_and_does_not_end_tpus() {
    let app = TestApp::start().await;
    let owner = app.owner().await;
    for (days, needs_attention) in [(91, false), (90, true)] {
        app.sim
            .edit(|world| world.commitments[0].ends = in_days(days));
        let list = owner.get("/?q=ironwood-train&refresh=1").await;
        assert_eq!(
            list.text().contains("ironwood-three-year ends"),
            needs_attention
        );
        assert_eq!(list.column("Reservations", "Ends"), ["18 Jun 2029"]);
    }

    let form = owner
        .get(&format!(
            "{TRAIN}/attention?item=commitment/ironwood-three-year"
        ))
        .await
        .form("Acknowledge");
    owner
        .submit(
            &form
                .fill("note", "Renewal agreed")
                .fill("until", "2026-12-01"),
        )
        .await;
    assert!(
        owner
            .get("/")
            .await
            .texts("#acknowledged")
            .concat()
            .contains("ironwood-three-year ends")
    );
}

#[tokio::test]
async fn what_cannot_be_read_is_said_and_never_taken_for_no_end() {
    let app = TestApp::with_world(|world| {
        world.revoke(demo::OWNER, "gpu-platform", &[permission::COMMITMENTS_LIST])
    })
    .await;
    app.fail_reads("ml-infra-dev/aggregated/futureReservations");
    let owner = app.owner().await;

    assert_eq!(end_in_list(&owner).await, "30 May 2027 or sooner");
    app.reservation(A4, |a4| a4.ends = None);
    assert_eq!(end_in_list(&owner).await, "Unknown");
    owner
        .get(A4)
        .await
        .assert_says("compute.commitments.list")
        .assert_omits("No end date");
    for address in ["/", "/calendar"] {
        let page = owner.get(address).await;
        page.assert_says("ommitments of gpu-platform could not be read");
        page.assert_says("reservations of ml-infra-dev could not be read");
    }
    let rows = owner.csv("/calendar").await;
    assert!(
        rows.iter()
            .any(|row| row["problem"].contains("compute.commitments.list"))
    );
}

#[tokio::test]
async fn future_reservations_are_listed_with_their_status_until_they_start() {
    let app = TestApp::start().await;
    let owner = app.owner().await;
    let listed = async |query: &str| {
        let page = owner.get(&format!("/?refresh=1&{query}")).await;
        page.texts("#future tbody tr")
    };

    assert_eq!(
        listed("").await,
        [
            "trillium-next ml-infra-dev · us-east5-b Procuring TPU v6e, 256 chips 26 Nov 2026 26 Nov 2027 Locked",
            "a4-expansion gpu-platform · us-central1-b Approved A4, 256 GPUs 25 Jan 2027 25 Jan 2028 30 Nov 2026",
        ]
    );
    assert_eq!(listed("kind=tpu").await.len(), 1);

    app.sim
        .edit(|world| world.future_reservations[0].status = "DECLINED".to_owned());
    assert!(listed("kind=gpu").await[0].contains("Declined"));
    assert_eq!(titles(&owner, "kind=start").await, ["trillium-next starts"]);

    app.reservation(
        "/projects/ml-infra-dev/zones/us-east5-b/reservations/trillium-next",
        |next| next.starts = Some(NOW),
    );
    assert!(listed("kind=tpu").await.is_empty());
}

#[tokio::test]
async fn a_reservation_near_its_end_says_what_is_lost_and_where_to_go() {
    let app = TestApp::start().await;
    let owner = app.owner().await;

    let overview = owner.get(V5P).await;

    overview.assert_says("48 VMs of team-llm will be deleted on 18 Nov 2026.");
    assert_eq!(
        overview.link("See where else they fit"),
        "/fit?shape=4x4x12&project=team-llm"
    );
    assert_eq!(
        overview.link("Choose replacement capacity"),
        "/choose?high_assurance=yes&machine=v5p&size=256&days=60&start=2026-11-18"
    );
    for link in ["See where else they fit", "Choose replacement capacity"] {
        owner.click(&overview, link).await.assert_status(200);
    }
    app.viewer()
        .await
        .get(V5P)
        .await
        .assert_says("VMs of unknown projects (192 chips) will be deleted");
    assert!(owner.get(TRAIN).await.select("#ending").is_empty());

    let nodes = "/projects/gpu-platform/zones/us-central1-b/reservations/login-nodes";
    app.reservation(nodes, |nodes| nodes.ends = Some(in_days(2)));
    owner
        .get(nodes)
        .await
        .assert_says("6 VMs of gpu-platform will lose reserved capacity on 8 Nov 2026");
}

#[tokio::test]
async fn the_list_is_by_size_within_each_kind_unless_it_is_sorted_otherwise() {
    let app = TestApp::start().await;
    let owner = app.owner().await;

    let by_name = owner.get("/?sort=name").await;
    let names = owner
        .click(&by_name, "Sort by size")
        .await
        .column("Reservations", "Reservation");

    assert_eq!(
        names[..3],
        ["ironwood-train", "trillium-serve", "v5p-finetune"]
    );
    assert_eq!(
        names[7..],
        [
            "trillium-next",
            "a4x-pretrain",
            "a4-inference",
            "login-nodes"
        ]
    );
}

#[tokio::test]
async fn a_loan_that_outlasts_a_gpu_commitment_gets_a_warning() {
    let app = TestApp::start().await;
    let committed = "/projects/gpu-platform/zones/europe-west4-b/reservations/a4-inference";
    let lend = "add=team-robotics&until=2027-03-01";

    let review = app.owner().await.review(committed, lend).await;
    review.assert_says("The reservation ends during the loan, on 6 Jan 2027");

    app.fail_reads("/commitments");
    let review = app
        .owner()
        .await
        .review(committed, &format!("{lend}&refresh=1"))
        .await;
    assert!(
        review
            .texts(".panel > .loan-checks li")
            .iter()
            .any(|warning| warning.contains("The reservation"))
    );
    review.assert_omits("ends after the loan");
}

#[tokio::test]
async fn fit_launch_and_diagnose_go_by_the_end_that_a_gpu_commitment_gives() {
    let app = TestApp::start().await;
    let end = NOW + SignedDuration::from_mins(2);
    app.sim.edit(|world| {
        world
            .commitments
            .iter_mut()
            .for_each(|each| each.ends = end)
    });
    let owner = app.owner().await;
    let diagnosis = "/diagnose?reservation=a4-inference&project=gpu-platform&vms=2";
    let pages = [
        format!("{A4}/fit?vms=2"),
        format!("{A4}/launch"),
        "/fit?vms=2".to_owned(),
    ];
    let all_say = async |words: &str| {
        for page in &pages {
            owner.get(page).await.assert_says(words);
        }
    };

    all_say("on 6 Nov 2026, and jobs end with the reservation.").await;
    owner
        .get(diagnosis)
        .await
        .assert_says("a4-inference ends on 6 Nov 2026.");
    assert_eq!(app.calls_to("/commitments").len(), 1);

    app.advance(SignedDuration::from_mins(3));
    all_say("The reservation ended on 6 Nov 2026, 08:02 UTC.").await;
    assert_eq!(owner.json(&pages[0]).await["verdict"], "no");
    assert_eq!(owner.json(diagnosis).await["causes"], json!(["ended"]));
    owner
        .get(&format!("{A4}/fit"))
        .await
        .assert_says("The reservation ended")
        .assert_omits("may fit");

    // Google now reports the commitment as expired, and still lists the reservation.
    app.advance(SignedDuration::from_mins(10));
    let expired = "a4-one-year expired on 6 Nov 2026, so Google may delete the reservation";
    all_say(expired).await;
    owner.get(diagnosis).await.assert_says(expired);

    app.fail_reads("/commitments");
    let viewer = app.viewer().await;
    for page in [pages[0].as_str(), diagnosis] {
        viewer
            .get(page)
            .await
            .assert_says("may end with its commitment, whose end date is unknown");
    }
    viewer
        .get("/choose?machine=a4")
        .await
        .assert_says("or sooner with its commitment");
}
