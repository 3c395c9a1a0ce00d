//! The command line. Every flag has a `BERTH_*` variable.

mod demo;
mod flags;
mod local;
mod serve;
mod sim;

use std::{io::IsTerminal, net::SocketAddr};

use clap::{Parser, Subcommand};
use gcp::Endpoint;
use tokio::net::TcpListener;
use tracing_subscriber::EnvFilter;

use crate::{Berth, Config, StartError};

/// A self-service portal for Google Cloud TPU and GPU reservations.
#[derive(Parser)]
#[command(name = "berth", version)]
pub struct Cli {
    #[command(subcommand)]
    command: Command,

    /// What to log, such as `debug` or `warn,gcp=debug`
    #[arg(
        long,
        env = "BERTH_LOG",
        global = true,
        default_value = "info,tower_sessions_core=error"
    )]
    log: String,
}

#[derive(Subcommand)]
enum Command {
    /// Try Berth against a simulated Google, with no set-up
    Demo(demo::Demo),
    /// Run Berth for yourself, with your own gcloud or service-account credentials
    Local(Box<local::Local>),
    /// Run the team portal, with Google sign-in
    Serve(Box<serve::Serve>),
    /// Run the simulator alone, for other clients to call
    Sim(sim::Sim),
}

impl Cli {
    pub async fn run(self) -> Result<(), StartError> {
        tracing_subscriber::fmt()
            .with_env_filter(
                EnvFilter::try_new(&self.log).map_err(|error| StartError::flag("log", error))?,
            )
            .with_writer(std::io::stderr)
            .with_ansi(std::io::stderr().is_terminal())
            .init();
        match self.command {
            Command::Demo(demo) => demo.run().await,
            Command::Local(local) => local.run().await,
            Command::Serve(serve) => serve.run().await,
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

async fn run_portal(config: Config, listener: TcpListener) -> Result<(), StartError> {
    let address = config.public_url.to_string();
    let berth = Berth::new(config).await?;
    let stop = stop_signal()?;
    tracing::info!("Listening on {}", listener.local_addr()?);
    println!("Berth is ready at {address}");
    Ok(berth.serve(listener, stop).await?)
}

/// Ends at Ctrl-C or SIGTERM.
#[cfg(unix)]
fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut interrupt, mut terminate) = (
        signal(SignalKind::interrupt())?,
        signal(SignalKind::terminate())?,
    );
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}

/// Ends at Ctrl-C.
#[cfg(windows)]
fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    Ok(async move {
        interrupt.recv().await;
    })
}
