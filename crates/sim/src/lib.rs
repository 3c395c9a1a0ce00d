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
    Account, Block, Hardware, Host, Instance, ListPolicy, Maintenance, Organization, Project,
    Quota, Reservation, Role, Size, Stretch, SubBlock, World, demo, permission,
};
