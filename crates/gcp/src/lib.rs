//! Berth's client for Google: tolerant in what it reads, and exact in what it sends.
//!
//! [`Google`] holds what all people share, and [`Google::acting_as`] gives a [`Client`] that
//! reads with one person's token. Only a [`Writer`] changes anything. Methods take and return
//! `domain` types; wire types stay here.
//!
//! Reads with large replies return a boxed future. An `async fn` is compiled in the crate that
//! awaits it, and only this one is optimized for speed.

mod audit;
mod chooser;
mod commitments;
pub mod credentials;
mod instances;
mod monitoring;
mod operations;
mod projects;
mod reservations;
mod sharing;
mod topology;
mod transport;
mod updates;
mod webhook;
mod wire;

pub use audit::{Audit, Novelty};
pub use commitments::Aggregated;
pub use monitoring::UseHistory;
pub use operations::Operation;
pub use projects::{ProjectRecord, ProjectSearch};
pub use reservations::ReservationList;
pub use sharing::{SendError, Writer};
pub use transport::{Client, Endpoint, EndpointError, Endpoints, Google, Limits, Priority};
pub use updates::Update;
pub use webhook::{Webhook, WebhookError};
