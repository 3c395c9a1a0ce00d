//! A stateful stand-in for Google, over HTTP.
//!
//! One origin serves OpenID sign-in, Compute Engine v1, Resource Manager and Monitoring from a [`World`] of
//! plain data. The simulator shares no types with the clients that it tests, so a mistake about the
//! wire format has to be made twice to go unnoticed.
//!
//! ```
//! use sim::{Effect, Fault, Simulator, Size, World};
//!
//! # #[tokio::main]
//! # async fn main() -> std::io::Result<()> {
//! let world = World::demo(Size::Normal, jiff::Timestamp::now());
//! let sim = Simulator::start(world, ([127, 0, 0, 1], 0).into()).await?;
//! sim.inject(Fault::new("GET", "/reservationBlocks", Effect::RateLimit).times(1));
//! println!("Point a client at {}", sim.origin());
//! # Ok(())
//! # }
//! ```
//!
//! # Accounts
//!
//! | Account | Can |
//! |---|---|
//! | `owner@example.com` | Read and change reservations; read the org policy, and the teams' projects and VMs |
//! | `viewer@example.com` | Read reservations and topology, and the teams' projects except `team-translate` |
//! | `requester@example.com` | Read `team-robotics`, and read and create its VMs |
//! | `admin@example.com` | Set the policy of organization `810000000001`, and read and create VMs |
//! | `berth-ci@ml-infra-prod.iam.gserviceaccount.com` | The same as the owner |
//!
//! Each has a fixed bearer token, such as `sim-owner`, and a fixed refresh token, such as
//! `sim-refresh-owner`. `login_hint=EMAIL` skips the account chooser. The OAuth client is
//! `berth-sim.apps.googleusercontent.com`, with the secret `sim-client-secret`.
//!
//! The owner projects are `ml-infra-prod`, `ml-infra-dev`, `gpu-platform`, `research-sandbox`, which
//! the org policy forbids to share, and `finance-quant`, which nobody can read. Nobody can read the
//! consumer `team-stealth` either, and `partner-labs` is in another organization.
//!
//! # Control over HTTP
//!
//! | Request | Effect |
//! |---|---|
//! | `POST /_sim/reset` | Restores the world and settings, and clears faults, operations and the log |
//! | `GET`, `DELETE /_sim/calls` | Reads or clears the log of the last 10,000 calls |
//! | `POST`, `DELETE /_sim/faults` | Adds a [`Fault`]; removes all faults and releases held calls |
//! | `POST /_sim/settings` | Replaces the [`Settings`] named in the body, and returns them all |
//! | `POST /_sim/projects/P/zones/Z/reservations/NAME` | Sets `specifically_targeted`, or `overrides`, a JSON merge patch over its reply |
//!
//! # Where it differs from Google
//!
//! - The wording of errors is a guess, as are host names, calendar offers and most accelerator types.
//! - Other projects' VMs always show in a block's full view, and idle degraded hosts are `UNAVAILABLE`.
//! - Removing a project that is not listed succeeds. `PATCH` changes only sharing.
//! - IAM is not inherited. The org policy is set only on the organization, and applies at once.
//! - There are no quotas, rate limits or compression, and a reservation outlives its end time.
//! - Only instance lists take a `filter`, on `name` or `consumedReservation`.
//! - Creating a VM checks all that must match a reservation, but not its image or network. It takes
//!   capacity from the reservation, but not from a block.
//! - Any HTTPS or loopback `redirect_uri` is accepted, and a service account's signature is not checked.

mod calls;
mod clock;
mod compute;
mod context;
mod control;
mod faults;
mod metadata;
mod monitoring;
mod openid;
mod operations;
mod paging;
mod resource_manager;
mod server;
mod settings;
mod simulator;
mod state;
mod tokens;
mod wire;
mod world;

pub use calls::Call;
pub use faults::{Effect, Fault};
pub use openid::{CLIENT_ID, CLIENT_SECRET};
pub use settings::Settings;
pub use simulator::Simulator;
pub use world::{
    Account, Block, Commitment, FutureReservation, Hardware, Host, Instance, ListPolicy,
    Maintenance, Organization, Project, Quota, Reservation, Role, Size, Stretch, SubBlock, World,
    demo, permission,
};
