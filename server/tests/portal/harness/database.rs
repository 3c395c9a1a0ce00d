//! A database that lasts for one test.

use std::{env, thread};

use portal::store::DatabaseUrl;
use sqlx::{AssertSqlSafe, Connection, Executor, PgConnection};
use tempfile::TempDir;
use url::Url;
use uuid::Uuid;

pub enum Database {
    Sqlite(TempDir),
    Postgres { server: Url, name: String },
}

impl Database {
    pub async fn create() -> Self {
        let Ok(server) = env::var("BERTH_TEST_POSTGRES_URL") else {
            return Self::Sqlite(TempDir::new().unwrap());
        };
        let server = server.parse().expect("BERTH_TEST_POSTGRES_URL is a URL");
        let name = format!("berth_test_{}", Uuid::new_v4().simple());
        let created = execute(&server, format!("CREATE DATABASE {name}")).await;
        created.expect("the server at BERTH_TEST_POSTGRES_URL makes a database");
        Self::Postgres { server, name }
    }

    /// For a test that has no meaning on SQLite, and must fail rather than pass there.
    pub fn require_postgres(&self) -> (&Url, &str) {
        match self {
            Self::Postgres { server, name } => (server, name),
            Self::Sqlite(_) => panic!("this test needs PostgreSQL: run scripts/test postgres"),
        }
    }

    /// As `--database-url` takes it.
    pub fn flag(&self) -> String {
        match self.url() {
            DatabaseUrl::Sqlite(path) => format!("sqlite://{}", path.display()),
            DatabaseUrl::Postgres(url) => url,
        }
    }

    pub fn url(&self) -> DatabaseUrl {
        match self {
            Self::Sqlite(folder) => DatabaseUrl::Sqlite(folder.path().join("berth.db")),
            Self::Postgres { server, name } => {
                let mut url = server.clone();
                url.set_path(name);
                DatabaseUrl::Postgres(url.into())
            }
        }
    }
}

impl Drop for Database {
    fn drop(&mut self) {
        let Self::Postgres { server, name } = self else {
            return;
        };
        // On another thread, because the test's own runtime cannot be blocked on.
        let dropped = thread::scope(|scope| {
            let statement = execute(server, format!("DROP DATABASE {name} WITH (FORCE)"));
            let run = || tokio::runtime::Runtime::new()?.block_on(statement);
            scope.spawn(run).join().unwrap()
        });
        if let Err(error) = dropped {
            eprintln!("The test database {name} was left behind: {error}");
        }
    }
}

pub(super) async fn execute(server: &Url, statement: String) -> sqlx::Result<()> {
    let mut connection = PgConnection::connect(server.as_str()).await?;
    connection.execute(AssertSqlSafe(statement)).await?;
    connection.close().await
}
