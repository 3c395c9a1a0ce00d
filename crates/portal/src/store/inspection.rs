//! Looks at a database without creating or changing anything.

use std::{io::ErrorKind, path::Path};

use sqlx::{AnyConnection, ConnectOptions, Connection, sqlite::SqliteConnectOptions};

use super::{ACQUIRE_TIMEOUT, DatabaseUrl, MIGRATIONS};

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
            Self::Sqlite(path) if !path.try_exists()? => {
                require_folder_for(&std::path::absolute(path)?)?;
                return Ok(Schema::Absent);
            }
            Self::Sqlite(path) => {
                let file = SqliteConnectOptions::new().filename(std::path::absolute(path)?);
                let query = "SELECT COUNT(*) FROM sqlite_master WHERE name = '_sqlx_migrations'";
                (file.read_only(true).to_url_lossy().into(), query)
            }
            Self::Postgres(url) => (url.clone(), "SELECT COUNT(to_regclass('_sqlx_migrations'))"),
        };
        let connecting = tokio::time::timeout(ACQUIRE_TIMEOUT, AnyConnection::connect(&url));
        let mut database = connecting.await.map_err(std::io::Error::from)??;
        let mut count = async |query| {
            sqlx::query_scalar::<_, i64>(query)
                .fetch_one(&mut database)
                .await
        };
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

/// The nearest folder that exists is where Berth would start creating.
fn require_folder_for(file: &Path) -> std::io::Result<()> {
    let nearest = file.ancestors().find_map(|path| path.metadata().ok());
    match nearest {
        Some(folder) if folder.is_dir() && !folder.permissions().readonly() => Ok(()),
        _ => Err(ErrorKind::PermissionDenied.into()),
    }
}
