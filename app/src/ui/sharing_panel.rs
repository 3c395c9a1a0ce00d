//! The sharing forms, for pages that are about something else.

use domain::{
    Keyword, links,
    names::ReservationRef,
    projects::Project,
    sharing::{ShareList, ShareType, SharingField},
};
use leptos::prelude::*;

use super::{AddForm, ChoiceField, Panel, ReviewForm, SharingDraft};

#[component]
pub fn SharingPanel(reservation: ReservationRef, list: ShareList) -> impl IntoView {
    let ShareList { share_type, consumers, read_only } = list;
    let draft = SharingDraft::new(&reservation, Vec::new());
    let option = |project: &Project| (project.key().to_string(), project.label().to_string());
    let options: Vec<_> = consumers.iter().map(option).collect();
    let removal = (!options.is_empty()).then(|| draft.clone()).map(|draft| {
        view! {
            <ReviewForm draft class="panel-body panel-part stack">
                <ChoiceField
                    name=SharingField::Remove.keyword()
                    label="Project to remove"
                    none="Choose one"
                    options
                    query=Default::default()
                />
                <button>"Review removal"</button>
            </ReviewForm>
        }
    });
    let scope =
        format!("Sharing covers the whole reservation, {}, and never one block or sub-block. ", reservation.name);
    let link = links::sharing(&reservation);
    view! {
        <Panel title="Sharing" id="sharing" note=share_type.label()>
            <p class="panel-intro">
                {scope}
                <a href=link>"All sharing settings"</a>
            </p>
            {match read_only {
                Some(reason) => view! { <p class="panel-body muted">{reason}</p> }.into_any(),
                None => view! { <AddForm draft is_local=share_type == ShareType::Local />{removal} }.into_any(),
            }}
        </Panel>
    }
}
