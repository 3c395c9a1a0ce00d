//! The forms that only the Sharing tab has.

use domain::{
    Keyword,
    loans::unit_of,
    projects::Project,
    sharing::{ShareType, SharingField, VertexChoice},
};
use leptos::prelude::*;
use portal::sharing::SharingView;

use crate::ui::{AddForm, Panel, ReviewForm, SharingDraft};

/// Adding projects comes first. Replacing the list is folded, unless something was typed there.
pub fn all(sharing: &SharingView, draft: &SharingDraft) -> AnyView {
    let (is_local, allowed) = (sharing.list.share_type == ShareType::Local, sharing.vertex_ai);
    let unit = unit_of(sharing.reservation.hardware.kind());
    let [add, vertex] = [draft.clone(), draft.clone()];
    let for_a_list = (!is_local).then(|| {
        view! {
            <details class="panel" open=draft.typed(SharingField::Replace).is_some()>
                <summary>"Replace the list"</summary>
                <ReplaceForm draft=draft.clone() consumers=sharing.projects() />
            </details>
        }
    });
    let stop = (!is_local).then(|| view! { <MakeLocalForm draft=draft.clone() /> });
    view! {
        <div class="stack">
            <Panel title="Add projects"><AddForm draft=add is_local unit /></Panel>
            {for_a_list}
            <Panel title="Other settings"><VertexForm draft=vertex allowed />{stop}</Panel>
        </div>
    }
    .into_any()
}

#[component]
fn ReplaceForm(draft: SharingDraft, consumers: Vec<Project>) -> impl IntoView {
    let current: Vec<_> = consumers.iter().map(|project| project.label().to_string()).collect();
    let field = draft.list_field(SharingField::Replace, current.join("\n"), current.len().clamp(3, 8));
    view! {
        <ReviewForm draft class="panel-body panel-part stack">
            {field}
            <button>"Review replacement"</button>
        </ReviewForm>
    }
}

#[component]
fn VertexForm(draft: SharingDraft, allowed: bool) -> impl IntoView {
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
fn MakeLocalForm(draft: SharingDraft) -> impl IntoView {
    let name = SharingField::Share.keyword();
    view! {
        <ReviewForm draft class="panel-body panel-part stack">
            <p>"Remove all consumer projects. The Vertex AI setting does not change."</p>
            <input type="hidden" name=name value="local" />
            <button id=name>"Stop sharing…"</button>
        </ReviewForm>
    }
}
