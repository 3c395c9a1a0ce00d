//! The catalog, requests, notifications and snapshots, and the steps that their tests share.

mod approving;
mod asking;
mod catalog;
mod count;
mod damaged;
mod lending;
mod loans;
mod long_lists;
mod notifications;
mod roles;
mod snapshots;
mod upgrade;

use jiff::SignedDuration;
use sim::{World, demo::REQUESTER, permission::READ_PROJECT};

use crate::harness::{Browser, DEV, Form, Page, TestApp};

const DAY: SignedDuration = SignedDuration::from_hours(24);

/// Lists the reservation at `path`, and gives its address in the catalog.
async fn list(owner: &Browser, path: &str) -> String {
    let draft = owner.get(&format!("{path}/listing")).await;
    let form = draft
        .form("List in the catalog")
        .fill("note", "One cube is free.");
    owner.submit(&form).await.link("See it there")
}

async fn ask_form(person: &Browser, listing: &str) -> Form {
    let form = person.get(listing).await.form("Send request");
    form.fill("project", "team-robotics")
        .fill("reason", "Training a grasping policy.")
}

async fn run_sql(app: &TestApp, sql: impl Into<String>) {
    use sqlx::Executor;
    app.database()
        .execute(sqlx::AssertSqlSafe(sql.into()))
        .await
        .unwrap();
}

/// The last part of an address.
fn id_in(address: &str) -> &str {
    address.rsplit('/').next().unwrap()
}

/// Makes the requester a reader of `robots-1` to `robots-{count}`.
fn add_robot_projects(world: &mut World, count: u64) {
    for number in 1..=count {
        let id = format!("robots-{number}");
        world.add_project(&id, 7_000 + number);
        world.grant(REQUESTER, &id, READ_PROJECT);
    }
}

/// `ironwood-dev` is listed, and the requester has asked for it.
struct Asked {
    app: TestApp,
    owner: Browser,
    requester: Browser,
    listing: String,
    request: String,
}

impl Asked {
    async fn start() -> Self {
        Self::on(TestApp::start().await, "").await
    }

    async fn on(app: TestApp, until: &str) -> Self {
        let (owner, requester) = (app.owner().await, app.requester().await);
        let listing = list(&owner, DEV).await;
        let form = ask_form(&requester, &listing).await.fill("until", until);
        let request = requester.submit(&form).await.address;
        assert!(request.starts_with("/requests/"), "{request}");
        Self {
            app,
            owner,
            requester,
            listing,
            request,
        }
    }

    async fn review(&self) -> Page {
        self.owner
            .click(&self.owner.get(&self.request).await, "Approve")
            .await
    }

    async fn approve(&self) -> Page {
        self.owner.apply(&self.review().await).await
    }

    async fn decline_form(&self) -> Form {
        let page = self.owner.get(&self.request).await;
        page.form("Decline")
            .fill("reason", "It is full this month.")
    }

    async fn withdraw_form(&self) -> Form {
        self.requester.get(&self.request).await.form("Withdraw")
    }

    async fn state(&self) -> serde_json::Value {
        self.requester.json(&self.request).await["state"].clone()
    }
}
