use leptos::{ev, prelude::*};
use web_sys::Element;

use super::dom;

/// Makes `/` focus the search box, and shows that it does.
#[island]
pub fn SearchShortcut() -> impl IntoView {
    let works = RwSignal::new(false);
    Effect::new(move || {
        works.set(true);
        window_event_listener(ev::keydown, |event| {
            let is_typing = event_target::<Element>(&event).matches("input, textarea, select").unwrap_or(false);
            let is_chord = event.ctrl_key() || event.meta_key() || event.alt_key();
            if let Some(search) = dom::find("#search").filter(|_| event.key() == "/" && !is_typing && !is_chord) {
                event.prevent_default();
                dom::focus(&search);
            }
        });
    });
    view! { <kbd hidden=move || !works.get() aria-hidden="true">"/"</kbd> }
}
