//! Work that goes on without a visitor. Any job may run twice, or be stopped halfway.

mod scheduler;

use std::{sync::Arc, time::Duration};

use domain::{events, problem::Result, requests::CLOSED_KEPT_DAYS, usage};
use futures::future::BoxFuture;
use jiff::SignedDuration;
pub use scheduler::Scheduler;

use crate::{Portal, journal, notifications, requests, store, watcher};

#[derive(Clone, Copy)]
struct Job {
    /// Its name in the database, the log and the metrics.
    name: &'static str,
    /// The least time from one success to the next run. Zero is every tick of the scheduler.
    pause: Duration,
    run: fn(Arc<Portal>) -> BoxFuture<'static, Result<()>>,
}

const JOBS: &[Job] = &[
    Job {
        name: "mark-crashed-changes",
        pause: Duration::ZERO,
        run: |portal| Box::pin(journal::mark_crashed(portal)),
    },
    Job {
        name: "settle-approvals",
        pause: Duration::from_secs(10),
        run: |portal| Box::pin(requests::settle_approvals(portal)),
    },
    Job {
        name: "end-loans",
        pause: Duration::from_secs(10),
        run: |portal| Box::pin(requests::end_by_date(portal)),
    },
    Job {
        name: "send-notifications",
        pause: Duration::ZERO,
        run: |portal| Box::pin(notifications::send(portal)),
    },
    Job {
        name: "expire-rows",
        pause: Duration::from_secs(600),
        run: |portal| Box::pin(expire_rows(portal)),
    },
];

const WATCH: &str = "watch";

/// The jobs of `portal`: the watcher if it has one, and then those that always run.
fn jobs_of(portal: &Portal) -> Vec<Job> {
    let watch = portal.options.watcher.as_ref().map(|watcher| Job {
        name: WATCH,
        pause: watcher.pause,
        run: |portal| Box::pin(watcher::round(portal)),
    });
    watch.into_iter().chain(JOBS.iter().copied()).collect()
}

/// Runs every job once, in order and without its lease. It is for tests.
pub async fn run_once(portal: &Arc<Portal>) -> Result<()> {
    for job in jobs_of(portal) {
        (job.run)(Arc::clone(portal)).await?;
    }
    Ok(())
}

async fn expire_rows(portal: Arc<Portal>) -> Result<()> {
    let (store, now) = (&portal.store, portal.now());
    store::sign_ins::delete_expired(store, now).await?;
    store::snapshots::delete_expired(store, now).await?;
    store::usage::delete_before(store, usage::kept_since(now)).await?;
    store::figures::delete_before(store, now - crate::figures::KEPT_FOR).await?;
    store::acknowledgements::delete_expired(store, now).await?;
    store::events::delete_ended_before(store, now - events::KEPT_FOR).await?;
    store::outbox::delete_abandoned(store, now - events::DAY * 2).await?;
    let kept_for = SignedDuration::from_hours(24 * CLOSED_KEPT_DAYS);
    store::loans::delete_ended_before(store, now - kept_for).await?;
    store::requests::delete_closed_before(store, now - kept_for).await
}
