//! The `berth` binary: its commands, and the HTTP service around the pages.

#![recursion_limit = "256"]

mod api;
mod assets;
mod auth;
pub mod cargo_leptos;
pub mod cli;
mod config;
mod connections;
mod doctor;
mod error_response;
mod middleware;
mod pages;
mod readiness;
mod service;

pub use auth::SecretKey;
pub use config::{Config, Identity, SignInConfig, StartError};
pub use pages::page_paths;
pub use service::Berth;
