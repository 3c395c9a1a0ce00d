//! A change is reported as it truly ended, whatever goes wrong on the way.

use std::time::Duration;

use sim::{Effect, Fault, demo};

use crate::{
    harness::{Page, TRAIN, TestApp},
    pool::{POOL, TEAM_A, TEAM_B, add_pool, consumers, parameter, pool_shared_with},
};

/// Applies a change to the pool with `faults` in force, and asserts the state that it ends in.
async fn apply(
    app: &TestApp,
    query: &str,
    faults: impl IntoIterator<Item = Fault>,
    state: &str,
) -> Page {
    let owner = app.owner().await;
    let review = owner.review(POOL, query).await;
    for fault in faults {
        app.sim.inject(fault);
    }
    let change = owner.apply(&review).await;
    assert_eq!(
        owner.json(&change.address).await["state"],
        state,
        "{change}"
    );
    app.sim.clear_faults();
    change
}

fn on_patch(effect: Effect) -> Fault {
    Fault::new("PATCH", "", effect)
}

#[tokio::test]
async fn a_half_applied_change_says_which_half_and_offers_the_rest() {
    let app = pool_shared_with([TEAM_A]).await;
    let refusal = on_patch(Effect::error(400, "invalid", "Not today.")).skip(1);

    let change = apply(&app, "replace=team-b", [refusal], "partial").await;

    change
        .assert_says("Done: “Add team-b”. Not done: “Remove team-a”.")
        .assert_says("Not today.");
    assert_eq!(consumers(&app), [TEAM_A, TEAM_B]);

    let owner = app.owner().await;
    let rest = owner.click(&change, "Review the remaining changes").await;
    assert_eq!(rest.texts(".steps li"), ["Remove team-a"]);
    assert_ne!(owner.apply(&rest).await.address, change.address);
    assert_eq!(consumers(&app), [TEAM_B]);
    assert_eq!(owner.json(&change.address).await["state"], "partial");
}

#[tokio::test]
async fn a_failed_operation_fails_the_change_and_stops_the_later_steps() {
    let app = pool_shared_with([TEAM_A]).await;
    let failure = on_patch(Effect::fail_operation("QUOTA_EXCEEDED", "No chips left."));

    let change = apply(&app, "replace=team-b", [failure], "failed").await;

    change
        .assert_says("ml-infra-dev is out of quota")
        .assert_says("No chips left.");
    assert_eq!(app.writes().len(), 1);
    assert_eq!(consumers(&app), [TEAM_A]);
}

#[tokio::test]
async fn a_broken_rule_fails_the_change_whichever_way_google_reports_it() {
    let app = TestApp::start().await;
    let owner = app.owner().await;
    for in_operation in [false, true] {
        app.sim
            .configure(|settings| settings.violations_fail_operation = in_operation);
        let change = owner
            .apply(&owner.review(TRAIN, "vertex=disallow").await)
            .await;
        change
            .assert_says("none of it was applied")
            .assert_says("Google said");
    }
}

#[tokio::test]
async fn success_is_not_believed_until_a_fresh_read_agrees() {
    let app = pool_shared_with([TEAM_A]).await;
    for query in [
        "add=team-b",
        "add=team-stealth",
        "share=local",
        "vertex=allow",
    ] {
        let change = apply(&app, query, [on_patch(Effect::ApplyNothing)], "failed").await;
        change.assert_says("a fresh read does not show it");
    }
}

#[tokio::test]
async fn a_lost_reply_makes_one_change_one_record_and_no_false_failure() {
    for fault in [
        on_patch(Effect::DropConnection).times(1),
        on_patch(Effect::DropConnection),
        on_patch(Effect::TruncatedJson),
    ] {
        let app = pool_shared_with([TEAM_A]).await;

        apply(&app, "add=team-b", [fault], "done").await;

        let writes = app.writes();
        let first_id = parameter(&writes[0], "requestId");
        assert!(writes.len() > 1 && first_id.len() == 1);
        assert!(
            writes
                .iter()
                .all(|write| parameter(write, "requestId") == first_id)
        );
        assert_eq!(consumers(&app), [TEAM_A, TEAM_B]);
        let makers = sqlx::query_scalar::<_, String>("SELECT person_email FROM changes");
        assert_eq!(
            makers.fetch_all(app.database()).await.unwrap(),
            [demo::OWNER]
        );
    }
}

#[tokio::test]
async fn lost_replies_to_a_slow_operation_are_not_reported_as_failure() {
    let app = pool_shared_with([TEAM_A]).await;
    app.sim.hold_operations();

    let change = apply(
        &app,
        "add=team-b",
        [on_patch(Effect::DropConnection)],
        "interrupted",
    )
    .await;

    change
        .assert_says("Unconfirmed")
        .assert_omits("none of it was applied");
}

#[tokio::test]
async fn a_lost_reply_is_unconfirmed_even_if_the_reservation_does_not_look_busy() {
    let app = pool_shared_with([TEAM_A]).await;
    let cut_short = on_patch(Effect::raw(200, r#"{"name": "operation-"#));

    let change = apply(&app, "add=team-b", [cut_short], "interrupted").await;

    change.assert_says("Unconfirmed");
}

#[tokio::test]
async fn a_server_error_is_a_failure_once_fresh_reads_show_no_effect() {
    let app = pool_shared_with([TEAM_A]).await;

    let change = apply(&app, "add=team-b", [on_patch(Effect::Html)], "failed").await;

    change.assert_says("Google answered with an error");
    let since_last_write = app
        .sim
        .calls()
        .into_iter()
        .rev()
        .take_while(|call| call.method != "PATCH");
    assert!(
        since_last_write
            .filter(|call| call.path.ends_with(POOL))
            .count()
            >= 5
    );
}

#[tokio::test]
async fn a_rate_limited_write_is_tried_again() {
    let app = pool_shared_with([TEAM_A]).await;
    apply(
        &app,
        "add=team-b",
        [on_patch(Effect::RateLimit).times(2)],
        "done",
    )
    .await;
    assert_eq!(app.writes().len(), 3);
}

#[tokio::test]
async fn an_operation_that_outlasts_the_deadline_is_unconfirmed() {
    let app = TestApp::builder()
        .world(|world| add_pool(world, [TEAM_A]))
        .limits(|limits| limits.operation_deadline = Duration::from_millis(20))
        .start()
        .await;
    app.sim.hold_operations();

    let change = apply(&app, "replace=team-b", [], "interrupted").await;

    change.assert_says("Unconfirmed");
    assert_eq!(app.writes().len(), 1);
}

#[tokio::test]
async fn nothing_is_sent_that_could_not_be_recorded() {
    let app = pool_shared_with([TEAM_A]).await;
    let owner = app.owner().await;
    let review = owner.review(POOL, "add=team-b").await;
    sqlx::query("DROP TABLE change_steps")
        .execute(app.database())
        .await
        .unwrap();

    owner
        .apply(&review)
        .await
        .assert_says("could not check or record the change");

    assert!(app.writes().is_empty());
}
