//! The review: who gains and loses, each check, the reminders and the command.

use serde_json::json;
use sim::{Effect, Fault, demo, permission};

use crate::{
    harness::{Browser, DEV, TRAIN, TestApp},
    pool::{POOL, POOL_SHARING, TEAM_A, TEAM_B, TEAM_C, consumers, pool_shared_with},
};

const V3: &str = "/projects/ml-infra-dev/zones/europe-west4-a/reservations/v3-legacy";
const V4: &str = "/projects/ml-infra-dev/zones/us-central2-b/reservations/v4-pool";
const NOT_STARTED: &str = "/projects/ml-infra-dev/zones/us-east5-b/reservations/trillium-next";
const SANDBOX: &str = "/projects/research-sandbox/zones/us-east5-b/reservations/trillium-lab";
const GPU: &str = "/projects/gpu-platform/zones/europe-west4-b/reservations/a4-inference";

/// Asserts how the check named `rule` came out, and that only a blocking one takes Apply away.
async fn assert_check(
    browser: &Browser,
    (path, query): (&str, &str),
    rule: &str,
    outcome: &str,
    finding: &str,
) {
    let review = browser.review(path, query).await;
    let checks = review.assert_status(200).texts(".checks li");
    let is_it =
        |check: &String| check.starts_with(&format!("{outcome} {rule}")) && check.contains(finding);
    assert!(checks.iter().any(is_it), "{query}: {checks:#?}");
    assert_eq!(review.has_button("Apply"), outcome != "Failed", "{review}");
}

#[tokio::test]
async fn it_shows_who_gains_who_loses_the_steps_and_the_command() {
    let app = pool_shared_with([TEAM_A, TEAM_B]).await;
    let review = app
        .owner()
        .await
        .review(POOL, "replace=team-b,team-c")
        .await;

    review
        .assert_says("Gains access team-c")
        .assert_says("Loses access team-a")
        .assert_says("No change for team-b");
    assert_eq!(review.texts(".steps li"), ["Add team-c", "Remove team-a"]);
    let update = "gcloud compute reservations update pool \\ --project=ml-infra-dev \\ --zone=us-central1-c \\";
    assert_eq!(
        review.texts(".steps ~ .command pre"),
        [format!(
            "{update} --add-share-with=444 && {update} --remove-share-with=222"
        )]
    );
    assert_eq!(review.select("main form[method=post]").len(), 1);
    assert!(app.writes().is_empty());
}

#[tokio::test]
async fn the_command_is_curl_where_gcloud_cannot_do_it() {
    let app = pool_shared_with([TEAM_A]).await;
    let review = app.owner().await.review(POOL, "share=local").await;

    let url = format!(
        "{}/compute/v1{POOL}?paths=shareSettings.shareType",
        app.sim.origin()
    );
    review
        .assert_says("curl --fail-with-body --request PATCH")
        .assert_says(r#""shareSettings":{"shareType":"LOCAL"}"#)
        .assert_says(&url);
}

#[tokio::test]
async fn it_reads_afresh() {
    let app = pool_shared_with([TEAM_A]).await;
    let owner = app.owner().await;
    owner.get(POOL_SHARING).await.assert_says("1 of 100");
    app.reservation(POOL, |pool| pool.consumers.insert(TEAM_C));

    owner
        .review(POOL, "share=local")
        .await
        .assert_says("Loses access team-c");
}

#[tokio::test]
async fn going_back_keeps_the_proposal() {
    let app = pool_shared_with([TEAM_A, TEAM_B]).await;
    let owner = app.owner().await;
    let review = owner.review(POOL, "add=team-c&remove=team-a").await;

    let sharing = owner.click(&review, "Back to editing").await;

    assert_eq!(sharing.form("Review addition").values("add"), ["team-c"]);
    assert!(
        sharing
            .form("Review removal")
            .values("remove")
            .contains(&"222")
    );
}

#[tokio::test]
async fn permission_is_checked() {
    let app = TestApp::start().await;
    let (owner, viewer) = (app.owner().await, app.viewer().await);
    let (change, rule) = ((DEV, "add=team-llm"), "Your permission");
    assert_check(&owner, change, rule, "Passed", "ml-infra-dev").await;
    assert_check(
        &viewer,
        change,
        rule,
        "Failed",
        "compute.reservations.update",
    )
    .await;

    app.sim
        .inject(Fault::new("POST", "testIamPermissions", Effect::Html));
    assert_check(&viewer, change, rule, "Unknown", "did not say").await;
}

#[tokio::test]
async fn a_tpu_must_be_v4_or_later() {
    let app = TestApp::start().await;
    let (owner, rule) = (app.owner().await, "TPU v4 or later");
    assert_check(&owner, (V4, "add=team-llm"), rule, "Passed", "v4").await;
    assert_check(&owner, (V3, "add=team-llm"), rule, "Failed", "v3").await;
    assert_check(&owner, (V3, "vertex=allow"), rule, "Failed", "v3").await;
    owner
        .review(GPU, "add=team-llm")
        .await
        .assert_status(200)
        .assert_omits(rule);

    let future = json!({ "aggregateReservation": { "vmFamily": "VM_FAMILY_NEW" } });
    app.reservation(DEV, |dev| dev.overrides = future);
    assert_check(
        &owner,
        (DEV, "add=team-llm"),
        rule,
        "Unknown",
        "does not know",
    )
    .await;
}

#[tokio::test]
async fn new_projects_must_be_in_the_same_organization() {
    let app = TestApp::start().await;
    let (owner, rule) = (app.owner().await, "Same organization");
    assert_check(
        &owner,
        (DEV, "add=example.com:legacy-ads"),
        rule,
        "Passed",
        "810000000001",
    )
    .await;
    assert_check(
        &owner,
        (DEV, "add=team-llm,partner-labs"),
        rule,
        "Failed",
        "partner-labs is not",
    )
    .await;
    assert_check(
        &owner,
        (DEV, "add=team-stealth"),
        rule,
        "Unknown",
        "team-stealth",
    )
    .await;
}

#[tokio::test]
async fn the_owner_cannot_be_a_consumer_by_either_name() {
    let app = TestApp::start().await;
    let (owner, rule) = (app.owner().await, "Not the owner project");
    assert_check(&owner, (DEV, "add=team-llm"), rule, "Passed", "").await;
    for query in ["add=ml-infra-dev", "replace=team-llm,517308624915"] {
        assert_check(&owner, (DEV, query), rule, "Failed", "ml-infra-dev owns").await;
    }
}

#[tokio::test]
async fn the_list_holds_a_hundred_and_no_more() {
    let app = pool_shared_with(1_001..=1_099).await;
    let (owner, rule) = (app.owner().await, "1 to 100 projects");
    assert_check(&owner, (POOL, "add=team-a"), rule, "Passed", "100 projects").await;
    assert_check(
        &owner,
        (POOL, "add=team-a,team-b"),
        rule,
        "Failed",
        "1 over the limit",
    )
    .await;
}

#[tokio::test]
async fn the_organization_policy_is_checked_and_its_remedy_filled_in() {
    let app = TestApp::start().await;
    let (owner, rule) = (app.owner().await, "Organization policy");
    let change = (SANDBOX, "add=team-llm");
    let remedy = "gcloud resource-manager org-policies allow compute.sharedReservationsOwnerProjects \
        projects/274856913047 \\ --organization=810000000001";
    assert_check(&owner, change, rule, "Failed", remedy).await;

    app.sim
        .edit(|world| world.allow_sharing(demo::RESEARCH_SANDBOX));
    assert_check(&owner, change, rule, "Passed", "research-sandbox").await;
}

#[tokio::test]
async fn when_a_check_is_unknown_google_has_the_last_word() {
    let app = TestApp::with_world(|world| {
        world.revoke(demo::OWNER, "research-sandbox", &[permission::POLICY_GET]);
    })
    .await;
    let owner = app.owner().await;
    assert_check(
        &owner,
        (SANDBOX, "add=team-llm"),
        "Organization policy",
        "Unknown",
        "could not be read",
    )
    .await;

    let change = owner
        .apply(&owner.review(SANDBOX, "add=team-llm").await)
        .await;

    change
        .assert_says("none of it was applied")
        .assert_says("An organization policy forbids this");
}

#[tokio::test]
async fn a_project_that_cannot_be_read_can_still_be_added_by_id() {
    let app = pool_shared_with([TEAM_A]).await;
    let owner = app.owner().await;

    let change = owner
        .apply(&owner.review(POOL, "add=team-stealth").await)
        .await;

    change.assert_says("Google applied the change");
    assert_eq!(consumers(&app), [TEAM_A, demo::TEAM_STEALTH]);
}

#[tokio::test]
async fn vertex_ai_is_allowed_only_after_the_start_time() {
    let app = TestApp::start().await;
    let (change, rule) = ((NOT_STARTED, "vertex=allow"), "Reservation has started");
    let owner = app.owner().await;
    assert_check(&owner, change, rule, "Failed", "only after the start time").await;

    app.sim
        .inject(Fault::new("GET", "futureReservations", Effect::Html));
    assert_check(&owner, change, rule, "Unknown", "could not be read").await;

    app.sim.clear_faults();
    app.advance(jiff::SignedDuration::from_hours(21 * 24));
    assert_check(&app.owner().await, change, rule, "Passed", "It started on").await;
}

#[tokio::test]
async fn reminders_show_where_they_apply() {
    let app = pool_shared_with([TEAM_A, TEAM_B]).await;
    let owner = app.owner().await;
    let topics = async |path, query| {
        let review = owner.review(path, query).await;
        review.assert_status(200).texts(".reminders li > strong")
    };
    assert_eq!(
        topics(POOL, "add=team-c").await,
        ["Quota", "Commitment (CUD) sharing"]
    );
    app.reservation(GPU, |gpu| gpu.commitment = None);
    assert_eq!(topics(GPU, "add=team-c").await, ["Quota"]);
    assert_eq!(
        topics(TRAIN, "vertex=disallow").await,
        ["Running Vertex AI jobs"]
    );
    assert!(topics(POOL, "remove=team-a").await.is_empty());
}

#[tokio::test]
async fn it_warns_that_an_automatic_reservation_may_be_used_at_once() {
    let app = pool_shared_with([TEAM_A]).await;
    app.reservation(POOL, |pool| pool.specifically_targeted = false);

    let review = app.owner().await.review(POOL, "add=team-b").await;

    assert!(
        review
            .assert_says("may start using it at once")
            .has_button("Apply")
    );
}

#[tokio::test]
async fn a_policy_that_gcloud_cannot_edit_is_explained_and_one_by_id_is_unknown() {
    let owner_number = format!("projects/{}", demo::ML_INFRA_DEV);
    for (policy, outcome, finding, has_command) in [
        (
            json!({ "allValues": "DENY" }),
            "Failed",
            "denies all projects",
            false,
        ),
        (
            json!({ "deniedValues": [owner_number] }),
            "Failed",
            "list of denied values",
            false,
        ),
        (
            json!({ "allowedValues": ["projects/1"], "deniedValues": ["projects/2"] }),
            "Failed",
            "list of denied values",
            false,
        ),
        (
            json!({ "deniedValues": ["projects/ml-infra-dev"] }),
            "Unknown",
            "by ID",
            false,
        ),
        (
            json!({ "allowedValues": ["projects/ml-infra-dev"] }),
            "Unknown",
            "by ID",
            true,
        ),
        (
            json!({ "allowedValues": ["under:projects/ml-infra-dev"] }),
            "Unknown",
            "by ID",
            true,
        ),
        (
            json!({ "allowedValues": ["projects/ml-infra-prod"] }),
            "Failed",
            "does not allow",
            true,
        ),
        (json!({ "allValues": "ALLOW" }), "Passed", "may own", false),
    ] {
        let app = TestApp::with_world(|world| {
            world.organizations[0].sharing_policy = serde_json::from_value(policy).unwrap();
        })
        .await;
        let (owner, query) = (app.owner().await, "add=team-llm");

        assert_check(
            &owner,
            (DEV, query),
            "Organization policy",
            outcome,
            finding,
        )
        .await;
        let review = owner.review(DEV, query).await;
        assert_eq!(
            review.text().contains("org-policies allow"),
            has_command,
            "{review}"
        );
    }
}

#[tokio::test]
async fn disallowing_vertex_ai_warns_of_jobs_that_berth_cannot_see() {
    let app = TestApp::start().await;
    let (owner, rule) = (app.owner().await, "No Vertex AI jobs on it");

    assert_check(
        &owner,
        (TRAIN, "vertex=disallow"),
        rule,
        "Unknown",
        "cannot see",
    )
    .await;
    owner
        .review(TRAIN, "vertex=disallow")
        .await
        .assert_omits("Every check passes");
}

#[tokio::test]
async fn sharing_a_reservation_that_has_a_placement_policy_warns() {
    let app = TestApp::start().await;
    let (owner, rule) = (app.owner().await, "No placement policy");
    owner.review(GPU, "add=team-llm").await.assert_omits(rule);
    app.reservation(GPU, |gpus| {
        gpus.consumers.clear();
        gpus.placement_policy = Some("close".to_owned());
    });

    assert_check(
        &owner,
        (GPU, "add=team-llm"),
        rule,
        "Unknown",
        "placement policy close",
    )
    .await;
    let review = owner.review(GPU, "add=team-llm").await;
    owner
        .apply(&review)
        .await
        .assert_says("none of it was applied");
}
