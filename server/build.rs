//! Builds the islands for wasm, and lists them with `style/` and `public/` for the binary to embed.

use std::{
    env,
    error::Error,
    fmt::Write,
    fs,
    hash::{DefaultHasher, Hash, Hasher},
    path::{Path, PathBuf},
    process::Command,
};

const WASM_TARGET: &str = "wasm32-unknown-unknown";
const SET_BY_CARGO_LEPTOS: &str = "LEPTOS_OUTPUT_NAME";

const INPUTS: &[&str] = &[
    "style",
    "public",
    "frontend",
    "app/Cargo.toml",
    "app/src/lib.rs",
    "app/src/islands",
    "Cargo.lock",
];

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    let workspace = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?).join("..");
    let out = PathBuf::from(env::var("OUT_DIR")?);
    for input in INPUTS {
        println!("cargo::rerun-if-changed=../{input}");
    }

    let mut assets = files_in(&workspace.join("public"))?;
    assets.push(join_styles(&workspace.join("style"), &out)?);
    println!("cargo::rerun-if-env-changed={SET_BY_CARGO_LEPTOS}");
    if env::var_os(SET_BY_CARGO_LEPTOS).is_some() {
        // It builds the islands itself.
    } else if has_wasm_target()? {
        assets.extend(build_islands(&workspace, &out)?);
    } else {
        println!(
            "cargo::warning=Berth works without its islands; to have them, run `rustup target add {WASM_TARGET}`"
        );
    }
    fs::write(out.join("assets.rs"), asset_table(&assets)?)?;
    Ok(())
}

fn files_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = fs::read_dir(folder)?
        .map(|entry| Ok(entry?.path()))
        .collect::<Result<Vec<_>>>()?;
    files.sort();
    Ok(files)
}

/// Cascade layers set the precedence, so the order of the files does not matter.
fn join_styles(folder: &Path, out: &Path) -> Result<PathBuf> {
    let mut css = String::from("@layer base, layout, components, pages;\n");
    for file in files_in(folder)? {
        css += &fs::read_to_string(file)?;
    }
    let joined = out.join("berth.css");
    fs::write(&joined, css)?;
    Ok(joined)
}

fn has_wasm_target() -> Result<bool> {
    let printed = Command::new(env::var("RUSTC")?)
        .args(["--print", "target-libdir", "--target", WASM_TARGET])
        .output()?;
    let libraries = PathBuf::from(String::from_utf8(printed.stdout)?.trim());
    // rustup rewrites this file when a target is added.
    let components = libraries
        .ancestors()
        .nth(2)
        .map(|rustlib| rustlib.join("components"));
    if let Some(components) = components.filter(|file| file.exists()) {
        println!("cargo::rerun-if-changed={}", components.display());
    }
    Ok(libraries.is_dir())
}

fn build_islands(workspace: &Path, out: &Path) -> Result<[PathBuf; 2]> {
    // The running cargo has its own folder locked.
    let target_dir = out
        .ancestors()
        .nth(4)
        .ok_or("OUT_DIR is not in a target folder")?
        .join("wasm");
    let is_release = env::var("PROFILE")? == "release";
    let profile = if is_release { "wasm" } else { "wasm-dev" };
    let status = Command::new(env::var("CARGO")?)
        .current_dir(workspace)
        .args([
            "build",
            "--package",
            "frontend",
            "--profile",
            profile,
            "--target",
            WASM_TARGET,
        ])
        .arg("--target-dir")
        .arg(&target_dir)
        .env("CARGO_ENCODED_RUSTFLAGS", island_flags())
        .env_remove("RUSTC_WORKSPACE_WRAPPER")
        .status()?;
    if !status.success() {
        return Err("the islands did not build".into());
    }
    wasm_bindgen_cli_support::Bindgen::new()
        .input_path(
            target_dir
                .join(WASM_TARGET)
                .join(profile)
                .join("frontend.wasm"),
        )
        .out_name("berth")
        .web(true)?
        .typescript(false)
        .remove_name_section(true)
        .remove_producers_section(true)
        .generate(out)?;
    Ok([out.join("berth.js"), out.join("berth_bg.wasm")])
}

/// Erased views have other markers in their HTML, so the islands hydrate only if they are built as
/// the server is. `.cargo/config.toml` cannot see to that: `cargo install --git` ignores it.
fn island_flags() -> &'static str {
    match env::var_os("CARGO_CFG_ERASE_COMPONENTS") {
        Some(_) => "--cfg=erase_components",
        None => "",
    }
}

fn asset_table(assets: &[PathBuf]) -> Result<String> {
    let mut version = DefaultHasher::new();
    let mut entries = String::new();
    for path in assets {
        fs::read(path)?.hash(&mut version);
        let name = path.file_name().ok_or("an asset has no name")?;
        writeln!(entries, "({name:?}, include_bytes!({path:?})),")?;
    }
    Ok(format!(
        "const VERSION: &str = \"{:016x}\";\nstatic FILES: &[(&str, &[u8])] = &[\n{entries}];\n",
        version.finish()
    ))
}
