use std::{net::SocketAddr, time::Duration};

use clap::{Args, ValueEnum};
use jiff::Timestamp;
use sim::{Simulator, World};

use super::{cannot_listen, require_loopback, running::stop_signal};
use crate::StartError;

#[derive(Args)]
pub struct Sim {
    /// The loopback address and port to listen on
    #[arg(
        long,
        env = "BERTH_LISTEN",
        value_name = "ADDRESS",
        default_value = "127.0.0.1:8089"
    )]
    listen: SocketAddr,

    #[command(flatten)]
    world: WorldFlags,
}

/// The flags that `sim` and `demo` share.
#[derive(Args)]
pub struct WorldFlags {
    /// How much capacity to simulate
    #[arg(long, env = "BERTH_SIZE", default_value = "normal")]
    size: Size,

    /// Milliseconds to add to every call
    #[arg(long, env = "BERTH_LATENCY_MS", value_name = "MS", default_value_t = 0)]
    latency_ms: u32,

    /// Milliseconds that an operation takes
    #[arg(
        long,
        env = "BERTH_OPERATION_MS",
        value_name = "MS",
        default_value_t = 1_200
    )]
    operation_ms: u32,
}

#[derive(Clone, Copy, ValueEnum)]
enum Size {
    /// A dozen reservations of every kind
    Normal,
    /// Adds a reservation of 1,152 sub-blocks
    Large,
    /// Adds 2,000 reservations, 100 teams and 200 people, for the benchmark
    Bench,
    /// The same, with ten times the reservations and sub-blocks
    BenchX10,
}

impl WorldFlags {
    /// `flag` is the one that gave `address`.
    pub async fn start(
        &self,
        flag: &'static str,
        address: SocketAddr,
    ) -> Result<Simulator, StartError> {
        let now = Timestamp::now();
        let world = match self.size {
            Size::Normal => World::demo(sim::Size::Normal, now),
            Size::Large => World::demo(sim::Size::Large, now),
            Size::Bench => World::benchmark(1, now),
            Size::BenchX10 => World::benchmark(10, now),
        };
        let started = Simulator::start(world, require_loopback(flag, address)?).await;
        let simulator = started.map_err(|error| cannot_listen(flag, address, &error))?;
        simulator.configure(|settings| {
            settings.latency = Duration::from_millis(self.latency_ms.into());
            settings.operation_time = Duration::from_millis(self.operation_ms.into());
        });
        Ok(simulator)
    }
}

impl Sim {
    pub async fn run(self) -> Result<(), StartError> {
        let simulator = self.world.start("listen", self.listen).await?;
        let stop = stop_signal()?;
        println!("The simulator is ready at {}", simulator.origin());
        println!("Bearer tokens: sim-owner, sim-viewer, sim-requester, sim-admin");
        println!(
            "OAuth client: {}, with the secret {}",
            sim::CLIENT_ID,
            sim::CLIENT_SECRET
        );
        stop.await;
        Ok(())
    }
}
