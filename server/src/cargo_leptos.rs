//! What differs in a binary that cargo-leptos built: it makes the islands itself, leaves them on
//! disk, and starts the server with variables in place of arguments.

use std::{env, ffi::OsString, path::Path};

pub const BUILT_THIS: bool = option_env!("LEPTOS_OUTPUT_NAME").is_some();

/// The command line, which is the demo's when cargo-leptos gives none.
pub fn arguments() -> Vec<OsString> {
    let mut arguments: Vec<_> = env::args_os().collect();
    if let (true, [_], Some(address)) = (BUILT_THIS, &*arguments, env::var_os("LEPTOS_SITE_ADDR")) {
        arguments.extend(["demo".into(), "--listen".into(), address]);
    }
    arguments
}

/// The islands' script or wasm, read afresh because a watch may have rebuilt it.
pub(crate) fn islands_file(name: &str) -> Option<Vec<u8>> {
    if !BUILT_THIS || !["berth.js", "berth.wasm"].contains(&name) {
        return None;
    }
    let root = env::var_os("LEPTOS_SITE_ROOT").unwrap_or_else(|| "target/site".into());
    std::fs::read(Path::new(&root).join("pkg").join(name)).ok()
}

/// The port on which `cargo leptos watch` tells pages to reload, if it is watching.
pub(crate) fn reload_port() -> Option<u32> {
    let is_watching = BUILT_THIS && env::var_os("LEPTOS_WATCH").is_some();
    env::var("LEPTOS_RELOAD_PORT")
        .ok()
        .filter(|_| is_watching)?
        .parse()
        .ok()
}
