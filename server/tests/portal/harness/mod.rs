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
mod database;
mod form;
mod page;

pub use app::TestApp;
pub use browser::Browser;
pub use page::Page;

/// TPU7x in two blocks, degraded in places, and shared with five projects.
pub const TRAIN: &str = "/projects/ml-infra-prod/zones/us-central1-c/reservations/ironwood-train";
/// TPU7x in two cubes, and single-project. Nothing blocks a change to it.
pub const DEV: &str = "/projects/ml-infra-dev/zones/us-central1-c/reservations/ironwood-dev";
