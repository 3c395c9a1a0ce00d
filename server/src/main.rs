use std::process::ExitCode;

use clap::Parser;
use server::{cargo_leptos, cli::Cli};

// A large map makes many small allocations, which glibc is slow at.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    match Cli::parse_from(cargo_leptos::arguments()).run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("berth: {error}");
            ExitCode::FAILURE
        }
    }
}
