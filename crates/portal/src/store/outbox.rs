//! Events that their destination has not yet accepted. Each is stored with what it tells of.

use domain::{names::ProjectRef, notifications::Topic, problem::Result};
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

/// A message that is already in words.
pub struct Letter {
    /// The `--project-webhook` that it goes to, if not the owners' webhook.
    pub team: Option<ProjectRef>,
    pub text: String,
    pub link: String,
}

fn destination(team: Option<&ProjectRef>) -> String {
    team.map_or("webhook".to_owned(), |team| format!("project/{team}"))
}

pub(super) async fn insert_letters(
    db: &mut Db<'_>,
    letters: &[Letter],
    now: Timestamp,
) -> Result<()> {
    let sql =
        "INSERT INTO outbox (id, position, destination, message, link, attempts, due_at, queued_at)
        VALUES ($1, (SELECT COALESCE(MAX(position), 0) + 1 FROM outbox), $2, $3, $4, 0, $5, $5)";
    for Letter { team, text, link } in letters {
        db.write(
            sql,
            &[
                &Uuid::new_v4(),
                &destination(team.as_ref()),
                text,
                link,
                &now,
            ],
        )
        .await?;
    }
    Ok(())
}

/// Queues words for the owners' webhook.
pub(super) async fn insert_message(
    db: &mut Db<'_>,
    text: String,
    link: String,
    now: Timestamp,
) -> Result<()> {
    insert_letters(
        db,
        &[Letter {
            team: None,
            text,
            link,
        }],
        now,
    )
    .await
}

row! { struct CountRow { total: i64, } }

pub async fn size(store: &Store) -> Result<i64> {
    let sql = "SELECT COUNT(*) AS total FROM outbox";
    let rows: Vec<CountRow> = store.db().select(sql, &[]).await?;
    Ok(rows.first().map_or(0, |row| row.total))
}

/// The first rows that are due for a `team`'s webhook, or else the owners', in order.
pub async fn due(
    store: &Store,
    team: Option<&ProjectRef>,
    now: Timestamp,
) -> Result<Vec<OutboxRow>> {
    let sql =
        "SELECT {} FROM outbox WHERE destination = $2 AND due_at <= $1 ORDER BY position LIMIT 100";
    let (sql, mut due) = (
        sql.replace("{}", &OutboxRow::COLUMNS.join(", ")),
        Vec::new(),
    );
    for row in store
        .db()
        .fetch_rows(sql, &[&now, &destination(team)])
        .await?
    {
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

/// Counts an attempt, schedules the next, and queues the teams' `copies` with the first. False if
/// another replica came first.
pub async fn claim(
    store: &Store,
    row: &OutboxRow,
    copies: &[Letter],
    now: Timestamp,
    retry_at: Timestamp,
) -> Result<bool> {
    let mut db = store.begin().await?;
    let sql =
        "UPDATE outbox SET attempts = attempts + 1, due_at = $3 WHERE id = $1 AND attempts = $2";
    let is_first = db.write(sql, &[&row.id, &row.attempts, &retry_at]).await?;
    if is_first && row.attempts == 0 {
        insert_letters(&mut db, copies, now).await?;
    }
    db.commit().await.map(|()| is_first)
}

/// Drops what has waited since before `then` for a team whose webhook has been taken away.
pub async fn delete_abandoned(store: &Store, then: Timestamp) -> Result<()> {
    let sql = "DELETE FROM outbox WHERE destination LIKE 'project/%' AND queued_at < $1";
    store.db().write(sql, &[&then]).await.map(drop)
}

pub async fn delete(store: &Store, row: &OutboxRow) -> Result<()> {
    let sql = "DELETE FROM outbox WHERE id = $1";
    store.db().write(sql, &[&row.id]).await.map(drop)
}
