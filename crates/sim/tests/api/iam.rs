use reqwest::Method;
use serde_json::json;
use sim::{demo::VIEWER, permission};

use crate::harness::{DEV, Google, PROD, Patch, Reply, TRAIN};

#[tokio::test]
async fn a_refusal_names_the_missing_permission() {
    let google = Google::start().await;
    let list = format!("{PROD}/aggregated/reservations");
    let text = "Required 'compute.reservations.list' permission for 'projects/ml-infra-prod'";
    google
        .with_token("sim-requester")
        .get(&list)
        .await
        .refused(403, "forbidden", text);
    google
        .with_token("nonsense")
        .get(&list)
        .await
        .refused(401, "authError", "credentials");

    let viewer = google.with_token("sim-viewer");
    viewer.patch(DEV, Patch::local()).await.refused(
        403,
        "forbidden",
        "compute.reservations.update",
    );
    google.edit(|world| world.revoke(VIEWER, "ml-infra-prod", &[permission::BLOCKS_LIST]));
    viewer.get(TRAIN).await.ok();
    viewer
        .get(&format!("{TRAIN}/reservationBlocks"))
        .await
        .refused(403, "forbidden", "reservationBlocks.list");
}

#[tokio::test]
async fn test_iam_permissions_gives_the_granted_subset() {
    let google = Google::start().await;
    let path = format!("{DEV}/testIamPermissions");
    let asked = json!({"permissions": [permission::RESERVATIONS_UPDATE]});
    assert_eq!(google.post(&path, asked.clone()).await.ok(), asked);
    assert_eq!(
        google
            .with_token("sim-viewer")
            .post(&path, asked)
            .await
            .ok(),
        json!({})
    );
}

#[tokio::test]
async fn a_quota_project_needs_its_own_permission() {
    let google = Google::start().await;
    let charge = |project| {
        Reply::to(
            google
                .request(Method::GET, DEV)
                .header("x-goog-user-project", project),
        )
    };
    charge("team-llm").await.ok();
    charge("team-stealth")
        .await
        .refused(403, "forbidden", permission::SERVICES_USE);
}

#[tokio::test]
async fn what_is_missing_or_not_simulated_never_succeeds() {
    let google = Google::start().await;
    google
        .get(&format!("{DEV}-2"))
        .await
        .refused(404, "notFound", "ironwood-dev-2");
    google
        .get("/storage/v1/b")
        .await
        .refused(404, "notFound", "/storage");
    google
        .post(&format!("{DEV}/resize"), json!({}))
        .await
        .refused(501, "notImplemented", "resize");
}
