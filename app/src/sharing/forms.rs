//! The forms that only the Sharing tab has.

use domain::{
    Keyword,
    projects::Project,
    sharing::{SharingField, VertexChoice},
};
use leptos::prelude::*;

use crate::ui::{ReviewForm, SharingDraft};

#[component]
pub fn ReplaceForm(draft: SharingDraft, consumers: Vec<Project>) -> impl IntoView {
    let current: Vec<_> = consumers.iter().map(|project| project.label().to_string()).collect();
    let field = draft.list_field(SharingField::Replace, current.join("\n"), current.len().clamp(3, 8));
    view! {
        <ReviewForm draft>
            {field}
            <button>"Review replacement"</button>
        </ReviewForm>
    }
}

#[component]
pub fn VertexForm(draft: SharingDraft, allowed: bool) -> impl IntoView {
    let (choice, state, action) = if allowed {
        (
            VertexChoice::Disallow,
            "Vertex AI training and prediction jobs may use this reservation.",
            "Review disallowing Vertex AI",
        )
    } else {
        (
            VertexChoice::Allow,
            "Vertex AI training and prediction jobs may not use this reservation.",
            "Review allowing Vertex AI",
        )
    };
    let name = SharingField::Vertex.keyword();
    view! {
        <ReviewForm draft>
            <p>{state}</p>
            <input type="hidden" name=name value=choice.keyword() />
            <button id=name>{action}</button>
        </ReviewForm>
    }
}

#[component]
pub fn MakeLocalForm(draft: SharingDraft) -> impl IntoView {
    let name = SharingField::Share.keyword();
    view! {
        <ReviewForm draft>
            <p>"Take access from every project but the owner. Vertex AI stays as it is."</p>
            <input type="hidden" name=name value="local" />
            <button id=name>"Review conversion to single-project"</button>
        </ReviewForm>
    }
}
