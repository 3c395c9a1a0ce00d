//! All reservations: what shows, what needs attention, and filters, order and paging.

use jiff::SignedDuration;
use serde_json::json;
use sim::{Hardware, Reservation};

use crate::harness::{Browser, NOW, TestApp};

async fn names(browser: &Browser, address: &str) -> Vec<String> {
    browser
        .get(address)
        .await
        .column("Reservations", "Reservation")
}

fn reservation(name: &str, hardware: Hardware) -> Reservation {
    Reservation::new("ml-infra-dev", "us-central1-c", name, hardware)
}

/// An app in which `ml-infra-dev` is the only owner project, and owns just these.
async fn owning(reservations: impl IntoIterator<Item = Reservation>) -> TestApp {
    TestApp::builder()
        .world(|world| world.reservations = reservations.into_iter().collect())
        .owner_projects(&["ml-infra-dev"])
        .start()
        .await
}

#[tokio::test]
async fn each_row_has_hardware_use_health_sharing_and_end() {
    let app = TestApp::start().await;
    let rows = app.owner().await.get("/").await.table("Reservations");
    let row = |name: &str| {
        let row = rows.iter().find(|row| row["Reservation"] == name).unwrap();
        ["Hardware", "In use", "Health", "Sharing", "Ends"]
            .map(|column| row[column].as_str())
            .join(" | ")
    };

    assert_eq!(rows.len(), 11);
    assert_eq!(
        row("ironwood-train"),
        "TPU7x | 2,164 of 3,072 chips | Degraded | 5 projects + Vertex AI | 18 Jun 2029"
    );
    assert_eq!(
        row("v3-legacy"),
        "TPU v3 | 16 of 32 chips | Health unknown | Not shared | No end date"
    );
}

#[tokio::test]
async fn what_needs_attention_is_on_top_most_urgent_first() {
    let app = TestApp::start().await;
    let fleet = app.owner().await.get("/").await;

    let items = fleet.texts("#attention li");
    let expected = [
        "Degraded ironwood-train 2 of 48 sub-blocks, 1 team affected",
        "Unreadable finance-quant",
        "Maintenance ironwood-train",
        "Ending soon v5p-finetune Ends in 12 days",
        "Commitment a4-inference a4-one-year ends in 61 days",
        "Mostly idle ironwood-dev",
        "Mostly idle a4-inference",
        "Degraded a4x-pretrain 1 of 6 sub-blocks, no VM affected",
    ];
    assert_eq!(items.len(), expected.len(), "{items:#?}");
    for (item, start) in items.iter().zip(expected) {
        assert!(item.starts_with(start), "{items:#?}");
    }
    fleet.assert_says(
        "Of 11 reservations, 2 are degraded, 1 ends within 30 days and 2 are mostly idle.",
    );
}

#[tokio::test]
async fn attention_begins_at_thirty_days_and_below_a_quarter_in_use() {
    let with = |name, hours_left, vms| Reservation {
        ends: Some(NOW + SignedDuration::from_hours(hours_left)),
        ..reservation(name, Hardware::A4)
            .with_size(100)
            .used_by(1, vms)
    };
    let app = owning([with("fine", 721, 25), with("worrying", 720, 24)]).await;

    let fleet = app.owner().await.get("/").await;

    assert_eq!(fleet.texts("#attention .name"), ["worrying", "worrying"]);
}

#[tokio::test]
async fn a_project_that_cannot_be_read_is_a_named_gap_and_totals_are_partial() {
    let app = TestApp::start().await;
    let owner = app.owner().await;

    let fleet = owner.get("/").await;
    fleet
        .assert_status(200)
        .assert_says("finance-quant for a role with the permission compute.reservations.list")
        .assert_says("partial total");
    owner
        .get("/?project=gpu-platform")
        .await
        .assert_omits("partial total");
}

#[tokio::test]
async fn nothing_readable_is_not_shown_as_nothing_owned() {
    let app = TestApp::start().await;
    let unreadable = app.requester().await.get("/").await;
    unreadable
        .assert_says("You cannot read the reservations of the owner projects on your list.")
        .assert_says("This may leave out reservations of finance-quant")
        .assert_omits("own no reservations");
    assert_eq!(unreadable.link("Browse the catalog"), "/catalog");

    let app = owning([]).await;
    app.owner()
        .await
        .get("/")
        .await
        .assert_says("These projects own no reservations");
}

#[tokio::test]
async fn each_shape_is_counted_in_its_own_unit_and_units_are_never_added() {
    let app = owning([
        reservation("gpu", Hardware::A4).with_size(16).used_by(1, 3),
        reservation("neither", Hardware::A4)
            .with_size(5)
            .with_overrides(json!({ "specificReservation": null })),
        reservation("tpu", Hardware::V5p)
            .with_size(64)
            .with_overrides(json!({ "aggregateReservation": { "inUseResources": null } })),
    ])
    .await;

    let fleet = app.owner().await.get("/").await;

    assert_eq!(
        fleet.column("Reservations", "In use"),
        [
            "0 of 64 chips",
            "3 of 16 VMs (24 of 128 GPUs)",
            "Not reported"
        ]
    );
    assert!(fleet.column("Reservations", "Hardware")[2].starts_with("Unknown"));
    assert_eq!(
        fleet.texts(".stat-value"),
        ["0 of 64 chips", "24 of 128 GPUs"]
    );
}

#[tokio::test]
async fn filters_are_in_the_link_and_combine() {
    let app = TestApp::start().await;
    let owner = app.owner().await;
    for (query, expected) in [
        ("q=IRONWOOD", &["ironwood-train", "ironwood-dev"][..]),
        ("q=compiler+kernel", &["ironwood-dev"]),
        ("project=research-sandbox", &["trillium-lab"]),
        ("project=274856913047", &["trillium-lab"]),
        ("zone=us-central1-b", &["a4x-pretrain", "login-nodes"]),
        ("kind=gpu", &["a4x-pretrain", "a4-inference"]),
        ("health=degraded&kind=tpu", &["ironwood-train"]),
        ("sharing=local&project=gpu-platform", &["login-nodes"]),
    ] {
        assert_eq!(
            names(&owner, &format!("/?{query}")).await,
            expected,
            "{query}"
        );
    }
    owner
        .get("/?q=nothing-like-it")
        .await
        .assert_says("No reservation matches");
}

#[tokio::test]
async fn the_filter_form_keeps_the_other_filters_and_the_order() {
    let app = TestApp::start().await;
    let owner = app.owner().await;
    let form = owner
        .get("/?kind=gpu&sort=name&order=desc")
        .await
        .form("Filter");

    let fleet = owner.submit(&form.fill("q", "platform")).await;

    assert_eq!(
        fleet.column("Reservations", "Reservation"),
        ["a4x-pretrain", "a4-inference"]
    );
}

#[tokio::test]
async fn a_heading_sorts_and_then_reverses_with_missing_values_last() {
    let app = TestApp::start().await;
    let owner = app.owner().await;

    let soonest = owner
        .click(&owner.get("/?project=gpu-platform").await, "Ends")
        .await;
    let latest = owner.click(&soonest, "Ends").await;

    assert_eq!(
        soonest.column("Reservations", "Reservation"),
        ["a4-inference", "a4x-pretrain", "login-nodes"]
    );
    assert_eq!(
        latest.column("Reservations", "Reservation"),
        ["a4x-pretrain", "a4-inference", "login-nodes"]
    );
    assert_eq!(
        names(&owner, "/?project=gpu-platform&sort=use&order=desc").await,
        ["login-nodes", "a4x-pretrain", "a4-inference"]
    );
}

#[tokio::test]
async fn a_long_list_is_paged_and_its_export_is_not() {
    let all: Vec<_> = (100..160).map(|number| format!("pool-{number}")).collect();
    let app = owning(
        all.iter()
            .map(|name| reservation(name, Hardware::V5p).with_size(4)),
    )
    .await;
    let owner = app.owner().await;

    let first = owner.get("/").await;
    let second = owner.click(&first, "Next").await;

    assert_eq!(first.column("Reservations", "Reservation"), all[..50]);
    assert_eq!(second.column("Reservations", "Reservation"), all[50..]);
    second.assert_says("51 to 60 of 60");
    assert_eq!(
        names(&owner, "/?page=18446744073709551615").await,
        all[50..]
    );
    assert_eq!(owner.click(&second, "CSV").await.csv().len(), 60);
}

#[tokio::test]
async fn a_parameter_that_makes_no_sense_is_named() {
    let app = TestApp::start().await;
    let owner = app.owner().await;
    for (query, message) in [
        ("sort=price", "“sort” cannot be “price”"),
        ("page=0", "“page” must be a whole number from 1 up"),
        ("page=-1", "“-1” is not"),
        ("zone=us/central", "“zone” must be a zone"),
        ("kind=tpu&kind=gpu", "“kind” is given twice"),
    ] {
        owner
            .get(&format!("/?{query}"))
            .await
            .assert_status(400)
            .assert_says(message);
    }
}

#[tokio::test]
async fn one_name_in_two_zones_and_two_projects_is_four_reservations() {
    let app = TestApp::with_world(|world| {
        for project in ["ml-infra-dev", "gpu-platform"] {
            for zone in ["us-east5-a", "us-east5-b"] {
                world.add_reservation(Reservation::new(project, zone, "twin", Hardware::V5p));
            }
        }
    })
    .await;
    let owner = app.owner().await;
    assert_eq!(names(&owner, "/?q=twin").await, ["twin"; 4]);

    let which = owner
        .get("/search?q=projects/gpu-platform/reservations/twin")
        .await;
    which.assert_says("2 results match");
    assert_eq!(
        which.column("Results", "Where"),
        ["gpu-platform, us-east5-a", "gpu-platform, us-east5-b"]
    );

    let path = "/projects/gpu-platform/zones/us-east5-b/reservations/twin";
    assert_eq!(
        owner.get(&format!("/search?q={path}")).await.location(),
        path
    );
}
