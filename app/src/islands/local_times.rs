use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{
    Element, Text,
    js_sys::{Date, JSON, JsString, RegExp},
};

use super::{dom, map_keys::REDRAWN};

/// Commands and notices to copy are left out, and so are the map's many cells.
const PROSE: &str = "main :is(p, td, dd, time, .hint, .rows span):not(leptos-island *)";
/// Text up to the end of its first time, with the day and the time as groups. Pages leave out a day that is today.
const UP_TO_TIME: &str = r"^[^]*?(?:(\d{1,2} [A-Z][a-z]{2} \d{4}), )?(\d\d:\d\d)(?::\d\d)? UTC";
const FORMAT: &str = r#"{"hour": "2-digit", "minute": "2-digit", "timeZoneName": "short"}"#;

/// Follows each time on the page with the reader's own, unless their zone is UTC.
#[island]
pub fn LocalTimes() -> impl IntoView {
    Effect::new(|| {
        annotate_page();
        window_event_listener_untyped(REDRAWN, |_| annotate_page());
    });
}

fn annotate_page() {
    let pattern = RegExp::new(UP_TO_TIME, "");
    for element in dom::elements(document().query_selector_all(PROSE)) {
        let mut child = element.first_child();
        while let Some(node) = child {
            node.dyn_ref().and_then(|text| annotate(text, &pattern));
            child = node.next_sibling();
        }
    }
}

/// Splits `text` after its first time, and puts an element there that the style sheet fills.
fn annotate(text: &Text, pattern: &RegExp) -> Option<()> {
    let found = pattern.exec(&text.data())?;
    let next = text.next_sibling().and_then(|next| next.dyn_into::<Element>().ok());
    if next.is_some_and(|next| next.has_attribute("data-local")) {
        return None;
    }
    let day = found
        .get(1)
        .as_string()
        .or_else(|| Some(String::from(Date::new_0().to_utc_string()).get(5..16)?.to_owned()))?;
    let local = in_own_zone(&Date::new(&format!("{day} {} UTC", found.get(2).as_string()?).into()))?;
    let mark = document().create_element("span").ok()?;
    mark.set_attribute("data-local", &local).ok()?;
    text.split_text(found.get(0).unchecked_into::<JsString>().length()).ok()?;
    text.after_with_node_1(&mark).ok()
}

/// With the weekday, where that is not the same as in UTC.
fn in_own_zone(date: &Date) -> Option<String> {
    let write = |format: &str| Some(String::from(date.to_locale_string("en-GB", &JSON::parse(format).ok()?)));
    let weekday = (date.get_day() != date.get_utc_day()).then(|| write(r#"{"weekday": "short"}"#)).flatten();
    let time = write(FORMAT).filter(|_| date.get_timezone_offset().abs() > 0.0)?;
    Some(weekday.map_or(time.clone(), |weekday| format!("{weekday} {time}")))
}
