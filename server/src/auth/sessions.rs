//! tower-sessions over Berth's database.
//!
//! Sessions are opened by hand and not by its layer, which answers an unknown cookie by removing
//! it, and so can erase the one that another tab has just been given.

use std::sync::Arc;

use async_trait::async_trait;
use domain::problem::Problem;
use jiff::Timestamp;
use portal::store::{in_time, unavailable};
use sqlx::AnyPool;
use tower_sessions::{
    Expiry, Session, SessionStore,
    cookie::time::OffsetDateTime,
    session::{Id, Record},
    session_store::{self, Error},
};

use super::sealing::hash;

const GRANT: &str = "grant";

pub struct Sessions(Arc<Table>);

impl Sessions {
    pub fn new(pool: AnyPool) -> Self {
        Self(Arc::new(Table(pool)))
    }

    /// Starts a session for `grant`, and gives the value of its cookie.
    pub async fn start(&self, grant: &str, until: Timestamp) -> Result<String, Problem> {
        let until = OffsetDateTime::from_unix_timestamp(until.as_second()).map_err(unavailable)?;
        let session = Session::new(None, Arc::clone(&self.0), Some(Expiry::AtDateTime(until)));
        in_time(session.insert(GRANT, grant)).await?;
        in_time(session.save()).await?;
        Ok(session
            .id()
            .ok_or_else(|| unavailable("a saved session has no ID"))?
            .to_string())
    }

    pub async fn grant_of(&self, cookie: &str) -> Result<Option<String>, Problem> {
        in_time(self.open(cookie).get(GRANT)).await
    }

    pub async fn end(&self, cookie: &str) -> Result<(), Problem> {
        in_time(self.open(cookie).delete()).await
    }

    pub async fn remove_expired(&self, now: Timestamp) -> Result<(), Problem> {
        let query =
            sqlx::query("DELETE FROM sessions WHERE expires_at <= $1").bind(now.as_millisecond());
        in_time(query.execute(&self.0.0)).await.map(drop)
    }

    fn open(&self, cookie: &str) -> Session {
        Session::new(cookie.parse().ok(), Arc::clone(&self.0), None)
    }
}

#[derive(Debug)]
struct Table(AnyPool);

impl Table {
    async fn write(&self, sql: &'static str, record: &Record) -> session_store::Result<()> {
        let query = sqlx::query(sql)
            .bind(hash(&record.id.to_string()))
            .bind(serde_json::to_string(&record.data).map_err(backend)?)
            .bind(record.expiry_date.unix_timestamp() * 1_000);
        query.execute(&self.0).await.map(drop).map_err(backend)
    }
}

#[async_trait]
impl SessionStore for Table {
    async fn create(&self, record: &mut Record) -> session_store::Result<()> {
        self.write(
            "INSERT INTO sessions (id_hash, data, expires_at) VALUES ($1, $2, $3)",
            record,
        )
        .await
    }

    /// Not an upsert, which would let a slow request bring a session back after sign-out.
    async fn save(&self, record: &Record) -> session_store::Result<()> {
        self.write(
            "UPDATE sessions SET data = $2, expires_at = $3 WHERE id_hash = $1",
            record,
        )
        .await
    }

    /// Loads an expired session too: its grant, which has the deadline, turns it away.
    async fn load(&self, id: &Id) -> session_store::Result<Option<Record>> {
        let query = sqlx::query_as("SELECT data, expires_at FROM sessions WHERE id_hash = $1")
            .bind(hash(&id.to_string()));
        let Some::<(String, i64)>((data, expires_at)) =
            query.fetch_optional(&self.0).await.map_err(backend)?
        else {
            return Ok(None);
        };
        Ok(Some(Record {
            id: *id,
            data: serde_json::from_str(&data).map_err(backend)?,
            expiry_date: OffsetDateTime::from_unix_timestamp(expires_at / 1_000)
                .map_err(backend)?,
        }))
    }

    async fn delete(&self, id: &Id) -> session_store::Result<()> {
        let query =
            sqlx::query("DELETE FROM sessions WHERE id_hash = $1").bind(hash(&id.to_string()));
        query.execute(&self.0).await.map(drop).map_err(backend)
    }
}

fn backend(cause: impl ToString) -> Error {
    Error::Backend(cause.to_string())
}
