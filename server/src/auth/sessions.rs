//! tower-sessions over Berth's database.
//!
//! Sessions are opened by hand and not by its layer, which answers an unknown cookie by removing
//! it, and so can erase the one that another tab has just been given.

use std::sync::Arc;

use async_trait::async_trait;
use domain::problem::Result;
use jiff::Timestamp;
use portal::store::{
    Store, cannot_use_database,
    sign_ins::{self, SessionRow},
    unavailable,
};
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
    pub fn new(store: Store) -> Self {
        Self(Arc::new(Table(store)))
    }

    /// Starts a session for `grant`, and gives the value of its cookie.
    pub async fn start(&self, grant: &str, until: Timestamp) -> Result<String> {
        let until = OffsetDateTime::from_unix_timestamp(until.as_second()).map_err(unavailable)?;
        let session = Session::new(None, Arc::clone(&self.0), Some(Expiry::AtDateTime(until)));
        session
            .insert(GRANT, grant)
            .await
            .map_err(cannot_use_database)?;
        session.save().await.map_err(cannot_use_database)?;
        Ok(session
            .id()
            .ok_or_else(|| unavailable("a saved session has no ID"))?
            .to_string())
    }

    pub async fn grant_of(&self, cookie: &str) -> Result<Option<String>> {
        self.open(cookie)
            .get(GRANT)
            .await
            .map_err(cannot_use_database)
    }

    pub async fn end(&self, cookie: &str) -> Result<()> {
        self.open(cookie)
            .delete()
            .await
            .map_err(cannot_use_database)
    }

    fn open(&self, cookie: &str) -> Session {
        Session::new(cookie.parse().ok(), Arc::clone(&self.0), None)
    }
}

#[derive(Debug)]
struct Table(Store);

fn row_of(record: &Record) -> session_store::Result<SessionRow> {
    Ok(SessionRow {
        id_hash: hash(&record.id.to_string()),
        data: serde_json::to_string(&record.data).map_err(backend)?,
        expires_at: Timestamp::from_second(record.expiry_date.unix_timestamp()).map_err(backend)?,
    })
}

#[async_trait]
impl SessionStore for Table {
    async fn create(&self, record: &mut Record) -> session_store::Result<()> {
        sign_ins::insert_session(&self.0, row_of(record)?)
            .await
            .map_err(backend)
    }

    async fn save(&self, record: &Record) -> session_store::Result<()> {
        sign_ins::update_session(&self.0, row_of(record)?)
            .await
            .map_err(backend)
    }

    async fn load(&self, id: &Id) -> session_store::Result<Option<Record>> {
        let row = sign_ins::session(&self.0, hash(&id.to_string())).await;
        let Some(row) = row.map_err(backend)? else {
            return Ok(None);
        };
        let expiry_date = OffsetDateTime::from_unix_timestamp(row.expires_at.as_second());
        Ok(Some(Record {
            id: *id,
            data: serde_json::from_str(&row.data).map_err(backend)?,
            expiry_date: expiry_date.map_err(backend)?,
        }))
    }

    async fn delete(&self, id: &Id) -> session_store::Result<()> {
        sign_ins::delete_session(&self.0, hash(&id.to_string()))
            .await
            .map_err(backend)
    }
}

fn backend(cause: impl ToString) -> Error {
    Error::Backend(cause.to_string())
}
