//! The operations that read, their errors, and the document that describes them.

use std::{fs, path::Path};

use axum::http::Method;
use jiff::SignedDuration;
use serde_json::{Value, json};

use super::{LIST, Script, assert_error, start, with_tokens};
use crate::{
    harness::{DEV, NOW, TRAIN, TestApp},
    watcher::watching,
};

fn column<'a>(rows: &'a Value, field: &str) -> Vec<&'a Value> {
    rows.as_array()
        .unwrap()
        .iter()
        .map(|row| &row[field])
        .collect()
}

#[tokio::test]
async fn the_document_is_public_and_is_the_one_in_the_docs() {
    let app = TestApp::start().await;
    let served = app.anonymous().get("/api/v1/openapi.json").await.json();
    let today = Path::new(env!("CARGO_TARGET_TMPDIR")).join("openapi.json");
    fs::write(&today, format!("{served:#}\n")).unwrap();

    let pin = Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs/openapi.json");
    let pinned: Value = serde_json::from_slice(&fs::read(pin).unwrap()).unwrap();
    assert!(
        served == pinned,
        "if scripts will still work, copy {today:?} to docs/"
    );
    assert_eq!(served["openapi"], "3.1.0");

    for (path, item) in served["paths"].as_object().unwrap() {
        let method = if item["get"].is_null() {
            Method::POST
        } else {
            Method::GET
        };
        let address = path.replace(['{', '}'], "");
        let anonymous = app.anonymous();
        let reply = anonymous
            .request(method, &address)
            .header("accept", "text/html")
            .send()
            .await;
        assert_error(&reply, 401, "signed-out");
    }
}

#[tokio::test]
async fn reservations_have_their_use_and_findings_and_name_what_is_missing() {
    let app = start().await;
    let script = Script::new(&app, "sim-owner");
    let list = script.read("/reservations").await;
    assert_eq!(column(&list["reservations"], "name").len(), 11);
    assert_eq!(column(&list["gaps"], "subject"), ["finance-quant"]);
    assert_eq!(list["gaps"][0]["error"]["code"], "permission-denied");
    assert_eq!(
        json!(
            script
                .read_all("/reservations?limit=4", "reservations")
                .await
        ),
        list["reservations"]
    );

    let degraded = script.read("/reservations?health=degraded&kind=gpu").await;
    let [a4x] = &degraded["reservations"].as_array().unwrap()[..] else {
        panic!("{degraded}")
    };
    assert_eq!(
        json!([a4x["unit"], a4x["reserved"], a4x["in_use"]]),
        json!(["gpus", 432, 288])
    );
    assert_eq!(a4x["findings"][0]["kind"], "degraded");

    let one = script
        .read(&format!("/{}", a4x["path"].as_str().unwrap()))
        .await;
    assert_eq!(one["findings"], a4x["findings"]);
    let heaviest = &one["use"]["projects"][0];
    assert_eq!(
        json!([heaviest["project"]["id"], heaviest["amount"]]),
        json!(["team-llm", 288])
    );
}

#[tokio::test]
async fn an_end_is_that_of_the_pages_and_a_gap_says_when_it_may_be_sooner() {
    let path = "projects/gpu-platform/zones/europe-west4-b/reservations/a4-inference";
    let list = "/reservations?project=gpu-platform&zone=europe-west4-b";
    let app = start().await;

    for (token, end, gaps) in [
        ("sim-owner", "2027-01-06", json!([])),
        ("sim-viewer", "2027-05-30", json!([path])),
    ] {
        let script = Script::new(&app, token);
        let page = script.get(&format!("/{path}?format=json")).await.json();
        let (all, one) = (
            script.read(list).await,
            script.read(&format!("/{path}")).await,
        );

        assert!(page["ends_at"].as_str().unwrap().starts_with(end));
        for (reply, reservation) in [(&all, &all["reservations"][0]), (&one, &one)] {
            assert_eq!(reservation["ends_at"], page["ends_at"]);
            assert_eq!(json!(column(&reply["gaps"], "subject")), gaps);
        }
        app.fail_reads("/commitments");
    }
}

#[tokio::test]
async fn sub_blocks_are_paged_and_those_that_cannot_be_read_are_never_an_empty_list() {
    let app = start().await;
    let script = Script::new(&app, "sim-owner");
    let all = script
        .read_all(&format!("{TRAIN}/sub-blocks?limit=20"), "sub_blocks")
        .await;
    assert_eq!(all.len(), 48);
    let seventh = &all[6];
    assert_eq!(
        json!([
            seventh["health"],
            seventh["degraded_hosts"],
            seventh["projects"][0]["id"]
        ]),
        json!(["degraded", 2, "team-vision"])
    );

    let viewer = Script::new(&app, "sim-viewer");
    app.fail_reads("ironwood-train-block-0002/reservationSubBlocks");
    let partial = viewer.read(&format!("{TRAIN}/sub-blocks")).await;
    assert_eq!(column(&partial["sub_blocks"], "name").len(), 24);
    assert_eq!(
        column(&partial["gaps"], "subject"),
        ["ironwood-train-block-0002"]
    );
    app.fail_reads("ironwood-dev/reservationBlocks");
    assert_error(
        &viewer.get(&format!("/api/v1{DEV}/sub-blocks")).await,
        502,
        "upstream-error",
    );
}

#[tokio::test]
async fn fit_gives_a_verdict_and_says_when_it_rests_on_old_data() {
    let app = start().await;
    let script = Script::new(&app, "sim-owner");
    let fit = async |query| script.read(&format!("{DEV}/fit?{query}")).await;
    let fits = fit("shape=4x4x4").await;
    assert_eq!(
        json!([
            fits["verdict"],
            fits["placement"][0]["takes"],
            fits["freshness"]["stale"]
        ]),
        json!(["fits", 64, null])
    );
    assert_eq!(fit("shape=4x4x4&slices=2").await["verdict"], "no");

    let anywhere = script.read("/fit?shape=4x4x8&project=team-vision").await;
    assert_eq!(anywhere["verdict"], "fits");
    assert_eq!(anywhere["reservations"][0]["reservation"], TRAIN[1..]);

    app.advance(SignedDuration::from_mins(2));
    app.fail_reads("ironwood-dev");
    assert_eq!(
        fit("shape=4x4x4&refresh=true").await["freshness"]["stale"]["code"],
        "upstream-error"
    );
}

#[tokio::test]
async fn a_verdict_from_the_catalog_says_so_and_is_never_proof() {
    let app = start().await;
    let owner = app.owner().await;
    let draft = owner.get(&format!("{DEV}/listing")).await;
    owner.submit(&draft.form("List in the catalog")).await;
    let answer = Script::new(&app, "sim-requester")
        .read("/fit?shape=4x4x4")
        .await;
    let listed = &answer["reservations"][0];
    assert_eq!(listed["catalog_read_at"], json!(NOW));
    assert_eq!(
        json!([answer["verdict"], listed["placement"]]),
        json!(["may-fit", []])
    );
}

#[tokio::test]
async fn events_and_usage_are_those_of_the_pages() {
    let app = with_tokens(watching(TestApp::builder())).start().await;
    for _ in 0..2 {
        app.run_jobs().await;
        app.advance(SignedDuration::from_hours(6));
    }
    let (script, browser) = (Script::new(&app, "sim-owner"), app.owner().await);
    let summaries = |events: &Value| {
        let mut all = Vec::from_iter(column(events, "summary").iter().map(ToString::to_string));
        all.sort();
        all
    };
    for path in [
        "/events?",
        "/events?kind=degraded&",
        &format!("{TRAIN}/events?"),
    ] {
        let paged = script.read_all(&format!("{path}limit=2"), "events").await;
        assert!(paged.len() > 2, "{path}");
        let page = browser.get(&format!("{path}format=json")).await.json();
        assert_eq!(summaries(&json!(paged)), summaries(&page["events"]));
    }
    let stranger = Script::new(&app, "sim-requester").read("/events").await;
    assert_eq!(stranger["events"], json!([]));

    let path = format!("{TRAIN}/usage");
    let (one, page) = (script.read(&path).await, browser.json(&path).await);
    for field in [
        "reserved_hours",
        "used_hours",
        "idle_hours",
        "observed_percent",
    ] {
        assert!(one[field].as_f64().unwrap() > 0.);
        assert_eq!(one[field], page[field]);
    }
    assert_eq!(one["used_by_project"][0]["project"]["id"], "team-llm");
    let all = script
        .read_all("/usage?limit=2&project=ml-infra-prod", "reservations")
        .await;
    assert_eq!(all.len(), 3);
    assert_eq!(all[0]["used_hours"], one["used_hours"]);

    let unobserved = script
        .read(&format!("{path}?from=2020-01-01&to=2020-01-31"))
        .await;
    assert_eq!(
        json!([unobserved["observed_percent"], unobserved["idle_hours"]]),
        json!([0.0, null])
    );
}

#[tokio::test]
async fn every_error_has_one_shape_and_names_its_cause() {
    let app = start().await;
    let script = Script::new(&app, "sim-owner");
    let first = script.read("/reservations?limit=1").await;
    let cursor = first["next_cursor"].as_str().unwrap();
    for (path, words) in [
        ("/reservations?helth=degraded", "“helth” is not a parameter"),
        ("/reservations?limit=0", "from 1 to 500"),
        ("/reservations?limit=501", "from 1 to 500"),
        ("/reservations?cursor=%00", "next_cursor"),
        (&format!("/changes?cursor={cursor}"), "next_cursor"),
        ("/events?from=yesterday", "a date such as"),
        ("/fit", "Give “shape”"),
        (&format!("{DEV}/fit?shape=3x3x3"), "Try"),
        ("/projects/No_Such/zones/z/reservations/r", "No_Such"),
        ("/projects/%FF/zones/z/reservations/r", "UTF-8"),
    ] {
        let reply = script.get(&format!("/api/v1{path}")).await;
        assert!(
            assert_error(&reply, 400, "invalid-request").contains(words),
            "{}",
            reply.body
        );
    }
    for path in ["", "/nothing", "/changes/%FF", &format!("{DEV}-gone")] {
        assert_error(
            &script.get(&format!("/api/v1{path}")).await,
            404,
            "not-found",
        );
    }
    let too_long = script
        .get(&format!("{LIST}?zone={}", "z".repeat(50_000)))
        .await;
    assert_error(&too_long, 414, "url-too-long");
    let deletion = script.send(Method::DELETE, LIST, None).await;
    assert_error(&deletion, 405, "method-not-allowed");
    assert_eq!(deletion.header("allow"), Some("GET,HEAD"));
}
