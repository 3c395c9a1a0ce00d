//! `format=json` and `format=csv`, whose fields are public interface.

use serde_json::json;
use sim::demo;

use crate::{
    harness::{DEV, TestApp},
    pool::{POOL_SHARING, TEAM_A, pool_shared_with},
};

#[tokio::test]
async fn sharing_has_its_fixed_fields() {
    let app = pool_shared_with([TEAM_A, demo::TEAM_STEALTH]).await;
    let owner = app.owner().await;

    let sharing = owner.json(POOL_SHARING).await;

    assert_eq!(
        [&sharing["share_type"], &sharing["vertex_ai"]],
        [&json!("projects"), &json!(false)]
    );
    let consumers = sharing["consumers"].as_array().unwrap().iter();
    let fields: Vec<_> = consumers
        .map(|project| json!([project["number"], project.get("id").unwrap()]))
        .collect();
    assert_eq!(
        fields,
        [json!(["222", "team-a"]), json!(["943068521637", null])]
    );

    let rows = owner.csv(POOL_SHARING).await;
    assert_eq!(
        [&rows[0]["number"], &rows[0]["id"], &rows[1]["id"]],
        ["222", "team-a", ""]
    );

    let unshared = owner.json(&format!("{DEV}/sharing")).await;
    assert_eq!(
        [&unshared["share_type"], &unshared["consumers"]],
        [&json!("local"), &json!([])]
    );
}

#[tokio::test]
async fn the_list_of_reservations_follows_its_filter_and_names_its_gaps() {
    let app = TestApp::start().await;
    let owner = app.owner().await;

    let rows = owner.csv("/?q=a4-inference").await;

    assert_eq!(rows.len(), 2);
    let columns = [
        "name",
        "unit",
        "reserved",
        "in_use",
        "gpus_reserved",
        "health",
        "share_type",
    ];
    assert_eq!(
        columns.map(|column| &rows[0][column]),
        [
            "a4-inference",
            "vms",
            "16",
            "3",
            "128",
            "unknown",
            "projects"
        ]
    );
    assert_eq!(
        [&rows[1]["project"], &rows[1]["reserved"]],
        ["finance-quant", ""]
    );
    assert!(rows[1]["problem"].contains("compute.reservations.list"));
    assert_eq!(owner.json("/").await["gaps"][0]["project"], "finance-quant");
}

#[tokio::test]
async fn no_cell_is_a_formula_and_every_cell_comes_back_whole() {
    let app = TestApp::start().await;
    let owner = app.owner().await;
    let plain = "Say \"when\", and\nthen = stop";
    for (description, guard) in [
        ("=1+1", "'"),
        ("+1", "'"),
        ("-1", "'"),
        ("@SUM(A1)", "'"),
        ("\t=1", "'"),
        (plain, ""),
    ] {
        app.reservation(DEV, |dev| dev.description = description.into());
        let rows = owner
            .csv("/?project=ml-infra-dev&q=ironwood&refresh=1")
            .await;
        assert_eq!(rows[0]["description"], format!("{guard}{description}"));
    }
}

#[tokio::test]
async fn a_failed_export_has_the_true_status_and_a_json_error() {
    let app = TestApp::start().await;
    let owner = app.owner().await;
    for (address, status, kind) in [
        ("/?format=xml".to_owned(), 400, "invalid"),
        (
            format!("{DEV}/sharing/review?vertex=allow&format=csv"),
            400,
            "invalid",
        ),
        (format!("{DEV}-2?format=json"), 404, "not-found"),
        ("/nowhere?format=json".to_owned(), 404, "not-found"),
    ] {
        let refusal = owner.get(&address).await;
        assert_eq!(refusal.assert_status(status).json()["error"]["kind"], kind);
    }
    let mistaken = owner.review(DEV, "add=what%3F&format=json").await;
    assert_eq!(
        mistaken.assert_status(400).json()["mistakes"][0]["field"],
        "add"
    );
}

#[tokio::test]
async fn an_export_and_a_server_function_fail_with_the_same_body() {
    let owner = TestApp::start().await.owner().await;

    let export = owner.get("/catalog?kind=boat&format=json").await;
    let function = owner.post("/api/catalog", "query=kind%3Dboat").await;

    let body = export.assert_status(400).json();
    assert_eq!(function.assert_status(400).json(), body);
    assert!(body["code"] == "invalid-request" && body["error"]["code"] == body["code"]);
}
