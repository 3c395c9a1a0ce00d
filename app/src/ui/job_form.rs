//! The controls that ask for a job.

use domain::{
    Keyword,
    fit::{FitField, FitMistake, Slice, Within},
    query::Query,
    reservation::{Hardware, Kind, TpuVersion},
};
use leptos::prelude::*;

use super::{ChoiceField, FieldMistakes, HiddenFields, choices};
use crate::context;

const MISTAKE_ID: &str = "mistake";

/// A GET form for this page, which shows `mistake` below its fields and answers it with a 400.
#[component]
pub fn AskForm(
    label: &'static str,
    button: &'static str,
    mistake: Option<FitMistake>,
    children: Children,
) -> impl IntoView {
    let mistake = mistake.map(|FitMistake { message, suggestions, .. }| {
        context::set_status(400);
        view! {
            <div class="ask-foot" id=MISTAKE_ID role="alert">
                <FieldMistakes mistakes=vec![message] />
                <SliceLinks label="Try" slices=suggestions />
            </div>
        }
    });
    view! {
        <form class="ask" action=context::path() aria-label=label>
            <div class="ask-fields">{children()}<button class="primary">{button}</button></div>
            <HiddenFields query=context::query() names=&["tool"] />
            {mistake}
        </form>
    }
}

/// A line of text that shows its parameter as it was typed.
#[component]
pub fn TextField(
    field: FitField,
    /// If not the field's own.
    #[prop(optional)]
    label: Option<&'static str>,
    #[prop(into)] placeholder: String,
    /// The field that has a mistake, if any.
    mistaken: Option<FitField>,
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
                value=context::query().get(name).map(str::to_owned)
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
pub fn SizeFields(kind: Kind, #[prop(into)] example: String, mistaken: Option<FitField>) -> impl IntoView {
    match kind {
        Kind::Tpu => view! {
            <TextField field=FitField::Shape placeholder=example mistaken />
            <TextField field=FitField::Slices placeholder="1" mistaken />
        }
        .into_any(),
        Kind::Gpu | Kind::Other => view! { <TextField field=FitField::Vms placeholder=example mistaken /> }.into_any(),
    }
}

#[component]
pub fn WithinField() -> impl IntoView {
    let (field, options) = (FitField::Within, choices::<Within>());
    view! { <ChoiceField name=field.keyword() label=field.label() none="Anywhere" options query=context::query() /> }
}

/// Links that ask this page for each of `slices`.
#[component]
pub fn SliceLinks(label: &'static str, slices: Vec<Slice>) -> impl IntoView {
    let link = |slice: Slice| {
        let address = context::query().without("vms").without("within").with("shape", slice.spelling());
        view! { <a href=address.on(&context::path())>{slice.spelling()}</a> }
    };
    (!slices.is_empty())
        .then(|| view! { <p class="slice-links"><span>{label}</span>{slices.into_iter().map(link).collect_view()}</p> })
}

/// `query` with the project that this page was asked about, so that links keep it.
pub fn with_project(query: Query) -> Query {
    let name = FitField::Project.keyword();
    query.with_some(name, context::query().get(name))
}

/// The size alone, for someone who cannot read the reservation's blocks.
pub fn size_form(hardware: &Hardware, mistake: Option<FitMistake>) -> AnyView {
    let (kind, example) = (hardware.kind(), smallest_job(hardware));
    let mistaken = mistake.as_ref().map(|mistake| mistake.field);
    view! {
        <AskForm label="What to launch" button="Show settings" mistake><SizeFields kind example mistaken /></AskForm>
    }
    .into_any()
}

pub fn smallest_job(hardware: &Hardware) -> &'static str {
    match (hardware.kind(), hardware.tpu_version()) {
        (_, Some(TpuVersion::V3 | TpuVersion::V5e | TpuVersion::V6e)) => "2x2",
        (Kind::Tpu, _) => "2x2x1",
        _ => "1",
    }
}
