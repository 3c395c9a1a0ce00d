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

# Berth builds without the wasm target, but then it has no islands to test.
use_rust_with_wasm() {
  if has_wasm_target; then
    return
  fi
  if [[ ${RUSTUP_AUTO_INSTALL:-1} != 0 ]] && has rustup && rustup target add "$wasm_target"; then
    return
  fi
  has micromamba || fail "Rust needs its wasm target. Run: rustup target add $wasm_target"
  conda_install rust "rust=$conda_rust_version" "rust-std-$wasm_target=$conda_rust_version"
  export PATH=$cache/rust/bin:$PATH
}

# Leaves a debug build in ${CARGO_TARGET_DIR:-target}/debug/berth, where the tests look for it.
build_berth() {
  use_rust_with_wasm
  cargo build "${native_crates[@]}"
}
