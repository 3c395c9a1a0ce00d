//! What is logged, and in which form.

use std::io::{IsTerminal, stderr};

use clap::{Args, ValueEnum};
use tracing_subscriber::EnvFilter;

use crate::StartError;

#[derive(Args)]
#[command(next_help_heading = "Logging")]
pub struct LogFlags {
    /// What to log, such as `debug` or `warn,gcp=debug`
    #[arg(
        long,
        env = "BERTH_LOG",
        global = true,
        default_value = "info,tower_sessions_core=error"
    )]
    log: String,

    /// How to write the log
    #[arg(
        long,
        env = "BERTH_LOG_FORMAT",
        value_name = "FORMAT",
        global = true,
        default_value = "text"
    )]
    log_format: Format,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Json,
}

impl LogFlags {
    pub fn start_logging(&self) -> Result<(), StartError> {
        let filter =
            EnvFilter::try_new(&self.log).map_err(|error| StartError::flag("log", error))?;
        let logger = tracing_subscriber::fmt()
            .with_env_filter(filter)
            .with_writer(stderr)
            // It would report a full disk with `eprintln!`, which panics on a full disk.
            .log_internal_errors(false);
        match self.log_format {
            Format::Text => logger.with_ansi(stderr().is_terminal()).init(),
            Format::Json => {
                logger
                    .json()
                    .flatten_event(true)
                    .with_span_list(false)
                    .init();
                std::panic::set_hook(Box::new(|panic| tracing::error!(%panic, "Berth panicked")));
            }
        }
        Ok(())
    }
}
