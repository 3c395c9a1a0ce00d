//! A database from before the catalog opens whole.

use sqlx::{
    AnyPool, AssertSqlSafe, Executor, SqlSafeStr,
    migrate::{Migration, MigrationType, Migrator},
};

use super::Asked;
use crate::harness::{DEV, TRAIN, TestApp};

const FIRST_SCHEMA: &str = include_str!("../../../../crates/portal/migrations/0001_initial.sql");

/// Its SHA-384 begins so in databases that exist, which would refuse an edited one.
const FIRST_CHECKSUM: &str = "9e2386f208f259633af2ec77a2884bdd";

const CHANGE: &str = "0b9f6c1e-52a7-4c0e-9d55-3f1f0a6b7c11";

/// As that version wrote it.
const PROPOSAL: &str = r#"{"gaining":[{"number":"318640927153","id":"team-vision","name":"Vision Research"}],
    "losing":[],"keeping":[],"notes":[],"plan":{
    "before":{"share_type":"local","consumers":[],"vertex_ai":false},
    "after":{"share_type":"projects","consumers":["318640927153"],"vertex_ai":false},
    "steps":[{"action":"share","projects":["318640927153"]}]}}"#;

async fn run(database: &AnyPool, statement: String) {
    database.execute(AssertSqlSafe(statement)).await.unwrap();
}

async fn start_over_with_the_first_schema(database: &AnyPool) {
    let list_tables = match database.acquire().await.unwrap().backend_name() {
        "SQLite" => "SELECT name FROM sqlite_master WHERE type = 'table' ORDER BY name",
        _ => "SELECT tablename::TEXT FROM pg_tables WHERE schemaname = 'public' ORDER BY tablename",
    };
    let mut tables: Vec<String> = sqlx::query_scalar(list_tables)
        .fetch_all(database)
        .await
        .unwrap();
    // Steps refer to it.
    tables.sort_by_key(|table| table == "changes");
    for table in tables {
        run(database, format!("DROP TABLE {table}")).await;
    }
    let first = Migration::new(
        1,
        "initial".into(),
        MigrationType::Simple,
        FIRST_SCHEMA.into_sql_str(),
        false,
    );
    let checksum: String = first
        .checksum
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect();
    assert!(checksum.starts_with(FIRST_CHECKSUM));
    Migrator::with_migrations(vec![first])
        .run(database)
        .await
        .unwrap();
}

#[tokio::test]
async fn sign_ins_changes_and_added_projects_survive_and_the_new_features_work() {
    let old = TestApp::builder()
        .owner_projects(&["ml-infra-dev"])
        .start()
        .await;
    let database = old.database();
    start_over_with_the_first_schema(database).await;
    let owner = old.owner().await;
    let (sub, id) = (
        sim::Account::new(sim::demo::OWNER).subject,
        old.reservation(DEV, |dev| dev.id),
    );
    let rows = format!(
        "INSERT INTO added_projects VALUES ('{sub}', 'ml-infra-prod');
         INSERT INTO changes VALUES ('{CHANGE}', '517308624915', '{id}', 'ml-infra-dev', 'us-central1-c', 'ironwood-dev',
             '{sub}', 'owner@example.com', 'For the release', 'add=team-vision', '{PROPOSAL}', 'done', 1793000000000, 1793000002000);
         INSERT INTO change_steps VALUES ('{CHANGE}', 0, '7d1f0a52-1c1b-4a0e-8f37-6f4d2b9e0c22', 'done', 'operation-17', NULL);"
    );
    run(database, rows).await;

    let new = old.replica().await;

    let owner = owner.on(&new);
    let change = owner.get(&format!("/changes/{CHANGE}")).await;
    change
        .assert_says("Share with team-vision")
        .assert_says("operation-17");
    assert_eq!(change.fact("Reason"), "For the release");
    assert_eq!(owner.get("/").await.link("ironwood-dev"), DEV);
    assert!(
        owner
            .get("/")
            .await
            .link("ironwood-train")
            .starts_with(TRAIN)
    );
    let asked = Asked::on(new, "").await;
    asked.approve().await;
    assert_eq!(asked.state().await, "granted");
}
