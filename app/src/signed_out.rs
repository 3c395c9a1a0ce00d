use domain::links;
use leptos::prelude::*;

use crate::{
    page::Route,
    ui::{Document, Glyph, Screen},
};

/// Where signing out leads. The home page would go straight back to the issuer.
pub fn route() -> Route {
    Route::fixed(links::SIGNED_OUT, draw)
}

fn draw() -> AnyView {
    view! {
        <Document title="Signed out">
            <Screen
                glyph=Glyph::Lock
                title="You are signed out"
                text="Berth has deleted the tokens of this browser. Your Google account and your other devices \
                      are still signed in."
            >
                <a class="button primary" href=links::LOGIN>"Sign in"</a>
                <a class="button" href=links::CHOOSE>"Compare ways to buy capacity"</a>
            </Screen>
        </Document>
    }
    .into_any()
}
