//! The watcher: its events, its alerts, the pages that show them, and acknowledgements.

mod alerts;
mod attention;
mod commands;
mod gaps;
mod month;
mod pages;

use std::{sync::Arc, time::Duration};

use async_trait::async_trait;
use domain::problem::Result;
use gcp::{
    Webhook,
    credentials::{AccessToken, TokenSource},
};
use jiff::SignedDuration;
use portal::{Notifications, Watcher};
use serde_json::Value;
use sim::{
    Block, Hardware, Reservation, SubBlock,
    demo::{TEAM_EVALS, TEAM_LLM, TEAM_SPEECH, TEAM_VISION},
};

use crate::harness::{Browser, Builder, NOW, TestApp};

const POOL: &str = "/projects/ml-infra-dev/zones/us-central1-c/reservations/pool";
const NAMED: &str = "pool (ml-infra-dev, us-central1-c)";
const FIRST_CUBE: &str =
    "/reservationBlocks/pool-block-0001/reservationSubBlocks/pool-block-0001-subblock-0001";
const PAUSE: SignedDuration = SignedDuration::from_hours(6);
const DAY: SignedDuration = SignedDuration::from_hours(24);

struct WatcherToken;

#[async_trait]
impl TokenSource for WatcherToken {
    async fn token(&self, _rejected: Option<&AccessToken>) -> Result<AccessToken> {
        Ok(AccessToken::new("sim-berth-watcher".to_owned()))
    }
}

/// Turns the watcher on, with a round every six hours.
pub fn watching(builder: Builder) -> Builder {
    builder.config(|config| {
        let google = config
            .google
            .acting_as(Arc::new(WatcherToken))
            .in_background();
        config.options.watcher = Some(Watcher {
            google,
            pause: Duration::try_from(PAUSE).unwrap(),
        });
    })
}

/// Two owner projects with one reservation between them. Block 1 has team-vision, team-speech and an
/// idle cube, and block 2 has team-llm and an idle cube. Nobody needs to be told of it.
fn one_pool() -> Builder {
    let idle = || SubBlock::new(Hardware::Tpu7x);
    let used = |team| idle().used_by(team, 0..16);
    let pool = Reservation::new("ml-infra-dev", "us-central1-c", "pool", Hardware::Tpu7x)
        .with_blocks([
            Block::new([used(TEAM_VISION), used(TEAM_SPEECH), idle()]),
            Block::new([used(TEAM_LLM), idle()]),
        ])
        .shared_with([TEAM_VISION, TEAM_SPEECH, TEAM_LLM, TEAM_EVALS]);
    let pool = Reservation {
        created: NOW - DAY * 100,
        ..pool
    };
    TestApp::builder()
        .world(|world| world.reservations = vec![pool])
        .owner_projects(&["ml-infra-dev", "gpu-platform"])
}

/// Gives the owners and these `teams` a channel. Nothing is sent: [`Watched::messages`] reads the queue.
fn with_channels(builder: Builder, teams: &'static [&str]) -> Builder {
    builder.config(move |config| {
        let webhook = || {
            Webhook::new(&format!(
                "{}/_sim/no-chat",
                config.google.compute_endpoint()
            ))
            .unwrap()
        };
        config.options.notifications = Some(Notifications {
            webhook: Some(webhook()),
            project_webhooks: teams
                .iter()
                .map(|team| (team.parse().unwrap(), webhook()))
                .collect(),
            public_url: config.public_url.clone(),
        });
    })
}

/// A Berth whose watcher runs when the test says so.
struct Watched {
    app: TestApp,
}

impl Watched {
    /// [`one_pool`], after its first round and the summary of that.
    async fn start() -> Self {
        Self::start_with(one_pool(), &[]).await
    }

    async fn start_with(builder: Builder, teams: &'static [&str]) -> Self {
        let watched = Self {
            app: with_channels(watching(builder), teams).start().await,
        };
        watched.read().await;
        assert!(watched.messages().await[0].starts_with("Berth is now watching"));
        watched
    }

    /// A round, at the present time.
    async fn read(&self) {
        portal::watcher::round(Arc::clone(&self.app.portal))
            .await
            .unwrap();
    }

    /// So many rounds, each after a pause. It gives the messages that they queued.
    async fn rounds(&self, count: usize) -> Vec<String> {
        for _ in 0..count {
            self.app.advance(PAUSE);
            self.read().await;
        }
        self.messages().await
    }

    /// Takes the queued messages, each with its link. A team's begins with `[project/ID] `.
    async fn messages(&self) -> Vec<String> {
        let sql = "SELECT destination, message, link FROM outbox WHERE message IS NOT NULL ORDER BY position";
        let rows: Vec<(String, String, String)> = sqlx::query_as(sql)
            .fetch_all(self.app.database())
            .await
            .unwrap();
        sqlx::query("DELETE FROM outbox")
            .execute(self.app.database())
            .await
            .unwrap();
        let words = |(destination, text, link): (String, String, String)| match destination.as_str()
        {
            "webhook" => format!("{text}\n{link}"),
            team => format!("[{team}] {text}\n{link}"),
        };
        rows.into_iter().map(words).collect()
    }

    /// Sets the degraded hosts of a sub-block of the pool. Both numbers count from 1.
    fn degrade(&self, block: usize, sub_block: usize, hosts: usize) {
        self.app.reservation(POOL, |pool| {
            pool.blocks[block - 1].sub_blocks[sub_block - 1].degraded_hosts = hosts
        });
    }

    /// The events that the owner is shown, oldest first.
    async fn events(&self) -> Vec<String> {
        events(&self.app.owner().await, "/events").await
    }
}

/// Each as `kind sub-block [projects] start..end onset`, with times as `MM-DD HH`.
async fn events(browser: &Browser, address: &str) -> Vec<String> {
    let line = |event: &Value| {
        let text = |name: &str| event[name].as_str().unwrap_or_default();
        let time = |name| text(name).get(5..13).unwrap_or_default().replace('T', " ");
        let place = match text("sub_block") {
            "" => event["reservation"]["name"]
                .as_str()
                .unwrap_or(text("owner_project"))
                .to_owned(),
            name => name
                .replace("pool-block-000", "cube ")
                .replace("-subblock-000", "."),
        };
        let projects: Vec<_> = event["projects"]
            .as_array()
            .unwrap()
            .iter()
            .map(|id| id.as_str().unwrap())
            .collect();
        let onset = text("onset").replace("seen", "");
        let line = format!(
            "{} {place} [{}] {}..{} {onset}",
            text("kind"),
            projects.join(" "),
            time("started_at"),
            time("ended_at")
        );
        line.trim_end().to_owned()
    };
    let export = browser.json(address).await;
    export["events"]
        .as_array()
        .unwrap()
        .iter()
        .rev()
        .map(line)
        .collect()
}
