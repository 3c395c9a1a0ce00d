use std::time::Duration;

use leptos::{prelude::*, task::spawn_local};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{
    Document, DomParser, Element, RequestInit, RequestRedirect, Response, SupportedType,
    js_sys::{Date, Function, Reflect},
};

use super::dom;

/// The server caches for a minute, so most of these reach no further than it.
const REFRESH_SECONDS: u32 = 20;

/// Fetches the page again while its tab is visible, swaps in the parts marked `data-live`, and
/// says how old they are. When the page cannot be refreshed, it says why.
#[island]
pub fn LiveRegions() -> impl IntoView {
    let age = RwSignal::new(None::<u32>);
    let (is_paused, failure) = (RwSignal::new(false), RwSignal::new(None::<String>));
    let (read_at, tried_at) = (StoredValue::new(0), StoredValue::new(0));
    let last_served = StoredValue::new(Vec::new());

    let tick = move || {
        age.set(Some(seconds_now().saturating_sub(read_at.get_value())));
        let is_due = seconds_now().abs_diff(tried_at.get_value()) >= REFRESH_SECONDS;
        if is_due && !is_paused.get_untracked() && !document().hidden() {
            tried_at.set_value(seconds_now());
            spawn_local(async move {
                let page = match fetch_page().await {
                    Ok(page) => page,
                    Err(why) => return failure.set(Some(why)),
                };
                failure.set(why_not_live(&page));
                // A page without the map would renew the age, and leave the old picture under it.
                if find_in(&page, "[data-live='map'], [data-live='plan']").is_some() {
                    last_served.update_value(|last| swap_changed(&page, last));
                    read_at.set_value(time_of_reading());
                }
            });
        }
    };
    Effect::new(move || {
        read_at.set_value(time_of_reading());
        tried_at.set_value(seconds_now());
        last_served.set_value(regions(&document()));
        failure.set(why_not_live(&document()));
        tick();
        set_interval(tick, Duration::from_secs(1));
    });

    let status = move || {
        let state = match (is_paused.get(), failure.with(Option::is_some)) {
            (true, _) => "Paused",
            (false, true) => "Cannot refresh",
            (false, false) => "Live",
        };
        match age.get().unwrap_or_default() {
            seconds @ ..120 => format!("{state} · read {seconds} s ago"),
            seconds => format!("{state} · read {} min ago", seconds / 60),
        }
    };
    view! {
        <div class="live-status" hidden=move || age.get().is_none()>
            <span>{status}</span>
            <button type="button" class="quiet" on:click=move |_| is_paused.update(|paused| *paused = !*paused)>
                {move || if is_paused.get() { "Resume" } else { "Pause" }}
            </button>
        </div>
        <p class="live-failure" role="alert" hidden=move || failure.with(Option::is_none)>
            {move || failure.get().map(|why| format!("This {} is out of date. {why}", subject()))}
        </p>
    }
}

fn subject() -> &'static str {
    if dom::find("[data-live='plan']").is_some() { "plan" } else { "map" }
}

fn seconds_now() -> u32 {
    (Date::now() / 1_000.0) as u32
}

/// By this browser's clock, which need not agree with the server's.
fn time_of_reading() -> u32 {
    let age = dom::find("[data-age]").and_then(|time| time.get_attribute("data-age")?.parse().ok());
    seconds_now().saturating_sub(age.unwrap_or_default())
}

fn find_in(page: &Document, selector: &str) -> Option<Element> {
    page.query_selector(selector).ok()?
}

/// What a page says when it has old data, or none, in place of a fresh map.
fn why_not_live(page: &Document) -> Option<String> {
    find_in(page, "[data-cannot-refresh]")?.get_attribute("data-cannot-refresh")
}

/// The page, or else why it could not be had.
async fn fetch_page() -> Result<Document, String> {
    let no_answer = || "Berth did not answer.".to_owned();
    match request_page().await.map_err(|_| no_answer())? {
        (200, page) => Ok(page),
        // A redirect that is not followed has status 0.
        (0 | 401, _) => Err("You are signed out. Reload the page to sign in.".to_owned()),
        (_, page) => {
            let heading = find_in(&page, ".screen h1").and_then(|heading| heading.text_content());
            Err(heading.map_or_else(no_answer, |heading| format!("{heading}. Reload the page for details.")))
        }
    }
}

async fn request_page() -> Result<(u16, Document), JsValue> {
    let options = RequestInit::new();
    // A redirect leads to sign-in, which a fetch cannot go through.
    options.set_redirect(RequestRedirect::Manual);
    let here = dom::find("[data-here]").and_then(|link| link.get_attribute("data-here")).ok_or(JsValue::NULL)?;
    let response: Response = JsFuture::from(window().fetch_with_str_and_init(&here, &options)).await?.dyn_into()?;
    let html = JsFuture::from(response.text()?).await?.as_string().unwrap_or_default();
    Ok((response.status(), DomParser::new()?.parse_from_string(&html, SupportedType::TextHtml)?))
}

/// The name and the markup of each live part.
fn regions(page: &Document) -> Vec<(String, String)> {
    let region = |element: Element| Some((element.get_attribute("data-live")?, element.inner_html()));
    dom::elements(page.query_selector_all("[data-live]")).into_iter().filter_map(region).collect()
}

/// Leaves alone what has not changed, so that selections and screen readers are not disturbed.
fn swap_changed(page: &Document, last: &mut Vec<(String, String)>) {
    let served = regions(page);
    for (name, html) in served.iter().filter(|region| !last.contains(region)) {
        if let Some(region) = dom::find(&format!("[data-live='{name}']")) {
            replace_keeping_focus(&region, html);
            hydrate_islands(&region).ok();
        }
    }
    *last = served;
    if let Ok(event) = web_sys::Event::new(super::map_keys::REDRAWN) {
        window().dispatch_event(&event).ok();
    }
}

/// New markup is inert until it is hydrated, through the hook that Leptos's own router uses.
fn hydrate_islands(region: &Element) -> Result<(), JsValue> {
    let hydrate: Function = Reflect::get(&window(), &"__hydrateIsland".into())?.dyn_into()?;
    for island in dom::elements(region.query_selector_all("leptos-island")) {
        hydrate.call2(&JsValue::NULL, &island, &island.get_attribute("data-component").into())?;
    }
    Ok(())
}

/// What is unfolded stays so.
fn replace_keeping_focus(region: &Element, html: &str) {
    let focused = document().active_element().filter(|element| region.contains(Some(element)));
    let link = focused.and_then(|element| element.get_attribute("href"));
    let folds = || dom::elements(region.query_selector_all("details"));
    let were_open: Vec<_> = folds().iter().map(|fold| fold.has_attribute("open")).collect();
    region.set_inner_html(html);
    for (fold, was_open) in folds().iter().zip(were_open) {
        fold.toggle_attribute_with_force("open", was_open).ok();
    }
    let links = dom::elements(region.query_selector_all("a"));
    if let Some(twin) =
        link.and_then(|link| links.iter().find(|each| each.get_attribute("href").as_ref() == Some(&link)))
    {
        let (x, y) = (window().scroll_x(), window().scroll_y());
        dom::focus(twin);
        window().scroll_to_with_x_and_y(x.unwrap_or_default(), y.unwrap_or_default());
    }
}
