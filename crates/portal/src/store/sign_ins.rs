//! Sign-in attempts, sessions and grants. Their keys come hashed, and their secrets sealed.

use domain::{problem::Result, signin::IDLE_LIMIT};
use jiff::Timestamp;

use super::{Store, rows::row, statements::Params};

/// Anyone can start a sign-in, so beyond this many the oldest are dropped.
const MAX_ATTEMPTS: i64 = 5_000;

row! {
    pub struct AttemptRow {
        state_hash: String,
        browser_hash: String,
        sealed: String,
        expires_at: Timestamp,
    }
}

row! {
    pub struct SessionRow {
        id_hash: String,
        data: String,
        expires_at: Timestamp,
    }
}

row! {
    #[derive(Clone)]
    pub struct GrantRow {
        id: String,
        sealed: String,
        /// Goes up with each refresh.
        version: i64,
        last_seen_at: Timestamp,
        expires_at: Timestamp,
    }
}

pub async fn insert_attempt(store: &Store, row: &AttemptRow) -> Result<()> {
    let sql = "DELETE FROM sign_in_attempts
        WHERE expires_at <= (SELECT expires_at FROM sign_in_attempts ORDER BY expires_at DESC LIMIT 1 OFFSET $1)";
    store.db().write(sql, &[&(MAX_ATTEMPTS - 1)]).await?;
    store
        .db()
        .insert("sign_in_attempts", row, None)
        .await
        .map(drop)
}

/// Marks an attempt as used and returns it in one statement, so that of two callbacks one wins.
pub async fn take_attempt(
    store: &Store,
    [state, browser]: [String; 2],
    now: Timestamp,
) -> Result<Option<AttemptRow>> {
    let sql = "UPDATE sign_in_attempts SET state_hash = 'used:' || state_hash
        WHERE state_hash = $1 AND browser_hash = $2 AND expires_at > $3 RETURNING {}";
    Ok(store
        .db()
        .select(sql, &[&state, &browser, &now])
        .await?
        .pop())
}

pub async fn used_attempt(
    store: &Store,
    [state, browser]: [String; 2],
    now: Timestamp,
) -> Result<Option<AttemptRow>> {
    let sql = "SELECT {} FROM sign_in_attempts WHERE state_hash = 'used:' || $1 AND browser_hash = $2 AND expires_at > $3";
    Ok(store
        .db()
        .select(sql, &[&state, &browser, &now])
        .await?
        .pop())
}

pub async fn insert_session(store: &Store, row: SessionRow) -> Result<()> {
    store.db().insert("sessions", &row, None).await.map(drop)
}

/// Updates a session. An upsert would let a slow request bring one back after sign-out.
pub async fn update_session(store: &Store, row: SessionRow) -> Result<()> {
    let sql = "UPDATE sessions SET data = $2, expires_at = $3 WHERE id_hash = $1";
    store.db().write(sql, &[&row]).await.map(drop)
}

/// A session, even one that has expired: its grant, which has the deadline, turns it away.
pub async fn session(store: &Store, id_hash: String) -> Result<Option<SessionRow>> {
    let sql = "SELECT {} FROM sessions WHERE id_hash = $1";
    Ok(store.db().select(sql, &[&id_hash]).await?.pop())
}

pub async fn delete_session(store: &Store, id_hash: String) -> Result<()> {
    let sql = "DELETE FROM sessions WHERE id_hash = $1";
    store.db().write(sql, &[&id_hash]).await.map(drop)
}

pub async fn insert_grant(store: &Store, row: &GrantRow) -> Result<()> {
    store.db().insert("grants", row, None).await.map(drop)
}

/// A grant, unless it has ended or been idle too long.
pub async fn grant(store: &Store, id: String, now: Timestamp) -> Result<Option<GrantRow>> {
    let sql = "SELECT {} FROM grants WHERE id = $1 AND expires_at > $2 AND last_seen_at > $3";
    let params: Params = &[&id, &now, &(now - IDLE_LIMIT)];
    Ok(store.db().select(sql, params).await?.pop())
}

pub async fn touch_grant(store: &Store, id: String, now: Timestamp) -> Result<()> {
    let sql = "UPDATE grants SET last_seen_at = $2 WHERE id = $1";
    store.db().write(sql, &[&id, &now]).await.map(drop)
}

/// Stores new secrets, unless the grant has gone past `version` or ended.
pub async fn reseal_grant(store: &Store, id: String, version: i64, sealed: String) -> Result<()> {
    let sql = "UPDATE grants SET sealed = $3, version = version + 1 WHERE id = $1 AND version = $2";
    let params: Params = &[&id, &version, &sealed];
    store.db().write(sql, params).await.map(drop)
}

/// Deletes a grant, unless it has gone past `version`.
pub async fn delete_grant(store: &Store, id: String, version: i64) -> Result<()> {
    let sql = "DELETE FROM grants WHERE id = $1 AND version <= $2";
    store.db().write(sql, &[&id, &version]).await.map(drop)
}

pub(crate) async fn delete_expired(store: &Store, now: Timestamp) -> Result<()> {
    let mut db = store.db();
    db.write(
        "DELETE FROM sign_in_attempts WHERE expires_at <= $1",
        &[&now],
    )
    .await?;
    db.write("DELETE FROM sessions WHERE expires_at <= $1", &[&now])
        .await?;
    let sql = "DELETE FROM grants WHERE expires_at <= $1 OR last_seen_at <= $2";
    db.write(sql, &[&now, &(now - IDLE_LIMIT)]).await.map(drop)
}
