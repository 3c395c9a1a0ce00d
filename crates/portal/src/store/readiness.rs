//! Whether a change could be recorded now.

use std::time::Duration;

use domain::problem::Result;
use tokio::time::{Instant, timeout};

use super::{Store, revisions, unanswered};

const READINESS_DEADLINE: Duration = Duration::from_secs(3);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unready {
    Unreadable,
    Unwritable,
}

impl Store {
    /// Whether the database can be read and written, without a long wait.
    pub async fn readiness(&self) -> Result<(), Unready> {
        self.read_and_write()
            .await
            .inspect_err(|_| self.note_unready())
    }

    pub(crate) fn note_unready(&self) {
        self.last_unready.send_replace(Some(Instant::now()));
    }

    pub(crate) fn was_unready_within(&self, span: Duration) -> bool {
        let last = *self.last_unready.borrow();
        last.is_some_and(|then| then.elapsed() < span)
    }

    async fn read_and_write(&self) -> Result<(), Unready> {
        timeout(READINESS_DEADLINE, revisions::read(self, None))
            .await
            .unwrap_or_else(|_| Err(unanswered()))
            .map_err(|_| Unready::Unreadable)?;
        // A task of its own, so that the deadline does not abandon a transaction halfway.
        let write = tokio::spawn(self.clone().write_nothing());
        match timeout(READINESS_DEADLINE, write).await {
            Ok(Ok(Ok(()))) => Ok(()),
            _ => Err(Unready::Unwritable),
        }
    }

    /// Goes there and back, because SQLite does not touch the disk for a row that stays the same.
    async fn write_nothing(self) -> Result<()> {
        let mut db = self.begin().await?;
        let sql = "UPDATE sharing_revision SET revision = revision + $1";
        for step in [1_i64, -1] {
            db.write(sql, &[&step]).await?;
        }
        db.commit().await
    }
}
