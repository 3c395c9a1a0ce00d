use leptos::prelude::*;
use web_sys::js_sys::{Date, JSON};

use super::{dom, map_keys::REDRAWN};

const FORMAT: &str = r#"{"weekday": "short", "hour": "2-digit", "minute": "2-digit", "timeZoneName": "short"}"#;

/// Has the style sheet show each `<time>` in the reader's own zone too, unless that is UTC.
#[island]
pub fn LocalTimes() -> impl IntoView {
    Effect::new(|| {
        annotate();
        window_event_listener_untyped(REDRAWN, |_| annotate());
    });
}

fn annotate() {
    let Ok(format) = JSON::parse(FORMAT) else { return };
    // A day without a time is the same day everywhere.
    for time in dom::elements(document().query_selector_all("time[datetime*='T']")) {
        let date = Date::new(&time.get_attribute("datetime").into());
        if date.get_timezone_offset().abs() > 0.0 {
            time.set_attribute("data-local", &String::from(date.to_locale_string("en-GB", &format))).ok();
        }
    }
}
