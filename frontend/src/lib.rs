//! The wasm entry point.

// Nothing names `app`, but without this its islands are left out of the wasm.
use app as _;

#[wasm_bindgen::prelude::wasm_bindgen]
pub fn hydrate() {
    leptos::mount::hydrate_islands();
}
