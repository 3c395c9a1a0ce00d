//! Which crate may use which, as docs/architecture.md draws it.

use std::{fs, path::Path};

const LAYERS: &[(&str, &[&str])] = &[
    ("server", &["app", "domain", "gcp", "portal", "sim"]),
    ("frontend", &["app"]),
    ("app", &["domain", "portal"]),
    ("crates/portal", &["domain", "gcp"]),
    ("crates/gcp", &["domain"]),
    ("crates/domain", &[]),
    ("crates/sim", &[]),
];

/// The keys of every table in a crate's manifest, which include all that it depends on.
fn keys_of(folder: &str) -> Vec<String> {
    let workspace = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let manifest = fs::read_to_string(workspace.join(folder).join("Cargo.toml")).unwrap();
    let keys = manifest
        .lines()
        .filter_map(|line| line.split(['.', ' ']).next());
    keys.map(str::to_owned).collect()
}

#[test]
fn each_crate_uses_only_the_layers_below_it() {
    let is_ours = |key: &String| {
        LAYERS
            .iter()
            .any(|(folder, _)| Path::new(folder).ends_with(key) && !key.is_empty())
    };
    for (folder, allowed) in LAYERS {
        let mut used: Vec<_> = keys_of(folder).into_iter().filter(is_ours).collect();
        used.sort();
        used.dedup();
        assert_eq!(&used, allowed, "{folder}");
    }
}

#[test]
fn the_rules_have_no_runtime_network_or_database() {
    let keys = keys_of("crates/domain");
    for library in ["tokio", "reqwest", "sqlx", "axum", "leptos"] {
        assert!(!keys.iter().any(|key| key == library), "{library}");
    }
}
