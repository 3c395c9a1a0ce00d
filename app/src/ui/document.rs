//! The frame around every page.

use domain::links;
use leptos::prelude::*;
use portal::Freshness;

use super::{
    Crumb, Footer, Heading, StaleNotice,
    top_bar::{SectionTabs, TopBar},
};
use crate::{Site, islands::LocalTimes};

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
                // It renders only under `cargo leptos watch`.
                <AutoReload options=options.clone() />
                {site.has_islands.then(|| view! { <HydrationScripts options islands=true /> })}
            </head>
            <body>
                <a class="skip-link" href="#content">"Skip to content"</a>
                <header>
                    {site.is_demo.then(DemoBanner)}
                    <TopBar has_sign_in=site.has_sign_in />
                    <SectionTabs />
                </header>
                <main id="content">{children()}</main>
                <footer class="site-foot"><a href=links::GLOSSARY>"Glossary"</a><LocalTimes /></footer>
            </body>
        </html>
    }
}

#[component]
fn DemoBanner() -> impl IntoView {
    view! {
        <p class="demo-banner">
            <strong>"Demo."</strong>
            " Google is simulated, and nothing is kept."
        </p>
    }
}

/// The frame of a page that shows what Google said, and is not about one reservation.
#[component]
pub fn PageFrame(
    #[prop(into)] title: String,
    #[prop(optional)] crumbs: Vec<Crumb>,
    freshness: Freshness,
    children: Children,
) -> impl IntoView {
    view! {
        <Document title=title.clone()>
            <Heading title crumbs />
            <StaleNotice freshness=freshness.clone() />
            {children()}
            <Footer freshness />
        </Document>
    }
}
