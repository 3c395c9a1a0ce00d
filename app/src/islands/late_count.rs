use leptos::{prelude::*, task::spawn_local};

use super::ServerError;

#[server(endpoint = "count_waiting")]
async fn count_waiting() -> Result<usize, ServerError> {
    Ok(crate::context::signed_in()?.requests().waiting_count().await?)
}

/// The number of waiting requests, for a page that was ready before all of them were `known`.
#[island]
pub fn LateCount(known: usize) -> impl IntoView {
    let count = RwSignal::new(known);
    Effect::new(move || {
        spawn_local(async move {
            if let Ok(all) = count_waiting().await {
                count.set(all);
            }
        });
    });
    move || count_badge(count.get())
}

pub fn count_badge(count: usize) -> impl IntoView {
    (count > 0).then(|| {
        view! { <span class="count">{count.to_string()}<span class="visually-hidden">" waiting"</span></span> }
    })
}
