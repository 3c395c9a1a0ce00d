//! Looks at a database without creating or changing anything.

use std::{fs::File, io, path::Path};

use sqlx::{AnyConnection, ConnectOptions, Connection, sqlite::SqliteConnectOptions};

use super::{ACQUIRE_TIMEOUT, DatabaseUrl, MIGRATIONS};

const MAY_CREATE_TABLES: &str = "SELECT COUNT(*)
    WHERE current_setting('transaction_read_only') = 'off' AND has_schema_privilege(current_schema(), 'CREATE')";

/// How a database's schema compares with this build's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Schema {
    Absent,
    Older,
    Current,
    Newer,
}

impl DatabaseUrl {
    pub async fn inspect(&self) -> Result<Schema, sqlx::Error> {
        sqlx::any::install_default_drivers();
        let (url, has_table) = match self {
            Self::Sqlite(path) => {
                let path = std::path::absolute(path)?;
                require_writable_folder_for(&path)?;
                if !path.try_exists()? {
                    return Ok(Schema::Absent);
                }
                File::options().write(true).open(&path)?;
                let file = SqliteConnectOptions::new().filename(path);
                let query = "SELECT COUNT(*) FROM sqlite_master WHERE name = '_sqlx_migrations'";
                (file.read_only(true).to_url_lossy().into(), query)
            }
            Self::Postgres(url) => (url.clone(), "SELECT COUNT(to_regclass('_sqlx_migrations'))"),
        };
        let connecting = tokio::time::timeout(ACQUIRE_TIMEOUT, AnyConnection::connect(&url));
        let mut database = connecting.await.map_err(io::Error::from)??;
        let mut count = async |query| {
            sqlx::query_scalar::<_, i64>(query)
                .fetch_one(&mut database)
                .await
        };
        if matches!(self, Self::Postgres(_)) && count(MAY_CREATE_TABLES).await? == 0 {
            let refusal = "it is read-only, or this user may not create tables in its schema";
            return Err(io::Error::other(refusal).into());
        }
        if count(has_table).await? == 0 {
            return Ok(Schema::Absent);
        }
        let applied = count("SELECT COUNT(*) FROM _sqlx_migrations").await?;
        Ok(match applied.cmp(&(MIGRATIONS.len() as i64)) {
            std::cmp::Ordering::Less => Schema::Older,
            std::cmp::Ordering::Equal => Schema::Current,
            std::cmp::Ordering::Greater => Schema::Newer,
        })
    }
}

/// SQLite keeps its log beside the file, and Berth would start creating folders in the nearest.
fn require_writable_folder_for(file: &Path) -> io::Result<()> {
    let nearest = file.ancestors().skip(1).find(|folder| folder.exists());
    // It has no name, and is gone once it is closed.
    tempfile::tempfile_in(nearest.unwrap_or(file)).map(drop)
}
