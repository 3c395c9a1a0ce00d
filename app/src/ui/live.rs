use leptos::prelude::*;

/// A part of the page that the `LiveRegions` island replaces. An island inside it starts afresh.
#[component]
pub fn Live(name: &'static str, children: Children) -> impl IntoView {
    view! { <div data-live=name>{children()}</div> }
}
