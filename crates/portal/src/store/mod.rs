//! The database: SQLite or PostgreSQL, through one set of queries.
//!
//! Each table has a module, and all SQL is in those. It uses `$1` placeholders and only text and
//! integers, which is what both databases share.

pub(crate) mod acknowledgements;
pub(crate) mod added_projects;
pub(crate) mod borrowed;
pub(crate) mod changes;
mod columns;
pub(crate) mod damaged;
mod documents;
pub mod ended;
pub(crate) mod events;
pub(crate) mod figures;
pub(crate) mod followed;
pub(crate) mod grants;
pub(crate) mod history;
mod inspection;
pub(crate) mod jobs;
pub(crate) mod listings;
pub(crate) mod lists;
pub(crate) mod loans;
pub(crate) mod outbox;
pub(crate) mod overruns;
pub(crate) mod rates;
mod readiness;
pub(crate) mod requests;
pub(crate) mod revisions;
mod rows;
pub mod sign_ins;
pub(crate) mod snapshots;
mod sound;
mod statements;
pub(crate) mod timeline;
pub(crate) mod usage;
pub(crate) mod watcher;

use std::{
    fmt,
    fs::File,
    io,
    path::{Path, PathBuf},
    str::FromStr,
    time::Duration,
};

use domain::problem::{Problem, ProblemKind, Result};
pub use inspection::Schema;
pub use readiness::Unready;
use sqlx::{
    AnyConnection, AnyPool, ConnectOptions, Connection, Executor, SqlSafeStr,
    any::AnyPoolOptions,
    migrate::{Migration, MigrationType, Migrator},
    sqlite::SqliteConnectOptions,
};
use tokio::{
    sync::watch,
    time::{Instant, timeout},
};

/// In order. Add to the end, and never edit one that has been released.
const MIGRATIONS: &[(&str, &str)] = &[
    ("initial", include_str!("../../migrations/0001_initial.sql")),
    (
        "self service",
        include_str!("../../migrations/0002_self_service.sql"),
    ),
    ("loans", include_str!("../../migrations/0003_loans.sql")),
    ("jobs", include_str!("../../migrations/0004_jobs.sql")),
    (
        "project revisions",
        include_str!("../../migrations/0005_project_revisions.sql"),
    ),
    (
        "outbox age",
        include_str!("../../migrations/0006_outbox_age.sql"),
    ),
    (
        "long lists",
        include_str!("../../migrations/0007_long_lists.sql"),
    ),
    (
        "loan records",
        include_str!("../../migrations/0008_loan_records.sql"),
    ),
    ("watcher", include_str!("../../migrations/0009_watcher.sql")),
    ("usage", include_str!("../../migrations/0010_usage.sql")),
    (
        "borrowed",
        include_str!("../../migrations/0011_borrowed.sql"),
    ),
    ("figures", include_str!("../../migrations/0012_figures.sql")),
    (
        "latest changes",
        include_str!("../../migrations/0013_latest_changes.sql"),
    ),
];

/// Long enough for a burst of requests to queue for the pool on a busy machine.
const ACQUIRE_TIMEOUT: Duration = Duration::from_secs(20);
const FIRST_CONNECTION_TIMEOUT: Duration = Duration::from_secs(5);

/// SQLite gives up on a lock after five seconds, and PostgreSQL would wait for ever. The last
/// setting frees the locks of a replica that froze or vanished within a transaction.
const POSTGRES_TIMEOUTS: &str = "SET lock_timeout = '5s'; SET statement_timeout = '30s';
    SET idle_in_transaction_session_timeout = '10s'";

/// For one call, with its wait for a connection. A host that has vanished enforces no timeouts.
const CALL_DEADLINE: Duration = Duration::from_secs(30);
const PING_DEADLINE: Duration = Duration::from_secs(5);

#[derive(Clone, PartialEq, Eq)]
pub enum DatabaseUrl {
    Sqlite(PathBuf),
    Postgres(String),
}

impl FromStr for DatabaseUrl {
    type Err = &'static str;

    fn from_str(url: &str) -> Result<Self, Self::Err> {
        match url.split_once("://") {
            Some(("sqlite", path)) if !path.is_empty() && path != ":memory:" => {
                Ok(Self::Sqlite(path.into()))
            }
            Some(("postgres" | "postgresql", _)) => Ok(Self::Postgres(url.to_owned())),
            _ => Err("it must be sqlite://PATH or postgres://…"),
        }
    }
}

/// Leaves out a PostgreSQL URL, which may hold a password.
impl fmt::Debug for DatabaseUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Sqlite(path) => write!(f, "sqlite://{}", path.display()),
            Self::Postgres(_) => f.write_str("postgres://…"),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Store {
    pool: AnyPool,
    counts: lists::Counts,
    last_unready: watch::Sender<Option<Instant>>,
}

impl Store {
    /// Connects, creating a SQLite file if need be, and brings the schema up to date.
    pub async fn open(url: &DatabaseUrl) -> Result<Self, sqlx::Error> {
        sqlx::any::install_default_drivers();
        let options = AnyPoolOptions::new().acquire_timeout(ACQUIRE_TIMEOUT);
        let pool = match url {
            DatabaseUrl::Postgres(url) => {
                migrate_postgres(url).await?;
                let options = options
                    .after_connect(|connection, _| {
                        Box::pin(async { connection.execute(POSTGRES_TIMEOUTS).await.map(drop) })
                    })
                    .after_release(|connection, _| Box::pin(still_answers(connection)));
                options.connect(url).await?
            }
            DatabaseUrl::Sqlite(path) => {
                let path = std::path::absolute(path)?;
                if let Some(folder) = path.parent() {
                    std::fs::create_dir_all(folder)?;
                }
                let _turn = wait_for_turn(&path).await?;
                let url = SqliteConnectOptions::new()
                    .filename(path)
                    .create_if_missing(true)
                    .to_url_lossy();
                // A connection to a file cannot break while it is idle.
                let options = options.test_before_acquire(false);
                let pool = options.connect(url.as_str()).await?;
                // Lets pages be read while a change is being recorded. The file remembers it.
                pool.execute("PRAGMA journal_mode = WAL").await?;
                migrator().run(&pool).await?;
                pool
            }
        };
        Ok(Self {
            pool,
            counts: lists::counts(),
            last_unready: watch::Sender::default(),
        })
    }

    /// Closes every connection.
    pub async fn close(&self) {
        self.pool.close().await;
    }
}

/// Locks a file beside the database, because SQLite has no lock for migrations. The database file
/// will not do: closing it would drop SQLite's own locks.
async fn wait_for_turn(database: &Path) -> io::Result<File> {
    let file = File::create(database.with_added_extension("lock"))?;
    tokio::task::spawn_blocking(|| file.lock().map(|()| file)).await?
}

/// The pool's own ping has no deadline, so a silent connection would keep its place in the pool.
async fn still_answers(connection: &mut AnyConnection) -> Result<bool, sqlx::Error> {
    timeout(PING_DEADLINE, connection.ping())
        .await
        .map_err(io::Error::from)??;
    Ok(true)
}

/// On a connection without the pool's timeouts, because a replica may have to wait for another's
/// migration. Unlike a pool, it also says why it could not connect.
async fn migrate_postgres(url: &str) -> Result<(), sqlx::Error> {
    let mut connection = timeout(FIRST_CONNECTION_TIMEOUT, AnyConnection::connect(url))
        .await
        .map_err(io::Error::from)??;
    migrator().run(&mut connection).await?;
    connection.close().await
}

fn migrator() -> Migrator {
    let migrations = (1..).zip(MIGRATIONS).map(|(version, (name, sql))| {
        Migration::new(
            version,
            (*name).into(),
            MigrationType::Simple,
            sql.into_sql_str(),
            false,
        )
    });
    Migrator::with_migrations(migrations.collect())
}

/// Waits for a call to the database. Every call of a running Berth goes through here.
async fn with_db_timeout<T, E: fmt::Display>(
    call: impl Future<Output = Result<T, E>>,
) -> Result<T> {
    let outcome = timeout(CALL_DEADLINE, call).await;
    outcome.map_err(|_| unanswered())?.map_err(unavailable)
}

fn unanswered() -> Problem {
    unavailable("it did not answer in time")
}

/// Logs the cause of a database failure, and gives people a plain message.
pub fn unavailable(cause: impl fmt::Display) -> Problem {
    tracing::error!(cause = ?cause.to_string(), "The database failed");
    metrics::counter!("berth_database_errors_total").increment(1);
    cannot_use_database(cause)
}

/// The message for a failure that has been logged already.
pub fn cannot_use_database<E>(_logged: E) -> Problem {
    Problem::new(
        ProblemKind::Unavailable,
        "Berth cannot use its database",
        "Try again in a moment. If it lasts, tell whoever runs this portal.",
    )
}
