use std::time::Duration;

use leptos::{prelude::*, task::spawn_local};
use wasm_bindgen_futures::JsFuture;

const CONFIRMS_FOR: Duration = Duration::from_secs(2);

/// Copies the command that it stands in, or else the page's address.
#[island]
pub fn CopyButton(label: String) -> impl IntoView {
    let button = NodeRef::<leptos::html::Button>::new();
    let outcome = RwSignal::new(None::<&str>);
    // It stays hidden where it could not work: without scripts, or outside a secure context.
    let works = RwSignal::new(false);
    Effect::new(move || works.set(window().is_secure_context()));

    let copy = move |_| {
        let command = || button.get()?.closest(".command").ok()??.query_selector("code").ok()??.text_content();
        let text = command().or_else(|| window().location().href().ok()).unwrap_or_default();
        spawn_local(async move {
            let copied = JsFuture::from(window().navigator().clipboard().write_text(&text)).await;
            outcome.set(Some(if copied.is_ok() { "Copied" } else { "Not copied" }));
            set_timeout(move || outcome.set(None), CONFIRMS_FOR);
        });
    };
    view! {
        <button type="button" class="copy" node_ref=button hidden=move || !works.get() aria-live="polite" on:click=copy>
            {move || outcome.get().map_or_else(|| label.clone(), str::to_owned)}
        </button>
    }
}
