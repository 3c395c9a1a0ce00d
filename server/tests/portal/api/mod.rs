//! What scripts and Prometheus get: tokens, `/api/v1`, and the watcher's figures.

mod applying;
mod commands;
mod figures;
mod reading;
mod token_checks;
mod tokens;

use axum::http::Method;
use domain::signin::{BearerPolicy, GCLOUD_AUDIENCES};
use serde_json::Value;
use server::Identity;
use sim::demo;

use crate::harness::{Browser, Builder, Page, TestApp};

const LIST: &str = "/api/v1/reservations";
const CLOUD_PLATFORM: &str = "https://www.googleapis.com/auth/cloud-platform";

/// As with `--allow-bearer`, and the demo's service account allowed.
fn with_tokens(builder: Builder) -> Builder {
    builder.config(|config| {
        let Identity::SignIn(sign_in) = &mut config.identity else {
            panic!("tokens need sign-in")
        };
        sign_in.bearer = Some(BearerPolicy {
            audiences: GCLOUD_AUDIENCES.map(str::to_owned).to_vec(),
            service_accounts: vec![demo::SERVICE_ACCOUNT.to_owned()],
        });
    })
}

async fn start() -> TestApp {
    with_tokens(TestApp::builder()).start().await
}

/// A token for an hour from gcloud, which covers everything.
fn gcloud_token(app: &TestApp, email: &str) -> String {
    let scopes = ["openid", "email", CLOUD_PLATFORM];
    app.sim
        .issue_access_token(email, GCLOUD_AUDIENCES[0], &scopes)
}

/// A client that sends a token, and none of a browser's headers.
struct Script {
    client: Browser,
    token: String,
}

impl Script {
    fn new(app: &TestApp, token: &str) -> Self {
        Self {
            client: app.anonymous(),
            token: token.to_owned(),
        }
    }

    async fn send(&self, method: Method, address: &str, body: Option<&Value>) -> Page {
        let request = (self.client.request(method, address))
            .header("origin", "")
            .header("sec-fetch-site", "")
            .header("authorization", &format!("Bearer {}", self.token));
        match body {
            Some(body) => request.json(body).send().await,
            None => request.send().await,
        }
    }

    async fn get(&self, address: &str) -> Page {
        self.send(Method::GET, address, None).await
    }

    /// The JSON of a success, at `path` under `/api/v1`.
    async fn read(&self, path: &str) -> Value {
        let reply = self.get(&format!("/api/v1{path}")).await;
        reply.assert_status(200).json()
    }

    /// Every row of the list `field`, by its cursors. `path` has a query.
    async fn read_all(&self, path: &str, field: &str) -> Vec<Value> {
        let (mut rows, mut cursor) = (Vec::new(), String::new());
        loop {
            let page = self.read(&format!("{path}&cursor={cursor}")).await;
            rows.extend(page[field].as_array().unwrap().clone());
            match page["next_cursor"].as_str() {
                Some(next) => next.clone_into(&mut cursor),
                None => return rows,
            }
        }
    }
}

/// Checks that `reply` is an error of the one shape, and gives its words.
#[track_caller]
fn assert_error(reply: &Page, status: u16, code: &str) -> String {
    reply.assert_status(status);
    let body: Value = serde_json::from_str(&reply.body).unwrap();
    let keys = |value: &Value| Vec::from_iter(value.as_object().unwrap().keys().cloned());
    assert_eq!(keys(&body), ["error"]);
    let error = &body["error"];
    assert_eq!(
        keys(error),
        ["code", "title", "advice", "detail", "retry_after", "fields"]
    );
    assert_eq!(error["code"], code, "{error}");
    format!("{} {}", error["title"], error["advice"])
}
