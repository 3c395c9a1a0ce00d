//! The database: SQLite or PostgreSQL, through one set of queries.
//!
//! Queries live with their features. They use `$1` placeholders and only text and integers,
//! which is what both databases share.

use std::{fmt, path::PathBuf, str::FromStr, time::Duration};

use domain::problem::{Problem, ProblemKind};
use sqlx::{
    AnyConnection, AnyPool, ConnectOptions, Connection, Executor, SqlSafeStr,
    any::AnyPoolOptions,
    migrate::{Migration, MigrationType, Migrator},
    sqlite::SqliteConnectOptions,
};

/// In order. Add to the end, and never edit one that has been released.
const MIGRATIONS: &[(&str, &str)] = &[("initial", include_str!("../migrations/0001_initial.sql"))];

const ACQUIRE_TIMEOUT: Duration = Duration::from_secs(5);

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
}

impl Store {
    /// Connects, creating a SQLite file if need be, and brings the schema up to date.
    pub async fn open(url: &DatabaseUrl) -> Result<Self, sqlx::Error> {
        sqlx::any::install_default_drivers();
        let options = AnyPoolOptions::new().acquire_timeout(ACQUIRE_TIMEOUT);
        let pool = match url {
            DatabaseUrl::Postgres(url) => match options.connect(url).await {
                Err(sqlx::Error::PoolTimedOut) => return Err(why_unreachable(url).await),
                connected => connected?,
            },
            DatabaseUrl::Sqlite(path) => {
                let path = std::path::absolute(path)?;
                if let Some(folder) = path.parent() {
                    std::fs::create_dir_all(folder)?;
                }
                let url = SqliteConnectOptions::new()
                    .filename(path)
                    .create_if_missing(true)
                    .to_url_lossy();
                let pool = options.connect(url.as_str()).await?;
                // Lets pages be read while a change is being recorded. The file remembers it.
                pool.execute("PRAGMA journal_mode = WAL").await?;
                pool
            }
        };
        migrator().run(&pool).await?;
        Ok(Self { pool })
    }

    pub fn pool(&self) -> &AnyPool {
        &self.pool
    }

    /// Whether the database answers.
    pub async fn check(&self) -> Result<(), Problem> {
        self.sharing_revision().await.map(drop)
    }

    pub(crate) async fn sharing_revision(&self) -> Result<i64, Problem> {
        let query = sqlx::query_scalar("SELECT revision FROM sharing_revision");
        query.fetch_one(&self.pool).await.map_err(unavailable)
    }
}

/// A pool retries in silence and reports only that it gave up, so one more try finds the cause.
async fn why_unreachable(url: &str) -> sqlx::Error {
    match tokio::time::timeout(ACQUIRE_TIMEOUT, AnyConnection::connect(url)).await {
        Ok(Err(cause)) => cause,
        _ => sqlx::Error::PoolTimedOut,
    }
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

/// Logs the cause of a database failure, and gives people a plain message.
pub fn unavailable(cause: impl fmt::Display) -> Problem {
    tracing::error!(cause = ?cause.to_string(), "The database failed");
    Problem::new(
        ProblemKind::Unavailable,
        "Berth cannot use its database",
        "Try again in a moment. If it lasts, tell whoever runs this portal.",
    )
}
