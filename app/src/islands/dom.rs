//! Small steps through the document that several islands take.

use leptos::prelude::document;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{Element, HtmlElement, NodeList};

pub fn elements(found: Result<NodeList, JsValue>) -> Vec<Element> {
    let Ok(nodes) = found else { return Vec::new() };
    (0..nodes.length()).filter_map(|index| nodes.item(index)?.dyn_into().ok()).collect()
}

pub fn find(selector: &str) -> Option<Element> {
    document().query_selector(selector).ok()?
}

pub fn focus(element: &Element) {
    element.unchecked_ref::<HtmlElement>().focus().ok();
}
