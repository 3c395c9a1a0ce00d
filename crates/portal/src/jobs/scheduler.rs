//! Runs each job on the one replica that holds its lease.

use std::{collections::HashMap, sync::Arc, time::Duration};

use tokio::{
    task::JoinHandle,
    time::{Instant, timeout},
};
use tokio_util::{sync::CancellationToken, task::AbortOnDropHandle};
use uuid::Uuid;

use super::{Job, WATCH, jobs_of};
use crate::{
    Portal,
    store::jobs::{self, JobRow},
};

/// How often leases are renewed, and due jobs started.
const TICK: Duration = Duration::from_secs(5);
/// How long the jobs of a replica that died wait for another.
const LEASE: Duration = Duration::from_secs(20);
/// A renewal that takes longer than this shows a database that heartbeats may not have reached.
const SLOW_RENEWAL: Duration = Duration::from_secs(3);
/// How long running jobs get at a clean stop.
const STOP_DEADLINE: Duration = Duration::from_secs(5);

/// The task that runs this replica's jobs.
pub struct Scheduler {
    stop: CancellationToken,
    task: JoinHandle<()>,
}

impl Scheduler {
    pub fn start(portal: Arc<Portal>) -> Self {
        // An alert cannot fire on a series that does not exist yet.
        let jobs = jobs_of(&portal);
        for job in &jobs {
            last_success(job).set(0);
            runs(job, "ok").increment(0);
            runs(job, "failed").increment(0);
        }
        let stop = CancellationToken::new();
        let replica = Replica {
            portal,
            jobs,
            id: Uuid::new_v4(),
            running: HashMap::new(),
        };
        let task = tokio::spawn(replica.run(stop.clone()));
        Self { stop, task }
    }

    /// Lets running jobs end, and frees their leases so that another replica need not wait.
    pub async fn stop(self) {
        self.stop.cancel();
        timeout(STOP_DEADLINE, self.task).await.ok();
    }
}

struct Replica {
    portal: Arc<Portal>,
    jobs: Vec<Job>,
    id: Uuid,
    running: HashMap<&'static str, AbortOnDropHandle<()>>,
}

impl Replica {
    async fn run(mut self, stop: CancellationToken) {
        while !stop.is_cancelled() {
            self.tick().await;
            let pause = timeout(TICK, self.portal.wake_jobs.notified());
            stop.run_until_cancelled(pause).await;
        }
        // A round may take minutes, and the next replica goes on from what it has stored.
        self.running.remove(WATCH);
        futures::future::join_all(self.running.into_values()).await;
        // If this fails, the leases run out by themselves.
        jobs::release(&self.portal.store, self.id).await.ok();
    }

    async fn tick(&mut self) {
        let leases = self.renew_leases().await;
        for job in &self.jobs {
            let lease = leases.iter().find(|row| row.name == job.name);
            let succeeded_at = lease.and_then(|row| row.succeeded_at);
            if let Some(at) = succeeded_at {
                last_success(job).set(at.as_second() as f64);
            }
            let is_due = job.pause.is_zero()
                || succeeded_at.is_none_or(|at| at + job.pause <= self.portal.now());
            let is_idle = self
                .running
                .get(job.name)
                .is_none_or(|run| run.is_finished());
            if lease.is_none_or(|row| row.holder != self.id) {
                // Another replica may be running it by now.
                self.running.remove(job.name);
            } else if is_due && is_idle {
                let run = tokio::spawn(run_job(*job, Arc::clone(&self.portal)));
                self.running.insert(job.name, AbortOnDropHandle::new(run));
            }
        }
    }

    /// Every job's row, or none if the database fails.
    async fn renew_leases(&self) -> Vec<JobRow> {
        let (store, now, began) = (&self.portal.store, self.portal.now(), Instant::now());
        let names = self.jobs.iter().map(|job| job.name.to_owned()).collect();
        // Giving up stops the jobs before their leases can have run out.
        let renewal = timeout(
            LEASE / 2,
            jobs::lease(store, names, self.id, now, now + LEASE),
        );
        let leases = renewal.await.ok().and_then(Result::ok);
        if leases.is_none() || began.elapsed() > SLOW_RENEWAL {
            store.note_unready();
        }
        leases.unwrap_or_default()
    }
}

#[tracing::instrument(name = "job", level = "error", skip_all, fields(job = job.name))]
async fn run_job(job: Job, portal: Arc<Portal>) {
    let job = &job;
    let outcome = match (job.run)(Arc::clone(&portal)).await {
        Ok(()) => {
            last_success(job).set(portal.now().as_second() as f64);
            jobs::record_success(&portal.store, job.name, portal.now())
                .await
                .ok();
            "ok"
        }
        Err(problem) => {
            tracing::warn!(%problem, "A job failed");
            "failed"
        }
    };
    runs(job, outcome).increment(1);
    if job.name == WATCH {
        // Its pause may be shorter than a tick.
        let pause = job.pause;
        tokio::spawn(async move {
            tokio::time::sleep(pause).await;
            portal.wake_jobs.notify_one();
        });
    }
}

fn runs(job: &Job, outcome: &'static str) -> metrics::Counter {
    metrics::counter!("berth_job_runs_total", "name" => job.name, "outcome" => outcome)
}

fn last_success(job: &Job) -> metrics::Gauge {
    metrics::gauge!("berth_job_last_success_timestamp_seconds", "name" => job.name)
}
