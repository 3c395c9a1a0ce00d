//! The sections, search and the account.

use domain::links;
use leptos::prelude::*;
use portal::requests::WaitingCount;

use super::{Glyph, Icon};
use crate::{
    context,
    islands::{LateCount, SearchShortcut, count_badge},
};

const SECTIONS: &[(&str, &str)] = &[
    (links::HOME, "Reservations"),
    (links::EVENTS, "Events"),
    (links::ACCESS, "Access"),
    (links::USAGE, "Usage"),
    (links::FIT, "Fit"),
    (links::CATALOG, "Catalog"),
    (links::REQUESTS, "Requests"),
    (links::HISTORY, "History"),
    (links::CHOOSE, "Get capacity"),
];
const SECTIONS_SIGNED_OUT: &[(&str, &str)] = &[(links::HOME, "Reservations"), (links::CHOOSE, "Get capacity")];

/// Awaits a page's data, and meanwhile counts the requests that wait for the person's decision.
pub async fn counting_requests<T>(load: impl Future<Output = T>) -> T {
    let Some(caller) = context::caller() else { return load.await };
    let (loaded, count) = caller.requests().counting(load).await;
    provide_context(count);
    loaded
}

/// Where Google was slower than the page, an island fills the count in.
fn waiting() -> AnyView {
    let WaitingCount { known, is_complete } = use_context().unwrap_or_default();
    if is_complete { count_badge(known).into_any() } else { view! { <LateCount known /> }.into_any() }
}

#[component]
pub fn TopBar(has_sign_in: bool) -> impl IntoView {
    let path = context::path();
    let email = context::caller().map(|caller| caller.person().email.clone());
    let sections = if email.is_some() { SECTIONS } else { SECTIONS_SIGNED_OUT };
    let sections = sections.iter().map(|(link, label)| {
        let is_current = path == *link || path.starts_with(&format!("{link}/"));
        view! {
            <a href=*link aria-current=is_current.then_some("page")>
                {*label}
                {(*link == links::REQUESTS).then(waiting)}
            </a>
        }
    });
    let sections = sections.collect_view();
    view! {
        <div class="top-bar">
            <a class="brand" href=links::HOME><Icon glyph=Glyph::Berth />"Berth"</a>
            <nav aria-label="Main">{sections}</nav>
            {email.is_some().then(SearchBox)}
            <div class="account">
                {match email {
                    Some(email) => view! { <Account email has_sign_in /> }.into_any(),
                    None => {
                        let link = links::login(&context::query().on(&path));
                        has_sign_in.then(|| view! { <a href=link>"Sign in"</a> }).into_any()
                    }
                }}
            </div>
        </div>
    }
}

#[component]
fn SearchBox() -> impl IntoView {
    view! {
        <form class="search-box" role="search" aria-label="Site" action=links::SEARCH>
            <Icon glyph=Glyph::Search />
            <input
                id="search"
                type="search"
                name="q"
                aria-label="Search"
                placeholder="Search, or paste a link"
                autocomplete="off"
                spellcheck="false"
            />
            <SearchShortcut />
        </form>
    }
}

#[component]
fn Account(email: String, has_sign_in: bool) -> impl IntoView {
    view! {
        <span class="account-email">{email}</span>
        {has_sign_in.then(|| view! {
            <form method="post" action=links::LOGOUT>
                <button class="quiet">"Sign out"</button>
            </form>
        })}
    }
}
