//! The chooser for someone who is not signed in. Expectations are written out from Google's guide.

use serde_json::{Value, json};

use crate::harness::TestApp;

const BLOCKS: &str = "high_assurance=yes&over_90_days=yes";
const CALENDAR: &str = "high_assurance=yes&over_90_days=no&reserved=yes";
const SPOT: &str = "high_assurance=no&fault_tolerant=yes";
const FLEX: &str = "high_assurance=no&fault_tolerant=no&within_7_days=yes";
const ON_DEMAND: &str = "high_assurance=no&fault_tolerant=no&within_7_days=no";
const UNRESERVED: &str = "high_assurance=yes&over_90_days=no&reserved=no";

/// The flowchart's eight paths, and where each ends.
fn paths() -> [(String, &'static str); 8] {
    [
        (BLOCKS.into(), "capacity-blocks"),
        (CALENDAR.into(), "calendar"),
        (format!("{UNRESERVED}&fault_tolerant=yes"), "spot"),
        (
            format!("{UNRESERVED}&fault_tolerant=no&within_7_days=yes"),
            "flex-start",
        ),
        (
            format!("{UNRESERVED}&fault_tolerant=no&within_7_days=no"),
            "on-demand",
        ),
        (SPOT.into(), "spot"),
        (FLEX.into(), "flex-start"),
        (ON_DEMAND.into(), "on-demand"),
    ]
}

/// For each machine and path: `ok`, or the initials of the options that it has, nearest first.
#[rustfmt::skip]
const EXPECTED: [(&str, [&str; 8]); 10] = [
    ("a4x-max",  ["ok", "B",  "B",  "B",  "B",    "B",  "B",  "B"]),
    ("a4x",      ["ok", "B",  "B",  "B",  "B",    "B",  "B",  "B"]),
    ("a4",       ["ok", "ok", "ok", "ok", "CBFS", "ok", "ok", "CBFS"]),
    ("a3-ultra", ["ok", "ok", "ok", "ok", "CBFS", "ok", "ok", "CBFS"]),
    ("a3-mega",  ["ok", "ok", "ok", "ok", "CBFS", "ok", "ok", "CBFS"]),
    ("tpu7x",    ["ok", "ok", "ok", "ok", "ok",   "ok", "ok", "ok"]),
    ("v6e",      ["ok", "ok", "ok", "ok", "ok",   "ok", "ok", "ok"]),
    ("v5p",      ["ok", "ok", "ok", "ok", "ok",   "ok", "ok", "ok"]),
    ("n2",       ["OS", "OS", "ok", "OS", "ok",   "ok", "OS", "ok"]),
    ("c4a",      ["O",  "O",  "O",  "O",  "ok",   "O",  "O",  "ok"]),
];

fn option_of(initial: char) -> &'static str {
    match initial {
        'B' => "capacity-blocks",
        'C' => "calendar",
        'F' => "flex-start",
        'S' => "spot",
        'O' => "on-demand",
        other => panic!("no option begins with {other}"),
    }
}

fn fixed_fields(choice: &Value) -> Value {
    json!([
        choice["flowchart_option"],
        choice["supported"],
        choice["alternatives"]
    ])
}

#[tokio::test]
async fn all_eighty_combinations_end_at_an_option_that_the_machine_has() {
    let app = TestApp::start().await;
    let visitor = app.anonymous();
    let mut dead_ends = 0;
    for (machine, row) in EXPECTED {
        for ((answers, outcome), expected) in paths().into_iter().zip(row) {
            let address = format!("/choose?{answers}&machine={machine}");
            let is_offered = expected == "ok";
            let alternatives: Vec<_> = expected
                .chars()
                .filter(|_| !is_offered)
                .map(option_of)
                .collect();

            let choice = visitor.json(&address).await;
            assert_eq!(
                fixed_fields(&choice),
                json!([outcome, is_offered, alternatives]),
                "{address}"
            );
            assert_eq!(
                choice["recommended"],
                *alternatives.first().unwrap_or(&outcome),
                "{address}"
            );
            for alternative in choice["trade_offs"].as_array().unwrap() {
                assert_ne!(alternative["gives_up"], json!([]), "{address}");
            }
            let page = visitor.get(&address).await;
            assert_eq!(
                page.texts(".lead")[0].contains("is not offered"),
                !is_offered,
                "{page}"
            );
            assert_eq!(page.select(".wide .outcome.chosen").len(), 1, "{address}");
            dead_ends += usize::from(!is_offered);
        }
    }
    assert_eq!(dead_ends, 30);
    assert!(app.sim.calls().is_empty());
}

#[tokio::test]
async fn what_has_not_been_said_is_null() {
    let visitor = TestApp::start().await.anonymous();
    for (query, expected) in [
        ("", json!([null, null, []])),
        ("high_assurance=yes&machine=a4", json!([null, null, []])),
        (SPOT, json!(["spot", null, []])),
    ] {
        assert_eq!(
            fixed_fields(&visitor.json(&format!("/choose?{query}")).await),
            expected
        );
    }
}

#[tokio::test]
async fn the_result_gives_the_facts_and_what_happens_at_the_end() {
    let visitor = TestApp::start().await.anonymous();
    let page = visitor.get(&format!("/choose?{FLEX}&machine=a4")).await;

    page.assert_says("because you can do without high assurance, cannot be interrupted and will finish within 7 days");
    assert_eq!(page.fact("Provisioning model"), "Flex-start");
    assert_eq!(page.fact("Quota"), "Preemptible quota");
    assert_eq!(page.fact("Billing"), "Pay as you go");
    assert_eq!(page.fact("Pricing"), "Up to 53% off DWS pricing");
    assert_eq!(
        page.link("DWS pricing"),
        "https://cloud.google.com/products/dws/pricing"
    );
    assert!(page.fact("Ideal for").contains("Batch inference"));
    assert!(page.fact("At the end").contains("within 8 hours"));
    page.assert_says("Cluster Director guide as checked on 25 Dec 2026");
}

#[tokio::test]
async fn fine_print_shows_where_it_applies_and_only_there() {
    let visitor = TestApp::start().await.anonymous();
    for (words, (answers, applies), (other_answers, does_not)) in [
        ("access to TPU7x", (SPOT, "tpu7x"), (ON_DEMAND, "tpu7x")),
        (
            "resource-based commitment",
            (BLOCKS, "a4&days=365"),
            (BLOCKS, "a4&days=364"),
        ),
        ("login nodes only", (ON_DEMAND, "c4a"), (ON_DEMAND, "n2")),
        (
            "v5p is allocated on a best-effort basis",
            (BLOCKS, "v5p"),
            (BLOCKS, "v6e"),
        ),
        (
            "a chosen block or sub-block",
            (BLOCKS, "a4x"),
            (CALENDAR, "v6e"),
        ),
        (
            "Hyperdisk pools can be reserved",
            (BLOCKS, "a4"),
            (CALENDAR, "a4"),
        ),
        ("in Preview", (FLEX, "v6e"), (FLEX, "a4")),
    ] {
        visitor
            .get(&format!("/choose?{answers}&machine={applies}"))
            .await
            .assert_says(words);
        visitor
            .get(&format!("/choose?{other_answers}&machine={does_not}"))
            .await
            .assert_omits(words);
    }
}

#[tokio::test]
async fn a_farther_alternative_can_be_taken() {
    let visitor = TestApp::start().await.anonymous();
    let page = visitor
        .get(&format!("/choose?{ON_DEMAND}&machine=a4"))
        .await;
    page.assert_says("Use Calendar mode, the nearest option")
        .assert_says("Google may preempt the VMs");

    let page = visitor.submit(&page.form("Take Spot")).await;
    assert_eq!(page.fact("Provisioning model"), "Spot");
}

#[tokio::test]
async fn a_duration_answers_both_questions_about_time() {
    let visitor = TestApp::start().await.anonymous();
    for (query, expected) in [
        ("high_assurance=yes&reserved=yes&days=90", "calendar"),
        ("high_assurance=yes&days=91", "capacity-blocks"),
        ("high_assurance=no&fault_tolerant=no&days=7", "flex-start"),
        ("high_assurance=no&fault_tolerant=no&days=8", "on-demand"),
    ] {
        let choice = visitor.json(&format!("/choose?{query}")).await;
        assert_eq!(choice["flowchart_option"], expected);
        assert_eq!(choice["contradictions"], json!([]));
    }
}

#[tokio::test]
async fn contradictions_are_pointed_out_and_can_be_withdrawn() {
    let visitor = TestApp::start().await.anonymous();
    for (query, words) in [
        (
            format!("{BLOCKS}&within_7_days=yes"),
            "more than 90 days, but you will finish within 7",
        ),
        (
            format!("{BLOCKS}&reserved=no"),
            "but you want no reservation",
        ),
        (format!("{BLOCKS}&days=30"), "but the duration is 30 days"),
        (format!("{FLEX}&days=8"), "but the duration is 8 days"),
        (
            format!("{SPOT}&reserved=yes"),
            "but you want the capacity reserved",
        ),
        (format!("{BLOCKS}&machine=n2"), "but N2 has neither"),
        (
            format!("{SPOT}&machine=a4&option=on-demand"),
            "You picked On-demand",
        ),
    ] {
        let page = visitor.get(&format!("/choose?{query}")).await;
        page.assert_status(200).assert_says(words);
        visitor
            .submit(&page.form("Clear that answer"))
            .await
            .assert_omits("contradict");
    }
}

#[tokio::test]
async fn a_button_keeps_what_was_typed_and_leads_to_a_tidy_link() {
    let visitor = TestApp::start().await.anonymous();
    let form = visitor.get(&format!("/choose?{SPOT}")).await.form("Yes");

    let page = visitor
        .submit(&form.fill("machine", "a4").fill("days", "120"))
        .await;
    assert_eq!(
        page.address,
        "/choose?high_assurance=yes&machine=a4&days=120"
    );
    page.assert_says("Use Capacity blocks for A4.");
}

#[tokio::test]
async fn unknown_and_malformed_parameters_are_named() {
    let visitor = TestApp::start().await.anonymous();
    for (address, words) in [
        (
            "/choose?high_assurance=maybe",
            "“high_assurance” cannot be “maybe”",
        ),
        ("/choose?machine=h100", "“machine” cannot be “h100”"),
        (
            "/choose?colour=red&flavour=",
            "“colour” and “flavour” are not parameters",
        ),
        (
            "/choose?reserved=yes&reserved=no",
            "“reserved” is given twice",
        ),
        ("/choose?size=0", "“size” must be a whole number"),
        ("/choose?days=99999999999", "“days” must be a whole number"),
        ("/choose?start=2027-02-30", "“start” must be a date"),
        ("/choose?answer=reserved", "“answer” must be"),
        (
            "/choose?project=team-a&region=us-central1-c",
            "“region” must be a region",
        ),
        ("/choose?project=team-a", "“region” is needed"),
        ("/choose?partition=a&plan=x", "“plan” cannot be read"),
        ("/choose/compare?machine=h100", "“machine” cannot be “h100”"),
        ("/choose/compare?size=8", "“size” is not a parameter"),
        ("/choose/plan?machine=a4", "“machine” is not a parameter"),
        (
            "/choose/plan?login.size=two",
            "In the partition “login”: “size” must be",
        ),
    ] {
        visitor
            .get(address)
            .await
            .assert_status(400)
            .assert_says(words);
        let export = visitor.get(&format!("{address}&format=json")).await;
        let error = export.assert_status(400).json();
        assert!(
            error["error"]["advice"].as_str().unwrap().contains(words),
            "{error}"
        );
    }
}

#[tokio::test]
async fn a_mistake_loses_neither_what_was_typed_nor_the_other_answers() {
    let visitor = TestApp::start().await.anonymous();
    let form = visitor.get(&format!("/choose?{SPOT}")).await.form("Update");

    let page = visitor
        .submit(&form.fill("size", "\"><b>lots").fill("start", "soon"))
        .await;
    page.assert_status(400)
        .assert_says("Use Spot")
        .assert_says("“\"><b>lots” is not");
    assert_eq!(page.form("Update").values("size"), ["\"><b>lots"]);
    assert_eq!(page.form("Update").values("start"), ["soon"]);
}

#[tokio::test]
async fn the_comparison_has_five_options_on_eight_attributes() {
    let visitor = TestApp::start().await.anonymous();
    let rows = visitor.csv("/choose/compare").await;
    let column = |name: &str| {
        rows.iter()
            .map(|row| row[name].as_str())
            .collect::<Vec<_>>()
            .join(" | ")
    };

    assert_eq!(
        column("option"),
        "capacity-blocks | calendar | flex-start | spot | on-demand"
    );
    assert_eq!(rows[4]["machines"], "TPU7x, TPU v6e, TPU v5p, N2, C4A");
    assert_eq!(
        column("lifespan"),
        "Unlimited | Up to 90 days | Up to 7 days | Unlimited, until preempted | Unlimited"
    );
    assert_eq!(
        column("assurance"),
        "Very high | Very high | Best-effort | Best-effort | Best-effort"
    );
    assert_eq!(
        column("quota"),
        "Google increases it for you | None is charged | Preemptible quota | Preemptible quota | Standard quota"
    );
    assert_eq!(
        column("pricing"),
        "Up to 53% off | Up to 53% off | Up to 53% off | Up to 91% off | Standard prices"
    );
    assert_eq!(
        column("billing"),
        "The whole reserved period | The whole reserved period | Pay as you go | Pay as you go | Pay as you go"
    );
    assert_eq!(
        column("provisioning_model"),
        "Reservation-bound | Reservation-bound | Flex-start | Spot | Standard"
    );
    assert_eq!(
        visitor
            .get("/choose/compare")
            .await
            .table("Consumption options")
            .len(),
        8
    );
}

#[tokio::test]
async fn the_comparison_narrows_to_a_machine() {
    let visitor = TestApp::start().await.anonymous();
    let form = visitor.get("/choose/compare").await.form("Filter");
    let page = visitor.submit(&form.fill("machine", "n2")).await;
    page.assert_says("You can get N2 by Spot or On-demand, but not by Capacity blocks, Calendar mode or Flex-start.");
    assert_eq!(page.select("thead th").len(), 3);

    for (machine, expected) in [
        ("a4", ["Dense", "Dense"]),
        ("v6e", ["Dense", "Best-effort"]),
        ("v5p", ["Best-effort"; 2]),
    ] {
        let rows = visitor
            .csv(&format!("/choose/compare?machine={machine}"))
            .await;
        assert_eq!([&rows[0]["allocation"], &rows[1]["allocation"]], expected);
    }
}
