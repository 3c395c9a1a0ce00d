use std::time::Duration;

use reqwest::Method;
use serde_json::{Value, json};
use sim::{Effect, Fault, demo::OWNER};

use crate::harness::{DEV, Google, Patch, TRAIN, dev};

#[tokio::test]
async fn a_fault_picks_its_calls() {
    let google = Google::start().await;
    google.inject(
        Fault::new("GET", "ironwood-dev$", Effect::RateLimit)
            .account(OWNER)
            .skip(1)
            .times(1),
    );
    google.with_token("sim-viewer").get(DEV).await.ok();
    google.get(&format!("{DEV}/hosts")).await.ok();
    google.get(DEV).await.ok();
    google
        .get(DEV)
        .await
        .refused(403, "rateLimitExceeded", "Rate Limit");
    google.get(DEV).await.ok();
    let statuses: Vec<_> = google.calls().iter().map(|call| call.status).collect();
    assert_eq!(statuses, [200, 200, 200, 403, 200]);
}

#[tokio::test]
async fn replies_can_be_broken() {
    let google = Google::start().await;
    for (effect, status, is_json) in [
        (Effect::ApiNotEnabled, 403, true),
        (Effect::Html, 502, false),
        (Effect::TruncatedJson, 200, false),
        (Effect::raw(418, "[]"), 418, true),
        (
            Effect::Redirect {
                url: google.url(TRAIN),
            },
            307,
            false,
        ),
    ] {
        google.inject(Fault::new("*", "", effect).times(1));
        let reply = google.get(DEV).await;
        assert_eq!((reply.status, !reply.body.is_null()), (status, is_json));
    }

    google.inject(Fault::new(
        "POST",
        "/token",
        Effect::error(401, "invalid_client", "No."),
    ));
    assert_eq!(
        google.post("/token", json!({})).await.body["error"],
        "invalid_client"
    );
    google.inject(Fault::new("GET", "/hosts", Effect::RepeatPageToken));
    assert_eq!(
        google
            .get(&format!("{DEV}/hosts?pageToken=again"))
            .await
            .ok()["nextPageToken"],
        "again"
    );
    google.inject(Fault::new("GET", "", Effect::Hang));
    let impatient = google
        .request(Method::GET, DEV)
        .timeout(Duration::from_millis(50));
    assert!(impatient.send().await.unwrap_err().is_timeout());
}

#[tokio::test]
async fn a_change_and_its_report_can_disagree() {
    let google = Google::start().await;
    let allow = || Patch::vertex("ALLOW_ALL");
    let is_allowed = || google.edit(|world| dev(world).vertex_allowed);
    for (effect, code) in [
        (
            Effect::fail_operation("QUOTA_EXCEEDED", "No quota."),
            json!("QUOTA_EXCEEDED"),
        ),
        (Effect::ApplyNothing, Value::Null),
    ] {
        google.inject(Fault::new("PATCH", "", effect).times(1));
        let done = google.wait(&google.patch(DEV, allow()).await.ok()).await;
        assert_eq!(
            (&done["error"]["errors"][0]["code"], is_allowed()),
            (&code, false)
        );
    }
    google.inject(Fault::new("PATCH", "", Effect::DropConnection));
    assert!(google.patch_request(DEV, &allow()).send().await.is_err());
    assert!(is_allowed());
}

#[tokio::test]
async fn held_calls_wait_for_release() {
    let google = Google::start().await;
    google.inject(Fault::new("GET", "", Effect::Hold));
    let meanwhile = async {
        google.calls_held(2).await;
        google.edit(|world| dev(world).description = "Edited".into());
        google.release_calls();
    };
    let (first, _, ()) = tokio::join!(google.get(DEV), google.get(TRAIN), meanwhile);
    assert_eq!(first.ok()["description"], "Edited");
    assert_eq!(google.peak_concurrency(), 2);
    google.get(DEV).await.ok();
}

#[tokio::test]
async fn dropping_the_simulator_ends_even_held_calls() {
    let google = Google::start().await;
    google.inject(Fault::new("GET", "", Effect::Hold));
    let call = tokio::spawn(google.request(Method::GET, DEV).send());
    google.call_held().await;
    drop(google);
    assert!(call.await.unwrap().is_err());
}
