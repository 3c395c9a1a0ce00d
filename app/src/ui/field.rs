//! Form controls.

use domain::{
    Keyword,
    changes::{self, MAX_REASON_LENGTH},
    query::Query,
};
use leptos::prelude::*;

use super::{Glyph, Icon};

/// The label, hint and mistakes of the control `name`, which must be described by `{name}-notes`.
#[component]
pub fn FieldFrame(
    name: &'static str,
    label: &'static str,
    #[prop(into)] hint: String,
    mistakes: Vec<String>,
    children: Children,
) -> impl IntoView {
    view! {
        <div class="field">
            <label for=name>{label}</label>
            <div id=format!("{name}-notes")>
                <p class="hint">{hint}</p>
                <FieldMistakes mistakes />
            </div>
            {children()}
        </div>
    }
}

/// A labelled text area that shows `value` exactly as it was typed.
#[component]
pub fn TextArea(
    name: &'static str,
    label: &'static str,
    hint: &'static str,
    value: String,
    mistakes: Vec<String>,
    #[prop(default = 2)] rows: usize,
) -> impl IntoView {
    // Leptos 0.8 does not escape a text area's children, and HTML drops its first newline.
    let escaped = format!("\n{}", html_escape::encode_text(&value));
    let invalid = (!mistakes.is_empty()).then_some("true");
    view! {
        <FieldFrame name label hint mistakes>
            <textarea
                id=name
                name=name
                rows=rows
                spellcheck="false"
                autocapitalize="none"
                aria-describedby=format!("{name}-notes")
                aria-invalid=invalid
                inner_html=escaped
            ></textarea>
        </FieldFrame>
    }
}

#[component]
pub fn FieldMistakes(mistakes: Vec<String>) -> impl IntoView {
    let show = |mistake| view! { <p class="mistake"><Icon glyph=Glyph::Cross /><span>{mistake}</span></p> };
    mistakes.into_iter().map(show).collect_view()
}

/// The options of a [`ChoiceField`] for every value of `K`.
pub fn choices<K: Keyword>() -> Vec<(String, String)> {
    K::ALL.iter().map(|value| (value.keyword().to_owned(), value.label().to_owned())).collect()
}

/// A labelled menu of `(value, label)` options, set to the value of `name` in `query`.
#[component]
pub fn ChoiceField(
    name: &'static str,
    label: &'static str,
    /// The label of the option that chooses nothing.
    #[prop(default = "Any")]
    none: &'static str,
    options: Vec<(String, String)>,
    query: Query,
    #[prop(optional)] required: bool,
) -> impl IntoView {
    let chosen = query.get(name).unwrap_or_default();
    let option = |(value, label): (String, String)| {
        let selected = value.eq_ignore_ascii_case(chosen);
        view! { <option value=value selected=selected>{label}</option> }
    };
    view! {
        <div class="field">
            <label for=name>{label}</label>
            <select id=name name=name required=required>
                <option value="">{none}</option>
                {options.into_iter().map(option).collect_view()}
            </select>
        </div>
    }
}

/// Carries the parameters in `names` through a GET form that has no control for them.
#[component]
pub fn HiddenFields(query: Query, names: &'static [&'static str]) -> impl IntoView {
    hidden_inputs(names.iter().filter_map(|name| Some((name, query.get(name)?))))
}

pub fn hidden_inputs(pairs: impl IntoIterator<Item = (impl ToString, impl ToString)>) -> AnyView {
    let input = |name: String, value: String| view! { <input type="hidden" name=name value=value /> };
    pairs.into_iter().map(|(name, value)| input(name.to_string(), value.to_string())).collect_view().into_any()
}

/// Keeps the address of the review within what servers accept.
pub const LONGEST_REASON_KEPT: usize = 4 * MAX_REASON_LENGTH;

#[component]
pub fn ReasonField(reason: Option<String>, hint: String) -> impl IntoView {
    let problem = reason.as_deref().and_then(|typed| changes::reason(typed).err());
    let invalid = problem.is_some().then_some("true");
    let mistakes = problem.map(|problem| problem.advice).into_iter().collect();
    view! {
        <FieldFrame name="reason" label="Reason (optional)" hint mistakes>
            <input
                id="reason"
                name="reason"
                value=reason
                maxlength=MAX_REASON_LENGTH
                aria-describedby="reason-notes"
                aria-invalid=invalid
            />
        </FieldFrame>
    }
}
