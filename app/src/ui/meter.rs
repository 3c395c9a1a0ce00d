use leptos::prelude::*;

/// A bar for a figure that is also given in words. Unknown use is drawn unlike no use.
#[component]
pub fn Meter(percent: Option<u64>) -> impl IntoView {
    view! {
        <svg class="meter" class:unknown=percent.is_none() aria-hidden="true">
            {percent.map(|percent| view! { <rect width=format!("{percent}%") height="100%" /> })}
        </svg>
    }
}

/// One headline figure, with its detail as children.
#[component]
pub fn Stat(
    #[prop(into)] label: String,
    #[prop(into)] value: String,
    #[prop(optional, into)] unit: String,
    children: Children,
) -> impl IntoView {
    view! {
        <div class="stat">
            <p class="stat-label">{label}</p>
            <p class="stat-value">{value}<span>{format!(" {unit}")}</span></p>
            <div class="stat-detail">{children()}</div>
        </div>
    }
}
