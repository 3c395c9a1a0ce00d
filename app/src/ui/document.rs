//! The frame around every page.

use domain::links;
use leptos::prelude::*;

use super::{Glyph, Icon};
use crate::{Site, islands::SearchShortcut, request};

const SECTIONS: &[(&str, &str)] = &[(links::HOME, "Reservations"), (links::CHOOSE, "Get capacity")];

/// Pages render the whole document, so that the title can be a plain, escaped element.
#[component]
pub fn Document(#[prop(into)] title: String, children: Children) -> impl IntoView {
    let site = expect_context::<Site>();
    let options = site.options.clone();
    view! {
        <!DOCTYPE html>
        <html lang="en">
            <head>
                <meta charset="utf-8" />
                <meta name="viewport" content="width=device-width, initial-scale=1" />
                <meta name="color-scheme" content="light dark" />
                <title>{format!("{title} · Berth")}</title>
                <link rel="icon" href=site.asset("favicon.svg") type="image/svg+xml" />
                <link rel="stylesheet" href=site.asset("berth.css") />
                {site.has_islands.then(|| view! { <HydrationScripts options islands=true /> })}
            </head>
            <body>
                <a class="skip-link" href="#content">"Skip to content"</a>
                <header>
                    {site.is_demo.then(DemoBanner)}
                    <TopBar has_sign_in=site.has_sign_in />
                </header>
                <main id="content">{children()}</main>
            </body>
        </html>
    }
}

#[component]
fn DemoBanner() -> impl IntoView {
    view! {
        <p class="demo-banner">
            <strong>"Demo."</strong>
            " Google is simulated, and changes last until Berth stops."
        </p>
    }
}

#[component]
fn TopBar(has_sign_in: bool) -> impl IntoView {
    let path = request::path();
    let sections = SECTIONS.iter().map(|(link, label)| {
        view! { <a href=*link aria-current=(path == *link || path.starts_with(&format!("{link}/"))).then_some("page")>{*label}</a> }
    });
    let email = request::caller().map(|caller| caller.person().email.clone());
    view! {
        <div class="top-bar">
            <a class="brand" href=links::HOME><Icon glyph=Glyph::Berth />"Berth"</a>
            <nav aria-label="Main">{sections.collect_view()}</nav>
            {email.is_some().then(SearchBox)}
            <div class="account">
                {match email {
                    Some(email) => view! { <Account email has_sign_in /> }.into_any(),
                    None => {
                        let link = links::login(&request::query().on(&path));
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
            <input id="search" type="search" name="q" aria-label="Search" placeholder="Search, or paste a link" autocomplete="off" spellcheck="false" />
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
