//! Each of Google's refusals gets its own advice, and keeps Google's words.

use domain::problem::{Problem, ProblemCode};
use jiff::SignedDuration;
use serde_json::{Value, json};
use sim::{Effect, Fault, demo::OWNER};

use crate::harness::{DEV, Launch, TRAIN, TestApp};

const READ_DEV: &str = "/reservations/ironwood-dev$";
const SAID: &str = "Google said: Google's words.";

/// An error whose older `errors` list says no more than "forbidden".
fn error_info(status: u16, reason: &str, metadata: Value) -> Effect {
    let error = json!({ "error": {
        "code": status,
        "message": "Google's words.",
        "errors": [{ "reason": "forbidden", "domain": "global" }],
        "details": [{
            "@type": "type.googleapis.com/google.rpc.ErrorInfo",
            "reason": reason,
            "domain": "googleapis.com",
            "metadata": metadata,
        }],
    }});
    Effect::raw(status, &error.to_string())
}

fn resource_manager_is_off(app: &TestApp) {
    let effect = error_info(
        403,
        "SERVICE_DISABLED",
        json!({ "consumer": "projects/4242" }),
    );
    for version in ["/v3/projects", ":getAncestry", ":getEffectiveOrgPolicy"] {
        app.sim.inject(Fault::new("*", version, effect.clone()));
    }
}

#[tokio::test]
async fn only_a_missing_permission_is_answered_with_a_role() {
    let app = TestApp::start().await;
    let owner = app.owner().await;
    #[rustfmt::skip]
    let cases = [
        ("IAM_PERMISSION_DENIED", "permission-denied", "a role with the permission compute.reservations.get"),
        ("SECURITY_POLICY_VIOLATED", "vpc-service-controls", "The denial's unique ID is abc123."),
        ("USER_PROJECT_DENIED", "quota-project", "charged to project 4242, which requires serviceusage.services.use"),
        ("SERVICE_DISABLED", "api-disabled", "gcloud services enable compute.googleapis.com --project=4242"),
        ("BILLING_DISABLED", "billing-disabled", "Billing is not enabled for project 4242"),
        ("RESOURCE_QUOTA_EXCEEDED", "quota-exceeded", "4242 is out of quota"),
        ("CONSUMER_SUSPENDED", "project-suspended", "Google has suspended project 4242"),
        ("GCP_SUSPENDED", "project-suspended", "Google has suspended project 4242"),
        ("ACCOUNT_STATE_INVALID", "account-blocked", "account is disabled or deleted"),
        ("USER_BLOCKED_BY_ADMIN", "account-blocked", "Google Workspace administrator"),
        ("ACCESS_TOKEN_SCOPE_INSUFFICIENT", "missing-scope", "select every permission"),
        ("ACCOUNT_TYPE_UNSUPPORTED", "client-misconfigured", "this kind of credentials"),
        ("RESOURCE_USAGE_RESTRICTION_VIOLATED", "org-policy", "organization policy administrator"),
        ("ENDPOINT_USAGE_RESTRICTION_VIOLATED", "org-policy", "organization policy administrator"),
        ("LOCATION_ORG_POLICY_VIOLATED", "org-policy", "organization policy administrator"),
        ("ORG_RESTRICTION_VIOLATION", "org-policy", "X-Goog-Allowed-Resources"),
        ("A_REASON_OF_NEXT_YEAR", "upstream-rejected", "does not name a missing permission"),
    ];
    for (reason, code, advice) in cases {
        let metadata = json!({ "consumer": "projects/4242", "uid": "abc123" });
        app.sim.clear_faults();
        app.sim.inject(Fault::new(
            "GET",
            READ_DEV,
            error_info(403, reason, metadata),
        ));

        let page = owner.get(DEV).await;
        page.assert_status(403)
            .assert_says(advice)
            .assert_says(SAID);
        let is_permission = code == "permission-denied";
        for words in ["a role", "No access", "Browse the catalog"] {
            assert_eq!(page.text().contains(words), is_permission, "{page}");
        }
        let error = &owner.get(&format!("{DEV}?format=json")).await.json()["error"];
        assert_eq!([&error["kind"], &error["code"]], ["forbidden", code]);
    }
}

#[tokio::test]
async fn a_403_without_error_info_is_not_always_a_permission() {
    let app = TestApp::start().await;
    let owner = app.owner().await;
    let perimeter =
        "Request is prohibited by organization's policy. vpcServiceControlsUniqueIdentifier: x1";
    for (effect, title) in [
        (
            Effect::error(403, "forbidden", perimeter),
            "VPC Service Controls blocked this call",
        ),
        (
            Effect::raw(403, "<html>Blocked by the proxy</html>"),
            "The call to Google was refused",
        ),
    ] {
        app.sim.clear_faults();
        app.sim.inject(Fault::new("GET", READ_DEV, effect));

        owner
            .get(DEV)
            .await
            .assert_says(title)
            .assert_omits("a role");
    }
}

#[tokio::test]
async fn a_rate_limit_says_how_long_to_wait() {
    let app = TestApp::start().await;
    let owner = app.owner().await;
    let reply = json!({ "error": { "details": [{ "reason": "RATE_LIMIT_EXCEEDED" }, { "retryDelay": "45s" }] } });
    app.sim.inject(Fault::new(
        "GET",
        READ_DEV,
        Effect::raw(429, &reply.to_string()),
    ));

    let error = &owner.get(&format!("{DEV}?format=json")).await.json()["error"];

    assert_eq!(error["code"], "rate-limited");
    assert_eq!(error["retry_after"], 45);
}

#[test]
fn a_problem_stored_without_a_code_still_opens() {
    let stored = json!({ "kind": "forbidden", "title": "No", "advice": "Ask.", "detail": null });

    let problem: Problem = serde_json::from_value(stored).unwrap();

    assert_eq!(
        (problem.code, problem.retry_after),
        (ProblemCode::Unknown, None)
    );
    assert!(problem.is_refusal());
}

#[tokio::test]
async fn a_spent_quota_does_not_look_like_lost_access_and_lists_keep_googles_words() {
    let app = TestApp::start().await;
    let owner = app.owner().await;
    let spent = Effect::error(403, "quotaExceeded", "Google's words.");
    app.sim.inject(Fault::new("GET", "aggregated", spent));

    owner
        .get("/")
        .await
        .assert_says(SAID)
        .assert_omits("Looking for capacity?");
    for page in ["/access", "/search?q=ironwood", "/choose?machine=a4"] {
        owner
            .get(page)
            .await
            .assert_says("is out of quota")
            .assert_says(SAID);
    }
}

#[tokio::test]
async fn names_come_back_as_soon_as_resource_manager_is_enabled() {
    let app = TestApp::start().await;
    let (owner, sharing) = (app.owner().await, format!("{TRAIN}/sharing"));
    resource_manager_is_off(&app);
    owner
        .get(&sharing)
        .await
        .assert_status(200)
        .assert_omits("Vision Research");
    assert!(app.calls_to("/v3/projects/").is_empty());

    app.sim.clear_faults();

    owner.get(&sharing).await.assert_says("Vision Research");
}

#[tokio::test]
async fn a_review_names_the_disabled_api_and_does_not_doubt_the_spelling() {
    let app = TestApp::start().await;
    let owner = app.owner().await;
    resource_manager_is_off(&app);

    for (reservation, change) in [(DEV, "add=team-llm"), (TRAIN, "remove=team-llm")] {
        owner
            .review(reservation, change)
            .await
            .assert_says(
                "gcloud services enable cloudresourcemanager.googleapis.com --project=4242",
            )
            .assert_says(SAID)
            .assert_omits("spelling");
    }
}

#[tokio::test]
async fn a_request_names_the_disabled_api_and_keeps_what_was_typed() {
    let app = TestApp::start().await;
    let (owner, requester) = (app.owner().await, app.requester().await);
    let draft = owner.get(&format!("{DEV}/listing")).await;
    let listed = owner
        .submit(&draft.form("List in the catalog").fill("note", "Free."))
        .await;
    let form = requester
        .get(&listed.link("See it there"))
        .await
        .form("Send request");
    resource_manager_is_off(&app);

    let back = requester
        .submit(
            &form
                .fill("project", "team-robotics")
                .fill("reason", "Training."),
        )
        .await;

    back.assert_says("gcloud services enable cloudresourcemanager.googleapis.com --project=4242")
        .assert_says(SAID)
        .assert_omits("spelling");
    assert_eq!(back.form("Send request").values("reason"), ["Training."]);
}

#[tokio::test]
async fn the_projects_permission_test_stands_in_for_the_reservations() {
    for status in [400, 403, 404, 501] {
        let app = TestApp::start().await;
        let broken = Effect::error(status, "failed", "No.");
        app.sim
            .inject(Fault::new("POST", "/testIamPermissions$", broken));
        let (owner, listing) = (app.owner().await, format!("{DEV}/listing"));

        let form = owner.get(&listing).await.form("List in the catalog");
        owner
            .submit(&form.fill("note", "Free."))
            .await
            .assert_says("It is in the catalog");

        let review = app.viewer().await.review(DEV, "add=team-llm").await;
        assert!(!review.has_button("Apply"), "{review}");
    }
}

#[tokio::test]
async fn a_list_that_google_does_not_find_is_a_sentence() {
    let app = TestApp::start().await;
    let missing = Effect::error(404, "notFound", "Google's words.");
    app.sim
        .inject(Fault::new("GET", "/reservationBlocks$", missing));

    let map = app.owner().await.get(&format!("{TRAIN}/topology")).await;

    map.assert_says("Google did not find the blocks of ironwood-train")
        .assert_omits("has no the");
}

#[tokio::test]
async fn a_deleted_oauth_client_is_the_operators_to_fix_and_signs_nobody_out() {
    let app = TestApp::start().await;
    let owner = app.owner().await;
    app.advance(SignedDuration::from_mins(61));
    let deleted = Effect::error(401, "deleted_client", "The OAuth client was deleted.");
    app.sim.inject(Fault::new("POST", "/token", deleted));

    for page in [owner.get(DEV).await, app.anonymous().sign_in(OWNER).await] {
        page.assert_status(503)
            .assert_says("The client is misconfigured")
            .assert_says("Google said: deleted_client: The OAuth client was deleted.");
    }
    app.sim.clear_faults();
    owner.get(DEV).await.assert_status(200);
}

#[tokio::test]
async fn credentials_that_cannot_work_point_to_gcloud() {
    let app = TestApp::start().await;
    app.sim.inject(Fault::new(
        "POST",
        "/token",
        Effect::error(401, "deleted_client", "Gone."),
    ));
    let user = json!({ "type": "authorized_user", "client_id": "a", "client_secret": "b", "refresh_token": "c" });
    for (file, cause) in [
        (
            user,
            "The OAuth client in the credentials file is misconfigured",
        ),
        (
            json!({ "type": "impersonated_service_account" }),
            "“impersonated_service_account”",
        ),
    ] {
        let launch = Launch::new(&app, "local").with_file("file.json", file);

        let said = launch.set("BERTH_CREDENTIALS", "file.json").refusal().await;

        assert!(
            said.contains(cause) && said.contains("pass --use-gcloud"),
            "{said}"
        );
    }
}

#[cfg(unix)]
#[tokio::test]
async fn a_gcloud_that_hangs_is_given_up() {
    let app = TestApp::start().await;
    // It would give a good token in the end, so only the time-out can make Berth refuse to start.
    let launch = Launch::new(&app, "local").with_program("gcloud", "/bin/sleep 45; echo sim-owner");

    let said = launch.set("BERTH_USE_GCLOUD", "true").refusal().await;

    assert!(said.contains("answers within 30 seconds"), "{said}");
}
