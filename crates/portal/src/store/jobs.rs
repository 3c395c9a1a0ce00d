//! Which replica runs each job, and when the job last succeeded.

use domain::problem::Result;
use jiff::Timestamp;
use uuid::Uuid;

use super::{Store, rows::row, statements::Params};

row! {
    pub struct JobRow {
        name: String,
        holder: Uuid,
        succeeded_at: Option<Timestamp>,
    }
}

/// Takes or renews the lease of each of `names` that no other replica holds, and lists all jobs.
pub async fn lease(
    store: &Store,
    names: Vec<String>,
    holder: Uuid,
    now: Timestamp,
    until: Timestamp,
) -> Result<Vec<JobRow>> {
    let sql = "INSERT INTO jobs (name, holder, held_until) VALUES ($1, $2, $4) ON CONFLICT (name)
        DO UPDATE SET holder = $2, held_until = $4 WHERE jobs.holder = $2 OR jobs.held_until <= $3";
    let mut db = store.begin().await?;
    for name in names {
        db.write(sql, &[&name, &holder, &now, &until]).await?;
    }
    let jobs = db.select("SELECT {} FROM jobs", &[]).await?;
    db.commit().await.map(|()| jobs)
}

pub async fn release(store: &Store, holder: Uuid) -> Result<()> {
    let sql = "UPDATE jobs SET held_until = 0 WHERE holder = $1";
    store.db().write(sql, &[&holder]).await.map(drop)
}

pub async fn record_success(store: &Store, name: &str, now: Timestamp) -> Result<()> {
    let sql = "UPDATE jobs SET succeeded_at = $2 WHERE name = $1";
    let params: Params = &[&name.to_owned(), &now];
    store.db().write(sql, params).await.map(drop)
}
