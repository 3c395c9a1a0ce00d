//! What goes on without a visitor.

use jiff::{SignedDuration, Timestamp};
use portal::jobs::Scheduler;

use super::{begin_and_hold, serving};
use crate::harness::{DEV, Launch, Process, TestApp, eventually};

const JOBS: [&str; 5] = [
    "end-loans",
    "expire-rows",
    "mark-crashed-changes",
    "send-notifications",
    "settle-approvals",
];

async fn count(app: &TestApp, query: &'static str) -> i64 {
    sqlx::query_scalar(query)
        .fetch_one(app.database())
        .await
        .unwrap()
}

/// The replica that holds every lease, once one does.
async fn holder(app: &TestApp) -> String {
    let only_holder = async || {
        let query = sqlx::query_scalar("SELECT DISTINCT holder FROM jobs WHERE held_until > 0");
        let mut holders: Vec<String> = query.fetch_all(app.database()).await.unwrap();
        holders.pop().filter(|_| holders.is_empty())
    };
    eventually(only_holder).await
}

async fn runs(berth: &Process) -> f64 {
    berth
        .metric(r#"berth_job_runs_total{name="mark-crashed-changes",outcome="ok"}"#)
        .await
}

/// This waits out the real leases, of the change and of the jobs.
#[tokio::test]
async fn jobs_run_on_one_replica_and_move_to_another_that_marks_its_crashed_change() {
    let (app, mut doomed, owner) = serving().await;
    let first = holder(&app).await;
    let survivor = Launch::serve(&app).start().await;
    begin_and_hold(&app, &owner, "replace=team-b").await;
    let before = runs(&doomed).await;
    eventually(async || (runs(&doomed).await >= before + 2.).then_some(())).await;
    assert_eq!(
        (runs(&survivor).await, holder(&app).await),
        (0., first.clone())
    );

    doomed.kill();

    let interrupted = r#"berth_changes_total{state="interrupted"}"#;
    eventually(async || (survivor.metric(interrupted).await == 1.).then_some(())).await;
    assert_ne!(holder(&app).await, first);
    assert_eq!(
        count(
            &app,
            "SELECT COUNT(*) FROM changes WHERE state = 'interrupted'"
        )
        .await,
        1
    );
    assert!(!survivor.metrics().await.contains("berth_requests_total"));
}

#[tokio::test]
async fn every_replica_reports_the_last_success_of_every_job() {
    let began = Timestamp::now().as_second() as f64;
    let (app, first, _) = serving().await;
    let second = Launch::serve(&app).start().await;

    for (berth, job) in [&first, &second]
        .into_iter()
        .flat_map(|berth| JOBS.map(|job| (berth, job)))
    {
        let series = format!(r#"berth_job_last_success_timestamp_seconds{{name="{job}"}}"#);
        eventually(async || (berth.metric(&series).await >= began).then_some(())).await;
    }
}

#[tokio::test]
async fn a_clean_stop_hands_the_jobs_over_at_once() {
    // The clock stands still, so no lease runs out.
    let app = TestApp::start().await;
    let scheduler = Scheduler::start(app.portal.clone());
    let first = holder(&app).await;

    scheduler.stop().await;
    let _next = Scheduler::start(app.replica().await.portal);

    assert_ne!(holder(&app).await, first);
}

#[tokio::test]
async fn a_job_deletes_expired_rows_and_no_page_does() {
    let app = TestApp::start().await;
    let owner = app.owner().await;
    let form = owner.get(&format!("{DEV}/snapshot")).await.form("Create");
    owner.submit(&form).await;
    app.advance(SignedDuration::from_hours(8 * 24));
    let rows = "SELECT (SELECT COUNT(*) FROM snapshots) + (SELECT COUNT(*) FROM grants) + (SELECT COUNT(*) FROM sessions)";

    assert!(app.owner().await.csv("/snapshots").await.is_empty());
    assert_eq!(count(&app, rows).await, 5);
    app.run_jobs().await;
    assert_eq!(count(&app, rows).await, 2);
}
