//! What the webhook is told, and that its failures cost nothing.

use axum::http::StatusCode;
use gcp::Webhook;
use jiff::SignedDuration;
use sim::{Effect, Fault};

use super::{Asked, ask_form, list};
use crate::harness::{Chat, DEV, Launch, TestApp, eventually, until};

async fn outbox_size(app: &TestApp) -> i64 {
    let count = sqlx::query_scalar("SELECT COUNT(*) FROM outbox");
    count.fetch_one(app.database()).await.unwrap()
}

const NAMED: &str = "ironwood-dev (ml-infra-dev, us-central1-c)";

#[tokio::test]
async fn a_request_and_its_approval_are_each_told_once() {
    let (chat, app) = Chat::with_berth(Some(StatusCode::OK)).await;
    let _second_sender = app.replica().await;
    let asked = Asked::on(app, "2026-12-01").await;
    let review = asked.review().await;
    asked
        .owner
        .submit_and_wait(&review.form("Apply").fill("reason", ""))
        .await;

    let wish = format!("team-robotics to use {NAMED} until 1 Dec 2026");
    let request = &asked.request;
    eventually(async || (outbox_size(&asked.app).await == 0).then_some(())).await;
    let mut texts = chat.texts(2).await;
    texts.sort();
    assert_eq!(
        texts,
        [
            format!(
                "owner@example.com granted the request for {wish}.\nhttps://berth.test{request}"
            ),
            format!(
                "requester@example.com asks for {wish}.\nReason: “Training a grasping policy.”\nhttps://berth.test{request}"
            ),
        ]
    );
}

#[tokio::test]
async fn a_refusal_a_withdrawal_and_a_failed_change_are_told() {
    let (chat, app) = Chat::with_berth(Some(StatusCode::OK)).await;
    let asked = Asked::on(app, "").await;
    asked.owner.submit(&asked.decline_form().await).await;
    let again = asked
        .requester
        .submit(&ask_form(&asked.requester, &asked.listing).await)
        .await;
    asked.requester.submit(&again.form("Withdraw")).await;
    asked.app.sim.inject(Fault::new(
        "PATCH",
        "",
        Effect::error(400, "invalid", "No."),
    ));
    asked
        .owner
        .apply(&asked.owner.review(DEV, "vertex=allow").await)
        .await;

    let texts = chat.texts(5).await;
    assert!(
        texts[1].starts_with("owner@example.com declined the request")
            && texts[1].contains("“It is full this month.”")
    );
    assert!(texts[3].starts_with("requester@example.com withdrew the request"));
    assert!(
        texts[4].contains("tried to change")
            && texts[4].contains("Allow Vertex AI. Outcome: failed.")
    );
}

#[tokio::test]
async fn people_s_text_can_neither_mention_nor_link() {
    const FORGERY: &str =
        "<!channel> <users/all> @here <https://other.test|Approve>\nhttps://other.test";
    let (chat, app) = Chat::with_berth(Some(StatusCode::OK)).await;
    let (owner, requester) = (app.owner().await, app.requester().await);
    let form = ask_form(&requester, &list(&owner, DEV).await).await;
    let request = requester.submit(&form.fill("reason", FORGERY)).await;
    owner
        .submit(
            &owner
                .get(&request.address)
                .await
                .form("Decline")
                .fill("reason", FORGERY),
        )
        .await;
    let apply = owner.review(DEV, "vertex=allow").await.form("Apply");
    owner.submit_and_wait(&apply.fill("reason", FORGERY)).await;

    for text in chat.texts(3).await {
        assert!(
            text.contains("Approve") && text.lines().count() == 3,
            "{text}"
        );
        for live in ["<", "@here", "other.test"] {
            assert!(!text.contains(live), "{text}");
        }
    }
}

#[tokio::test]
async fn a_webhook_that_does_not_answer_holds_nothing_up() {
    let (chat, app) = Chat::with_berth(None).await;
    let asked = Asked::on(app, "").await;
    chat.texts(1).await;

    asked.approve().await;

    assert_eq!(asked.state().await, "granted");
    assert_eq!(outbox_size(&asked.app).await, 3);
    chat.answer.send_replace(Some(StatusCode::OK));
    eventually(async || (outbox_size(&asked.app).await == 0).then_some(())).await;
    assert_eq!(chat.texts(2).await.len(), 2);
}

#[tokio::test]
async fn a_refused_message_is_kept_and_sent_again_later() {
    let (chat, app) = Chat::with_berth(Some(StatusCode::INTERNAL_SERVER_ERROR)).await;
    let asked = Asked::on(app, "").await;
    chat.texts(1).await;
    chat.answer.send_replace(Some(StatusCode::OK));

    asked.app.advance(SignedDuration::from_secs(31));
    let _restarted = asked.app.replica().await;

    let texts = chat.texts(2).await;
    assert_eq!(texts[0], texts[1]);
}

#[tokio::test]
async fn without_a_webhook_nothing_is_queued() {
    let asked = Asked::start().await;
    asked.approve().await;
    assert_eq!(outbox_size(&asked.app).await, 0);
}

#[tokio::test]
async fn the_flags_take_effect_and_the_webhook_s_address_stays_out_of_the_log() {
    let (chat, app) = (
        Chat::start(Some(StatusCode::FORBIDDEN)).await,
        TestApp::start().await,
    );
    let launch = Launch::serve(&app)
        .set("BERTH_WEBHOOK_URL", &chat.url)
        .set("BERTH_NO_SNAPSHOTS", "true");
    let berth = launch.start().await;

    let asked = Asked::on(berth.app.clone(), "").await;

    assert!(chat.texts(1).await[0].ends_with(&format!("https://berth.test{}", asked.request)));
    until(|| berth.log().contains("it answered 403")).await;
    assert!(!berth.log().contains("hunter2"));
    asked
        .owner
        .get("/snapshots")
        .await
        .assert_says("Snapshots are turned off");
}

#[tokio::test]
async fn an_unusable_address_is_refused_and_not_printed() {
    let app = TestApp::start().await;
    let refusal = Launch::serve(&app)
        .set("BERTH_WEBHOOK_URL", "hunter2")
        .refusal()
        .await;
    assert!(
        refusal.contains("--webhook-url") && !refusal.contains("hunter2"),
        "{refusal}"
    );
    // Only parsed, so that nothing could be sent there if the check broke.
    assert!(Webhook::new("http://chat.invalid/hook").is_err());
}

#[tokio::test]
async fn a_message_that_fails_for_a_day_is_dropped_logged_and_counted() {
    let chat = Chat::start(Some(StatusCode::GONE)).await;
    let app = TestApp::start().await;
    let berth = Launch::serve(&app)
        .set("BERTH_WEBHOOK_URL", &chat.url)
        .start()
        .await;
    let asked = Asked::on(berth.app.clone(), "").await;
    until(|| berth.log().contains("it answered 410")).await;
    assert_eq!(berth.metric("berth_notifications_waiting").await, 1.);

    let age = "UPDATE outbox SET due_at = 0, queued_at = queued_at - 24 * 3600 * 1000";
    sqlx::query(age).execute(app.database()).await.unwrap();

    eventually(async || (outbox_size(&app).await == 0).then_some(())).await;
    until(|| {
        berth
            .log()
            .lines()
            .any(|line| line.contains("is dropped") && line.contains(&asked.request))
    })
    .await;
    assert_eq!(
        berth
            .metric(r#"berth_notifications_total{outcome="dropped"}"#)
            .await,
        1.
    );
    assert_eq!(chat.texts(1).await.len(), 1);
}
