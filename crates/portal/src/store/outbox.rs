//! Events that their destination has not yet accepted. Each is stored with what it tells of.

use domain::{notifications::Topic, problem::Result};
use jiff::Timestamp;
use uuid::Uuid;

use super::{
    Store, damaged,
    rows::{Row, row},
    statements::{Db, Params},
};

row! {
    pub struct OutboxRow {
        id: Uuid,
        topic: Option<Topic>,
        /// The change or request that `topic` is about.
        subject: Option<Uuid>,
        /// A row without a topic has its words here, or else is about the change `id`.
        message: Option<String>,
        link: String,
        attempts: i64,
        queued_at: Option<Timestamp>,
    }
}

pub(super) async fn insert(
    db: &mut Db<'_>,
    topic: Topic,
    subject: Uuid,
    now: Timestamp,
) -> Result<()> {
    let sql = "INSERT INTO outbox (id, position, topic, subject, link, attempts, due_at, queued_at)
        VALUES ($1, (SELECT COALESCE(MAX(position), 0) + 1 FROM outbox), $2, $3, $4, 0, $5, $5)";
    let params: Params = &[
        &Uuid::new_v4(),
        &topic,
        &subject,
        &topic.link(subject),
        &now,
    ];
    db.write(sql, params).await.map(drop)
}

/// Queues words that are ready to send.
pub(super) async fn insert_message(
    db: &mut Db<'_>,
    message: String,
    link: String,
    now: Timestamp,
) -> Result<()> {
    let sql = "INSERT INTO outbox (id, position, message, link, attempts, due_at, queued_at)
               VALUES ($1, (SELECT COALESCE(MAX(position), 0) + 1 FROM outbox), $2, $3, 0, $4, $4)";
    db.write(sql, &[&Uuid::new_v4(), &message, &link, &now])
        .await
        .map(drop)
}

row! {
    struct CountRow { total: i64, }
}

pub async fn size(store: &Store) -> Result<i64> {
    let sql = "SELECT COUNT(*) AS total FROM outbox";
    let rows: Vec<CountRow> = store.db().select(sql, &[]).await?;
    Ok(rows.first().map_or(0, |row| row.total))
}

/// The first rows that are due for the team's webhook, in order.
pub async fn due(store: &Store, now: Timestamp) -> Result<Vec<OutboxRow>> {
    let sql = "SELECT {} FROM outbox WHERE destination = 'webhook' AND due_at <= $1 ORDER BY position LIMIT 100";
    let (sql, mut due) = (
        sql.replace("{}", &OutboxRow::COLUMNS.join(", ")),
        Vec::new(),
    );
    for row in store.db().fetch_rows(sql, &[&now]).await? {
        match OutboxRow::read(&row) {
            Ok(row) => due.push(row),
            // Nobody owns it, and it would keep a place at the head of the queue.
            Err(problem) => {
                let id = damaged::id_of(&row);
                damaged::log("outbox", &id, &problem.advice);
                store
                    .db()
                    .write("DELETE FROM outbox WHERE id = $1", &[&id])
                    .await?;
            }
        }
    }
    Ok(due)
}

/// Counts an attempt, and schedules the next. False if another replica came first.
pub async fn claim(store: &Store, row: &OutboxRow, retry_at: Timestamp) -> Result<bool> {
    let sql =
        "UPDATE outbox SET attempts = attempts + 1, due_at = $3 WHERE id = $1 AND attempts = $2";
    let params: Params = &[&row.id, &row.attempts, &retry_at];
    store.db().write(sql, params).await
}

pub async fn delete(store: &Store, row: &OutboxRow) -> Result<()> {
    let sql = "DELETE FROM outbox WHERE id = $1";
    store.db().write(sql, &[&row.id]).await.map(drop)
}
