//! Puts the outbox's events into words, and sends each at least once.

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use domain::{
    changes::{Change, ChangeState},
    links,
    names::ProjectRef,
    notifications::{self, Topic},
    problem::{Problem, ProblemKind, Result},
    projects::Project,
};
use gcp::{Endpoint, Webhook};
use jiff::SignedDuration;

use crate::{
    Portal,
    store::{
        self, Store,
        outbox::{self, Letter, OutboxRow},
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
    /// The owners' channel, which hears of everything.
    pub webhook: Option<Webhook>,
    /// Each consumer project's own.
    pub project_webhooks: BTreeMap<ProjectRef, Webhook>,
    /// For the links in them.
    pub public_url: Endpoint,
}

impl Notifications {
    /// `text` for the channel of `team`, if it has one. It links to the one page that any team can open.
    pub(crate) fn letter_to(&self, team: &Project, text: String) -> Option<Letter> {
        let channel = self
            .project_webhooks
            .keys()
            .find(|each| team.answers_to(each))?;
        Some(Letter {
            team: Some(channel.clone()),
            text,
            link: links::project(team.label()),
        })
    }
}

enum Message {
    /// With what the teams that it concerns are told.
    Ready(String, Vec<Letter>),
    /// Its change is still running.
    NotYet,
    /// What it was about is no longer stored, or another message tells of it.
    Gone,
}

/// The job that sends what is due.
pub(crate) async fn send(portal: Arc<Portal>) -> Result<()> {
    let (store, Some(to)) = (&portal.store, &portal.options.notifications) else {
        return Ok(());
    };
    metrics::gauge!("berth_notifications_waiting").set(outbox::size(store).await? as f64);
    // Each channel goes at its own pace, so that a dead one holds up no other.
    let teams = to
        .project_webhooks
        .iter()
        .map(|(team, webhook)| (Some(team), Some(webhook)));
    let channels = teams.chain([(None, to.webhook.as_ref())]);
    let sends = Vec::from_iter(channels.map(|(team, webhook)| send_to(&portal, to, team, webhook)));
    futures::future::join_all(sends).await.into_iter().collect()
}

/// Without a `webhook`, the owners' rows only lead to the teams' copies.
async fn send_to(
    portal: &Portal,
    to: &Notifications,
    team: Option<&ProjectRef>,
    webhook: Option<&Webhook>,
) -> Result<()> {
    let store = &portal.store;
    for row in outbox::due(store, team, portal.now()).await? {
        let retry_at = portal.now() + FIRST_RETRY * (1 << row.attempts.min(MAX_DOUBLINGS));
        let is_old = row
            .queued_at
            .is_some_and(|at| at + KEPT_FOR <= portal.now());
        match message_of(store, to, &row).await? {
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
            Message::Ready(text, copies)
                if outbox::claim(store, &row, &copies, portal.now(), retry_at).await? =>
            {
                if let Some(webhook) = webhook {
                    post(
                        webhook,
                        team,
                        &format!("{text}\n{}{}", to.public_url, row.link),
                    )
                    .await?;
                }
            }
            Message::Ready(..) | Message::NotYet => continue,
            Message::Gone => {}
        }
        outbox::delete(store, &row).await?;
        tokio::time::sleep(PAUSE).await;
        // More may have been queued meanwhile.
        portal.wake_jobs.notify_one();
    }
    Ok(())
}

async fn post(webhook: &Webhook, team: Option<&ProjectRef>, text: &str) -> Result<()> {
    let sent = webhook.post(text).await;
    count(if sent.is_ok() { "sent" } else { "failed" });
    sent.map_err(|cause| {
        let whose = team.map(|team| format!(" of {team}")).unwrap_or_default();
        Problem::new(
            ProblemKind::Unavailable,
            format!("The webhook{whose} failed: {cause}"),
            "The message is kept, and will be sent again.",
        )
    })
}

fn count(outcome: &'static str) {
    metrics::counter!("berth_notifications_total", "outcome" => outcome).increment(1);
}

async fn message_of(store: &Store, to: &Notifications, row: &OutboxRow) -> Result<Message> {
    let subject = row.subject.unwrap_or(row.id);
    Ok(match (row.topic, &row.message) {
        (None, Some(text)) => Message::Ready(text.clone(), Vec::new()),
        (None | Some(Topic::ChangeEnded), _) => match store::changes::find(store, subject).await? {
            Some(change) => about_change(store, to, &change, row).await?,
            None => Message::Gone,
        },
        (Some(topic), _) => match store::requests::shown(
            store,
            store::requests::list(store, Which::Id(subject)).await?,
        )
        .await?
        .pop()
        {
            Some(request) => {
                let text = notifications::about_request(topic, &request);
                Message::Ready(
                    text.clone(),
                    Vec::from_iter(to.letter_to(&request.project, without_reason(&text))),
                )
            }
            None => Message::Gone,
        },
    })
}

async fn about_change(
    store: &Store,
    to: &Notifications,
    change: &Change,
    row: &OutboxRow,
) -> Result<Message> {
    let (proposal, mut copies) = (&change.proposal, Vec::new());
    if change.state == ChangeState::Running {
        return Ok(Message::NotYet);
    }
    // A row without a topic was queued by an earlier release, and is sent as that meant it.
    if change.state == ChangeState::Done && row.topic.is_some() {
        let granted = store::requests::list(store, Which::ApprovedBy(change.id))
            .await?
            .pop();
        let is_granted = |project: &Project| {
            granted
                .as_ref()
                .is_some_and(|request| request.project.key() == project.key())
        };
        let gained = proposal
            .gaining
            .iter()
            .filter(|each| !is_granted(each))
            .map(|each| (each, true));
        let others: Vec<_> = gained
            .chain(proposal.losing.iter().map(|each| (each, false)))
            .collect();
        // The grant's own message tells of an approval that does nothing else.
        if granted.is_some()
            && others.is_empty()
            && proposal.plan.before.vertex_ai == proposal.plan.after.vertex_ai
        {
            return Ok(Message::Gone);
        }
        let copy = |(project, is_gained)| {
            to.letter_to(
                project,
                notifications::about_access(change, project, is_gained),
            )
        };
        copies.extend(others.into_iter().filter_map(copy));
    }
    Ok(Message::Ready(notifications::about_change(change), copies))
}

/// A reason is free text, which may name another team.
fn without_reason(text: &str) -> String {
    text.lines().next().unwrap_or_default().to_owned()
}
