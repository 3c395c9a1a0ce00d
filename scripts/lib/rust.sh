# shellcheck shell=bash
# The Rust toolchain, and the binary that it builds.

source scripts/lib/common.sh

wasm_target=wasm32-unknown-unknown
conda_rust_version=1.96.0

# `frontend` is built apart, because one build must not unify the `ssr` and `hydrate` features.
native_crates=(--locked --workspace --exclude frontend)

has_wasm_target() {
  has rustc && [[ -d $(rustc --print target-libdir --target "$wasm_target") ]]
}

from_rustup() {
  [[ ${RUSTUP_AUTO_INSTALL:-1} != 0 ]] && has rustup && rustup "$@"
}

# Berth builds without the wasm target, but then it has no islands to test.
need_rust() {
  has_wasm_target || from_rustup target add "$wasm_target" ||
    from_conda rust "rust=$conda_rust_version" "rust-std-$wasm_target=$conda_rust_version" ||
    lacks "Rust with its wasm target: rustup target add $wasm_target"
}

need_rustfmt() {
  cargo fmt --version &>/dev/null || from_rustup component add rustfmt || lacks "rustfmt: rustup component add rustfmt"
}

need_clippy() {
  cargo clippy --version &>/dev/null || from_rustup component add clippy || lacks "Clippy: rustup component add clippy"
}

# Leaves a debug build in ${CARGO_TARGET_DIR:-target}/debug/berth, where the tests look for it.
# With `--examples`, Cargo picks the same features as for `cargo test`, and so reuses that build.
build_berth() {
  cargo build "${native_crates[@]}" --bins --examples
}
