//! A real Berth in front of a simulated Google, and browsers to use it with.
//!
//! ```text
//! let app = TestApp::start().await;
//! let owner = app.owner().await;
//! let review = owner.review(DEV, "add=team-vision").await;
//! owner.apply(&review).await.assert_says("Google applied the change");
//! assert_eq!(app.writes().len(), 1);
//! ```

mod app;
mod browser;
mod chat;
mod database;
mod form;
mod outage;
mod page;
mod process;
mod relay;

use std::time::{Duration, Instant};

pub use app::{Builder, NOW, SECRET_KEY, TestApp};
pub use browser::Browser;
pub use chat::Chat;
pub use database::Database;
pub use form::Form;
pub use outage::Outage;
pub use page::{Page, Row};
pub use process::{Launch, Process};
pub use relay::Relay;

/// TPU7x in two blocks, degraded in places, and shared with five projects.
pub const TRAIN: &str = "/projects/ml-infra-prod/zones/us-central1-c/reservations/ironwood-train";
/// TPU7x in two cubes, and single-project. Nothing blocks a change to it.
pub const DEV: &str = "/projects/ml-infra-dev/zones/us-central1-c/reservations/ironwood-dev";

/// How long a test waits for something that gives no signal, before it fails rather than hangs.
pub const PATIENCE: Duration = Duration::from_secs(60);
const POLLING_PAUSE: Duration = Duration::from_millis(5);

/// Waits for a condition that nothing announces.
pub async fn until(mut holds: impl FnMut() -> bool) {
    eventually(async || holds().then_some(())).await;
}

/// Asks again and again, until there is an answer.
pub async fn eventually<T>(mut ask: impl AsyncFnMut() -> Option<T>) -> T {
    let started = Instant::now();
    loop {
        if let Some(answer) = ask().await {
            return answer;
        }
        assert!(started.elapsed() < PATIENCE, "the condition never held");
        tokio::time::sleep(POLLING_PAUSE).await;
    }
}

/// The pattern of the page that answers `address`, or else its path.
pub fn pattern_of(address: &str) -> &str {
    let path = address.split('?').next().unwrap();
    let matches = |pattern: &&str| {
        let mut parts = pattern.split('/').zip(path.split('/'));
        pattern.matches('/').count() == path.matches('/').count()
            && parts.all(|(wanted, found)| wanted == found || wanted.starts_with('{'))
    };
    server::page_paths().find(matches).unwrap_or(path)
}
