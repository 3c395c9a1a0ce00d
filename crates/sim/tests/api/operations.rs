use std::time::Duration;

use sim::demo::TEAM_LLM;

use crate::harness::{DEV, Google, Patch, Reply, dev};

#[tokio::test]
async fn a_change_takes_effect_when_its_operation_finishes() {
    let google = Google::start().await;
    google.hold_operations();
    let operation = google.patch(DEV, Patch::share(&["team-llm"])).await.ok();
    assert_eq!(google.wait(&operation).await["status"], "RUNNING");
    assert!(google.edit(|world| dev(world).consumers.is_empty()));
    google.patch(DEV, Patch::vertex("ALLOW_ALL")).await.refused(
        400,
        "resourceNotReady",
        "not ready",
    );

    google.release_operations();
    assert_eq!(google.wait(&operation).await["status"], "DONE");
    assert!(google.edit(|world| dev(world).consumers.contains(&TEAM_LLM)));
}

#[tokio::test]
async fn wait_lasts_as_long_as_the_operation() {
    let google = Google::start().await;
    google.configure(|settings| settings.operation_time = Duration::from_millis(50));
    google.change(DEV, Patch::vertex("ALLOW_ALL")).await;
}

#[tokio::test]
async fn a_repeated_request_id_gets_the_first_operation() {
    let google = Google::start().await;
    let send = |id| {
        Reply::to(
            google
                .patch_request(DEV, &Patch::local())
                .query(&[("requestId", id)]),
        )
    };
    let id = "0b9c1f0e-6c1d-4d55-9c0a-3f1f6a1f7b11";
    let (first, second) = (send(id).await.ok(), send(id).await.ok());
    assert_eq!(first["name"], second["name"]);
    assert_eq!(second["clientOperationId"], id);
    send("00000000-0000-0000-0000-000000000000")
        .await
        .refused(400, "invalid", "requestId");
}

#[tokio::test]
async fn a_violation_can_fail_the_operation_instead() {
    let google = Google::start().await;
    google.configure(|settings| settings.violations_fail_operation = true);
    let done = google
        .wait(
            &google
                .patch(DEV, Patch::share(&["partner-labs"]))
                .await
                .ok(),
        )
        .await;
    assert_eq!(done["status"], "DONE");
    assert_eq!(done["httpErrorStatusCode"], 400);
    assert_eq!(done["error"]["errors"][0]["code"], "INVALID_FIELD_VALUE");
    assert!(google.edit(|world| dev(world).consumers.is_empty()));
}
