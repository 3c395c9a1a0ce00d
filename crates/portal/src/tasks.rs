//! Work that runs beside a request, or many at once.

use std::time::Duration;

use domain::problem::{Problem, ProblemKind};
use tokio::{sync::Semaphore, task::JoinHandle};
use tracing::Instrument;

/// How many calls one use case makes at once.
const FAN_OUT: usize = 64;

/// Logs a failure of Berth's own, and gives people a plain message.
pub fn own_fault(cause: impl std::fmt::Display) -> Problem {
    tracing::error!(%cause, "Berth failed");
    Problem::new(
        ProblemKind::Unavailable,
        "Berth failed",
        "This is a bug in Berth. Tell your Berth administrator.",
    )
}

/// Starts a task that can outlive its request, and still logs under that request's ID.
pub(crate) fn spawn<T: Send + 'static>(
    task: impl Future<Output = T> + Send + 'static,
) -> JoinHandle<T> {
    tokio::spawn(task.in_current_span())
}

/// Starts `task`, and waits for it no longer than `patience`. It then goes on by itself.
pub(crate) async fn spawn_and_wait(
    patience: Duration,
    task: impl Future<Output = ()> + Send + 'static,
) {
    tokio::time::timeout(patience, spawn(task)).await.ok();
}

/// Runs `task` on each item, [`FAN_OUT`] at a time, and keeps the items' order.
pub(crate) async fn fan_out<T, F: Future>(
    items: impl IntoIterator<Item = T>,
    task: impl Fn(T) -> F,
) -> Vec<F::Output> {
    let slots = Semaphore::new(FAN_OUT);
    let tasks: Vec<F> = items.into_iter().map(task).collect();
    futures::future::join_all(tasks.into_iter().map(|task| in_turn(&slots, task))).await
}

async fn in_turn<F: Future>(slots: &Semaphore, task: F) -> F::Output {
    let _slot = slots.acquire().await;
    task.await
}
