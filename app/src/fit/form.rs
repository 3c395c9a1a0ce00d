//! The controls that ask for a job, which the launch page uses too.

use domain::{
    Keyword,
    fit::{Field, Mistake, Slice, Within},
    query::Query,
    reservation::Kind,
};
use leptos::prelude::*;

use crate::{
    request,
    ui::{ChoiceField, FieldMistakes, choices},
};

const MISTAKE_ID: &str = "mistake";

/// A GET form for this page, which shows `mistake` below its fields and answers it with a 400.
#[component]
pub fn AskForm(
    label: &'static str,
    button: &'static str,
    mistake: Option<Mistake>,
    children: Children,
) -> impl IntoView {
    let mistake = mistake.map(|Mistake { message, suggestions, .. }| {
        request::set_status(400);
        view! {
            <div class="ask-foot" id=MISTAKE_ID role="alert">
                <FieldMistakes mistakes=vec![message] />
                <SliceLinks label="Try" slices=suggestions />
            </div>
        }
    });
    view! {
        <form class="ask" action=request::path() aria-label=label>
            <div class="ask-fields">{children()}<button class="primary">{button}</button></div>
            {mistake}
        </form>
    }
}

/// A line of text that shows its parameter as it was typed.
#[component]
pub fn TextField(
    field: Field,
    /// If not the field's own.
    #[prop(optional)]
    label: Option<&'static str>,
    #[prop(into)] placeholder: String,
    /// The field that has a mistake, if any.
    mistaken: Option<Field>,
    /// The `id` of a `datalist`.
    #[prop(optional)]
    list: Option<&'static str>,
) -> impl IntoView {
    let (name, is_mistaken) = (field.keyword(), mistaken == Some(field));
    view! {
        <div class=format!("field {name}")>
            <label for=name>{label.unwrap_or(field.label())}</label>
            <input
                id=name
                name=name
                value=request::query().get(name).map(str::to_owned)
                placeholder=placeholder
                list=list
                autocomplete="off"
                autocapitalize="none"
                spellcheck="false"
                aria-invalid=is_mistaken.then_some("true")
                aria-describedby=is_mistaken.then_some(MISTAKE_ID)
            />
        </div>
    }
}

/// A shape and a number of slices for TPUs, and a number of VMs for the rest.
#[component]
pub fn SizeFields(kind: Kind, #[prop(into)] example: String, mistaken: Option<Field>) -> impl IntoView {
    match kind {
        Kind::Tpu => view! {
            <TextField field=Field::Shape placeholder=example mistaken />
            <TextField field=Field::Slices placeholder="1" mistaken />
        }
        .into_any(),
        Kind::Gpu | Kind::Other => view! { <TextField field=Field::Vms placeholder=example mistaken /> }.into_any(),
    }
}

#[component]
pub fn WithinField() -> impl IntoView {
    let (field, options) = (Field::Within, choices::<Within>());
    view! { <ChoiceField name=field.keyword() label=field.label() none="Anywhere" options query=request::query() /> }
}

/// Links that ask this page for each of `slices`.
#[component]
pub fn SliceLinks(label: &'static str, slices: Vec<Slice>) -> impl IntoView {
    let link = |slice: Slice| {
        let address = request::query().without("vms").without("within").with("shape", slice.spelling());
        view! { <a href=address.on(&request::path())>{slice.spelling()}</a> }
    };
    (!slices.is_empty())
        .then(|| view! { <p class="slice-links"><span>{label}</span>{slices.into_iter().map(link).collect_view()}</p> })
}

/// `query` with the project that this page was asked about, so that links keep it.
pub fn with_project(query: Query) -> Query {
    let name = Field::Project.keyword();
    request::query().get(name).map_or(query.clone(), |project| query.with(name, project))
}
