use reqwest::Method;
use serde_json::{Value, json};
use sim::demo::ML_INFRA_PROD;

use crate::harness::{Google, PROD, Reply, TRAIN};

#[tokio::test]
async fn an_aggregated_list_pages_across_zones() {
    let google = Google::start().await;
    google.configure(|settings| settings.page_size = 2);
    let path = format!("{PROD}/aggregated/reservations?includeAllScopes=True");
    let first = google.get(&path).await.ok();
    assert_eq!(
        first["items"]["zones/us-east5-a"]["reservations"][0]["name"],
        "v5p-finetune"
    );
    assert_eq!(
        first["items"]["zones/us-east1-b"]["warning"]["code"],
        "NO_RESULTS_ON_PAGE"
    );

    let token = first["nextPageToken"].as_str().unwrap();
    let last = google.get(&format!("{path}&pageToken={token}")).await.ok();
    assert_eq!(
        last["items"]["zones/us-east5-b"]["reservations"][0]["name"],
        "trillium-serve"
    );
    assert_eq!(last.get("nextPageToken"), None);

    let elsewhere = format!("{TRAIN}/reservationBlocks?pageToken={token}");
    google
        .get(&elsewhere)
        .await
        .refused(400, "invalid", "pageToken");
    google
        .get(&format!("{path}&maxResults=501"))
        .await
        .refused(400, "invalid", "maxResults");
}

#[tokio::test]
async fn an_unreachable_zone_makes_a_list_partial_for_clients_that_accept_it() {
    let google = Google::start().await;
    google.configure(|settings| settings.unreachable_zones = ["us-central1-c".into()].into());
    let path = format!("{PROD}/aggregated/reservations");
    let versioned = google
        .request(Method::GET, &path)
        .header("x-goog-api-version", "2026-09-01");
    let list = Reply::to(versioned).await.ok();
    assert_eq!(list["unreachables"], json!(["zones/us-central1-c"]));
    assert_eq!(list["warning"]["code"], "PARTIAL_SUCCESS");
    assert_eq!(
        list["items"]["zones/us-central1-c"]["reservations"],
        Value::Null
    );
    google
        .get(&path)
        .await
        .refused(503, "backendError", "us-central1-c");
}

#[tokio::test]
async fn a_field_mask_trims_everything_that_it_does_not_name() {
    let google = Google::start().await;
    let path = format!("{TRAIN}/reservationBlocks?maxResults=1&fields=");
    assert_eq!(
        google
            .get(&format!("{path}items(count,healthInfo(healthStatus)),kind"))
            .await
            .ok(),
        json!({
            "kind": "compute#reservationBlock",
            "items": [{"count": 384, "healthInfo": {"healthStatus": "DEGRADED"}}],
        })
    );
    google
        .get(&format!("{path}items(count"))
        .await
        .refused(400, "invalidParameter", "selection");
}

#[tokio::test]
async fn numbers_work_in_place_of_names() {
    let google = Google::start().await;
    let by_name = google.get(TRAIN).await.ok();
    let path = TRAIN
        .replace("ml-infra-prod", &ML_INFRA_PROD.to_string())
        .replace("ironwood-train", by_name["id"].as_str().unwrap());
    assert_eq!(google.get(&path).await.ok(), by_name);
}
