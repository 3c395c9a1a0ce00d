//! Ways for a test's own database to fail under a running Berth.

use std::process::Command;

use sqlx::{AnyConnection, Connection, Executor};

use super::{
    Process,
    database::{Database, execute},
};

const LOCK_EVERY_TABLE: &str = "BEGIN; DO $$ DECLARE name text; BEGIN
    FOR name IN SELECT tablename FROM pg_tables WHERE schemaname = 'public' LOOP
        EXECUTE format('LOCK TABLE %I IN EXCLUSIVE MODE', name);
    END LOOP; END $$";

const FAIL_EVERY_WRITE: &str = "CREATE FUNCTION no_space() RETURNS trigger LANGUAGE plpgsql
    AS $$ BEGIN RAISE disk_full; END $$;
    DO $$ DECLARE name text; BEGIN
    FOR name IN SELECT tablename FROM pg_tables WHERE schemaname = 'public' LOOP
        EXECUTE format('CREATE TRIGGER no_space BEFORE INSERT OR UPDATE OR DELETE ON %I EXECUTE FUNCTION no_space()', name);
    END LOOP; END $$";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outage {
    /// Someone else holds the right to write.
    Locked,
    /// Every write fails. With SQLite, which needs Linux for this, so does every write to the log.
    Full,
    /// PostgreSQL has closed its connections, and takes no new ones.
    Down,
}

impl Outage {
    /// Runs `meanwhile` with the outage in force.
    pub async fn during<T>(self, berth: &Process, meanwhile: impl Future<Output = T>) -> T {
        let database = berth.app.test_database();
        let is_sqlite = matches!(database, Database::Sqlite(_));
        let (begin, end) = match self {
            Self::Locked if is_sqlite => ("BEGIN IMMEDIATE", "ROLLBACK"),
            Self::Locked => (LOCK_EVERY_TABLE, "ROLLBACK"),
            Self::Full if is_sqlite => return unable_to_write_files(berth, meanwhile).await,
            Self::Full => (FAIL_EVERY_WRITE, "DROP FUNCTION no_space CASCADE"),
            Self::Down => return refusing_connections(database, meanwhile).await,
        };
        let mut connection = AnyConnection::connect(&database.flag()).await.unwrap();
        connection.execute(begin).await.unwrap();
        let outcome = meanwhile.await;
        connection.execute(end).await.unwrap();
        outcome
    }
}

async fn unable_to_write_files<T>(berth: &Process, meanwhile: impl Future<Output = T>) -> T {
    let limit = |bytes: &str| {
        let flags = [format!("--pid={}", berth.id()), format!("--fsize={bytes}:")];
        let status = Command::new("prlimit").args(flags).status();
        assert!(status.expect("util-linux is installed").success());
    };
    limit("0");
    let outcome = meanwhile.await;
    limit("unlimited");
    outcome
}

async fn refusing_connections<T>(database: &Database, meanwhile: impl Future<Output = T>) -> T {
    let (server, name) = database.require_postgres();
    let allow = |allowed| format!("ALTER DATABASE {name} ALLOW_CONNECTIONS {allowed}");
    let disconnect = format!(
        "SELECT pg_terminate_backend(pid, 10000) FROM pg_stat_activity WHERE datname = '{name}'"
    );
    execute(server, allow(false)).await.unwrap();
    execute(server, disconnect).await.unwrap();
    let outcome = meanwhile.await;
    execute(server, allow(true)).await.unwrap();
    outcome
}
