//! Today's Berth, started on a database that the release wrote.

use jiff::SignedDuration;
use sim::{
    World,
    demo::{TEAM_ROBOTICS, TEAM_SPEECH},
};
use sqlx::{
    AnyConnection, Connection, Executor, SqlSafeStr,
    migrate::{Migration, MigrationType, Migrator},
};

use crate::harness::{Builder, Database, TestApp};

pub const A4: &str = "/projects/gpu-platform/zones/europe-west4-b/reservations/a4-inference";
pub const A4X: &str = "/projects/gpu-platform/zones/us-central1-b/reservations/a4x-pretrain";

const ROWS: &str = include_str!("e8217a5.sql");
const MIGRATIONS: [&str; 2] = [
    include_str!("../../../../crates/portal/migrations/0001_initial.sql"),
    include_str!("../../../../crates/portal/migrations/0002_self_service.sql"),
];

/// The values of the comments in the file's head that begin with `label`.
pub fn noted(label: &str) -> Vec<String> {
    let prefix = format!("-- {label}: ");
    let values = |line: &str| Some(line.strip_prefix(&prefix)?.to_owned());
    ROWS.lines().filter_map(values).collect()
}

/// A database as the release left it, and a connection for looking at it.
pub async fn database() -> (Database, AnyConnection) {
    sqlx::any::install_default_drivers();
    let database = Database::create().await;
    let url = match database {
        Database::Sqlite(_) => format!("{}?mode=rwc", database.flag()),
        Database::Postgres { .. } => database.flag(),
    };
    let mut connection = AnyConnection::connect(&url).await.unwrap();

    let migration = |(version, sql): (i64, &'static str)| {
        let name = "released".into();
        Migration::new(
            version,
            name,
            MigrationType::Simple,
            sql.into_sql_str(),
            false,
        )
    };
    let migrations: Vec<_> = (1..).zip(MIGRATIONS).map(migration).collect();
    let checksum = |migration: &Migration| -> String {
        migration
            .checksum
            .iter()
            .map(|byte| format!("{byte:02x}"))
            .collect()
    };
    let checksums: Vec<_> = migrations.iter().map(checksum).collect();
    assert_eq!(
        checksums,
        noted("Migration checksum"),
        "a released migration was edited"
    );

    Migrator::with_migrations(migrations)
        .run(&mut connection)
        .await
        .unwrap();
    connection.execute(ROWS).await.unwrap();
    (database, connection)
}

/// Starts Berth on `database`, with Google and the clock as they were when its last row was written.
pub async fn start(builder: Builder, database: Database) -> TestApp {
    let app = builder.world(as_it_was_left).start_on(database).await;
    app.advance(SignedDuration::from_secs(44));
    app
}

fn as_it_was_left(world: &mut World) {
    let dev = world.reservation_mut("ml-infra-dev", "us-central1-c", "ironwood-dev");
    dev.unwrap().consumers.insert(TEAM_ROBOTICS);
    let a4 = world.reservation_mut("gpu-platform", "europe-west4-b", "a4-inference");
    let a4 = a4.unwrap();
    a4.consumers.insert(TEAM_SPEECH);
    a4.vertex_allowed = true;
}
