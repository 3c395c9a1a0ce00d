use reqwest::Method;
use serde_json::json;

use crate::harness::{DEV, Google, Patch, Reply};

#[tokio::test]
async fn scripts_can_steer_and_reset() {
    let google = Google::start().await;
    let initial = google.get(DEV).await.ok();
    google.change(DEV, Patch::share(&["team-llm"])).await;
    assert_eq!(google.get("/_sim/calls").await.ok()[1]["method"], "PATCH");

    let settings = google
        .post("/_sim/settings", json!({"page_size": 1, "latency_ms": 1}))
        .await
        .ok();
    assert_eq!(settings["page_size"], 1);
    google
        .post("/_sim/settings", json!({"latency": 1}))
        .await
        .refused(400, "invalid", "latency");
    let effect =
        json!({"type": "error", "status": 503, "reason": "backendError", "message": "Down."});
    assert_eq!(
        google
            .post(
                "/_sim/faults",
                json!({"path": "ironwood", "effect": effect})
            )
            .await
            .status,
        204
    );
    google.get(DEV).await.refused(503, "backendError", "Down.");

    google.post("/_sim/reset", json!({})).await;
    assert!(google.calls().is_empty());
    assert_eq!(google.get(DEV).await.ok(), initial);
    assert_eq!(
        google.post("/_sim/settings", json!({})).await.ok()["page_size"],
        500
    );
}

#[tokio::test]
async fn other_origins_cannot() {
    let google = Google::start().await;
    let from = |origin| {
        Reply::to(
            google
                .request(Method::POST, "/_sim/reset")
                .header("origin", origin),
        )
    };
    from("https://other.example".into())
        .await
        .refused(403, "forbidden", "origins");
    assert_eq!(from(google.origin()).await.status, 204);
}
