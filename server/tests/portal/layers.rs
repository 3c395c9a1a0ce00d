//! Which crate and which module may use which, as docs/architecture.md draws it.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::Path,
};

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

/// The code of a file, or of all that a folder holds.
fn source(path: &Path) -> String {
    match fs::read_dir(path) {
        Ok(entries) => entries
            .map(|entry| source(&entry.unwrap().path()))
            .collect(),
        Err(_) => fs::read_to_string(path).unwrap(),
    }
}

/// The modules that `code` names directly below `crate::`.
fn imports(code: &str) -> Vec<&str> {
    let mut found = Vec::new();
    for path in code.split("crate::").skip(1) {
        let mut depth = 0;
        let mut is_first = true;
        for piece in path.split_inclusive(['{', '}', ',', ';', ':']) {
            let name = piece.trim_matches(|letter: char| !letter.is_alphanumeric());
            found.extend((is_first && !name.is_empty()).then_some(name));
            depth += i32::from(piece.ends_with('{')) - i32::from(piece.ends_with('}'));
            is_first = depth == 1 && piece.ends_with(['{', ',']);
            if depth == 0 {
                break;
            }
        }
    }
    found
}

/// The code of each top-level module of a crate, without comments.
fn modules(folder: &str) -> BTreeMap<String, String> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("..")
        .join(folder)
        .join("src");
    let module = |entry: std::io::Result<fs::DirEntry>| {
        let (path, mut code) = (entry.unwrap().path(), String::new());
        code.extend(
            source(&path)
                .split_inclusive('\n')
                .filter(|line| !line.trim_start().starts_with("//")),
        );
        (path.file_stem().unwrap().to_str().unwrap().to_owned(), code)
    };
    fs::read_dir(folder).unwrap().map(module).collect()
}

/// The modules of a crate whose code has any of `words`.
fn modules_with(folder: &str, words: &[&str]) -> Vec<String> {
    let mut modules = modules(folder);
    modules.retain(|_, code| words.iter().any(|word| code.contains(word)));
    modules.into_keys().collect()
}

/// The other modules that each module of a crate imports.
fn uses(folder: &str) -> BTreeMap<String, BTreeSet<String>> {
    let modules = modules(folder);
    let used_by = |(name, code): (&String, &String)| {
        let others = imports(code)
            .into_iter()
            .filter(|used| used != name && modules.contains_key(*used));
        (name.clone(), others.map(str::to_owned).collect())
    };
    modules.iter().map(used_by).collect()
}

/// What is left of `uses` once every module that leads to no cycle is taken out.
fn cycles_in(mut uses: BTreeMap<String, BTreeSet<String>>) -> BTreeMap<String, BTreeSet<String>> {
    for _ in 0..uses.len() {
        let left: BTreeSet<_> = uses.keys().cloned().collect();
        uses.retain(|_, used| !used.is_disjoint(&left));
    }
    uses
}

#[test]
fn modules_form_no_cycle() {
    for folder in ["app", "crates/portal", "crates/sim", "server"] {
        assert_eq!(cycles_in(uses(folder)), BTreeMap::new(), "{folder}");
    }

    let mut with_cycle = uses("crates/portal");
    with_cycle
        .get_mut("reader")
        .unwrap()
        .insert("requests".to_owned());
    assert!(cycles_in(with_cycle).contains_key("changes"));
}

#[test]
fn a_feature_of_the_portal_reaches_another_only_by_importing_it() {
    // `Caller` has every handle. The chooser takes one because it also serves people without.
    assert_eq!(
        modules_with("crates/portal", &["Caller"]),
        ["chooser", "lib"]
    );
    assert_eq!(
        modules_with("crates/portal", &["impl Portal", "impl Caller"]),
        ["lib"]
    );
    assert_eq!(modules_with("crates/portal", &["impl Reader"]), ["reader"]);
}

#[test]
fn sql_is_only_in_the_store() {
    let sql = ["sqlx", "SELECT ", "INSERT INTO", "UPDATE ", "DELETE FROM"];
    assert_eq!(modules_with("crates/portal", &sql), ["store"]);
    for folder in ["app", "server"] {
        assert_eq!(modules_with(folder, &sql), [""; 0], "{folder}");
    }
}

#[test]
fn the_reader_cannot_write_to_google() {
    // Only a `gcp::Writer` can, and making one takes a token.
    let gcp = modules("crates/gcp");
    assert_eq!(
        modules_with(
            "crates/gcp",
            &["Method::PATCH", "Method::PUT", "Method::DELETE"]
        ),
        ["sharing"]
    );
    assert!(gcp["sharing"].contains("impl Writer") && !gcp["sharing"].contains("impl Client"));
    assert_eq!(
        modules_with("crates/portal", &["TokenSource", "writing_as"]),
        ["lib"]
    );
    assert_eq!(
        modules_with("crates/portal", &["Writer"]),
        ["access", "changes", "lib", "requests"]
    );
    assert_eq!(
        modules_with("crates/portal", &["update_sharing"]),
        ["changes"]
    );
}

#[test]
fn what_the_app_s_features_share_is_in_ui() {
    let shared = ["context", "export", "islands", "page", "ui"];
    let mut uses = uses("app");
    uses.retain(|_, used| {
        used.retain(|used| !shared.contains(&used.as_str()));
        !used.is_empty()
    });
    // The review loads the request that it approves.
    assert_eq!(
        uses,
        [("sharing".into(), ["requests".into()].into())].into()
    );
}
