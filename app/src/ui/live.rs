use leptos::prelude::*;

/// A part of the page that the `LiveRegions` island replaces. It can hold no island itself.
#[component]
pub fn Live(name: &'static str, children: Children) -> impl IntoView {
    view! { <div data-live=name>{children()}</div> }
}
