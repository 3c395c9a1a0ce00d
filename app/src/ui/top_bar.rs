//! The sections, search and the account.

use domain::links;
use leptos::prelude::*;
use portal::requests::WaitingCount;

use super::{
    Glyph, Icon,
    sections::{self, Entry, Section},
};
use crate::{
    context,
    islands::{LateCount, SearchShortcut, count_badge},
};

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

fn offered_sections() -> &'static [Section] {
    match context::caller() {
        None => sections::SIGNED_OUT,
        Some(caller) if caller.only_borrows() => sections::FOR_BORROWERS,
        Some(_) => sections::FOR_OWNERS,
    }
}

/// The other pages of the section, on each of its pages.
#[component]
pub fn SectionTabs() -> impl IntoView {
    let path = context::path();
    let is_here = |(page, _): &Entry| *page == path;
    let section =
        offered_sections().iter().find(|section| section.pages.len() > 1 && section.pages.iter().any(is_here))?;
    let has_snapshots = context::caller().is_some_and(|caller| caller.snapshots().are_on());
    let offered = section.pages.iter().filter(|(page, _)| *page != links::SNAPSHOTS || has_snapshots);
    let tab = |entry @ (page, label): &Entry| {
        let count = use_context::<WaitingCount>().filter(|_| *page == links::REQUESTS);
        let count = count.map(|count| count_badge(count.known));
        view! { <a href=*page aria-current=is_here(entry).then_some("page")>{*label}{count}</a> }
    };
    Some(view! { <nav class="tabs section-tabs" aria-label=section.label>{offered.map(tab).collect_view()}</nav> })
}

#[component]
pub fn TopBar(has_sign_in: bool) -> impl IntoView {
    let path = context::path();
    let email = context::caller().map(|caller| caller.person().email.clone());
    let sections = offered_sections().iter().map(|section| {
        let has_requests = section.pages.iter().any(|(page, _)| *page == links::REQUESTS);
        view! {
            <a href=section.pages.first().map(|(page, _)| *page) aria-current=section.holds(&path).then_some("true")>
                {section.label}
                {has_requests.then(waiting)}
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
        <form class="search-box" role="search" aria-label="Site" method="post" action=links::SUBMIT_SEARCH>
            <Icon glyph=Glyph::Search />
            <input
                id="search"
                type="search"
                name="q"
                aria-label="Search"
                placeholder="Search, or paste an error"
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
