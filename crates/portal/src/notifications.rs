//! Puts the outbox's events into words, and sends each at least once.

use std::{sync::Arc, time::Duration};

use domain::{
    changes::ChangeState,
    notifications::{self, Topic},
    problem::{Problem, ProblemKind, Result},
};
use gcp::{Endpoint, Webhook};
use jiff::SignedDuration;

use crate::{
    Portal,
    store::{
        self, Store,
        outbox::{self, OutboxRow},
        requests::Which,
    },
};

/// Longer than an attempt can take, so that a replica that takes over does not send it too.
const FIRST_RETRY: SignedDuration = SignedDuration::from_secs(30);
const MAX_DOUBLINGS: i64 = 5;
const KEPT_FOR: SignedDuration = SignedDuration::from_hours(24);

/// Slack and Google Chat each take one message a second.
const PAUSE: Duration = Duration::from_secs(1);

/// Where notifications go.
#[derive(Clone)]
pub struct Notifications {
    pub webhook: Webhook,
    /// For the links in them.
    pub public_url: Endpoint,
}

enum Message {
    Ready(String),
    /// Its change is still running.
    NotYet,
    /// What it was about is no longer stored.
    Gone,
}

/// The job that sends what is due.
pub(crate) async fn send(portal: Arc<Portal>) -> Result<()> {
    let (store, Some(to)) = (&portal.store, &portal.options.notifications) else {
        return Ok(());
    };
    metrics::gauge!("berth_notifications_waiting").set(outbox::size(store).await? as f64);
    for row in outbox::due(store, portal.now()).await? {
        let retry_at = portal.now() + FIRST_RETRY * (1 << row.attempts.min(MAX_DOUBLINGS));
        let is_old = row
            .queued_at
            .is_some_and(|at| at + KEPT_FOR <= portal.now());
        match message_of(store, &row).await? {
            _ if is_old => {
                tracing::warn!(
                    link = row.link,
                    attempts = row.attempts,
                    "A notification is dropped, since it could not be sent for a day"
                );
                count("dropped");
                outbox::delete(store, &row).await?;
                continue;
            }
            Message::Ready(text) if outbox::claim(store, &row, retry_at).await? => {
                let text = format!("{text}\n{}{}", to.public_url, row.link);
                let sent = to.webhook.post(&text).await;
                count(if sent.is_ok() { "sent" } else { "failed" });

                sent.map_err(|cause| {
                    let title = format!("The webhook failed: {cause}");
                    Problem::new(
                        ProblemKind::Unavailable,
                        title,
                        "The message is kept, and will be sent again.",
                    )
                })?;
            }
            Message::Ready(_) | Message::NotYet => continue,
            Message::Gone => {}
        }
        outbox::delete(store, &row).await?;
        tokio::time::sleep(PAUSE).await;
        // More may have been queued meanwhile.
        portal.wake_jobs.notify_one();
    }
    Ok(())
}

fn count(outcome: &'static str) {
    metrics::counter!("berth_notifications_total", "outcome" => outcome).increment(1);
}

async fn message_of(store: &Store, row: &OutboxRow) -> Result<Message> {
    let subject = row.subject.unwrap_or(row.id);
    let text = match (row.topic, &row.message) {
        (None, Some(text)) => Some(text.clone()),
        (None | Some(Topic::ChangeEnded), _) => match store::changes::find(store, subject).await? {
            Some(change) if change.state == ChangeState::Running => return Ok(Message::NotYet),
            change => change.as_ref().map(notifications::about_change),
        },
        (Some(topic), _) => {
            let request = store::requests::list(store, Which::Id(subject)).await?;
            let request = store::requests::shown(store, request).await?.pop();
            request.map(|request| notifications::about_request(topic, &request))
        }
    };
    Ok(text.map_or(Message::Gone, Message::Ready))
}
