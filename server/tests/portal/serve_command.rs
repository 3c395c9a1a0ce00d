//! `berth serve`, as an operator runs it.

use clap::Parser;
use server::cli::Cli;
use sim::{Effect, Fault, demo::OWNER};
use sqlx::{AssertSqlSafe, Row};

use crate::harness::{DEV, Launch, SECRET_KEY, TestApp};

#[tokio::test]
async fn it_signs_people_in_and_lists_the_configured_projects() {
    let app = TestApp::start().await;
    let berth = Launch::serve(&app)
        .set("BERTH_PROJECT", "research-sandbox,gpu-platform")
        .start()
        .await;

    let fleet = berth.app.owner().await.get("/").await;

    assert_eq!(fleet.table("Reservations").len(), 4);
    fleet.assert_omits("Demo.");
}

#[tokio::test]
async fn it_refuses_to_start_without_a_setting_and_names_the_flag() {
    let app = TestApp::start().await;
    for flag in [
        "public-url",
        "oauth-client-id",
        "oauth-client-secret",
        "secret-key",
        "allowed-domain",
    ] {
        let variable = format!("BERTH_{}", flag.to_uppercase().replace('-', "_"));
        let refusal = Launch::serve(&app).unset(&variable).refusal().await;
        let (complaint, _usage) = refusal.split_once("Usage").unwrap_or((&refusal, ""));
        assert!(complaint.contains(&format!("--{flag}")), "{refusal}");
    }
}

#[tokio::test]
async fn it_refuses_an_unusable_setting_and_names_the_flag_but_no_secret() {
    let app = TestApp::start().await;
    let taken = app.sim.origin().replace("http://", "");
    for (flag, value) in [
        ("secret-key", "hunter2"),
        ("secret-key", "hunter2hunter2hunter2A=="),
        ("retired-secret-key", "hunter2"),
        ("oauth-client-secret", " "),
        ("database-url", "postgress://berth:hunter2@/berth"),
        ("database-url", "sqlite://:memory:"),
        ("database-url", "sqlite://."),
        ("allowed-domain", "@example.com"),
        ("project", "Not/A/Project"),
        ("listen", &taken),
        ("metrics-listen", &taken),
        ("requests-per-minute", "0"),
        ("log-format", "xml"),
    ] {
        let variable = format!("BERTH_{}", flag.to_uppercase().replace('-', "_"));
        let refusal = Launch::serve(&app).set(&variable, value).refusal().await;
        assert!(refusal.contains(&format!("--{flag}")), "{refusal}");
        assert!(!refusal.contains("hunter2"), "{refusal}");
    }
}

#[tokio::test]
async fn it_says_why_the_database_cannot_be_reached() {
    let app = TestApp::start().await;
    let not_listening = tokio::net::TcpSocket::new_v4().unwrap();
    not_listening.bind(([127, 0, 0, 1], 0).into()).unwrap();
    let url = format!(
        "postgres://berth:hunter2@{}/berth",
        not_listening.local_addr().unwrap()
    );

    let refusal = Launch::serve(&app)
        .set("BERTH_DATABASE_URL", &url)
        .refusal()
        .await;

    assert!(
        refusal.contains("--database-url") && refusal.contains("refused"),
        "{refusal}"
    );
    assert!(!refusal.contains("hunter2"), "{refusal}");
}

/// These are only parsed, so that nothing could be sent to such an address if the check broke.
#[test]
fn an_address_that_would_expose_a_token_is_refused() {
    for flag in [
        "--public-url",
        "--oauth-issuer",
        "--compute-endpoint",
        "--resource-manager-endpoint",
    ] {
        for address in [
            "http://berth.invalid",
            "http://localhost.invalid",
            "http://127.0.0.1@berth.invalid",
        ] {
            let Err(error) = Cli::try_parse_from(["berth", "serve", flag, address]) else {
                panic!("{flag} takes {address}");
            };
            let message = error.to_string();
            assert!(
                message.contains(flag) && message.contains("loopback only"),
                "{message}"
            );
        }
    }
}

pub async fn everything_stored(app: &TestApp) -> String {
    let mut stored = String::new();
    for table in [
        "sign_in_attempts",
        "sessions",
        "grants",
        "changes",
        "change_steps",
    ] {
        let query = sqlx::query(AssertSqlSafe(format!("SELECT * FROM {table}")));
        let rows = query.fetch_all(app.database()).await.unwrap();
        assert!(!rows.is_empty(), "{table}");
        for row in rows {
            stored
                .extend((0..row.len()).filter_map(|column| row.try_get::<String, _>(column).ok()));
        }
    }
    stored
}

#[tokio::test]
async fn neither_the_fullest_log_nor_the_database_holds_a_secret() {
    let app = TestApp::start().await;
    let berth = Launch::serve(&app).set("BERTH_LOG", "trace").start().await;
    let owner = berth.app.owner().await;
    app.sim.expire_access_tokens();
    let form = owner.review(DEV, "add=team-llm").await.form("Apply");
    owner
        .submit_and_wait(&form.fill("reason", "one\nFORGED line"))
        .await;

    let malformed = Effect::raw(
        200,
        r#"{"access_token": "ya29.sim-leak", "expires_in": "ya29.sim-leak"}"#,
    );
    app.sim.inject(Fault::new("POST", "/token", malformed));
    let refusal = berth.app.anonymous().sign_in(OWNER).await;
    owner.begin_sign_in("/").await;

    let mut secrets = owner.secrets();
    secrets.extend([sim::CLIENT_SECRET, SECRET_KEY].map(String::from));
    let log = berth.log();
    assert!(log.contains("Someone signed in") && !log.contains("\nFORGED"));
    for (place, text) in [
        ("log", &log),
        ("page", &refusal.assert_status(502).body),
        ("database", &everything_stored(&app).await),
    ] {
        for secret in &secrets {
            let leak = text.lines().find(|line| line.contains(secret));
            assert_eq!(leak, None, "the {place} holds {secret}");
        }
    }
}
