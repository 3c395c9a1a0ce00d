use leptos::prelude::*;

use crate::islands::CopyButton;

/// Text to paste elsewhere. Berth never runs it.
#[component]
pub fn CommandBlock(command: String) -> impl IntoView {
    view! {
        <div class="command">
            <pre><code>{command}</code></pre>
            <CopyButton label="Copy".to_owned() />
        </div>
    }
}
