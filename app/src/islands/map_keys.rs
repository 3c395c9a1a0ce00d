use leptos::{ev, html::Div, prelude::*};
use web_sys::{DomRect, Element, HtmlElement};

use super::dom;

const CELLS: &str = "a.cell";

/// The event that says that the cells may have been replaced.
pub const REDRAWN: &str = "berth:redrawn";

/// Shows a cell's details on hover and focus, and moves between cells by arrow key.
///
/// It finds the cells in the document, so that a thousand of them cost it no props.
#[island]
pub fn MapKeys() -> impl IntoView {
    let tip = NodeRef::<Div>::new();
    let details = RwSignal::new(None::<String>);
    let show = move |target: Element| {
        let cell = target.closest(CELLS).ok().flatten();
        details.set(cell.as_ref().and_then(|cell| cell.get_attribute("aria-label")));
        if let Some((cell, tip)) = cell.zip(tip.get_untracked()) {
            place(&tip, &cell.get_bounding_client_rect());
        }
    };
    Effect::new(move || {
        leave_one_tab_stop();
        window_event_listener_untyped(REDRAWN, |_| leave_one_tab_stop());
        window_event_listener(ev::mouseover, move |event| show(event_target(&event)));
        window_event_listener(ev::focusin, move |event| show(event_target(&event)));
        window_event_listener(ev::keydown, move |event| {
            let cell = event_target::<Element>(&event);
            if event.key() == "Escape" {
                details.set(None);
            } else if cell.matches(CELLS).unwrap_or(false)
                && !(event.alt_key() || event.meta_key())
                && let Some(next) = neighbour(&cell, &event.key())
            {
                event.prevent_default();
                dom::focus(&next);
                leave_one_tab_stop();
            }
        });
    });
    // Screen readers have the same words from the cell's own label.
    view! {
        <div class="map-tip" node_ref=tip aria-hidden="true" hidden=move || details.get().is_none()>
            {details}
        </div>
    }
}

fn cells() -> Vec<Element> {
    dom::elements(document().query_selector_all(CELLS))
}

fn leave_one_tab_stop() {
    let cells = cells();
    let focused = document().active_element().filter(|focused| cells.contains(focused));
    let stop = focused.as_ref().or(cells.first());
    for cell in &cells {
        cell.set_attribute("tabindex", if Some(cell) == stop { "0" } else { "-1" }).ok();
    }
}

fn neighbour(cell: &Element, key: &str) -> Option<Element> {
    let cells = cells();
    let index = cells.iter().position(|each| each == cell)?;
    let here = cell.get_bounding_client_rect();
    let nearest = |direction: f64| {
        let distance = |each: &&Element| {
            let there = each.get_bounding_client_rect();
            let ahead = ((there.top() - here.top()) * direction) as i32;
            (ahead > 0).then_some(ahead + (there.left() - here.left()).abs() as i32 * 4)
        };
        cells
            .iter()
            .filter_map(|each| Some((distance(&each)?, each)))
            .min_by_key(|(distance, _)| *distance)
            .map(|(_, each)| each)
    };
    let next = match key {
        "ArrowRight" => cells.get(index + 1),
        "ArrowLeft" => cells.get(index.wrapping_sub(1)),
        "ArrowDown" => nearest(1.0),
        "ArrowUp" => nearest(-1.0),
        "Home" => cells.first(),
        "End" => cells.last(),
        _ => return None,
    };
    Some(next.unwrap_or(cell).clone())
}

/// `style/map.css` puts the tip under this point of the page, and keeps it within the window.
fn place(tip: &HtmlElement, cell: &DomRect) {
    let y = cell.bottom() + window().scroll_y().unwrap_or_default();
    for (name, pixels) in [("--x", cell.left() + cell.width() / 2.0), ("--y", y)] {
        tip.style().set_property(name, &format!("{}px", pixels as i32)).ok();
    }
}
