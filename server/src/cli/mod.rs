//! The command line. Every flag has a `BERTH_*` variable.

mod bearer_flags;
mod capacity_metrics;
mod credential_flags;
mod demo;
mod doctor;
mod flags;
mod local;
mod logs;
mod metrics;
mod running;
mod serve;
mod sign_in_flags;
mod sim;
mod watch_flags;

use std::{net::SocketAddr, num::NonZeroU32};

use clap::{Args, Parser, Subcommand};
use gcp::Endpoint;
use running::run_portal;
use tokio::net::TcpListener;

use crate::StartError;

/// A self-service portal for Google Cloud TPU and GPU reservations.
#[derive(Parser)]
#[command(name = "berth", version)]
pub struct Cli {
    #[command(subcommand)]
    command: Command,

    #[command(flatten)]
    logs: logs::LogFlags,
}

#[derive(Subcommand)]
enum Command {
    /// Try Berth against a simulated Google, with no set-up
    Demo(Box<demo::Demo>),
    /// Run Berth for yourself, with your own gcloud or service-account credentials
    Local(Box<local::Local>),
    /// Run the team portal, with Google sign-in
    Serve(Box<serve::Serve>),
    /// Check the set-up of `local` or `serve`, and say how to fix it; it changes nothing
    Doctor(Box<doctor::Doctor>),
    /// Run the simulator alone, for other clients to call
    Sim(sim::Sim),
}

/// The flags of every command that serves pages.
#[derive(Args, Clone, Copy)]
pub struct ServiceFlags {
    /// How many requests each person may make in a minute, including bursts
    #[arg(
        long,
        env = "BERTH_REQUESTS_PER_MINUTE",
        value_name = "COUNT",
        default_value = "1200"
    )]
    requests_per_minute: NonZeroU32,

    /// The most reads of each project that this replica sends to Google in a minute
    #[arg(long, env = "BERTH_GOOGLE_CALLS_PER_MINUTE", value_name = "COUNT", default_value_t = gcp::Limits::CALLS_PER_MINUTE)]
    google_calls_per_minute: NonZeroU32,

    /// How long a connection may take to send the head of its next request, before it is closed
    #[arg(
        long,
        env = "BERTH_IDLE_CONNECTION_SECONDS",
        value_name = "SECONDS",
        default_value = "30"
    )]
    idle_connection_seconds: NonZeroU32,

    /// An address and port on which to serve Prometheus metrics, without sign-in
    #[arg(long, env = "BERTH_METRICS_LISTEN", value_name = "ADDRESS")]
    metrics_listen: Option<SocketAddr>,
}

impl Cli {
    /// Runs the command to its end. It is not async, so that `main` compiles none of it.
    #[tokio::main]
    pub async fn run(self) -> Result<(), StartError> {
        if !matches!(self.command, Command::Demo(_)) {
            self.logs.start_logging()?;
        }
        match self.command {
            Command::Demo(demo) => demo.run(&self.logs).await,
            Command::Local(local) => local.run().await,
            Command::Serve(serve) => serve.run().await,
            Command::Doctor(doctor) => doctor.run().await,
            Command::Sim(sim) => sim.run().await,
        }
    }
}

async fn bind(address: SocketAddr) -> Result<TcpListener, StartError> {
    TcpListener::bind(address)
        .await
        .map_err(|error| cannot_listen("listen", address, &error))
}

fn cannot_listen(flag: &'static str, address: SocketAddr, error: &std::io::Error) -> StartError {
    StartError::flag(flag, format!("cannot listen on {address}: {error}"))
}

/// For what has no real sign-in, and so must not be reached from another machine.
fn require_loopback(flag: &'static str, address: SocketAddr) -> Result<SocketAddr, StartError> {
    if address.ip().is_loopback() {
        return Ok(address);
    }
    Err(StartError::flag(
        flag,
        format!("{address} is not a loopback address, and this command has no real sign-in"),
    ))
}

fn own_url(listener: &TcpListener) -> Result<Endpoint, StartError> {
    format!("http://{}", listener.local_addr()?)
        .parse()
        .map_err(|error| StartError::flag("listen", error))
}
