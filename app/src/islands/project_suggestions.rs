use leptos::{ev, html::Ul, prelude::*, task::spawn_local};
use serde::{Deserialize, Serialize};
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlTextAreaElement};

use super::ServerError;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Suggestion {
    id: String,
    name: String,
}

#[server(endpoint = "suggest_projects")]
async fn suggest_projects(#[server(default)] typed: String) -> Result<Vec<Suggestion>, ServerError> {
    let projects = crate::context::signed_in()?.search().suggest_projects(&typed).await;
    let suggestion = |project: domain::projects::Project| Suggestion {
        id: project.label().to_string(),
        name: project.name().unwrap_or_default().to_owned(),
    };
    Ok(projects.into_iter().map(suggestion).collect())
}

/// Offers projects for the last word of the text area whose ID is `field`.
///
/// The text area stays outside the island, so what was typed before the wasm loaded is safe.
#[island]
pub fn ProjectSuggestions(field: String) -> impl IntoView {
    let field = StoredValue::new(field);
    let text_area = move || document().get_element_by_id(&field.read_value())?.dyn_into::<HtmlTextAreaElement>().ok();
    let typed = move || text_area().map(|area| area.value()).unwrap_or_default();
    let is_in_field = move |event: &ev::Event| event_target::<Element>(event).id() == *field.read_value();
    let suggestions = RwSignal::new(Vec::<Suggestion>::new());
    let list = NodeRef::<Ul>::new();

    let suggest = move || {
        let word = last_word(&typed()).to_owned();
        if word.is_empty() {
            return suggestions.set(Vec::new());
        }
        spawn_local(async move {
            let found = suggest_projects(word.clone()).await.unwrap_or_default();
            // A slow answer must not replace a newer one.
            if last_word(&typed()) == word {
                suggestions.set(found.into_iter().filter(|found| found.id != word).collect());
            }
        });
    };
    let close_with = move |text: String| {
        suggestions.set(Vec::new());
        if let Some(area) = text_area() {
            area.set_value(&text);
            area.focus().ok();
        }
    };
    Effect::new(move || {
        window_event_listener(ev::input, move |event| {
            if is_in_field(&event) {
                suggest();
            }
        });
        window_event_listener(ev::keydown, move |event| {
            if event.key() == "ArrowDown" && is_in_field(&event) {
                focus_button_in(list.get_untracked().and_then(|list| list.first_element_child()));
            }
        });
    });

    let step = move |event: ev::KeyboardEvent| {
        let item = event_target::<Element>(&event).parent_element();
        match event.key().as_str() {
            "ArrowDown" => focus_button_in(item.and_then(|item| item.next_element_sibling())),
            "ArrowUp" => focus_button_in(item.and_then(|item| item.previous_element_sibling())),
            "Escape" => close_with(typed()),
            _ => return,
        }
        event.prevent_default();
    };
    let item = move |Suggestion { id, name }| {
        let chosen = id.clone();
        let choose = move |_| {
            let typed = typed();
            let before = typed.strip_suffix(last_word(&typed)).unwrap_or(&typed);
            close_with(format!("{before}{chosen}, "));
        };
        view! {
            <li>
                <button type="button" on:click=choose on:keydown=step>
                    <span class="mono">{id}</span>
                    " "
                    <span class="muted">{name}</span>
                </button>
            </li>
        }
    };
    view! {
        <ul class="suggestions" node_ref=list aria-label="Suggested projects" aria-live="polite">
            {move || suggestions.get().into_iter().map(item).collect_view()}
        </ul>
    }
}

fn last_word(typed: &str) -> &str {
    typed.rsplit([' ', ',', ';', '\n', '\t']).next().unwrap_or_default()
}

fn focus_button_in(item: Option<Element>) {
    if let Some(button) = item.and_then(|item| item.first_element_child()) {
        super::dom::focus(&button);
    }
}
