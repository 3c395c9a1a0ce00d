//! The outbox. A message is stored with what it tells of, and sent later, at least once.

use std::time::Duration;

use domain::{Keyword, changes::ChangeState, links, notifications, problem::Problem};
use gcp::{Endpoint, Webhook};
use jiff::{SignedDuration, Timestamp};
use uuid::Uuid;

use crate::{
    Portal,
    changes::{Change, RECORDED_WITHIN},
    rows::{Columns, Statement, Transaction, select, write},
    store::in_time,
};

/// How often the outbox is looked at for retries, and for what another replica left.
const POLL: Duration = Duration::from_secs(5);

/// Longer than an attempt can take, so that two replicas do not both send a message.
const FIRST_RETRY: SignedDuration = SignedDuration::from_secs(30);
const MAX_DOUBLINGS: i64 = 5;

/// Where notifications go.
#[derive(Clone)]
pub struct Notifications {
    pub webhook: Webhook,
    /// For the links in them.
    pub public_url: Endpoint,
}

struct Letter {
    id: Uuid,
    message: Option<String>,
    link: String,
    attempts: i64,
    due_at: Timestamp,
}

impl Portal {
    /// Commits `transaction` and `message` together, so that neither is kept without the other.
    pub(crate) async fn commit_and_notify(
        &self,
        mut transaction: Transaction,
        message: String,
        link: String,
    ) -> Result<(), Problem> {
        if self.options.notifications.is_some() {
            write(
                &mut *transaction,
                self.posting(Uuid::new_v4(), Some(message), link),
            )
            .await?;
        }
        in_time(transaction.commit()).await?;
        self.outbox_filled.notify_one();
        Ok(())
    }

    /// Call it before a change is recorded. The change is then told of even if its process stops.
    pub(crate) async fn notify_when_ended(&self, change: Uuid) -> Result<(), Problem> {
        if self.options.notifications.is_some() {
            write(
                self.store.pool(),
                self.posting(change, None, links::change(change)),
            )
            .await?;
        }
        Ok(())
    }

    fn posting(&self, id: Uuid, message: Option<String>, link: String) -> Statement<'static> {
        sqlx::query(
            "INSERT INTO outbox (id, position, message, link, attempts, due_at)
             VALUES ($1, (SELECT COALESCE(MAX(position), 0) + 1 FROM outbox), $2, $3, 0, $4)
             ON CONFLICT DO NOTHING",
        )
        .bind(id.to_string())
        .bind(message)
        .bind(link)
        .bind(self.clock.now().as_millisecond())
    }

    /// Sends what is due, for as long as the database is open.
    pub(crate) async fn deliver(self, to: Notifications) {
        while !self.store.pool().is_closed() {
            // A failure of the database is logged, and the next round tries again.
            self.deliver_due(&to).await.ok();
            tokio::time::timeout(POLL, self.outbox_filled.notified())
                .await
                .ok();
        }
    }

    async fn deliver_due(&self, to: &Notifications) -> Result<(), Problem> {
        let due = sqlx::query("SELECT * FROM outbox WHERE due_at <= $1 ORDER BY position");
        let due = due.bind(self.clock.now().as_millisecond());
        for letter in select(self.store.pool(), due, letter_from).await? {
            let Some(message) = self.message_of(&letter).await? else {
                continue;
            };
            if !self.claim(&letter).await? {
                continue;
            }
            let text = format!("{message}\n{}{}", to.public_url, letter.link);
            if let Err(cause) = to.webhook.post(&text).await {
                let attempts = letter.attempts + 1;
                tracing::warn!(%cause, attempts, "The webhook failed. The message is kept, and will be sent again");
                break;
            }
            self.discard(&letter).await?;
        }
        Ok(())
    }

    /// `None` while there is nothing to tell.
    async fn message_of(&self, letter: &Letter) -> Result<Option<String>, Problem> {
        if letter.message.is_some() {
            return Ok(letter.message.clone());
        }
        let change = self.find_change(letter.id).await?;
        if change.is_none() && self.clock.now().duration_since(letter.due_at) > RECORDED_WITHIN {
            self.discard(letter).await?;
        }
        let ended = change.filter(|change| change.state != ChangeState::Running);
        Ok(ended.as_ref().map(announcement))
    }

    /// Schedules the next attempt before making this one. False if another replica came first.
    async fn claim(&self, letter: &Letter) -> Result<bool, Problem> {
        let retry_at = self.clock.now() + FIRST_RETRY * (1 << letter.attempts.min(MAX_DOUBLINGS));
        let statement = sqlx::query("UPDATE outbox SET attempts = attempts + 1, due_at = $1 WHERE id = $2 AND attempts = $3")
            .bind(retry_at.as_millisecond())
            .bind(letter.id.to_string())
            .bind(letter.attempts);
        write(self.store.pool(), statement).await
    }

    async fn discard(&self, letter: &Letter) -> Result<(), Problem> {
        let statement = sqlx::query("DELETE FROM outbox WHERE id = $1").bind(letter.id.to_string());
        write(self.store.pool(), statement).await.map(drop)
    }
}

fn announcement(change: &Change) -> String {
    let verb = match change.state {
        ChangeState::Done => "changed",
        _ => "tried to change",
    };
    let deed = format!(
        "{verb} the sharing of {}: {}. Outcome: {}",
        notifications::naming(&change.reservation),
        change.proposal.headline(),
        change.state.label().to_lowercase()
    );
    notifications::message(&change.made_by, &deed, change.reason.as_deref())
}

fn letter_from(row: &Columns) -> Result<Letter, Problem> {
    Ok(Letter {
        id: row.parsed("id")?,
        message: row.optional("message")?,
        link: row.text("link")?,
        attempts: row.number("attempts")?,
        due_at: row.time("due_at")?,
    })
}
